-- One row per rule of `rules`, with its evidence. That is null for a rule that failed the first of the tests.
-- noqa: disable=AM04,RF03
SELECT
    r.* EXCLUDE (rule_id),
    evidence.expected_count,
    evidence.adjusted_lift,
    evidence.adjusted_low,
    evidence.extra_baskets,
    evidence.customers,
    evidence.bundle,
    evidence.rank,
    coalesce(evidence.log_alpha <= $log_alpha, FALSE) AS stands_up,
    r.rule_id
FROM $rules AS r
LEFT JOIN evidence ON evidence.rule_id = r.rule_id
