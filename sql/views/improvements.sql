-- One row per rule, with its confidence less the best of any rule that has the same consequent and a smaller
-- antecedent, stored or not. `climb` starts from the empty antecedent and adds one item each round, carrying
-- the best confidence met on the way. Confidences are whole numbers of 2^-80, which keeps any two apart.
-- The left join always matches; as an inner one, DuckDB might start by pairing edges on `dropped`.
-- noqa: disable=AM04,RF03
WITH RECURSIVE edges AS MATERIALIZED (
    SELECT subsets.itemset, subsets.dropped, subsets.subset, lattice.support_count
    FROM subsets
    INNER JOIN lattice ON lattice.id = subsets.itemset
),

climb AS (
    SELECT
        lattice.id AS itemset,
        CAST(0 AS BIGINT) AS antecedent,
        (CAST(lattice.support_count AS HUGEINT) << 80) // $baskets AS own,
        CAST(0 AS HUGEINT) AS best_before
    FROM lattice
    WHERE lattice.id IN (SELECT wanted.consequent_id FROM $keys AS wanted)
    UNION ALL
    SELECT
        wholes.itemset,
        lefts.itemset AS antecedent,
        (CAST(min(wholes.support_count) AS HUGEINT) << 80) // min(lefts.support_count) AS own,
        max(greatest(climb.own, climb.best_before)) AS best_before
    FROM climb
    INNER JOIN edges AS wholes ON wholes.subset = climb.itemset
    LEFT JOIN edges AS lefts ON lefts.subset = climb.antecedent AND lefts.dropped = wholes.dropped
    GROUP BY wholes.itemset, lefts.itemset
)

SELECT
    r.* EXCLUDE (rule_id),
    CAST(climb.own - climb.best_before AS DOUBLE) / pow(2, 80) AS improvement,
    climb.own <= climb.best_before AS is_redundant,
    r.rule_id
FROM $rules AS r
INNER JOIN rule_keys ON rule_keys.rule_id = r.rule_id
INNER JOIN climb ON climb.itemset = rule_keys.itemset_id AND climb.antecedent = rule_keys.antecedent_id
