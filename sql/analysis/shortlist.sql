-- Judges each rule by whether every item on its left earns its place.
-- noqa: disable=RF02

-- name: search_space
-- One row: the items that are frequent among all baskets and were not left out, and the largest itemset's size.
SELECT count(*) AS items, (SELECT coalesce(max(lattice.size), 0) FROM lattice) AS depth
FROM items
CROSS JOIN run
WHERE items.support_count >= run.min_count AND NOT list_contains(run.without_items, items.item);

-- name: antecedent_tables
-- One row per one-consequent rule and item of its antecedent: the 2×2 table of that item and the consequent,
-- among the baskets that hold the rest of the antecedent. A row that is `whole` has the rule's own table.
-- The last join always matches. It is a left join so that DuckDB does not start by pairing edges on `dropped`.
WITH edges AS MATERIALIZED (
    SELECT subsets.itemset, subsets.dropped, subsets.subset, coalesce(lattice.support_count, $baskets) AS subset_count
    FROM subsets
    LEFT JOIN lattice ON lattice.id = subsets.subset
),

simple AS (
    SELECT r.itemset_id, r.antecedent_id, r.support_count, r.antecedent_count, r.consequent_count
    FROM $rules AS r
    WHERE r.consequent_id IN (
        SELECT lattice.id FROM lattice
        WHERE lattice.size = 1
    )
)

SELECT
    simple.itemset_id,
    simple.antecedent_id,
    FALSE AS whole,
    simple.support_count AS together,
    simple.antecedent_count AS x,
    wholes.subset_count AS y,
    lefts.subset_count AS n
FROM simple
INNER JOIN edges AS lefts ON lefts.itemset = simple.antecedent_id
LEFT JOIN edges AS wholes ON wholes.itemset = simple.itemset_id AND wholes.dropped = lefts.dropped
UNION ALL
SELECT
    simple.itemset_id,
    simple.antecedent_id,
    TRUE AS whole,
    simple.support_count AS together,
    simple.antecedent_count AS x,
    simple.consequent_count AS y,
    $baskets AS n
FROM simple;

-- name: verdicts
-- One row per rule, with the first test of the shortlist that it fails, or `passed`. `bars` holds, for each
-- size of itemset, the log of the p-value that every antecedent item must reach.
WITH worst AS (
    SELECT
        t.itemset_id,
        t.antecedent_id,
        max(t.log_p) FILTER (WHERE NOT t.whole) AS item_log_p,
        max(t.log_p) FILTER (WHERE t.whole) AS rule_log_p
    FROM $tested AS t
    GROUP BY t.itemset_id, t.antecedent_id
)

SELECT
    r.itemset_id,
    r.antecedent_id,
    r.consequent_id,
    r.support_count,
    r.rule_id,
    CASE
        WHEN worst.itemset_id IS NULL THEN 'several_consequents'
        WHEN worst.item_log_p <= list_extract($bars, lattice.size) THEN 'passed'
        WHEN worst.rule_log_p > list_extract($bars, lattice.size) THEN 'chance'
        ELSE 'bystanders'
    END AS verdict
FROM $rules AS r
INNER JOIN lattice ON lattice.id = r.itemset_id
LEFT JOIN worst ON worst.itemset_id = r.itemset_id AND worst.antecedent_id = r.antecedent_id;

-- name: verdict_counts
-- One row per verdict, with its rules and their distinct itemsets.
SELECT verdicts.verdict, count(*) AS rules, count(DISTINCT verdicts.itemset_id) AS itemsets
FROM $verdicts AS verdicts
GROUP BY verdicts.verdict;

-- name: best_of_itemset
-- One row per itemset: its rule with the highest `lift_low`. The two rules of a pair tie on that, and the
-- more confident one is taken.
SELECT r.itemset_id, r.antecedent_id, r.consequent_id, r.support_count, r.rule_id
FROM $rules AS r
QUALIFY row_number() OVER (PARTITION BY r.itemset_id ORDER BY r.lift_low DESC, r.confidence DESC, r.antecedent ASC) = 1;
