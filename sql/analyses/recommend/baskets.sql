-- The baskets to recommend for, each shaped for count/itemsets.sql as a part of its own.

-- name: held
-- One row per basket and item of a source, with the result's id for the item: by code, else by name, else by
-- either in another letter case. The id is null if no item matches, or if several do equally well.
WITH spelled AS (
    SELECT known.item_id, known.code AS name, 1 AS distance FROM item_names AS known
    UNION ALL
    SELECT known.item_id, known.item AS name, 2 AS distance FROM item_names AS known
    UNION ALL
    SELECT known.item_id, lower(unnest([known.item, known.code])) AS name, 3 AS distance FROM item_names AS known
),

meanings AS (
    SELECT s.name, s.distance, CASE WHEN min(s.item_id) = max(s.item_id) THEN min(s.item_id) END AS item_id
    FROM spelled AS s
    GROUP BY s.name, s.distance
),

matched AS (
    SELECT theirs.item, coalesce(by_code.item_id, by_name.item_id, by_case.item_id) AS item_id
    FROM $names AS theirs
    LEFT JOIN meanings AS by_code ON by_code.distance = 1 AND by_code.name = theirs.code
    LEFT JOIN meanings AS by_name ON by_name.distance = 2 AND by_name.name = theirs.code
    LEFT JOIN meanings AS by_case ON by_case.distance = 3 AND by_case.name = lower(theirs.code)
)

SELECT 0 AS basket, theirs.basket AS part, theirs.item AS name, matched.item_id AS item
FROM $transactions AS theirs
INNER JOIN matched ON matched.item = theirs.item;


-- name: unknown_items
-- One row per item of new baskets that the result does not have, commonest first.
SELECT held.name, (SELECT count(others.item) FROM $held AS others) AS known_lines
FROM $held AS held
WHERE held.item IS NULL
GROUP BY held.name
ORDER BY count(*) DESC, held.name ASC;

-- name: typed
-- One row per item of a basket that was typed. An empty basket has one row, with no item.
SELECT 0 AS basket, '' AS part, unnest(CAST($items AS INTEGER[])) AS item;

-- name: customers
-- One row per basket of a source, with its customer.
SELECT $basket AS part, baskets.customer FROM $baskets AS baskets;
