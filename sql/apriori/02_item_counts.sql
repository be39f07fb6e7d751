-- One row per item. `company` adds up the sizes of its baskets, which bounds the pairs that it is in.
WITH occurrences AS (
    SELECT len(baskets.items) AS size, unnest(baskets.items) AS item
    FROM $baskets AS baskets
)

SELECT occurrences.item, count(*) AS support_count, CAST(sum(occurrences.size - 1) AS BIGINT) AS company
FROM occurrences
GROUP BY occurrences.item
