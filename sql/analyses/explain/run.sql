-- What a run recorded, and the baskets that it searched.
-- noqa: disable=AM04

-- name: levels
-- One row per size of itemset, with the work that it took.
SELECT * FROM levels
ORDER BY size;

-- name: steps
-- One row per statement that ran.
SELECT * FROM steps
ORDER BY step;

-- name: item_counts
-- One row per item, as apriori/02_item_counts.sql gave it.
SELECT item_id AS item, support_count FROM item_supports;

-- name: searched
-- One row per basket that holds all of some items.
SELECT rowid, items FROM basket_items
WHERE list_has_all(items, $items);

-- name: count
-- One row: the number of those baskets.
SELECT count(*) AS baskets FROM basket_items
WHERE list_has_all(items, $items);

-- name: recounted
-- One row per candidate, with its verdict.
SELECT * FROM $candidates;
