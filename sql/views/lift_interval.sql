-- One row per rule of `rules`, with a 95% interval for its lift that is the same in both directions.
--
-- Lift is `share` (of the baskets with the rarer side, those with the other side too) over the other side's
-- share of all baskets. Wilson's interval for `share`, with continuity correction, holds at small counts and
-- at a share of 1. It is then widened or narrowed, in logs, by the `rest` of the variance of log lift.
-- noqa: disable=AM04,RF03
WITH sides AS (
    SELECT
        r.*,
        CAST($baskets AS DOUBLE) AS n,
        CAST(1.959963984540054 AS DOUBLE) AS z,
        CAST(r.support_count AS DOUBLE) AS hits,
        greatest(2 * r.support_count - 1, 0) AS fewer,
        least(2 * r.support_count + 1, 2 * r.antecedent_count, 2 * r.consequent_count) AS more,
        CAST(nullif(least(r.antecedent_count, r.consequent_count), 0) AS DOUBLE) AS rarer,
        CAST(greatest(r.antecedent_count, r.consequent_count) AS DOUBLE) AS commoner
    FROM $rules AS r
),

wilson AS (
    SELECT
        s.*,
        s.hits / s.rarer AS share,
        (2 * s.hits - s.rarer) / (s.rarer * s.commoner) - 1 / s.n AS rest,
        (s.fewer + s.z * s.z - s.z * sqrt(s.z * s.z + s.fewer * (2 - s.fewer / s.rarer)))
        / (2 * (s.rarer + s.z * s.z)) AS share_low,
        (s.more + s.z * s.z + s.z * sqrt(s.z * s.z + s.more * (2 - s.more / s.rarer)))
        / (2 * (s.rarer + s.z * s.z)) AS share_high
    FROM sides AS s
),

spread AS (
    SELECT
        w.*,
        w.z * w.z * greatest(w.rest, 0) AS wider,
        CASE WHEN w.rest < 0 AND w.hits < w.rarer THEN greatest(1 + w.rest * w.hits / (1 - w.share), 0) ELSE 1 END
            AS narrower
    FROM wilson AS w
)

SELECT
    s.* EXCLUDE (
        n, z, hits, fewer, more, rarer, commoner, share, rest, share_low, share_high, wider, narrower, rule_id
    ),
    CASE
        WHEN s.hits = 0 THEN s.lift
        ELSE s.lift * exp(-sqrt(s.narrower * pow(ln(s.share / s.share_low), 2) + s.wider))
    END AS lift_low,
    CASE
        WHEN s.hits = 0 THEN s.share_high * s.n / s.commoner
        ELSE s.lift * exp(sqrt(s.narrower * pow(ln(s.share_high / s.share), 2) + s.wider))
    END AS lift_high,
    s.rule_id
FROM spread AS s
