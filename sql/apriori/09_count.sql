-- One row per candidate that at least `min_count` baskets hold: the frequent itemsets of this level.
-- `hits` comes from a cover (see covers/), and each of its rows says that so many baskets hold a candidate.
-- Under `lists` that number is 1; a row of `bitmaps` or `tree` stands for many baskets.
WITH counts AS (
    SELECT hits.id, CAST(sum(hits.baskets) AS BIGINT) AS support_count
    FROM $hits AS hits
    GROUP BY hits.id
    HAVING sum(hits.baskets) >= $min_count
)

SELECT candidates.id, candidates.parent, candidates.item, counts.support_count
FROM counts
INNER JOIN $candidates AS candidates ON candidates.id = counts.id
