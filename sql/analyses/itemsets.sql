-- The itemsets that are not closed, not maximal or no generators, and whether that can be told.
-- noqa: disable=AM09

-- name: not_closed
-- One row per itemset and superset of it that is in just as many baskets.
-- Given an equation between the counts, DuckDB might start by pairing all itemsets on them.
SELECT subsets.subset AS id
FROM subsets
INNER JOIN lattice AS larger ON larger.id = subsets.itemset
INNER JOIN lattice AS smaller ON smaller.id = subsets.subset
WHERE larger.support_count - smaller.support_count = 0;

-- name: not_maximal
-- One row per itemset and frequent superset of it.
SELECT subsets.subset AS id
FROM subsets;

-- name: not_generators
-- One row per itemset and subset of it, the empty one included, that is in no more baskets.
SELECT subsets.itemset AS id
FROM subsets
INNER JOIN lattice AS larger ON larger.id = subsets.itemset
LEFT JOIN lattice AS smaller ON smaller.id = subsets.subset
WHERE larger.support_count = coalesce(smaller.support_count, (SELECT run.baskets FROM run));

-- name: frequent_left_out
-- One row per item that `mine --without` left out although it is frequent.
SELECT items.item
FROM items
CROSS JOIN run
WHERE items.support_count >= run.min_count AND list_contains(run.without_items, items.item)
ORDER BY items.item;

-- name: uncounted
-- One row: whether Apriori would have had a candidate to count beyond the largest size that was mined.
-- Among a million joined itemsets, it is taken that it would.
WITH joined AS MATERIALIZED (
    SELECT a.id AS parent, b.item
    FROM lattice AS a
    INNER JOIN lattice AS b ON b.parent = a.parent AND b.item > a.item
    WHERE a.size = $size AND b.size = $size
    LIMIT 1000000
),

candidates AS (
    SELECT joined.parent
    FROM joined
    INNER JOIN subsets ON subsets.itemset = joined.parent
    LEFT JOIN lattice ON lattice.parent = subsets.subset AND lattice.item = joined.item
    GROUP BY joined.parent, joined.item
    HAVING count(lattice.id) = $size
)

SELECT (SELECT count(*) FROM joined) = 1000000 OR EXISTS (SELECT 1 FROM candidates) AS cut_short;

-- name: without
-- The rows of the lattice but for some others.
SELECT lattice.* FROM $lattice AS lattice  -- noqa: AM04
ANTI JOIN $others AS others ON others.id = lattice.id;
