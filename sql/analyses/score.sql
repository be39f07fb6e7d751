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
    coalesce(rests.id, 0) AS rest,
    antecedents.id AS antecedent,
    others.id AS others,
    wholes.id AS whole
FROM $given AS given
LEFT JOIN $itemsets AS rests ON rests.items = given.rest
INNER JOIN $itemsets AS antecedents ON antecedents.items = given.antecedent
INNER JOIN $itemsets AS others ON others.items = given.others
INNER JOIN $itemsets AS wholes ON wholes.items = given.whole;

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
SELECT hits.part AS basket, hits.value FROM $hits AS hits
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
-- One row per direction that was tested in mining.
SELECT
    evidence.* EXCLUDE (rule_id),
    CASE WHEN rules.antecedent = $left_names THEN 1 ELSE 2 END AS rule_id
FROM rules
INNER JOIN evidence ON evidence.rule_id = rules.rule_id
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
    NULL AS top_customer_share;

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
-- One row per direction. `p_fair` bounds the p-value of its weakest item, allowing for size and for customers.
SELECT
    $columns,
    CAST(e.expected_count AS DOUBLE) AS expected_count,
    CAST(e.adjusted_lift AS DOUBLE) AS adjusted_lift,
    CAST(e.extra_baskets AS DOUBLE) AS extra_baskets,
    exp(e.log_p) AS p_fair,
    CAST(e.customers AS BIGINT) AS customers,
    CAST(e.top_customer_share AS DOUBLE) AS top_customer_share,
    CAST($value_share AS DOUBLE) AS top_customer_value_share
FROM $rules AS r
LEFT JOIN $evidence AS e ON e.rule_id = r.rule_id
ORDER BY r.rule_id;
