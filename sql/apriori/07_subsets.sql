-- One row per itemset and subset of it that has one item less: its parent, and each subset of its parent
-- extended by its last item. `subset` is null if that subset is not frequent. `subsets` and `frequent` are of
-- the level below. The rules are made from this table too.
SELECT itemsets.id AS itemset, itemsets.item AS dropped, itemsets.parent AS subset
FROM $itemsets AS itemsets
UNION ALL
SELECT itemsets.id AS itemset, subsets.dropped, frequent.id AS subset
FROM $subsets AS subsets
INNER JOIN $itemsets AS itemsets ON itemsets.parent = subsets.itemset
LEFT JOIN $frequent AS frequent ON frequent.parent = subsets.subset AND frequent.item = itemsets.item;

-- name: of_items
-- One row per frequent item, whose only subset is the empty set.
SELECT items.id AS itemset, items.item AS dropped, items.parent AS subset
FROM $items AS items;
