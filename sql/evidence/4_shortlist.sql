-- Puts the tests together, and ranks the rules that stand up.
-- noqa: disable=AM04,RF01,RF02

-- name: passing
-- The tests of the rules that pass the first one item by item, and hold no fee.
SELECT tests.*
FROM $tests AS tests
SEMI JOIN $chance AS chance ON chance.rule_id = tests.rule_id AND chance.items_log_alpha IS NOT NULL
ANTI JOIN $with_fees AS with_fees ON with_fees.rule_id = tests.rule_id;

-- name: hopeful
-- The tests of the rules that have passed so far, at α = 1.
SELECT tests.*
FROM $tests AS tests
INNER JOIN $tested AS tested ON tested.rule_id = tests.rule_id
INNER JOIN $chance AS chance ON chance.rule_id = tests.rule_id
WHERE $is_plain OR tested.log_p <= chance.bar;

-- name: wholes
-- One row per itemset of those rules.
SELECT DISTINCT hopeful.whole AS id FROM $hopeful AS hopeful;

-- name: judged
-- One row per rule that passes any first test, with the log of the least α at which it passes each later one.
-- With no groups to compare within, Fisher's exact p-value takes the place of the bound.
-- The season and the customers were looked at only for the rules that passed the tests before.
SELECT
    chance.rule_id,
    with_fees.rule_id IS NOT NULL AS holds_fee,
    chance.whole_log_alpha,
    chance.items_log_alpha,
    CASE WHEN $ignores_size THEN chance.items_log_alpha ELSE by_size.log_p - chance.bar END AS size_log_alpha,
    CASE WHEN $is_plain THEN chance.items_log_alpha ELSE within.log_p - chance.bar END AS within_log_alpha,
    CASE
        WHEN in_season.log_p > within.log_p THEN greatest(within_log_alpha, in_season.log_p - chance.bar)
        ELSE within_log_alpha
    END AS season_log_alpha,
    CASE
        WHEN weighed.rule_id IS NOT NULL
            THEN greatest(chance.items_log_alpha, (season_log_alpha + chance.bar) / weighed.kish - chance.bar)
    END AS log_alpha,
    CASE WHEN season_log_alpha <= 0 THEN weighed.log_p END AS log_p,
    weighed.expected_count,
    weighed.adjusted_lift,
    CASE WHEN season_log_alpha <= 0 THEN weighed.adjusted_low END AS adjusted_low,
    weighed.extra_baskets,
    CASE WHEN season_log_alpha <= 0 THEN weighed.customers END AS customers,
    CASE WHEN season_log_alpha <= 0 THEN weighed.anonymous_baskets END AS anonymous_baskets,
    CASE WHEN season_log_alpha <= 0 THEN weighed.top_customer_share END AS top_customer_share,
    weighed.strength
FROM $chance AS chance
LEFT JOIN $with_fees AS with_fees ON with_fees.rule_id = chance.rule_id
LEFT JOIN $by_size AS by_size ON by_size.rule_id = chance.rule_id
LEFT JOIN $within AS within ON within.rule_id = chance.rule_id
LEFT JOIN $in_season AS in_season ON in_season.rule_id = chance.rule_id
LEFT JOIN $weighed AS weighed ON weighed.rule_id = chance.rule_id;

-- name: verdict
-- The first test that a rule with the evidence `e` fails, or `passed`.
SELECT
    CASE
        WHEN $has_several THEN 'several_consequents'
        WHEN e.holds_fee THEN 'fee'
        WHEN e.log_alpha <= $log_alpha THEN 'passed'
        WHEN e.items_log_alpha <= $log_alpha AND e.season_log_alpha <= $log_alpha THEN 'few_customers'
        WHEN e.items_log_alpha <= $log_alpha AND e.within_log_alpha <= $log_alpha THEN 'season'
        WHEN e.items_log_alpha <= $log_alpha AND e.size_log_alpha <= $log_alpha THEN 'within'
        WHEN e.items_log_alpha <= $log_alpha THEN 'basket_size'
        WHEN e.whole_log_alpha <= $log_alpha THEN 'bystanders'
        ELSE 'chance'
    END;

-- name: verdicts
-- One row per rule, with its verdict.
SELECT r.*, e.adjusted_low, $verdict AS verdict
FROM $rules AS r
LEFT JOIN $evidence AS e ON e.rule_id = r.rule_id;

-- name: verdict_counts
-- One row per verdict, with its number of rules.
SELECT v.verdict, count(*) AS rules FROM $verdicts AS v
GROUP BY v.verdict;

-- name: passed
-- The rows of the rules that pass every test.
SELECT v.* FROM $verdicts AS v
WHERE v.verdict = 'passed';

-- name: best_of_itemset
-- One row per itemset: the rule that stands for it. The two rules of a pair say the same, so take the more confident.
SELECT r.*
FROM $rules AS r
QUALIFY row_number() OVER (
    PARTITION BY r.itemset_id
    ORDER BY CASE WHEN len(r.antecedent) > 1 THEN r.adjusted_low END DESC, r.confidence DESC, r.antecedent ASC
) = 1;

-- name: ranked
-- One row per shortlisted rule, with its items.
SELECT
    r.rule_id,
    r.antecedent,
    r.consequent,
    e.extra_baskets,
    e.strength,
    row_number() OVER (
        ORDER BY
            r.adjusted_low DESC, r.lift DESC, r.confidence DESC, r.support_count DESC,
            r.antecedent ASC, r.consequent ASC
    ) AS rank
FROM $rules AS r
INNER JOIN $evidence AS e ON e.rule_id = r.rule_id;
