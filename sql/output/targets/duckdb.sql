-- What publishing asks of the catalog of a DuckDB file.

-- name: is_result
-- One row if the file is a result.
SELECT c.table_name FROM duckdb_columns() AS c
WHERE c.database_name = current_database() AND c.table_name = 'run' AND c.column_name = 'format_version';

-- name: views_on
-- One row per view that may read a table, itself or through other views and macros, with its columns' comments.
-- DuckDB keeps no record of what a view reads, so this goes by the names in its text.
WITH RECURSIVE definitions AS (
    SELECT v.schema_name, v.view_name AS name, v.sql FROM duckdb_views() AS v
    WHERE v.database_name = current_database() AND NOT v.internal
    UNION ALL
    SELECT f.schema_name, f.function_name AS name, f.macro_definition AS sql FROM duckdb_functions() AS f
    WHERE f.database_name = current_database() AND NOT f.internal
),

readers AS (
    SELECT $schema AS schema_name, $table AS name
    UNION
    SELECT reader.schema_name, reader.name
    FROM readers AS source
    INNER JOIN definitions AS reader
        ON regexp_matches(reader.sql, '\W' || regexp_escape(replace(source.name, '"', '""')) || '(\W|\z)', 'i')
    WHERE
        lower(source.schema_name) IN ('main', lower(reader.schema_name))
        OR contains(lower(reader.sql), lower(replace(source.schema_name, '"', '""')))
)

SELECT
    v.schema_name,
    v.view_name,
    v.sql,
    v.comment,
    map_from_entries(list((c.column_name, c.comment)) FILTER (WHERE c.comment IS NOT NULL)) AS column_comments
FROM duckdb_views() AS v
INNER JOIN readers ON readers.schema_name = v.schema_name AND readers.name = v.view_name
LEFT JOIN duckdb_columns() AS c ON c.table_oid = v.view_oid AND c.database_oid = v.database_oid
WHERE v.database_name = current_database()
GROUP BY v.schema_name, v.view_name, v.sql, v.comment
ORDER BY v.schema_name, v.view_name;
