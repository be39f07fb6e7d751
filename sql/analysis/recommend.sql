-- Finds the best rule that leads from each basket to each item that it lacks.
-- noqa: disable=AM04,RF02

-- name: within
-- One row per itemset of a range of sizes that holds none but the named items, if any are named.
SELECT lattice.id
FROM lattice
WHERE
    lattice.size BETWEEN $shortest AND $longest
    AND ($names IS NULL OR list_has_all(CAST($names AS VARCHAR[]), CAST(lattice.items AS VARCHAR[])));

-- name: numbered
-- One row per rule, numbered best first.
SELECT r.*, row_number() OVER (ORDER BY $sorting) AS place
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

-- name: sizes
-- One row per basket.
SELECT held.part, count(*) AS size FROM $held AS held
GROUP BY held.part;

-- name: hits
-- One row per basket and side that it holds: the empty one, its items, and the `longer` ones.
SELECT sizes.part, 0 AS id FROM $sizes AS sizes
UNION ALL
SELECT held.part, held.item AS id FROM $held AS held
UNION ALL
SELECT longer.part, longer.id FROM $longer AS longer
WHERE longer.id NOT IN (SELECT item_names.item_id FROM item_names);

-- name: turns
-- One row per rule, numbered among those of its antecedent.
SELECT
    rules.antecedent_id,
    rules.consequent_id,
    rules.place,
    row_number() OVER (PARTITION BY rules.antecedent_id ORDER BY rules.place) AS turn
FROM $rules AS rules;

-- name: reached
-- One row per basket and item that it lacks, with the best rule among the first `depth` of each side that it holds.
-- A one-item itemset has the id of its item.
WITH lengths AS (
    SELECT turns.antecedent_id AS id, max(turns.turn) AS length FROM $turns AS turns
    GROUP BY turns.antecedent_id
),

tried AS (
    SELECT hits.part, hits.id, unnest(range(1, least(hits.depth, lengths.length) + 1)) AS turn
    FROM $hits AS hits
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
FROM $hits AS hits
INNER JOIN $turns AS turns ON turns.antecedent_id = hits.id AND turns.turn = hits.depth + 1
INNER JOIN $sizes AS sizes ON sizes.part = hits.part
LEFT JOIN bars ON bars.basket = hits.part
WHERE bars.place IS NULL OR turns.place < bars.place;

-- name: merged
-- The rows of two rounds of `reached`.
SELECT rounds.basket, rounds.consequent_id, min(rounds.place) AS place
FROM $rounds AS rounds
GROUP BY rounds.basket, rounds.consequent_id;

-- name: shown
-- One row per offer, with its rule.
SELECT offers.basket, offers.rank, rules.consequent[1] AS item, $columns
FROM $offers AS offers
INNER JOIN $rules AS rules ON rules.place = offers.place
ORDER BY try_cast(offers.basket AS DOUBLE), offers.basket, offers.rank;
