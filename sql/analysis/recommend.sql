-- Finds the best rule that leads from each basket to each item that it lacks.
-- noqa: disable=AM04,RF02

-- name: within
-- One row per itemset that holds none but the named items.
SELECT lattice.id
FROM lattice
WHERE lattice.size <= len($names) AND list_has_all($names, CAST(lattice.items AS VARCHAR[]));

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
    INNER JOIN subsets ON subsets.itemset = numbered.antecedent_id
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

-- name: offers
-- One row per basket and item that it lacks, with the best rule. A one-item itemset has the id of its item.
WITH best AS (
    SELECT hits.part AS basket, useful.consequent_id, min(useful.place) AS place
    FROM $hits AS hits
    INNER JOIN $useful AS useful ON useful.antecedent_id = hits.id
    GROUP BY hits.part, useful.consequent_id
),

offers AS (
    SELECT best.basket, best.place, row_number() OVER (PARTITION BY best.basket ORDER BY best.place) AS rank
    FROM best
    ANTI JOIN $held AS held ON held.part = best.basket AND held.item = best.consequent_id
)

SELECT offers.basket, offers.rank, numbered.consequent[1] AS item, $columns
FROM offers
INNER JOIN $numbered AS numbered ON numbered.place = offers.place
WHERE offers.rank <= coalesce($most, offers.rank);
