-- The first test of a rule needs only the lattice: Fisher's, for each item on its left, at a level that allows for
-- the whole search. `bars` has the log of that level at α = 1 for each size, so a p-value over its bar is the least
-- α at which the test is passed.
-- noqa: disable=RF02

-- name: tests
-- One row per one-consequent rule and item X on its left, with four itemsets: the rest of the left side, that with
-- X, that with the consequent, and the whole. The left join always matches; as an inner one, DuckDB might start by
-- pairing subsets on `dropped`.
SELECT
    r.rule_id,
    lefts.dropped AS item,
    r.consequent_id AS consequent,
    lefts.subset AS rest,
    r.antecedent_id AS antecedent,
    wholes.subset AS others,
    r.itemset_id AS whole
FROM $rules AS r
INNER JOIN $subsets AS lefts ON lefts.itemset = r.antecedent_id
LEFT JOIN $subsets AS wholes ON wholes.itemset = r.itemset_id AND wholes.dropped = lefts.dropped;

-- name: tables
-- One row per 2×2 table that may pass: that of X and the consequent among the baskets with the rest, or a longer
-- rule's own. No p-value is below the chance of its very table, which rules most out cheaply.
WITH tables AS (
    SELECT
        tests.rule_id,
        FALSE AS is_whole,
        wholes.size,
        wholes.support_count AS together,
        antecedents.support_count AS x,
        others.support_count AS y,
        coalesce(rests.support_count, $baskets) AS n
    FROM $tests AS tests
    INNER JOIN lattice AS wholes ON wholes.id = tests.whole
    INNER JOIN lattice AS antecedents ON antecedents.id = tests.antecedent
    INNER JOIN lattice AS others ON others.id = tests.others
    LEFT JOIN lattice AS rests ON rests.id = tests.rest
    UNION ALL
    SELECT
        r.rule_id,
        TRUE AS is_whole,
        antecedents.size + 1 AS size,
        r.support_count AS together,
        antecedents.support_count AS x,
        consequents.support_count AS y,
        $baskets AS n
    FROM $rules AS r
    INNER JOIN lattice AS antecedents ON antecedents.id = r.antecedent_id AND antecedents.size > 1
    INNER JOIN lattice AS consequents ON consequents.id = r.consequent_id
)

SELECT t.rule_id, t.is_whole, t.size, t.together, t.x, t.y, t.n, list_extract($bars, t.size) AS bar
FROM tables AS t
WHERE
    lgamma(t.x + 1) + lgamma(t.n - t.x + 1) + lgamma(t.y + 1) + lgamma(t.n - t.y + 1) - lgamma(t.n + 1)
    - lgamma(t.together + 1) - lgamma(t.x - t.together + 1) - lgamma(t.y - t.together + 1)
    - lgamma(t.n - t.x - t.y + t.together + 1) <= bar
    AND CAST(t.together AS DOUBLE) * t.n > CAST(t.x AS DOUBLE) * t.y;

-- name: verdicts
-- One row per rule that passes at α = 1, taken whole or item by item, with the log of the least α for each.
SELECT
    t.rule_id,
    min(t.bar) AS bar,
    max(t.log_p - t.bar) FILTER (WHERE t.is_whole OR t.size = 2) AS whole_log_alpha,
    CASE
        WHEN count(*) FILTER (WHERE NOT t.is_whole) = min(t.size) - 1
            THEN max(t.log_p - t.bar) FILTER (WHERE NOT t.is_whole)
    END AS items_log_alpha
FROM $tested AS t
WHERE t.log_p <= t.bar
GROUP BY t.rule_id;

-- name: searched
-- One row: the items that are frequent among all baskets and were not left out.
SELECT count(*) AS items
FROM item_supports
INNER JOIN item_names ON item_names.item_id = item_supports.item_id
WHERE item_supports.support_count >= $min_count AND NOT list_contains($without, item_names.item);
