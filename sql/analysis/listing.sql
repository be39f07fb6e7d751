-- Narrows a listing before its costly columns are worked out.
-- noqa: disable=AM04,PRS,RF02

-- name: holding
-- One row per itemset that holds all of the items, or with `every` false, any of them.
SELECT lattice.id
FROM lattice
WHERE
    CASE
        WHEN $every THEN list_has_all(CAST(lattice.items AS VARCHAR[]), $items)
        ELSE list_has_any(CAST(lattice.items AS VARCHAR[]), $items)
    END;

-- name: rare_items
-- One row per item, of those named, that is in too few baskets to be in any itemset.
SELECT items.item, items.support_count
FROM items
WHERE items.support_count < $min_count AND list_contains($names, items.item)
ORDER BY items.item;

-- name: leading
-- The rows that come within the limit by their numbers alone, with all that tie with those. Names are slow to
-- fetch and to sort by, so they settle the ties afterwards, among these few.
WITH ranked AS $materialized $rows,

leaders AS (
    SELECT $keys
    FROM ranked
    ORDER BY $sorting
    LIMIT $most
)

SELECT $columns, $total AS total_rows
FROM ranked
SEMI JOIN leaders ON $ties;

-- name: across
-- The rules in which no item on the right shares a fact with one on the left.
WITH members AS (
    SELECT itemsets.id, unnest(CAST(itemsets.items AS VARCHAR[])) AS item
    FROM $itemsets AS itemsets
),

facts AS MATERIALIZED (
    SELECT members.id, list($fact) AS facts
    FROM members
    INNER JOIN items ON items.item = members.item
    GROUP BY members.id
)

SELECT r.*
FROM $rules AS r
INNER JOIN facts AS lefts ON lefts.id = r.antecedent_id
INNER JOIN facts AS rights ON rights.id = r.consequent_id
WHERE NOT list_has_any(lefts.facts, rights.facts);

-- name: codes
-- The codes of a list of names, in the same order.
SELECT coalesce((
    SELECT list(item_names.code ORDER BY item_names.item)
    FROM unnest($names) AS named (name)
    INNER JOIN item_names ON item_names.item = named.name
), []);
