-- One row per stored rule, as ids in `lattice`.
SELECT
    rule_ids.itemset AS itemset_id,
    rule_ids.antecedent AS antecedent_id,
    rule_ids.consequent AS consequent_id,
    rule_ids.support_count,
    rule_ids.rowid + 1 AS rule_id
FROM rule_ids
