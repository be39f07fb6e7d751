-- The flat tables that `publish` writes besides those of the questions.

-- name: items
-- One row per item that may be named.
SELECT items.item, items.code, items.support_count, items.support FROM items
INNER JOIN item_names ON item_names.item = items.item
WHERE item_names.item_id IN (SELECT named.item_id FROM $named AS named);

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
