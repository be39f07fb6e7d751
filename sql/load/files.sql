-- How each kind of file is read.

-- name: csv
-- One row per record of delimited text files. Nothing is left to the sniffer, which can lose or change rows.
SELECT *, file_index AS basketsql_file
FROM read_csv(
    $files, auto_detect = FALSE, columns = $columns, delim = $delimiter, quote = '"', escape = '"',
    comment = '', skip = $skip, header = $header, compression = $compression, hive_partitioning = FALSE,
    max_line_size = 16000000, buffer_size = 16000000
);

-- name: csv_lists
-- One row per non-blank line of text files, as the list of its fields, however many there are.
-- A line whose quotes are left open raises an error, since its record goes on in the next line.
WITH split AS (
    SELECT
        file_index AS basketsql_file,
        CASE
            WHEN NOT contains(line, '"') THEN string_split(line, $delimiter)
            WHEN regexp_full_match(line || $delimiter, '(' || $field || ')*')
                THEN list_transform(
                    regexp_extract_all(line || $delimiter, $field, 1),
                    lambda cell: CASE
                        WHEN cell LIKE '"%' THEN replace(cell[2:-2], '""', '"') ELSE cell
                    END
                )
            ELSE error('CSV quotes are left open')
        END AS cells
    FROM
        read_csv(
            $files, auto_detect = FALSE, columns = { 'line': 'VARCHAR' }, delim = '', quote = '', escape = '',
            comment = '', skip = $skip, header = FALSE, compression = $compression, hive_partitioning = FALSE,
            max_line_size = 16000000, buffer_size = 16000000
        )
    WHERE ltrim(line, ' ' || $delimiter) <> ''
)

SELECT * FROM split;

-- name: unzstd
-- One row per line of a zstd-compressed text file.
SELECT line
FROM
    read_csv(
        $file, auto_detect = FALSE, columns = { 'line': 'VARCHAR' }, delim = '', quote = '', escape = '',
        comment = '', header = FALSE, compression = 'zstd', hive_partitioning = FALSE,
        max_line_size = 16000000, buffer_size = 16000000
    )
LIMIT $size;

-- name: parquet
-- One row per row of Parquet files. A folder's name never overrides a column.
SELECT *, file_index AS basketsql_file
FROM read_parquet($files, hive_partitioning = FALSE, binary_as_string = TRUE);

-- name: json_guessed
-- One row per record of JSON files, with the columns and types that all records suggest.
SELECT *
FROM read_json(
    $files, sample_size = -1, field_appearance_threshold = 0, map_inference_threshold = -1,
    maximum_object_size = $largest, hive_partitioning = FALSE
);

-- name: json
-- One row per record of JSON files, read with the given types.
SELECT *, file_index AS basketsql_file
FROM read_json(
    $files, columns = $columns, records = $records, maximum_object_size = $largest, hive_partitioning = FALSE
);

-- name: json_lists
-- One row per line of a file that holds a JSON array of texts on each line.
SELECT cells, file_index AS basketsql_file
FROM read_json(
    $files, format = 'newline_delimited', records = FALSE, columns = { 'cells': 'VARCHAR[]' },
    hive_partitioning = FALSE
);

-- name: entries
-- One row per entry of a list of records, such as an order's lines, beside the columns of its row.
-- An empty list leaves one row, to be accounted for.
SELECT *, unnest(CASE WHEN len($entries) > 0 THEN $entries ELSE [NULL] END) AS $entry FROM $source AS source;

-- name: tables
-- One row per table or view of an attached database.
SELECT table_schema, table_name
FROM information_schema.tables
WHERE table_catalog = $database
ORDER BY table_schema, table_name;
