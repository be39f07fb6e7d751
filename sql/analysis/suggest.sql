-- The rules that suggestions come from, each with a cautious confidence: its count over its antecedent's and a few
-- more for each item there, so that one basket in one is no certainty. A basket weighs less the more it holds, since a
-- wholesale order says little about any two of its items. Weights are whole numbers, whose sums ignore their order.
-- noqa: disable=AL03,AM04,RF02

-- name: weighed
-- One row per stored basket. Its weight is one over the root of the number of others that each of its items is with.
SELECT CAST(1e6 / sqrt(greatest(len(baskets.items) - 1, 1)) AS BIGINT) AS weight, baskets.items
FROM basket_items AS baskets;

-- name: usual_weight
-- One row: the weight of the average line's basket.
SELECT sum(baskets.weight * len(baskets.items)) / sum(len(baskets.items)) AS weight FROM $baskets AS baskets;

-- name: sides
-- One row per side that a rule may have: the empty set, each item, and the longer itemsets. `place` settles ties.
WITH sides AS (
    SELECT 0 AS id, CAST([] AS VARCHAR[]) AS items, $baskets AS support_count
    UNION ALL
    SELECT item_names.item_id AS id, [item_names.item] AS items, item_supports.support_count
    FROM item_names
    INNER JOIN item_supports ON item_supports.item_id = item_names.item_id
    UNION ALL
    SELECT lattice.id, CAST(lattice.items AS VARCHAR[]) AS items, lattice.support_count
    FROM lattice
    WHERE lattice.size > 1 AND lattice.id IN (SELECT rules.antecedent_id FROM $rules AS rules)
)

SELECT
    sides.*,
    len(sides.items) = 1 AND sides.support_count >= $least AND NOT list_has_any(sides.items, $without) AS is_offered,
    row_number() OVER (ORDER BY len(sides.items) ASC, sides.support_count DESC, sides.items ASC) AS place
FROM sides;

-- name: best_sellers
-- One row per item, as the rule that leads to it from nothing. It has no cautious confidence, and so comes last.
SELECT
    NULL AS itemset_id,
    0 AS antecedent_id,
    sides.id AS consequent_id,
    sides.support_count,
    NULL AS rule_id,
    CAST(NULL AS DOUBLE) AS cautious_confidence
FROM $sides AS sides
WHERE sides.is_offered;

-- name: firsts
-- One row per item that is asked about, with the weight of its stored baskets and a bound on its partners.
-- Small hash tables are the fastest, so pairs are counted in batches of these.
WITH lines AS (
    SELECT baskets.weight, len(baskets.items) - 1 AS others, unnest(baskets.items) AS item
    FROM $baskets AS baskets
)

SELECT
    lines.item,
    CAST(sum(lines.weight) AS BIGINT) AS weight,
    least(sum(lines.others), $items) AS partners,
    sum(partners) OVER (ORDER BY lines.item) // $room AS batch
FROM lines
WHERE lines.item IN (SELECT held.item FROM $held AS held)
GROUP BY lines.item;

-- name: pairs
-- One row per item of a batch and item that it was ever bought with.
WITH firsts AS (
    SELECT baskets.items, baskets.weight, unnest(baskets.items) AS one
    FROM $baskets AS baskets
),

pairs AS (
    SELECT firsts.one, firsts.weight, unnest(firsts.items) AS other
    FROM firsts
    WHERE firsts.one IN (SELECT wanted.item FROM $firsts AS wanted WHERE wanted.batch = $batch)  -- noqa: LT02
),

counts AS (
    SELECT pairs.one, pairs.other, count(*) AS support_count, CAST(sum(pairs.weight) AS BIGINT) AS weight
    FROM pairs
    GROUP BY pairs.one, pairs.other
)

SELECT
    NULL AS itemset_id,
    counts.one AS antecedent_id,
    counts.other AS consequent_id,
    counts.support_count,
    NULL AS rule_id,
    counts.weight / (wanted.weight + $doubt) AS cautious_confidence
FROM counts
INNER JOIN $firsts AS wanted ON wanted.item = counts.one
WHERE counts.one <> counts.other;

-- name: leading_pairs
-- Those that can be among the first for some basket: an item's best partners, and as many more as the basket holds.
SELECT pairs.*
FROM $pairs AS pairs
INNER JOIN $sides AS sides ON sides.id = pairs.consequent_id AND sides.is_offered
QUALIFY row_number() OVER (
    PARTITION BY pairs.antecedent_id ORDER BY pairs.cautious_confidence DESC, sides.place ASC
) <= $deepest;

-- name: weighed_rules
-- One row per stored rule. `counts` has each itemset's baskets of each weight.
WITH weights AS MATERIALIZED (
    SELECT counts.id, CAST(sum(counts.support_count * counts.part) AS BIGINT) AS weight
    FROM $counts AS counts
    GROUP BY counts.id
)

SELECT rules.*, wholes.weight / (lefts.weight + $doubt * lattice.size) AS cautious_confidence
FROM $rules AS rules
INNER JOIN lattice ON lattice.id = rules.antecedent_id
INNER JOIN weights AS wholes ON wholes.id = rules.itemset_id
INNER JOIN weights AS lefts ON lefts.id = rules.antecedent_id;

-- name: counted_rules
-- The same where there are no baskets to weigh.
SELECT rules.*, rules.support_count / (lattice.support_count + $doubt * lattice.size) AS cautious_confidence
FROM $rules AS rules
INNER JOIN lattice ON lattice.id = rules.antecedent_id;

-- name: placed
-- The same rows, with what settles their ties.
SELECT rules.*, (rights.place << 32) + lefts.place AS tie
FROM $rules AS rules
INNER JOIN $sides AS rights ON rights.id = rules.consequent_id
INNER JOIN $sides AS lefts ON lefts.id = rules.antecedent_id;
