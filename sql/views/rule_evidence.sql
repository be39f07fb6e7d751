-- One row per rule of `rules`, with its evidence. That is null for a rule that failed the first of the tests.
-- noqa: disable=AM04,RF03
SELECT
    r.* EXCLUDE (rule_id),
    e.expected_count,
    e.adjusted_lift,
    e.adjusted_low,
    e.extra_baskets,
    e.customers,
    e.anonymous_baskets,
    e.bundle,
    e.rank,
    coalesce(e.log_alpha <= $log_alpha, FALSE) AS stands_up,
    $verdict AS verdict,
    r.rule_id
FROM $rules AS r
LEFT JOIN evidence AS e ON e.rule_id = r.rule_id
