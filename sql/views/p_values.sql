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
    exp(holm.log_p) AS p_value,
    holm.log_p / ln(10) AS log10_p,
    exp(holm.log_adjusted) AS p_adjusted,
    r.rule_id
FROM $rules AS r
INNER JOIN holm
    ON
        holm.together = r.support_count
        AND holm.x = least(r.antecedent_count, r.consequent_count)
        AND holm.y = greatest(r.antecedent_count, r.consequent_count)
