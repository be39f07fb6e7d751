-- Chooses what a page holds.

-- name: short_rules
-- One row per rule with one or two items on the left and one on the right.
SELECT r.itemset_id, r.antecedent_id, r.consequent_id, r.support_count, r.rule_id
FROM $rules AS r
INNER JOIN lattice AS wholes ON wholes.id = r.itemset_id
INNER JOIN lattice AS consequents ON consequents.id = r.consequent_id
WHERE wholes.size <= 3 AND consequents.size = 1;

-- name: item_rules
-- One row per rule that answers "what goes with this item?". Every item gets its best rule in each direction
-- before any gets its second, so that common items, whose lifts are low, are not crowded out.
WITH ranked AS (
    SELECT
        r.itemset_id,
        r.antecedent_id,
        r.consequent_id,
        r.support_count,
        r.rule_id,
        row_number() OVER (
            PARTITION BY r.consequent_id ORDER BY lattice.size ASC, r.lift_low DESC, r.antecedent_id ASC
        ) AS turn_as_then,
        CASE WHEN lattice.size = 2 THEN row_number() OVER (
            PARTITION BY r.antecedent_id ORDER BY r.lift_low DESC, r.consequent_id ASC
        ) END AS turn_as_if
    FROM $rules AS r
    INNER JOIN lattice ON lattice.id = r.itemset_id
    WHERE r.lift > 1
)

SELECT ranked.itemset_id, ranked.antecedent_id, ranked.consequent_id, ranked.support_count, ranked.rule_id
FROM ranked
ORDER BY
    least(ranked.turn_as_then, ranked.turn_as_if) ASC,
    ranked.support_count DESC,
    ranked.itemset_id ASC,
    ranked.antecedent_id ASC
LIMIT $most;

-- name: items
-- One row per item on the page, commonest first: those that are named, and the commonest of all.
-- A page is passed on, so it names no item that is in fewer than five baskets, unless that is frequent.
SELECT items.item, nullif(items.code, items.item) AS code, items.support_count
FROM items
WHERE items.support_count >= (SELECT least(5, run.min_count) FROM run)
QUALIFY
    row_number() OVER (ORDER BY items.support_count DESC, items.item ASC) <= $commonest
    OR items.item IN (SELECT unnest(CAST($named AS VARCHAR[])))
ORDER BY items.support_count DESC, items.item ASC;

-- name: shortlisted
-- One row per itemset asked for that is on the shortlist, with the antecedent of the rule that stands for it.
SELECT shortlist.itemset_id, shortlist.antecedent_id
FROM $shortlist AS shortlist
WHERE shortlist.itemset_id IN (SELECT unnest($itemsets));
