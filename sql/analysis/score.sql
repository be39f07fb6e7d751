-- The evidence for one rule and its reverse, which need not be frequent.
-- noqa: disable=AM04,RF02,RF03

-- name: given
-- One row per item on a left side, with the four lists of items that its test needs counted.
SELECT unnest($tests, max_depth := 2);  -- noqa: AL03

-- name: tests
-- The same rows, as evidence/1_chance.sql has them.
SELECT
    given.rule_id,
    coalesce(rests.id, 0) AS rest,
    antecedents.id AS antecedent,
    others.id AS others,
    wholes.id AS whole
FROM $given AS given
LEFT JOIN $itemsets AS rests ON rests.items = given.lists[1]
INNER JOIN $itemsets AS antecedents ON antecedents.items = given.lists[2]
INNER JOIN $itemsets AS others ON others.items = given.lists[3]
INNER JOIN $itemsets AS wholes ON wholes.items = given.lists[4];

-- name: rules
-- One row per direction.
SELECT DISTINCT tests.rule_id, tests.whole AS itemset_id, $together AS support_count
FROM $tests AS tests;

-- name: top_value
-- One row: the share of the rule's value that comes from the customer with most of its baskets.
WITH customers AS (
    SELECT count(*) AS baskets, sum(hits.value) AS value
    FROM $hits AS hits
    INNER JOIN basket_items ON basket_items.rowid = hits.part
    LEFT JOIN $visits AS visits ON visits.customer = basket_items.customer AND visits.baskets < $shared
    WHERE hits.id IN (SELECT wanted.id FROM $wanted AS wanted)
    GROUP BY visits.customer, CASE WHEN visits.customer IS NULL THEN hits.part END
)

SELECT
    first(customers.value ORDER BY customers.baskets DESC, customers.value DESC)
    / nullif(sum(customers.value), 0) AS share
FROM customers;

-- name: stored
-- One row per direction that was tested in mining.
SELECT
    evidence.* EXCLUDE (rule_id),
    CASE WHEN rules.antecedent = $lefts THEN 1 ELSE 2 END AS rule_id,
    NULL AS top_customer_value_share
FROM rules
INNER JOIN evidence ON evidence.rule_id = rules.rule_id
WHERE [rules.antecedent, rules.consequent] IN ([$lefts, $rights], [$rights, $lefts]);

-- name: unknown
-- One row that matches neither direction.
SELECT
    0 AS rule_id,
    NULL AS expected_count,
    NULL AS adjusted_lift,
    NULL AS extra_baskets,
    NULL AS log_p,
    NULL AS customers,
    NULL AS top_customer_share,
    NULL AS top_customer_value_share;

-- name: with_evidence
-- One row per direction. `p_fair` bounds the p-value of its weakest item, allowing for size and for customers.
SELECT
    r.* EXCLUDE (rule_id),
    CAST(e.expected_count AS DOUBLE) AS expected_count,
    CAST(e.adjusted_lift AS DOUBLE) AS adjusted_lift,
    CAST(e.extra_baskets AS DOUBLE) AS extra_baskets,
    exp(e.log_p) AS p_fair,
    CAST(e.customers AS BIGINT) AS customers,
    CAST(e.top_customer_share AS DOUBLE) AS top_customer_share,
    CAST(e.top_customer_value_share AS DOUBLE) AS top_customer_value_share
FROM $rules AS r
LEFT JOIN $evidence AS e ON e.rule_id = r.rule_id
ORDER BY r.rule_id;
