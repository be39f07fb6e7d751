-- One row per confident rule made by moving one more item from antecedent to consequent. Confidence can
-- only fall by a move, so only rules that passed are split further. Items move in their order, so that
-- each rule is made once; an --if item never moves, and a --then item is never passed over.
SELECT
    rules.itemset,
    rules.support_count,
    antecedents.id AS antecedent,
    consequents.id AS consequent,
    subsets.dropped AS last_item,
    rules.ceiling
FROM $rules AS rules
INNER JOIN $subsets AS subsets ON subsets.itemset = rules.antecedent AND subsets.dropped > rules.last_item
INNER JOIN lattice AS antecedents ON antecedents.id = subsets.subset
INNER JOIN lattice AS consequents ON consequents.parent = rules.consequent AND consequents.item = subsets.dropped
WHERE consequents.size = $size AND antecedents.support_count <= rules.ceiling AND $may_move
