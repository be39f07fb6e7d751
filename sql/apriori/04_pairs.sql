-- One row per frequent pair: level 2. Every two frequent items are a candidate and none can be pruned, so pairs
-- are counted straight from the baskets. A small job needs one pass, in which `low` to `high` is every item,
-- `firsts` is the frequent items and `possible` is true. A large one takes the first items in ranges, and leaves
-- out the pairs that speedups/buckets.sql has ruled out.
WITH firsts AS (
    SELECT baskets.items, unnest(baskets.items) AS parent
    FROM $baskets AS baskets
),

pairs AS (
    SELECT firsts.parent, unnest(firsts.items) AS item
    FROM firsts
    WHERE
        firsts.parent BETWEEN $low AND $high
        AND firsts.parent IN (SELECT items.item FROM $firsts AS items)
),

counts AS (
    SELECT pairs.parent, pairs.item, count(*) AS support_count
    FROM pairs
    WHERE pairs.parent < pairs.item AND $possible
    GROUP BY pairs.parent, pairs.item
    HAVING count(*) >= $min_count
)

SELECT counts.parent, counts.item, counts.support_count
FROM counts
WHERE counts.item IN (SELECT items.item FROM $items AS items)
