-- One row per rule of `rules`, with what its items `earned`.
-- noqa: disable=AM04,RF03
SELECT
    r.* EXCLUDE (rule_id),
    earned.value,
    r.rule_id
FROM $rules AS r
INNER JOIN rule_keys ON rule_keys.rule_id = r.rule_id
INNER JOIN $earned AS earned ON earned.id = rule_keys.itemset_id
