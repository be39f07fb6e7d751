-- The last test discounts repeats: twenty baskets of one household should weigh as one.
-- noqa: disable=RF01,RF02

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

-- name: people
-- The rows of the ids that are one customer's. A shared one has far more baskets, and each stands for itself.
SELECT visits.customer, visits.baskets FROM $visits AS visits
WHERE visits.baskets < $shared;

-- name: regulars
-- One row per basket of a customer who has several, in an order that is the same in every run.
SELECT baskets.customer, baskets.items
FROM $baskets AS baskets
WHERE baskets.customer IN (SELECT people.customer FROM $people AS people WHERE people.baskets > 1)  -- noqa: LT02
ORDER BY baskets.customer, baskets.key_1;

-- name: strangers
-- One row per basket that has no customer, or a shared id.
SELECT baskets.items
FROM $baskets AS baskets
LEFT JOIN $people AS people ON people.customer = baskets.customer
WHERE people.customer IS NULL
ORDER BY baskets.key_1;

-- name: known
-- One row: the baskets whose customer is known.
SELECT coalesce(sum(people.baskets), 0) AS baskets FROM $people AS people;

-- name: no_strangers
-- No row, in the shape of counts.
SELECT 0 AS id, 0 AS support_count
WHERE FALSE;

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

-- name: no_repeats
-- No row, in the same shape.
SELECT 0 AS id, 0 AS repeats, 0 AS pairs, 0 AS most
WHERE FALSE;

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
    CASE WHEN $has_customers THEN coalesce(strangers.support_count, 0) END AS anonymous_baskets,
    CASE WHEN $has_customers THEN coalesce(repeats.most, 1) / nullif(r.support_count, 0) END AS top_customer_share,
    round(extra_baskets / nullif(sqrt(tested.variance * kish), 0), 9) AS strength
FROM $tested AS tested
INNER JOIN $rules AS r ON r.rule_id = tested.rule_id
LEFT JOIN $repeats AS repeats ON repeats.id = r.itemset_id
LEFT JOIN $strangers AS strangers ON strangers.id = r.itemset_id;
