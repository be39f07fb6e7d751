-- The rules that suggestions come from, each with a cautious confidence: its count over its antecedent's and a few
-- more for each item there, so that one basket in one is no certainty. A basket weighs less the more it holds, since a
-- wholesale order says little about any two of its items. Weights are whole numbers, whose sums ignore their order.
-- noqa: disable=AL03,AM04,RF02,RF03

-- name: baskets
-- One row per stored basket. For the result's owner, who bought it does not matter.
SELECT basket_items.items, '' AS basket, NULL AS buyer FROM basket_items;

-- name: weighed
-- One row per stored basket. Its weight is one over the root of the number of others that each of its items is with.
SELECT CAST(1e6 / sqrt(greatest(len(baskets.items) - 1, 1)) AS INTEGER) AS weight, baskets.*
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
SELECT 0 AS basket, sides.id AS part, CAST(sides.id AS INTEGER) AS item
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

-- name: huge_baskets
-- One row per basket that is too large to pair all of its items.
SELECT row_number() OVER () AS basket, baskets.weight, baskets.items FROM $weighed AS baskets
WHERE len(baskets.items) > $largest;

-- name: weights
-- One row per item, with the weight of its stored baskets and the other lines in them.
WITH lines AS (
    SELECT
        baskets.weight,
        CASE WHEN len(baskets.items) <= $largest THEN len(baskets.items) - 1 ELSE 0 END AS company,
        unnest(baskets.items) AS item
    FROM $weighed AS baskets
),

items AS (
    SELECT lines.item, CAST(sum(lines.weight) AS BIGINT) AS weight, CAST(sum(lines.company) AS BIGINT) AS company
    FROM lines
    GROUP BY lines.item
)

SELECT items.*, items.item IN (SELECT held.item FROM $held AS held) IS TRUE AS is_wanted
FROM items
SEMI JOIN $sides AS sides ON sides.id = items.item AND sides.is_product;

-- name: wanted
-- One row: whether it is less work to count every pair once than each wanted item's, and the rarest wanted item.
SELECT
    2 * coalesce(sum(weights.company) FILTER (WHERE weights.is_wanted), 0) > sum(weights.company) AS once,
    min(weights.item) FILTER (WHERE weights.is_wanted) AS rarest
FROM $weights AS weights;

-- name: firsts
-- One row per item whose pairs are counted, with a bound on them. Small hash tables are the fastest, so that is done
-- in batches. Where each pair is counted `once`, it is under its rarer item, which has the lower id.
SELECT
    weights.item,
    least(weights.company, CASE WHEN $once THEN $items - weights.item ELSE $items END) AS partners,
    sum(partners) OVER (ORDER BY weights.item) // $room AS batch
FROM $weights AS weights
WHERE $once OR weights.is_wanted;

-- name: batches
-- One row per batch, with its first and last item, and a bound on its pairs.
SELECT min(firsts.item) AS low, max(firsts.item) AS high, sum(firsts.partners) AS pairs FROM $firsts AS firsts
GROUP BY firsts.batch
ORDER BY low;

-- name: paired_baskets
-- One row per basket whose items are paired. A basket with no buyer is a person of its own.
SELECT
    baskets.weight,
    baskets.items,
    CASE WHEN baskets.buyer IS NULL THEN hash(baskets.basket, 0) ELSE hash(baskets.buyer) END AS person,
    CAST(1 AS UBIGINT) << (person % 64) AS person_bit
FROM $weighed AS baskets
WHERE len(baskets.items) BETWEEN 2 AND $largest;

-- name: together
-- One row per basket, item of the batch in it, and item beside that.
WITH lines AS (
    SELECT baskets.*, unnest(baskets.items) AS one FROM $paired_baskets AS baskets
),

pairs AS (
    SELECT lines.one, lines.weight, lines.person, lines.person_bit, unnest(lines.items) AS other
    FROM lines
    WHERE lines.one BETWEEN $low AND $high AND lines.one IN (SELECT firsts.item FROM $firsts AS firsts)
)

SELECT pairs.* FROM pairs
WHERE CASE WHEN $once THEN pairs.other > greatest(pairs.one, $rarest - 1) ELSE pairs.other <> pairs.one END;

-- name: counts
-- One row per pair that is in enough baskets.
SELECT pairs.one, pairs.other, count(*) AS support_count, CAST(sum(pairs.weight) AS BIGINT) AS weight
FROM $together AS pairs
GROUP BY pairs.one, pairs.other
HAVING count(*) >= $fewest;

-- name: possible
-- The same for the pairs that could be passed on. Each person has one of 64 bits, which others share. So a pair has at
-- least as many customers as bits, which are far cheaper to count.
WITH frequent AS (
    SELECT unnest([lattice.parent, lattice.item]) AS one, unnest([lattice.item, lattice.parent]) AS other
    FROM lattice
    WHERE lattice.size = 2
),

counts AS (
    SELECT
        pairs.one,
        pairs.other,
        count(*) AS support_count,
        CAST(sum(pairs.weight) AS BIGINT) AS weight,
        bit_count(bit_or(pairs.person_bit)) AS fewest_customers
    FROM $together AS pairs
    GROUP BY pairs.one, pairs.other
    HAVING count(*) >= greatest(least($least, $min_count), $fewest)
)

SELECT counts.* EXCLUDE (fewest_customers), frequent.one IS NOT NULL OR counts.fewest_customers >= $least AS is_sure
FROM counts
LEFT JOIN frequent ON frequent.one = counts.one AND frequent.other = counts.other
WHERE counts.support_count >= $least OR frequent.one IS NOT NULL;

-- name: unsure
-- One row per pair whose customers must be counted one by one.
SELECT possible.one AS item, (CAST(possible.one AS BIGINT) << 32) + possible.other AS pair
FROM $possible AS possible
WHERE NOT possible.is_sure;

-- name: confirmed
-- Those of them that have enough. Without IS TRUE, DuckDB takes `pairs` for the smaller side and holds it in memory.
WITH pairs AS (
    SELECT (CAST(pairs.one AS BIGINT) << 32) + pairs.other AS pair, pairs.person FROM $together AS pairs
),

people AS (
    SELECT DISTINCT pairs.pair, pairs.person FROM pairs
    WHERE (pairs.pair IN (
        SELECT unsure.pair FROM $unsure AS unsure
        WHERE unsure.item BETWEEN $low AND $high
    )) IS TRUE
)

SELECT people.pair FROM people
GROUP BY people.pair
HAVING count(*) >= $least;

-- name: backed
-- The counts of the pairs that may be passed on.
SELECT possible.* EXCLUDE (is_sure) FROM $possible AS possible
WHERE possible.is_sure
UNION ALL
SELECT possible.* EXCLUDE (is_sure) FROM $possible AS possible
SEMI JOIN $confirmed AS confirmed ON confirmed.pair = (CAST(possible.one AS BIGINT) << 32) + possible.other
WHERE NOT possible.is_sure;

-- name: with_huge_baskets
-- The same pairs, counted in the huge baskets too.
WITH lines AS MATERIALIZED (
    SELECT baskets.basket, baskets.weight, unnest(baskets.items) AS item FROM $huge_baskets AS baskets
),

more AS (
    SELECT counts.one, counts.other, count(*) AS support_count, CAST(sum(ones.weight) AS BIGINT) AS weight
    FROM $counts AS counts
    INNER JOIN lines AS ones ON ones.item = counts.one
    INNER JOIN lines AS others ON others.item = counts.other AND others.basket = ones.basket
    GROUP BY counts.one, counts.other
)

SELECT
    counts.one,
    counts.other,
    counts.support_count + coalesce(more.support_count, 0) AS support_count,
    counts.weight + coalesce(more.weight, 0) AS weight
FROM $counts AS counts
LEFT JOIN more ON more.one = counts.one AND more.other = counts.other;

-- name: pairs
-- One row per wanted item and item that it was bought with often enough, as a rule.
WITH directed AS (
    SELECT counts.one, counts.other, counts.support_count, counts.weight FROM $counts AS counts
    UNION ALL
    SELECT counts.other AS one, counts.one AS other, counts.support_count, counts.weight FROM $counts AS counts
    WHERE $once
)

SELECT
    NULL AS itemset_id,
    directed.one AS antecedent_id,
    directed.other AS consequent_id,
    directed.support_count,
    NULL AS rule_id,
    directed.weight / (weights.weight + $doubt) AS cautious_confidence
FROM directed
INNER JOIN $weights AS weights ON weights.item = directed.one AND weights.is_wanted
WHERE directed.support_count >= $fewest;

-- name: best
-- Those that can be among the first for some basket: an item's best partners, to the depth that its baskets need.
-- Finding the last one's confidence first leaves few to sort.
WITH offered AS NOT MATERIALIZED (
    SELECT pairs.*, sides.place
    FROM $pairs AS pairs
    INNER JOIN $sides AS sides ON sides.id = pairs.consequent_id AND sides.is_offered
),

leaders AS (
    SELECT offered.antecedent_id, max(offered.cautious_confidence, $deepest) AS confidences FROM offered
    GROUP BY offered.antecedent_id
),

bars AS MATERIALIZED (
    SELECT depths.item, depths.depth, coalesce(leaders.confidences[depths.depth], 0) AS bar
    FROM leaders
    INNER JOIN $depths AS depths ON depths.item = leaders.antecedent_id
)

SELECT offered.* EXCLUDE (place)
FROM offered
INNER JOIN bars ON bars.item = offered.antecedent_id
WHERE offered.cautious_confidence >= bars.bar
QUALIFY row_number() OVER (
    PARTITION BY offered.antecedent_id ORDER BY offered.cautious_confidence DESC, offered.place ASC
) <= bars.depth;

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
