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
    c.xy / nullif(c.x + c.y - c.xy, 0) AS jaccard,
    sqrt(c.xy * c.xy / nullif(c.x * c.y, 0)) AS cosine,
    c.xy * (c.x + c.y) / nullif(2 * c.x * c.y, 0) AS kulczynski,
    abs(c.x - c.y) / nullif(c.x + c.y - c.xy, 0) AS imbalance,
    c.excess / nullif(c.x * (c.n - c.y), 0) AS certainty,
    c.excess / nullif(greatest(c.xy * (c.n - c.x), c.x * (c.y - c.xy)), 0) AS zhang,
    CASE
        WHEN c.x > c.xy AND c.y > c.xy THEN c.xy * c.neither / ((c.x - c.xy) * (c.y - c.xy))
        WHEN c.excess > 0 THEN CAST('infinity' AS DOUBLE)
    END AS odds_ratio,
    c.excess / nullif(sqrt((c.x * (c.n - c.x)) * (c.y * (c.n - c.y))), 0) AS phi,
    c.n * c.excess * c.excess / nullif((c.x * (c.n - c.x)) * (c.y * (c.n - c.y)), 0) AS chi_squared,
    c.rule_id
FROM cells AS c
