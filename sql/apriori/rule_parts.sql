-- What `10_rules` starts from, and what keeps its rules.
-- noqa: disable=AL03,RF01

-- name: whole_itemsets
-- One row per itemset to split, as a rule with nothing on the right yet. A split is confident enough if
-- its antecedent is in at most `ceiling` baskets: the threshold is a fraction, applied once, in integers.
SELECT
    lattice.id AS itemset,
    lattice.support_count,
    lattice.id AS antecedent,
    CAST(0 AS BIGINT) AS consequent,
    0 AS last_item,
    CAST(coalesce(least(
        (CAST(lattice.support_count AS HUGEINT) * $denominator - $strict) // nullif($numerator, 0), $baskets
    ), $baskets) AS BIGINT) AS ceiling
FROM lattice
WHERE lattice.listed AND lattice.size > 1;

-- name: may_move
-- Whether `10_rules` may move an item, under --if and --then.
SELECT
    NOT list_contains($if_items, subsets.dropped)
    AND len(list_filter($then_items, lambda t: t > rules.last_item AND t < subsets.dropped)) = 0;

-- name: lifted
-- One row per rule with enough lift, compared in integers.
SELECT rules.itemset, rules.support_count, rules.antecedent, rules.consequent, rules.last_item
FROM $rules AS rules
INNER JOIN lattice AS antecedents ON antecedents.id = rules.antecedent
INNER JOIN lattice AS consequents ON consequents.id = rules.consequent
WHERE
    CAST(rules.support_count AS HUGEINT) * $baskets * $denominator
    >= CAST(antecedents.support_count AS HUGEINT) * consequents.support_count * $numerator + $strict;

-- name: rule_ids
-- One row per rule to keep: ids in `lattice`, and a count. Every --then item has moved by `last_item`.
SELECT rules.itemset, rules.antecedent, rules.consequent, rules.support_count
FROM $rules AS rules
WHERE rules.last_item >= $last_item;
