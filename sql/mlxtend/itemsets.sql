-- From a one-hot frame's cells to its itemsets, around the usual search.

-- name: column_ids
-- One row per column that is true in enough rows, numbered rarest first as the miner expects.
SELECT cells.spelling, CAST(row_number() OVER (ORDER BY count(*), cells.spelling) AS INTEGER) AS item_id
FROM $cells AS cells
GROUP BY cells.spelling
HAVING count(*) >= $min_count;

-- name: empty_set
-- One row: the empty set, which is the parent of every item.
SELECT CAST(0 AS BIGINT) AS id, CAST([] AS INTEGER[]) AS items;

-- name: level
-- One row per itemset of a level, with the positions of its columns in order.
SELECT
    frequent.id,
    frequent.support_count,
    list_sort(list_append(parents.items, column_ids.spelling)) AS items
FROM $frequent AS frequent
INNER JOIN $column_ids AS column_ids ON column_ids.item_id = frequent.item
INNER JOIN $parents AS parents ON parents.id = frequent.parent;

-- name: supports
-- One row per itemset, with the share of the rows that hold it.
SELECT itemsets.id, itemsets.support_count / $baskets AS support, itemsets.items
FROM $itemsets AS itemsets;

-- name: maximal
-- One row per itemset that no other holds. With null values a subset of a listed itemset need not be listed
-- itself, so the subsets are followed all the way down.
WITH RECURSIVE held AS (
    SELECT subsets.subset AS id
    FROM $subsets AS subsets
    WHERE subsets.itemset IN (SELECT itemsets.id FROM $itemsets AS itemsets)
    UNION
    SELECT subsets.subset AS id
    FROM $subsets AS subsets
    INNER JOIN held ON held.id = subsets.itemset
)

SELECT itemsets.id, itemsets.support, itemsets.items
FROM $itemsets AS itemsets
WHERE itemsets.id NOT IN (SELECT held.id FROM held) AND len(itemsets.items) <= $max_size;

-- name: in_order
-- One row per itemset, in the order of mlxtend's apriori: by size, then by the positions of its columns.
SELECT itemsets.support, itemsets.items
FROM $itemsets AS itemsets
ORDER BY len(itemsets.items), itemsets.items;
