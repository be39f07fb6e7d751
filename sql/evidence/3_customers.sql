-- The third test discounts repeats: twenty baskets of one household should weigh as one.
-- noqa: disable=RF01,RF02

-- name: hopeful
-- One row per itemset with a rule that passes the earlier tests at α = 1.
SELECT DISTINCT tests.whole AS id
FROM $tests AS tests
INNER JOIN $tested AS tested ON tested.rule_id = tests.rule_id
INNER JOIN $chance AS chance ON chance.rule_id = tests.rule_id
WHERE $every OR tested.log_p <= chance.bar;

-- name: visits
-- One row per customer.
SELECT baskets.customer, count(*) AS baskets
FROM $baskets AS baskets
WHERE baskets.customer IS NOT NULL
GROUP BY baskets.customer;

-- name: visit_counts
-- One row per number of baskets that some customer has, largest first.
SELECT visits.baskets, count(*) AS customers
FROM $visits AS visits
GROUP BY visits.baskets
ORDER BY visits.baskets DESC;

-- name: is_regular
-- Whether a basket's customer has several, but not so many as a shared id. Any other basket stands for itself.
SELECT source.customer IN (
    SELECT visits.customer FROM $visits AS visits
    WHERE visits.baskets > 1 AND visits.baskets < $shared
);

-- name: customers
-- The customers behind some baskets. One that has no `buyer` counts as one.
SELECT count(DISTINCT buyer) + count(*) - count(buyer);

-- name: repeats
-- One row per itemset that regulars bought. Over its customers, each with n of its baskets: the sums of n - 1 and of
-- n² - n, to which a basket that stands for itself adds nothing, and the largest n.
SELECT
    totals.id,
    CAST(sum(totals.support_count - 1) AS BIGINT) AS repeats,
    CAST(sum(totals.support_count * (totals.support_count - 1)) AS DOUBLE) AS pairs,
    max(totals.support_count) AS most
FROM $totals AS totals
WHERE totals.id IN (SELECT wanted.id FROM $wanted AS wanted)
GROUP BY totals.id;

-- name: weighed
-- One row per tested rule. `kish` is Σn² ÷ Σn, Kish's design effect, by which the evidence is divided.
-- `adjusted_low` takes one from the root of the count, which is two standard errors, and adds one to what was
-- expected, both in customers' worth of baskets. So a handful can't lead, however little was expected of them.
SELECT
    r.rule_id,
    1 + coalesce(repeats.pairs, 0) / greatest(r.support_count, 1) AS kish,
    tested.log_p / kish AS log_p,
    tested.expected AS expected_count,
    r.support_count / nullif(tested.expected, 0) AS adjusted_lift,
    round(pow(greatest(sqrt(r.support_count / kish) - 1, 0), 2) / (tested.expected / kish + 1), 9) AS adjusted_low,
    r.support_count - tested.expected AS extra_baskets,
    CASE WHEN $has_customers THEN r.support_count - coalesce(repeats.repeats, 0) END AS customers,
    CASE WHEN $has_customers THEN coalesce(repeats.most, 1) / nullif(r.support_count, 0) END AS top_customer_share,
    round(extra_baskets / nullif(sqrt(tested.variance * kish), 0), 9) AS strength
FROM $tested AS tested
INNER JOIN $rules AS r ON r.rule_id = tested.rule_id
LEFT JOIN $repeats AS repeats ON repeats.id = r.itemset_id;
