-- Puts the three tests together, and gathers the rules that stand up into bundles.
-- noqa: disable=AM04,RF02

-- name: judged
-- One row per rule that passes any first test, with the log of the least α at which it passes each later one.
-- With no groups to compare within, Fisher's exact p-value takes the place of the bound.
-- Customers were counted only for the rules that passed the rest.
SELECT
    chance.rule_id,
    chance.whole_log_alpha,
    chance.items_log_alpha,
    CASE WHEN $ignores_size THEN chance.items_log_alpha ELSE by_size.log_p - chance.bar END AS size_log_alpha,
    CASE WHEN $is_plain THEN chance.items_log_alpha ELSE within.log_p - chance.bar END AS within_log_alpha,
    CASE
        WHEN chance.items_log_alpha IS NOT NULL
            THEN greatest(chance.items_log_alpha, (within_log_alpha + chance.bar) / weighed.kish - chance.bar)
    END AS log_alpha,
    CASE WHEN within_log_alpha <= 0 THEN weighed.log_p END AS log_p,
    weighed.expected_count,
    weighed.adjusted_lift,
    CASE WHEN within_log_alpha <= 0 THEN weighed.adjusted_low END AS adjusted_low,
    weighed.extra_baskets,
    CASE WHEN within_log_alpha <= 0 THEN weighed.customers END AS customers,
    CASE WHEN within_log_alpha <= 0 THEN weighed.top_customer_share END AS top_customer_share,
    weighed.strength
FROM $chance AS chance
LEFT JOIN $by_size AS by_size ON by_size.rule_id = chance.rule_id
LEFT JOIN $within AS within ON within.rule_id = chance.rule_id
LEFT JOIN $weighed AS weighed ON weighed.rule_id = chance.rule_id;

-- name: verdicts
-- One row per rule, with the first test that it fails, or `passed`. A one-item itemset has the id of its item.
SELECT
    r.*,
    e.adjusted_low,
    CASE
        WHEN r.consequent_id > $items THEN 'several_consequents'
        WHEN e.log_alpha <= $log_alpha THEN 'passed'
        WHEN e.items_log_alpha <= $log_alpha AND e.within_log_alpha <= $log_alpha THEN 'few_customers'
        WHEN e.items_log_alpha <= $log_alpha AND e.size_log_alpha <= $log_alpha THEN 'within'
        WHEN e.items_log_alpha <= $log_alpha THEN 'basket_size'
        WHEN e.whole_log_alpha <= $log_alpha THEN 'bystanders'
        ELSE 'chance'
    END AS verdict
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

-- name: bundled
-- One row per shortlisted rule, with the bundle that holds all of its items, if one does. Each item is linked to its
-- strongest partner, and in a pair if it has one. Links lead to ever stronger ones, and end at two items that have
-- chosen each other, so a bundle grows from the first of those two.
WITH RECURSIVE edges AS (
    SELECT r.rank, r.strength, len(r.antecedent) AS length, unnest(r.antecedent) AS one, r.consequent[1] AS other
    FROM $ranked AS r
),

links AS (
    SELECT unnest([edges.one, edges.other]) AS item, unnest([edges.other, edges.one]) AS partner, edges.*
    FROM edges
),

chosen AS MATERIALIZED (
    SELECT links.item, links.partner
    FROM links
    QUALIFY row_number() OVER (
        PARTITION BY links.item ORDER BY links.length ASC, links.strength DESC, links.rank ASC, links.one ASC
    ) = 1
),

members AS (
    SELECT a.item, a.item AS root
    FROM chosen AS a
    INNER JOIN chosen AS b ON b.item = a.partner AND b.partner = a.item AND b.item > a.item
    UNION ALL
    SELECT chosen.item, members.root
    FROM members
    INNER JOIN chosen ON chosen.partner = members.item AND chosen.item <> members.root
),

bundles AS (
    SELECT members.root, list_sort(list(members.item)) AS items
    FROM members
    GROUP BY members.root
)

SELECT r.rule_id, r.rank, r.extra_baskets, bundles.root, bundles.items
FROM $ranked AS r
LEFT JOIN members ON members.item = r.consequent[1]
LEFT JOIN bundles ON bundles.root = members.root AND list_has_all(bundles.items, r.antecedent);

-- name: bundle_ids
-- One row per bundle, with its best rule: the one with the most extra baskets, by which bundles are numbered.
WITH bundles AS (
    SELECT
        r.items,
        count(*) AS rules,
        max(r.extra_baskets) AS extra_baskets,
        first(r.rule_id ORDER BY r.extra_baskets DESC, r.rank ASC) AS rule_id
    FROM $bundled AS r
    WHERE r.root IS NOT NULL
    GROUP BY r.items
)

SELECT row_number() OVER (ORDER BY b.extra_baskets DESC, b.items ASC) AS bundle, b.items, b.rules, b.rule_id
FROM bundles AS b;

-- name: evidence
-- The rows of `judged`, with the rank and the bundle of those on the shortlist at the default α.
SELECT judged.*, bundled.rank, bundle_ids.bundle
FROM $judged AS judged
LEFT JOIN $bundled AS bundled ON bundled.rule_id = judged.rule_id
LEFT JOIN bundle_ids ON bundle_ids.items = bundled.items;
