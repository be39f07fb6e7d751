-- One row per bundle. `columns` are its own, of `bundle_ids`, and those of its `best` rule.
SELECT $columns
FROM $rules AS best
INNER JOIN $bundle_ids AS bundle_ids ON bundle_ids.rule_id = best.rule_id
ORDER BY bundle_ids.bundle
