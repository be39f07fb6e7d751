-- Finds the best rule that leads from each basket to each item that it lacks.
-- noqa: disable=AM04,RF02,RF03

-- name: one_item
-- The rules with one item on the right.
SELECT rules.* FROM $rules AS rules
SEMI JOIN lattice ON lattice.id = rules.consequent_id AND lattice.size = 1;

-- name: sizes
-- One row per basket.
SELECT held.part, count(*) AS size FROM $held AS held
GROUP BY held.part;

-- name: largest
-- One row: the size of the largest.
SELECT coalesce(max(sizes.size), 1) AS size FROM $sizes AS sizes;

-- name: depths
-- One row per held item, with the most partners that it can need: those to offer, and those that a basket has already.
SELECT held.item, $most + max(sizes.size) - 1 AS depth
FROM $held AS held
INNER JOIN $sizes AS sizes ON sizes.part = held.part
GROUP BY held.item;

-- name: within
-- The rules that may be used: their left side has one of some sizes, and holds none but the named items, if any are.
SELECT rules.* FROM $rules AS rules
SEMI JOIN $sides AS lefts ON lefts.id = rules.antecedent_id AND lefts.is_reason
SEMI JOIN $sides AS rights ON rights.id = rules.consequent_id AND rights.is_offered
SEMI JOIN lattice
    ON
        lattice.id = rules.antecedent_id AND lattice.size BETWEEN $shortest AND $longest
        AND ($names IS NULL OR list_has_all(CAST($names AS VARCHAR[]), CAST(lattice.items AS VARCHAR[])))
WHERE rules.support_count >= $fewest;

-- name: passing
-- The rules that pass --where.
SELECT r.itemset_id, r.antecedent_id, r.consequent_id, r.support_count, r.rule_id, r.cautious_confidence
FROM $measured AS r
WHERE $condition;

-- name: with_ties
-- The same rows, with what settles their ties.
SELECT rules.*, (rights.place << 32) + lefts.place AS tie
FROM $rules AS rules
INNER JOIN $sides AS rights ON rights.id = rules.consequent_id
INNER JOIN $sides AS lefts ON lefts.id = rules.antecedent_id;

-- name: numbered
-- One row per rule, numbered best first.
SELECT
    r.itemset_id,
    r.antecedent_id,
    r.consequent_id,
    r.support_count,
    r.rule_id,
    $caution AS cautious_confidence,
    row_number() OVER (ORDER BY $sorting) AS place
FROM $rules AS r;

-- name: useful
-- One row per rule that can be the best. It never is if a better one leads to the same item from a part of its
-- antecedent, and on dense data that is so for nearly every rule.
WITH shorter AS MATERIALIZED (
    SELECT numbered.place, numbered.consequent_id, subsets.subset
    FROM $numbered AS numbered
    INNER JOIN subsets ON subsets.itemset = numbered.antecedent_id AND subsets.subset > 0
)

SELECT numbered.antecedent_id, numbered.consequent_id, numbered.place
FROM $numbered AS numbered
WHERE numbered.place NOT IN (
    SELECT shorter.place
    FROM shorter
    INNER JOIN $numbered AS rival
        ON rival.antecedent_id = shorter.subset AND rival.consequent_id = shorter.consequent_id
    WHERE rival.place < shorter.place
);

-- name: hits
-- One row per basket and side that it holds: the empty one, its items, and the `longer` ones.
SELECT sizes.part, 0 AS id FROM $sizes AS sizes
UNION ALL
SELECT held.part, held.item AS id FROM $held AS held
UNION ALL
SELECT longer.part, longer.id FROM $longer AS longer
WHERE longer.id NOT IN (SELECT item_names.item_id FROM item_names);

-- name: empty_sides
-- One row per basket, with only the empty side, which leads to the best-sellers.
SELECT sizes.part, 0 AS id FROM $sizes AS sizes;

-- name: turns
-- One row per rule, numbered among those of its antecedent.
SELECT
    rules.antecedent_id,
    rules.consequent_id,
    rules.place,
    row_number() OVER (PARTITION BY rules.antecedent_id ORDER BY rules.place) AS turn
FROM $rules AS rules;

-- name: early_turns
-- The first few rules of each side.
SELECT turns.* FROM $turns AS turns
WHERE turns.turn <= 2 * $most;

-- name: tried
-- One row per basket and side that it holds, with how many of the side's rules to try.
SELECT hits.part, hits.id, 2 * $most AS depth FROM $hits AS hits;

-- name: reached
-- One row per basket and item that it lacks, with the best rule among the first `depth` of each side that it holds.
-- A one-item itemset has the id of its item.
WITH lengths AS (
    SELECT turns.antecedent_id AS id, max(turns.turn) AS length FROM $turns AS turns
    GROUP BY turns.antecedent_id
),

tried AS (
    SELECT hits.part, hits.id, unnest(range(1, least(hits.depth, lengths.length) + 1)) AS turn
    FROM $tried AS hits
    INNER JOIN lengths ON lengths.id = hits.id
),

lacking AS (
    SELECT tried.part, turns.consequent_id, turns.place
    FROM tried
    INNER JOIN $turns AS turns ON turns.antecedent_id = tried.id AND turns.turn = tried.turn
    ANTI JOIN $held AS held ON held.part = tried.part AND held.item = turns.consequent_id
)

SELECT lacking.part AS basket, lacking.consequent_id, min(lacking.place) AS place
FROM lacking
GROUP BY lacking.part, lacking.consequent_id;

-- name: offers
-- The first rows of each basket.
SELECT reached.*, row_number() OVER (PARTITION BY reached.basket ORDER BY reached.place) AS rank
FROM $reached AS reached
QUALIFY rank <= $most;

-- name: deeper
-- One row per hit whose later rules could still be among its basket's first. No more can be needed than the number to
-- offer and the size of the basket.
WITH bars AS (
    SELECT offers.basket, offers.place FROM $offers AS offers
    WHERE offers.rank = $most
)

SELECT hits.part, hits.id, $most + sizes.size AS depth
FROM $tried AS hits
INNER JOIN $turns AS turns ON turns.antecedent_id = hits.id AND turns.turn = hits.depth + 1
INNER JOIN $sizes AS sizes ON sizes.part = hits.part
LEFT JOIN bars ON bars.basket = hits.part
WHERE bars.place IS NULL OR turns.place < bars.place;

-- name: merged
-- The rows of both rounds.
WITH rounds AS (
    SELECT offers.basket, offers.consequent_id, offers.place FROM $offers AS offers
    UNION ALL
    SELECT reached.basket, reached.consequent_id, reached.place FROM $reached AS reached
)

SELECT rounds.basket, rounds.consequent_id, min(rounds.place) AS place
FROM rounds
GROUP BY rounds.basket, rounds.consequent_id;

-- name: used
-- One row per rule that leads to an offer.
SELECT numbered.* FROM $numbered AS numbered
WHERE numbered.place IN (SELECT offers.place FROM $offers AS offers);

-- name: reasons
-- The same rows, with their measures.
SELECT measured.*, measured.lift <= 1 AS popular_anyway FROM $measured AS measured;

-- name: fillers
-- One row: the offers that are best-sellers.
SELECT count(*) AS offers FROM $offers AS offers
SEMI JOIN $used AS rules ON rules.place = offers.place AND rules.antecedent_id = 0;

-- name: for_one_basket
-- One row per offer, with its rule.
SELECT offers.rank, reasons.consequent[1] AS item, $columns
FROM $offers AS offers
INNER JOIN $reasons AS reasons ON reasons.place = offers.place
ORDER BY offers.rank;

-- name: for_baskets
-- One row per basket and offer, with its rule.
SELECT offers.basket, offers.rank, reasons.consequent[1] AS item, $columns
FROM $offers AS offers
INNER JOIN $reasons AS reasons ON reasons.place = offers.place
ORDER BY try_cast(offers.basket AS DOUBLE), offers.basket, offers.rank;

-- name: for_each_item
-- One row per item and suggestion, with its rule.
SELECT own.item, own.code, offers.rank, suggested.item AS suggestion, suggested.code AS suggestion_code, $columns
FROM $offers AS offers
INNER JOIN $reasons AS reasons ON reasons.place = offers.place
INNER JOIN item_names AS own ON own.item_id = offers.basket
INNER JOIN item_names AS suggested ON suggested.item_id = offers.consequent_id
ORDER BY own.item, offers.rank;

-- name: published
-- One row per item and suggestion. A best-seller's counts are those of all baskets.
SELECT
    r.item,
    r.code,
    r.rank,
    r.suggestion,
    r.suggestion_code,
    r.support_count,
    r.antecedent_count,
    r.consequent_count,
    r.confidence,
    r.lift,
    r.cautious_confidence,
    r.popular_anyway,
    len(r.antecedent) = 0 AS is_best_seller
FROM $offers AS r;
