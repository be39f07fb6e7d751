-- What a result file holds, and what a user has added to it.

-- name: contents
-- One row per thing in the current database, as text that changes if a user adds to it.
SELECT 'table ' || t.table_name || ' of ' || t.column_count || ' columns and ' || t.estimated_size || ' rows' AS thing
FROM duckdb_tables() AS t
WHERE t.database_name = current_database() AND t.table_name <> 'contents'
UNION ALL
SELECT 'view ' || v.view_name AS thing
FROM duckdb_views() AS v
WHERE v.database_name = current_database() AND NOT v.internal
UNION ALL
SELECT 'schema ' || s.schema_name AS thing
FROM duckdb_schemas() AS s
WHERE s.database_name = current_database() AND s.schema_name <> 'main';

-- name: additions
-- One row per thing in a result file that was not in it when it was written.
WITH things AS (
    SELECT present.thing FROM $contents AS present
    UNION ALL
    SELECT 'macro ' || f.function_name AS thing FROM duckdb_functions() AS f
    WHERE f.database_name = current_database()
    UNION ALL
    SELECT 'sequence ' || s.sequence_name AS thing FROM duckdb_sequences() AS s
    WHERE s.database_name = current_database()
    UNION ALL
    SELECT 'index ' || i.index_name AS thing FROM duckdb_indexes() AS i
    WHERE i.database_name = current_database()
    UNION ALL
    SELECT 'type ' || t.type_name AS thing FROM duckdb_types() AS t
    WHERE t.database_name = current_database() AND NOT t.internal AND t.type_name <> 'item_name'
)

SELECT things.thing
FROM things
WHERE things.thing NOT IN (SELECT contents.thing FROM contents)
ORDER BY things.thing;

-- name: least_size
-- One row: the bytes that the current database's three headers and its blocks take. A shorter file is cut off.
SELECT 3 * 4096 + sizes.used_blocks * sizes.block_size AS bytes
FROM pragma_database_size() AS sizes
WHERE sizes.database_name = current_database();
