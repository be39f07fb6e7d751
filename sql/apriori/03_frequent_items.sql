-- One row per frequent item: level 1. Items are numbered rarest first, and that number is their id.
-- An itemset is its parent (the itemset without its last item; 0 is the empty set) and that last item.
SELECT CAST(counts.item AS BIGINT) AS id, CAST(0 AS BIGINT) AS parent, counts.item, counts.support_count
FROM $item_counts AS counts
WHERE counts.support_count >= $min_count AND NOT list_contains($excluded, counts.item)
