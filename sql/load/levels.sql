-- A result's baskets at the level of a kept column, such as the category. Each of its values becomes an item.
-- noqa: disable=AM04,RF02,RF03

-- name: lines
-- One row per stored line, with its item's id as the spelling. An empty basket has one row with none.
SELECT
    $columns,
    unnest(CASE WHEN len(baskets.items) = 0 THEN [NULL] ELSE coalesce(baskets.line_items, baskets.items) END)
        AS spelling,
    unnest($line_values) AS value
FROM $baskets AS baskets;

-- name: products
-- One row per stored item, with its lines, its kept columns, and its value at the level.
WITH counts AS (
    SELECT lines.spelling AS item_id, count(*) AS lines FROM $lines AS lines
    GROUP BY lines.spelling
)

SELECT facts.*, counts.lines, nullif($level, '') AS level
FROM $facts AS facts
INNER JOIN counts ON counts.item_id = facts.item_id;

-- name: tally
-- One row per value, as the dictionary takes it.
SELECT 0 AS verdict, products.level AS spelling, sum(products.lines) AS lines, sum(products.lines) AS bought
FROM $products AS products
WHERE products.level IS NOT NULL
GROUP BY products.level;

-- name: without_value
-- One row: the items that have no value, and their lines.
SELECT count(*) AS items, coalesce(sum(products.lines), 0) AS lines FROM $products AS products
WHERE products.level IS NULL;

-- name: new_ids
-- One row per stored item that has a value, with the id of its new item.
SELECT products.item_id AS spelling, ids.item_id
FROM $products AS products
INNER JOIN $ids AS ids ON ids.spelling = products.level;

-- name: kept_lines
-- The lines of those items, and of the empty baskets.
SELECT lines.* FROM $lines AS lines
WHERE lines.spelling IS NULL OR lines.spelling IN (SELECT new_ids.spelling FROM $new_ids AS new_ids);

-- name: values
-- One row per new item and value of another kept column.
SELECT ids.item_id, $fact AS value, sum(products.lines) AS lines
FROM $products AS products
INNER JOIN $ids AS ids ON ids.spelling = products.level
GROUP BY ids.item_id, value;

-- name: distinct_values
-- One row: how many different values that column has.
SELECT count(DISTINCT $fact) AS distinct_values FROM $products AS products;
