-- The rules that suggestions come from, each with a cautious confidence: its count over its antecedent's and a few
-- more for each item there, so that one basket in one is no certainty. A basket weighs less the more it holds, since a
-- wholesale order says little about any two of its items. Weights are whole numbers, whose sums ignore their order.
-- noqa: disable=AL03,AM04,RF02

-- name: baskets
-- One row per stored basket. For the result's owner, who bought it does not matter.
SELECT basket_items.items, NULL AS buyer FROM basket_items;

-- name: weighed
-- One row per stored basket. Its weight is one over the root of the number of others that each of its items is with.
SELECT CAST(1e6 / sqrt(greatest(len(baskets.items) - 1, 1)) AS BIGINT) AS weight, baskets.items, baskets.buyer
FROM $baskets AS baskets;

-- name: usual_weight
-- One row: the weight of the average line's basket.
SELECT sum(baskets.weight * len(baskets.items)) / sum(len(baskets.items)) AS weight FROM $weighed AS baskets;

-- name: lately
-- One row: the day from which an item must have sold. It begins the last quarter of the days that have baskets, or is
-- four weeks before nineteen in twenty of the baskets were in, if that is earlier. A stray date moves neither far.
WITH dated AS (
    SELECT CAST(basket_items.date AS DATE) AS day FROM basket_items
)

SELECT least(quantile_disc(DISTINCT dated.day, 0.75), quantile_disc(dated.day, 0.95) - 28) AS day FROM dated;

-- name: selling
-- One row per item that has sold since then, or in a basket with no date.
SELECT DISTINCT unnest(basket_items.items) AS item_id
FROM basket_items
WHERE basket_items.date IS NULL OR basket_items.date >= (SELECT lately.day FROM $lately AS lately);

-- name: sides
-- One row per side that a rule may have: the empty set, each item, and the longer itemsets. `place` settles ties.
-- A side that holds a fee, or an item that mining left out, is no reason for anything.
WITH sides AS (
    SELECT 0 AS id, CAST([] AS VARCHAR[]) AS items, $total AS support_count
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
    NOT list_has_any(sides.items, $barred) AS is_reason,
    is_reason AND named.item_id IS NOT NULL AS is_product,
    is_product AND selling.item_id IS NOT NULL AS is_offered,
    row_number() OVER (ORDER BY len(sides.items) ASC, sides.support_count DESC, sides.items ASC) AS place
FROM sides
LEFT JOIN $named AS named ON named.item_id = sides.id
LEFT JOIN $selling AS selling ON selling.item_id = sides.id;

-- name: dormant
-- One row: the products that have not sold lately, and since when.
SELECT count(*) AS products, (SELECT lately.day FROM $lately AS lately) AS day
FROM $sides AS sides
WHERE sides.is_product AND NOT sides.is_offered;

-- name: each_item
-- One row per product, as a basket of its own.
SELECT 0 AS basket, sides.id AS part, CAST(sides.id AS INTEGER) AS item, 0 AS value
FROM $sides AS sides
WHERE sides.is_product;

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
    FROM $weighed AS baskets
)

SELECT
    lines.item,
    CAST(sum(lines.weight) AS BIGINT) AS weight,
    least(sum(lines.others), $items) AS partners,
    sum(partners) OVER (ORDER BY lines.item) // $room AS batch
FROM lines
SEMI JOIN $sides AS sides ON sides.id = lines.item AND sides.is_reason
WHERE lines.item IN (SELECT held.item FROM $held AS held)
GROUP BY lines.item;

-- name: batches
-- One row per batch, with a bound on its pairs.
SELECT firsts.batch, sum(firsts.partners) AS pairs FROM $firsts AS firsts
GROUP BY firsts.batch;

-- name: batch
-- The items of one batch.
SELECT firsts.item FROM $firsts AS firsts
WHERE firsts.batch = $number;

-- name: together
-- One row per basket, wanted item in it, and item beside that. Each buyer has one of 64 bits, which others share.
WITH firsts AS (
    SELECT
        baskets.*,
        CASE WHEN baskets.buyer IS NOT NULL THEN CAST(1 AS UBIGINT) << (hash(baskets.buyer) % 64) END AS buyer_bit,
        unnest(baskets.items) AS one
    FROM $weighed AS baskets
)

SELECT firsts.one, firsts.weight, firsts.buyer, firsts.buyer_bit, unnest(firsts.items) AS other
FROM firsts
WHERE firsts.one IN (SELECT wanted.item FROM $wanted AS wanted);

-- name: counts
-- One row per pair. It has at least as many customers as they have bits, which are far cheaper to count.
SELECT
    pairs.one,
    pairs.other,
    count(*) AS support_count,
    CAST(sum(pairs.weight) AS BIGINT) AS weight,
    coalesce(bit_count(bit_or(pairs.buyer_bit)), 0) + count(*) - count(pairs.buyer_bit) AS fewest_customers
FROM $together AS pairs
GROUP BY pairs.one, pairs.other;

-- name: linked
-- The rows of the pairs that are among some `links`. Only those of the batch are looked up.
SELECT counts.* FROM $counts AS counts
SEMI JOIN (
    SELECT links.antecedent_id, links.consequent_id FROM $links AS links
    SEMI JOIN $wanted AS wanted ON wanted.item = links.antecedent_id
) AS links ON links.antecedent_id = counts.one AND links.consequent_id = counts.other;

-- name: possible
-- The rows of the pairs that are frequent, or in enough baskets to have enough customers. Most are sure to have them.
WITH frequent AS (
    SELECT unnest([lattice.parent, lattice.item]) AS one, unnest([lattice.item, lattice.parent]) AS other
    FROM lattice
    WHERE lattice.size = 2
)

SELECT counts.*, frequent.one IS NOT NULL OR counts.fewest_customers >= $least AS is_sure
FROM $counts AS counts
LEFT JOIN frequent ON frequent.one = counts.one AND frequent.other = counts.other
WHERE
    counts.support_count >= least($least, $min_count)
    AND (counts.support_count >= $least OR frequent.one IS NOT NULL)
    AND counts.one <> counts.other;

-- name: unsure
-- One row per pair whose customers must be counted one by one. Ids rise with how common an item is, so `item` is the
-- rarer of the two, and has fewer baskets to go through.
SELECT DISTINCT least(possible.one, possible.other) AS item, greatest(possible.one, possible.other) AS other
FROM $possible AS possible
WHERE NOT possible.is_sure;

-- name: confirmed
-- Those of them that have enough. Without IS TRUE, DuckDB takes `pairs` for the smaller side and holds it in memory.
SELECT pairs.one AS item, pairs.other
FROM $together AS pairs
WHERE ((CAST(pairs.one AS BIGINT) << 32) + pairs.other IN (
    SELECT (CAST(unsure.item AS BIGINT) << 32) + unsure.other FROM $unsure AS unsure
)) IS TRUE
GROUP BY pairs.one, pairs.other
HAVING $customers >= $least;

-- name: backed
-- The rows of the pairs that may be passed on.
SELECT possible.*
FROM $possible AS possible
LEFT JOIN $confirmed AS confirmed
    ON confirmed.item = least(possible.one, possible.other) AND confirmed.other = greatest(possible.one, possible.other)
WHERE possible.is_sure OR confirmed.item IS NOT NULL;

-- name: pairs
-- One row per item and item that it was bought with often enough, as a rule.
SELECT
    NULL AS itemset_id,
    counts.one AS antecedent_id,
    counts.other AS consequent_id,
    counts.support_count,
    NULL AS rule_id,
    counts.weight / (wanted.weight + $doubt) AS cautious_confidence
FROM $counts AS counts
INNER JOIN $firsts AS wanted ON wanted.item = counts.one
WHERE counts.one <> counts.other AND counts.support_count >= $fewest;

-- name: best
-- Those that can be among the first for some basket: an item's best partners, and as many more as the basket holds.
SELECT pairs.*
FROM $pairs AS pairs
INNER JOIN $sides AS sides ON sides.id = pairs.consequent_id AND sides.is_offered
QUALIFY row_number() OVER (
    PARTITION BY pairs.antecedent_id ORDER BY pairs.cautious_confidence DESC, sides.place ASC
) <= $deepest;

-- name: by_weight
-- One row per basket, those of one weight together.
SELECT baskets.weight, baskets.items FROM $weighed AS baskets
ORDER BY baskets.weight;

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
