-- One row per rule of `rules`, with its evidence. That is null for a rule that failed the first of the tests.
-- noqa: disable=AM04,RF03
SELECT
    r.* EXCLUDE (rule_id),
    -- expected_count (ratio): The support_count that chance would give in baskets of these sizes.
    evidence.expected_count,
    -- adjusted_lift (ratio): support_count over expected_count; for a longer rule, that of its weakest item.
    evidence.adjusted_lift,
    -- adjusted_low (ratio): A cautious estimate of adjusted_lift, which discounts few baskets and few customers.
    evidence.adjusted_low,
    -- extra_baskets (whole): support_count less expected_count.
    evidence.extra_baskets,
    -- customers: The customers behind the rule's baskets; null if none are known.
    evidence.customers,
    -- bundle: The number of the bundle that holds all of the rule's items; null if it links two.
    evidence.bundle,
    -- rank: The rule's place on the shortlist.
    evidence.rank,
    -- stands_up: Whether it passes all of the shortlist's tests at α = 0.05.
    coalesce(evidence.log_alpha <= $log_alpha, FALSE) AS stands_up,
    r.rule_id
FROM $rules AS r
LEFT JOIN evidence ON evidence.rule_id = r.rule_id
