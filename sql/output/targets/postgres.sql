-- What publishing asks of PostgreSQL's catalog, and of rows that PostgreSQL has refused.
-- noqa: disable=AM01

-- name: limit_waiting
-- Sets a limit on each wait for a lock until the transaction ends, unless the user has set one.
SELECT set_config(s.name, $longest, TRUE) AS longest FROM pg_settings AS s
WHERE s.name = 'lock_timeout' AND s.setting = '0';

-- name: may_create
-- One row if the schema exists: whether we may make tables in it.
SELECT has_schema_privilege(n.oid, 'CREATE') AS may_create FROM pg_namespace AS n
WHERE n.nspname = $schema;

-- name: relations
-- One row per relation in the schema, with its comment if it is a table.
SELECT
    CAST(c.relname AS TEXT) AS name,
    CASE WHEN c.relkind = 'r' THEN obj_description(c.oid, 'pg_class') END AS comment
FROM pg_class AS c
INNER JOIN pg_namespace AS n ON n.oid = c.relnamespace
WHERE n.nspname = $schema;

-- name: columns
-- One row per column of a table.
SELECT CAST(a.attname AS TEXT) AS name
FROM pg_attribute AS a
INNER JOIN pg_class AS c ON c.oid = a.attrelid
INNER JOIN pg_namespace AS n ON n.oid = c.relnamespace
WHERE n.nspname = $schema AND c.relname = $table AND a.attnum > 0 AND NOT a.attisdropped;

-- name: replicated
-- One row per table of the schema that is in a publication. If that passes on deletions, the table must say how its
-- rows are identified: by all columns (f), by the primary key (d) or by a chosen index (i).
SELECT
    CAST(c.relname AS TEXT) AS name,
    bool_or(p.pubdelete AND c.relreplident <> 'f' AND i.indrelid IS NULL) AS needs_identity
FROM pg_publication_tables AS t
INNER JOIN pg_publication AS p ON p.pubname = t.pubname
INNER JOIN pg_namespace AS n ON n.nspname = t.schemaname
INNER JOIN pg_class AS c ON c.relnamespace = n.oid AND c.relname = t.tablename
LEFT JOIN pg_index AS i
    ON
        i.indrelid = c.oid
        AND i.indimmediate
        AND ((c.relreplident = 'd' AND i.indisprimary) OR (c.relreplident = 'i' AND i.indisreplident))
WHERE t.schemaname = $schema
GROUP BY c.relname;

-- name: foreign_keys
-- One row per foreign key from a table of the schema to another there.
SELECT CAST(child.relname AS TEXT) AS child, CAST(parent.relname AS TEXT) AS parent
FROM pg_constraint AS k
INNER JOIN pg_class AS child ON child.oid = k.conrelid
INNER JOIN pg_class AS parent ON parent.oid = k.confrelid AND parent.relnamespace = child.relnamespace
INNER JOIN pg_namespace AS n ON n.oid = child.relnamespace
WHERE k.contype = 'f' AND child.oid <> parent.oid AND n.nspname = $schema;

-- name: cascades
-- One row per foreign key by which deleting the rows of a table of the schema would delete or change another table's.
SELECT
    CAST(parent.relname AS TEXT) AS parent,
    CASE WHEN child.relnamespace = parent.relnamespace THEN CAST(child.relname AS TEXT) END AS child,
    CAST(CAST(child.oid AS REGCLASS) AS TEXT) AS shown
FROM pg_constraint AS k
INNER JOIN pg_class AS child ON child.oid = k.conrelid
INNER JOIN pg_class AS parent ON parent.oid = k.confrelid
INNER JOIN pg_namespace AS n ON n.oid = parent.relnamespace
WHERE k.contype = 'f' AND k.confdeltype IN ('c', 'n', 'd') AND n.nspname = $schema;

-- name: unindexed_keys
-- One row per foreign key within the schema whose table has no index that begins with one of the key's columns.
SELECT DISTINCT CAST(child.relname AS TEXT) AS child, string_agg(quote_ident(a.attname), ', ') AS key_columns
FROM pg_constraint AS k
INNER JOIN pg_class AS child ON child.oid = k.conrelid
INNER JOIN pg_class AS parent ON parent.oid = k.confrelid AND parent.relnamespace = child.relnamespace
INNER JOIN pg_namespace AS n ON n.oid = child.relnamespace
INNER JOIN pg_attribute AS a ON a.attrelid = child.oid AND a.attnum = any(k.conkey)
LEFT JOIN pg_index AS i ON i.indrelid = child.oid AND i.indkey[0] = any(k.conkey)
WHERE k.contype = 'f' AND n.nspname = $schema AND i.indrelid IS NULL
GROUP BY k.oid, child.relname;

-- name: items_with_nul
-- One row per item whose name or code holds the one character that PostgreSQL can't store. It runs in DuckDB.
SELECT DISTINCT named.item, named.code FROM $named AS named
WHERE contains(named.item, chr(0)) OR contains(named.code, chr(0))
ORDER BY named.item;
