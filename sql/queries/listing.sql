-- Narrows and orders the rows of any answer.
-- noqa: disable=AL03,AL05,AM04,PRS,RF01,RF02

-- name: passing
-- The rows that pass --where.
SELECT $columns FROM $rows AS source
WHERE $condition;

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

-- name: tie
-- Whether two rows tie on a column.
SELECT $own IS NOT DISTINCT FROM $theirs;

-- name: sorted
-- The rows to list, in their order.
SELECT $columns FROM $rows AS source
ORDER BY $order
LIMIT $limit;

-- name: with_codes
-- The rows to list, with the codes of their items.
WITH numbered AS (
    SELECT source.*, row_number() OVER () AS listed_at FROM $rows AS source
)

SELECT $columns FROM numbered
ORDER BY numbered.listed_at;

-- name: codes
-- The codes of a list of names, in the same order.
SELECT coalesce((
    SELECT list(item_names.code ORDER BY item_names.item)
    FROM unnest($names) AS named (name)
    INNER JOIN item_names ON item_names.item = named.name
), []);

-- name: code
-- The code of one name.
SELECT (SELECT min(item_names.code) FROM item_names WHERE item_names.item = $names);

-- name: rare_items
-- One row per item, of those named, that is in too few baskets to be in any itemset.
SELECT items.item, items.support_count
FROM items
WHERE items.support_count < $min_count AND list_contains($names, items.item)
ORDER BY items.item;
