-- One row per rule of `rules`, with further measures. One that would be 0/0 is null.
-- noqa: disable=AM04,RF03
WITH cells AS (
    SELECT
        r.*,
        CAST($baskets AS DOUBLE) AS n,
        CAST(r.support_count AS DOUBLE) AS xy,
        CAST(r.antecedent_count AS DOUBLE) AS x,
        CAST(r.consequent_count AS DOUBLE) AS y,
        xy * n - x * y AS excess,
        n - x - y + xy AS neither
    FROM $rules AS r
)

SELECT
    c.* EXCLUDE (n, xy, x, y, excess, neither, rule_id),
    -- jaccard: Of the baskets with either side, the share with both.
    c.xy / nullif(c.x + c.y - c.xy, 0) AS jaccard,
    -- cosine: The geometric mean of the confidences in both directions.
    sqrt(c.xy * c.xy / nullif(c.x * c.y, 0)) AS cosine,
    -- kulczynski: The mean of the confidences in both directions.
    c.xy * (c.x + c.y) / nullif(2 * c.x * c.y, 0) AS kulczynski,
    -- imbalance: How unequally common the two sides are, from 0 (equally) towards 1.
    abs(c.x - c.y) / nullif(c.x + c.y - c.xy, 0) AS imbalance,
    -- certainty: The share of the way from the consequent's own share to 1 that confidence goes; 0 is chance.
    c.excess / nullif(c.x * (c.n - c.y), 0) AS certainty,
    -- zhang: From -1 (never together) to 1 (the consequent never comes without the antecedent); 0 is chance.
    c.excess / nullif(greatest(c.xy * (c.n - c.x), c.x * (c.y - c.xy)), 0) AS zhang,
    -- odds_ratio (ratio): The odds of the consequent with the antecedent over its odds without; 1 is chance.
    CASE
        WHEN c.x > c.xy AND c.y > c.xy THEN c.xy * c.neither / ((c.x - c.xy) * (c.y - c.xy))
        WHEN c.excess > 0 THEN CAST('infinity' AS DOUBLE)
    END AS odds_ratio,
    -- phi: The correlation of the two sides, from -1 to 1; 0 is chance.
    c.excess / nullif(sqrt((c.x * (c.n - c.x)) * (c.y * (c.n - c.y))), 0) AS phi,
    -- chi_squared (ratio): Pearson's statistic for the 2×2 table, with no continuity correction.
    c.n * c.excess * c.excess / nullif((c.x * (c.n - c.x)) * (c.y * (c.n - c.y)), 0) AS chi_squared,
    c.rule_id
FROM cells AS c
