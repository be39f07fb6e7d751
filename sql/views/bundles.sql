-- One row per group of items that sell together. `columns` are those of its best rule.
SELECT
    bundle_ids.bundle,
    bundle_ids.items,
    bundle_ids.rules,
    $columns
FROM $rules AS best
INNER JOIN bundle_ids ON bundle_ids.rule_id = best.rule_id
ORDER BY bundle_ids.bundle
