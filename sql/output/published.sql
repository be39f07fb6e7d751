-- The flat tables that `publish` writes. A set of items is its names as text, and has a row per item in another table.
-- noqa: disable=AM04,RF02,RF03

-- name: rules
-- One row per rule.
SELECT
    r.rule_id,
    $antecedent AS antecedent,
    $consequent AS consequent,
    len(r.antecedent) AS antecedent_size,
    len(r.consequent) AS consequent_size,
    r.* EXCLUDE (rule_id, antecedent, consequent)
FROM $rules AS r;

-- name: rule_items
-- One row per rule and item in it.
WITH members AS (
    SELECT rules.rule_id, 'antecedent' AS side, unnest(rules.antecedent) AS item FROM rules
    UNION ALL
    SELECT rules.rule_id, 'consequent' AS side, unnest(rules.consequent) AS item FROM rules
)

SELECT members.rule_id, members.side, members.item, items.code
FROM members
INNER JOIN items ON items.item = members.item;

-- name: bundles
-- One row per bundle, with its best rule.
SELECT
    r.bundle,
    $items AS items,
    len(r.items) AS size,
    r.rules,
    r.rule_id,
    $antecedent AS antecedent,
    $consequent AS consequent,
    r.support_count,
    r.confidence,
    r.adjusted_lift,
    r.extra_baskets,
    CAST($value AS DOUBLE) AS value
FROM bundles AS r;

-- name: bundle_items
-- One row per bundle and item in it.
WITH members AS (
    SELECT bundles.bundle, unnest(bundles.items) AS item FROM bundles
)

SELECT members.bundle, members.item, items.code
FROM members
INNER JOIN items ON items.item = members.item;

-- name: items
-- One row per item that may be named.
SELECT items.item, items.code, items.support_count, items.support FROM items
INNER JOIN item_names ON item_names.item = items.item
WHERE item_names.item_id IN (SELECT named.item_id FROM $named AS named);

-- name: recommendations
-- One row per item and suggestion. A best-seller's counts are those of all baskets.
SELECT
    r.item,
    r.code,
    r.rank,
    r.suggestion,
    r.suggestion_code,
    r.support_count,
    r.antecedent_count,
    r.consequent_count,
    r.confidence,
    r.lift,
    r.cautious_confidence,
    r.popular_anyway,
    len(r.antecedent) = 0 AS is_best_seller
FROM $offers AS r;

-- name: run
-- One row.
SELECT
    run.finished_at,
    CAST($now AS TIMESTAMP) AS published_at,
    run.baskets,
    run.items,
    run.itemsets,
    run.rules,
    run.lines_read,
    run.lines_used,
    run.lines_dropped,
    run.min_count,
    run.min_support,
    run.min_confidence,
    run.min_lift,
    run.max_size,
    run.max_consequent
FROM run;

-- name: relations
-- One row per table or view in a schema of the DuckDB file that is published to.
SELECT lower(t.table_name) AS name, t.comment FROM duckdb_tables() AS t
WHERE t.database_name = current_database() AND lower(t.schema_name) = lower($schema)
UNION ALL
SELECT lower(v.view_name) AS name, NULL AS comment FROM duckdb_views() AS v
WHERE v.database_name = current_database() AND lower(v.schema_name) = lower($schema);
