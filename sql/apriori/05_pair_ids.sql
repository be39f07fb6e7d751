-- One row per frequent pair, with an id. From level 3 on, itemsets get their ids when they are joined.
-- The algorithms that make no table of candidates number every level in this way.
SELECT
    $last_id + row_number() OVER (ORDER BY counts.parent, counts.item) AS id,
    CAST(counts.parent AS BIGINT) AS parent,
    counts.item,
    counts.support_count
FROM $counts AS counts
WHERE counts.support_count >= $min_count
