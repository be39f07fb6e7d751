-- The evidence for one rule and its reverse, which need not be frequent.
-- noqa: disable=AM04,RF02,RF03

-- name: given
-- One row per direction and item X on its left, with the four lists of items that its test needs counted: the rest of
-- the left side, that with X, the whole without X, and the whole.
WITH items AS (
    SELECT 1 AS rule_id, $left_ids AS side, unnest($left_ids) AS x
    UNION ALL
    SELECT 2 AS rule_id, $right_ids AS side, unnest($right_ids) AS x
)

SELECT
    items.rule_id,
    items.x AS item,
    list_filter(items.side, lambda item: item <> items.x) AS rest,
    items.side AS antecedent,
    list_sort(list_concat($left_ids, $right_ids)) AS whole,
    list_filter(list_sort(list_concat($left_ids, $right_ids)), lambda item: item <> items.x) AS others
FROM items;

-- name: lists
-- One row per list.
SELECT unnest([given.rest, given.antecedent, given.others, given.whole]) AS items FROM $given AS given;

-- name: tests
-- The rows of `given`, as evidence/1_chance.sql has them.
SELECT
    given.rule_id,
    given.item,
    coalesce(rests.id, 0) AS rest,
    antecedents.id AS antecedent,
    others.id AS others,
    wholes.id AS whole
FROM $given AS given
LEFT JOIN $itemsets AS rests ON rests.items = given.rest
INNER JOIN $itemsets AS antecedents ON antecedents.items = given.antecedent
INNER JOIN $itemsets AS others ON others.items = given.others
INNER JOIN $itemsets AS wholes ON wholes.items = given.whole;

-- name: links
-- One row per test and item on the other side.
SELECT
    tests.rule_id,
    tests.rest,
    tests.item,
    unnest(CASE WHEN tests.rule_id = 1 THEN $right_ids ELSE $left_ids END) AS consequent
FROM $tests AS tests;

-- name: whole
-- One row: the itemset of both sides.
SELECT DISTINCT tests.whole AS id FROM $tests AS tests;

-- name: counts
-- One row: the baskets that hold both sides, the left one and the right one.
SELECT
    coalesce(sum(c.support_count) FILTER (WHERE len(itemsets.items) = len($left_ids) + len($right_ids)), 0) AS together,
    coalesce(sum(c.support_count) FILTER (WHERE itemsets.items = $left_ids), 0) AS x,
    coalesce(sum(c.support_count) FILTER (WHERE itemsets.items = $right_ids), 0) AS y
FROM $in_parts AS c
INNER JOIN $itemsets AS itemsets ON itemsets.id = c.id;

-- name: stored_counts
-- The same from what mining counted, where there are no baskets. A count that it did not take is null.
WITH stored AS (
    SELECT [items.item] AS items, items.support_count FROM items
    UNION ALL
    SELECT CAST(lattice.items AS VARCHAR[]) AS items, lattice.support_count FROM lattice
    WHERE lattice.size IN (len($left_names), len($right_names), len($left_names) + len($right_names))
)

SELECT
    max(stored.support_count) FILTER (WHERE stored.items = list_sort($left_names || $right_names)) AS together,
    max(stored.support_count) FILTER (WHERE stored.items = $left_names) AS x,
    max(stored.support_count) FILTER (WHERE stored.items = $right_names) AS y
FROM stored;

-- name: rules
-- One row per direction.
SELECT DISTINCT tests.rule_id, tests.whole AS itemset_id, counts.together AS support_count
FROM $tests AS tests
CROSS JOIN $counts AS counts;

-- name: earned
-- One row per basket that holds both sides, with their value there.
SELECT hits.basket, hits.value FROM $hits AS hits
WHERE hits.id IN (SELECT whole.id FROM $whole AS whole);

-- name: total_value
-- One row: the rule's value.
SELECT coalesce(sum(earned.value), 0) AS value FROM $earned AS earned;

-- name: top_value
-- One row: the share of the rule's value that comes from the customer with most of its baskets.
WITH customers AS (
    SELECT count(*) AS baskets, sum(earned.value) AS value
    FROM $earned AS earned
    INNER JOIN basket_items ON basket_items.rowid = earned.basket
    LEFT JOIN $people AS people ON people.customer = basket_items.customer
    GROUP BY people.customer, CASE WHEN people.customer IS NULL THEN earned.basket END
)

SELECT
    first(customers.value ORDER BY customers.baskets DESC, customers.value DESC)
    / nullif(sum(customers.value), 0) AS share
FROM customers;

-- name: stored
-- One row per direction that mining stored, with its evidence and its verdict.
SELECT
    e.* EXCLUDE (rule_id),
    $stored_verdict AS verdict,
    CASE WHEN rules.antecedent = $left_names THEN 1 ELSE 2 END AS rule_id
FROM rules
LEFT JOIN evidence AS e ON e.rule_id = rules.rule_id
WHERE [rules.antecedent, rules.consequent] IN ([$left_names, $right_names], [$right_names, $left_names]);

-- name: unknown
-- One row that matches neither direction.
SELECT
    0 AS rule_id,
    NULL AS expected_count,
    NULL AS adjusted_lift,
    NULL AS extra_baskets,
    NULL AS log_p,
    NULL AS customers,
    NULL AS anonymous_baskets,
    NULL AS top_customer_share,
    NULL AS verdict;

-- name: steps
-- One row per direction: what chance would give after each allowance, and the verdict on the rule taken by itself.
WITH e AS (
    SELECT
        by_size.rule_id,
        $has_fee AS holds_fee,
        by_size.expected AS after_size,
        by_day.expected AS after_season,
        in_season.expected AS after_store,
        ln(greatest(r.p_value, 1e-300)) AS whole_log_alpha,
        CASE WHEN len(r.antecedent) > 1 THEN by_size.log_p ELSE whole_log_alpha END AS items_log_alpha,
        by_size.log_p AS size_log_alpha,
        within.log_p AS within_log_alpha,
        in_season.log_p AS season_log_alpha,
        greatest(weighed.log_p, whole_log_alpha) AS log_alpha
    FROM $measured AS r
    INNER JOIN $by_size AS by_size ON by_size.rule_id = r.rule_id
    INNER JOIN $within AS within ON within.rule_id = r.rule_id
    INNER JOIN $by_day AS by_day ON by_day.rule_id = r.rule_id
    INNER JOIN $in_season AS in_season ON in_season.rule_id = r.rule_id
    INNER JOIN $evidence AS weighed ON weighed.rule_id = r.rule_id
)

SELECT
    e.rule_id,
    CASE WHEN $allows_size THEN e.after_size END AS after_size,
    CASE WHEN $allows_season THEN e.after_season END AS after_season,
    CASE WHEN $allows_store THEN e.after_store END AS after_store,
    $own_verdict AS verdict
FROM e;

-- name: no_steps
-- One row that matches neither direction.
SELECT 0 AS rule_id, 0 AS after_size, 0 AS after_season, 0 AS after_store, NULL AS verdict;

-- name: directions
-- Two rows: the rule and its reverse, each with its counts and the other three cells of its 2×2 table.
WITH directions AS (
    SELECT 1 AS rule_id, $left_names AS antecedent, $right_names AS consequent, c.together, c.x, c.y FROM $counts AS c
    UNION ALL
    SELECT 2 AS rule_id, $right_names AS antecedent, $left_names AS consequent, c.together, c.y, c.x FROM $counts AS c
)

SELECT
    d.rule_id,
    d.antecedent,
    d.consequent,
    CAST(d.together AS BIGINT) AS support_count,
    CAST(d.x AS BIGINT) AS antecedent_count,
    CAST(d.y AS BIGINT) AS consequent_count,
    CAST(d.x - d.together AS BIGINT) AS antecedent_only,
    CAST(d.y - d.together AS BIGINT) AS consequent_only,
    CAST($baskets - d.x + d.together - d.y AS BIGINT) AS neither_count,
    CAST($value AS DOUBLE) AS value
FROM directions AS d;

-- name: scored
-- One row per direction. `p_fair` bounds the p-value of its weakest item, after all that the tests allow for.
SELECT
    $columns,
    CAST(e.expected_count AS DOUBLE) AS expected_count,
    CAST(e.adjusted_lift AS DOUBLE) AS adjusted_lift,
    CAST(e.extra_baskets AS DOUBLE) AS extra_baskets,
    exp(e.log_p) AS p_fair,
    CAST(e.customers AS BIGINT) AS customers,
    CAST(e.top_customer_share AS DOUBLE) AS top_customer_share,
    CAST($value_share AS DOUBLE) AS top_customer_value_share,
    CAST(e.anonymous_baskets AS BIGINT) AS anonymous_baskets,
    r.support_count / nullif(steps.after_size, 0) AS lift_after_size,
    r.support_count / nullif(steps.after_season, 0) AS lift_after_season,
    r.support_count / nullif(steps.after_store, 0) AS lift_after_store,
    stored.verdict IS NOT NULL AS allows_for_search,
    CAST(coalesce(stored.verdict, steps.verdict) AS VARCHAR) AS verdict
FROM $measured AS r
LEFT JOIN $steps AS steps ON steps.rule_id = r.rule_id
LEFT JOIN $stored AS stored ON stored.rule_id = r.rule_id
LEFT JOIN $evidence AS e ON e.rule_id = r.rule_id
ORDER BY r.rule_id;
