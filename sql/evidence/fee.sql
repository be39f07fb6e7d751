-- At most one row: an item that makes most of the value of nearly all of the 20 pairs that earn most. A pair's value
-- is estimated from what its items earn in an average basket of theirs.
WITH worth AS (
    SELECT held.item, CAST(sum(held.value) AS DOUBLE) / min(item_supports.support_count) AS value
    FROM $held AS held
    INNER JOIN item_supports ON item_supports.item_id = held.item
    GROUP BY held.item
),

pairs AS (
    SELECT
        CASE WHEN a.value > b.value THEN a.item ELSE b.item END AS item,
        greatest(a.value, b.value) / nullif(a.value + b.value, 0) AS share
    FROM lattice
    INNER JOIN worth AS a ON a.item = lattice.parent
    INNER JOIN worth AS b ON b.item = lattice.item
    WHERE lattice.size = 2
    ORDER BY lattice.support_count * (a.value + b.value) DESC
    LIMIT 20
)

SELECT item_names.item, count(*) AS pairs, avg(pairs.share) AS share
FROM pairs
INNER JOIN item_names ON item_names.item_id = pairs.item
WHERE pairs.share >= 0.8
GROUP BY item_names.item
HAVING count(*) >= 15
