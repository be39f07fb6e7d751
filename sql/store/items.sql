-- Finds the items that a user names.

-- name: item_matches
-- One row per item that a typed name matches best: as shown, else by code, else in another letter case,
-- else by the label that it shares with others.
WITH typed AS (
    SELECT nfc_normalize($name) AS name
),

matches AS (
    SELECT
        item_names.item_id,
        item_names.item,
        CASE
            WHEN item_names.item = typed.name THEN 1
            WHEN item_names.code = typed.name THEN 2
            WHEN lower(typed.name) IN (lower(item_names.item), lower(item_names.code)) THEN 3
            WHEN lower(item_names.item) = lower(typed.name || ' [' || item_names.code || ']') THEN 4
        END AS distance
    FROM item_names
    CROSS JOIN typed
)

SELECT matches.item_id, matches.item
FROM matches
WHERE matches.distance = (SELECT min(others.distance) FROM matches AS others)
ORDER BY matches.item;

-- name: similar_items
-- One row per name or code that is among the most like a mistyped one.
WITH known AS (
    SELECT item_names.item AS name, item_names.lines FROM item_names
    UNION
    SELECT item_names.code AS name, item_names.lines FROM item_names
)

SELECT known.name
FROM known
WHERE known.name IS NOT NULL
ORDER BY
    contains(lower(known.name), lower($name)) DESC,
    jaro_winkler_similarity(lower(known.name), lower($name)) DESC,
    known.lines DESC,
    known.name ASC
LIMIT 200;

-- name: stored_count
-- One row: the number of baskets that hold all of the items, or null if that was not counted in mining.
SELECT
    CASE
        WHEN len($items) = 1
            THEN (
                SELECT items.support_count FROM items
                WHERE list_contains($items, items.item)
            )
        ELSE (
            SELECT lattice.support_count
            FROM lattice
            WHERE lattice.size = len($items) AND list_has_all(CAST(lattice.items AS VARCHAR[]), $items)
        )
    END AS support_count;

-- name: storable
-- The rows of the items that the file may name.
SELECT items.*  -- noqa: AM04
FROM $items AS items
WHERE items.item_id IN (SELECT storable.item_id FROM $storable AS storable)
ORDER BY items.item_id;
