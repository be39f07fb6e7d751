-- One row per group of items that sell together. `columns` are those of its best rule.
SELECT
    -- bundle: The bundle's number, by the extra baskets of its best rule.
    bundle_ids.bundle,
    -- items: The items' names, sorted.
    bundle_ids.items,
    -- rules: The number of shortlisted rules among its items.
    bundle_ids.rules,
    $columns
FROM $rules AS best
INNER JOIN bundle_ids ON bundle_ids.rule_id = best.rule_id
ORDER BY bundle_ids.bundle
