-- What is known of the items before the search.

-- name: commonest_items
-- One row per item among the commonest.
SELECT counts.item, counts.support_count
FROM $item_counts AS counts
WHERE NOT list_contains($excluded, counts.item)
ORDER BY counts.support_count DESC, counts.item ASC
LIMIT $items;

-- name: named_counts
-- One row per item, with its name, commonest first.
SELECT item_names.item, counts.support_count
FROM $counts AS counts
INNER JOIN item_names ON item_names.item_id = counts.item
ORDER BY counts.support_count DESC, item_names.item ASC;

-- name: items_in_every_basket
-- One row per item that every basket holds.
SELECT item_names.item
FROM $item_counts AS counts
INNER JOIN item_names ON item_names.item_id = counts.item
WHERE counts.support_count = $baskets
ORDER BY item_names.item;

-- name: level_totals
-- One row: how many of a level's itemsets reach a count, and how often they occur in all.
SELECT count(*) AS itemsets, coalesce(sum(frequent.support_count), 0) AS occurrences
FROM $frequent AS frequent
WHERE frequent.support_count >= $min_count;

-- name: pair_totals
-- One row: the rarest frequent item, and about how many pairs of frequent items the baskets hold.
SELECT min(items.item) AS low, CAST(sum(counts.company) // 2 AS BIGINT) AS pairs
FROM $items AS items
INNER JOIN $item_counts AS counts ON counts.item = items.item;

-- name: reaching
-- One row per count: how many of these items or pairs reach it.
WITH counts AS (
    SELECT counted.support_count, count(*) AS itemsets
    FROM $rows AS counted
    GROUP BY counted.support_count
)

SELECT tried.min_count, CAST(sum(counts.itemsets) AS BIGINT) AS itemsets
FROM counts
INNER JOIN unnest($counts) AS tried (min_count) ON tried.min_count <= counts.support_count
GROUP BY tried.min_count;

-- name: basket_sizes
-- One row per number of items that some basket has.
SELECT
    len(baskets.items) AS size,
    count(*) AS baskets,
    sum(len(coalesce(baskets.line_items, baskets.items))) AS lines,
    max(len(coalesce(baskets.line_items, baskets.items))) AS most_lines
FROM $baskets AS baskets
GROUP BY len(baskets.items)
ORDER BY size;
