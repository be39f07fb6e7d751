-- The figures behind advice on thresholds.

-- name: best_pair
-- One row: the count of the commonest of these pairs, and the confidence of the better rule in it.
SELECT pairs.support_count, pairs.support_count / least(a.support_count, b.support_count) AS confidence
FROM $pairs AS pairs
INNER JOIN $item_counts AS a ON a.item = pairs.parent
INNER JOIN $item_counts AS b ON b.item = pairs.item
ORDER BY pairs.support_count DESC, confidence DESC
LIMIT 1;

-- name: best_rule
-- One row: the confidence and lift of the rule that comes nearest to the thresholds.
WITH measured AS (
    SELECT
        rules.support_count / antecedents.support_count AS confidence,
        rules.support_count / antecedents.support_count * $baskets / consequents.support_count AS lift
    FROM $rules AS rules
    INNER JOIN lattice AS antecedents ON antecedents.id = rules.antecedent
    INNER JOIN lattice AS consequents ON consequents.id = rules.consequent
)

SELECT measured.confidence, measured.lift
FROM measured
ORDER BY least(measured.lift, $min_lift) DESC, measured.confidence DESC
LIMIT 1;

-- name: support_for_rules
-- One row: the lowest count at which the itemsets can't be split into more rules than the limit.
WITH counts AS (
    SELECT lattice.support_count, sum(power(2, lattice.size) - 2) AS splits
    FROM lattice
    WHERE lattice.listed
    GROUP BY lattice.support_count
),

running AS (
    SELECT counts.support_count, sum(counts.splits) OVER (ORDER BY counts.support_count DESC) AS splits
    FROM counts
)

SELECT max(running.support_count) + 1 AS min_count
FROM running
WHERE running.splits > $max_rules;

-- name: certain_rules
-- One row per size of itemset and number of its `strong` items. An item is strong if it alone implies
-- the itemset with enough confidence; then so does every antecedent that holds it.
WITH itemsets AS (
    SELECT lattice.size, lattice.support_count, unnest(lattice.items) AS item, lattice.id
    FROM lattice
    WHERE lattice.listed
),

strengths AS (
    SELECT
        itemsets.size,
        count(*) FILTER (
            WHERE CAST(itemsets.support_count AS HUGEINT) * $denominator
            >= CAST(items.support_count AS HUGEINT) * $numerator + $strict
        ) AS strong
    FROM itemsets
    INNER JOIN lattice AS items ON items.size = 1 AND items.items[1] = itemsets.item
    GROUP BY itemsets.id, itemsets.size
)

SELECT strengths.size, strengths.strong, count(*) AS itemsets
FROM strengths
GROUP BY strengths.size, strengths.strong;
