-- One row per rule of `rules`, with its p-value, and Holm's correction of it over all the rules behind `tested`.
-- noqa: disable=AM04,RF03
WITH stepped AS (
    SELECT
        t.together,
        t.x,
        t.y,
        t.log_p,
        t.log_p + ln(sum(t.rules) OVER (ORDER BY t.log_p DESC)) AS log_scaled
    FROM $tested AS t
),

holm AS (
    SELECT s.together, s.x, s.y, s.log_p, least(max(s.log_scaled) OVER (ORDER BY s.log_p), 0) AS log_adjusted
    FROM stepped AS s
)

SELECT
    r.* EXCLUDE (rule_id),
    -- p_value (p): Fisher's exact test, one-sided: how often chance would put the sides together this much or more.
    exp(holm.log_p) AS p_value,
    -- log10_p (ratio): The base-10 logarithm of p_value, which still tells rules apart where that is 0.
    holm.log_p / ln(10) AS log10_p,
    -- p_adjusted (p): p_value after Holm's correction over the stored rules; not corrected for the search.
    exp(holm.log_adjusted) AS p_adjusted,
    r.rule_id
FROM $rules AS r
INNER JOIN holm
    ON
        holm.together = r.support_count
        AND holm.x = least(r.antecedent_count, r.consequent_count)
        AND holm.y = greatest(r.antecedent_count, r.consequent_count)
