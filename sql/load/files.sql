-- How each kind of file is read.

-- name: csv
-- One row per record of delimited text files. Nothing is left to the sniffer, which can lose or change rows.
SELECT *, file_index AS basketsql_file
FROM read_csv(
    $files, auto_detect = FALSE, columns = $columns, delim = $delimiter, quote = $quote, escape = $quote,
    comment = '', skip = $skip, header = $header, compression = $compression, hive_partitioning = FALSE,
    nullstr = $nulls, allow_quoted_nulls = FALSE, max_line_size = 16000000, buffer_size = 16000000
);

-- name: csv_lists
-- One row per non-blank line of text files, as the list of its fields, however many there are.
-- A line whose quotes are left open raises an error, since its record goes on in the next line. So does
-- what looks like an escape, and a line that has not the `width` of its table.
WITH split AS (
    SELECT
        file_index AS basketsql_file,
        CASE
            WHEN $escaped <> '' AND contains(line, $escaped) THEN error('CSV may have escapes')
            WHEN $quote = '' OR NOT contains(line, $quote)
                THEN CASE
                    WHEN regexp_matches(line, $any_null)
                        THEN
                            list_transform(
                                string_split(line, $delimiter), lambda cell: CASE WHEN cell NOT IN $nulls THEN cell END
                            )
                    ELSE string_split(line, $delimiter)
                END
            WHEN regexp_full_match(line || $delimiter, '(' || $field || ')*')
                THEN list_transform(
                    regexp_extract_all(line || $delimiter, $field, 1),
                    lambda cell: CASE
                        WHEN starts_with(cell, $quote) THEN replace(cell[2:-2], $quote || $quote, $quote)
                        WHEN cell NOT IN $nulls THEN cell
                    END
                )
            ELSE error('CSV quotes are left open')
        END AS cells
    FROM
        read_csv(
            $files, auto_detect = FALSE, columns = { 'line': 'VARCHAR' }, delim = '', quote = '', escape = '',
            comment = '', skip = $skip, header = FALSE, compression = $compression, hive_partitioning = FALSE,
            max_line_size = $longest, buffer_size = $longest
        )
    WHERE ltrim(line, ' ' || $delimiter) <> ''
)

SELECT * FROM split
WHERE CASE WHEN len(cells) <> $width THEN error('CSV line has another width') ELSE TRUE END;

-- name: parquet
-- One row per row of Parquet files. A folder's name never overrides a column.
SELECT *, file_index AS basketsql_file
FROM read_parquet($files, hive_partitioning = FALSE);

-- name: chunks
-- One row per row of Parquet files that may differ in their columns, in types that suit them all.
SELECT * FROM read_parquet($files, union_by_name = TRUE, hive_partitioning = FALSE);

-- name: is_whole
-- Whether a floating-point column holds only whole numbers, none of which it may have rounded.
SELECT bool_and(isnan($value) OR ($value = trunc($value) AND abs($value) < $exact));

-- name: json_guessed
-- One row per record of JSON files, with the columns and types that all records suggest.
SELECT *
FROM read_json(
    $files, sample_size = -1, field_appearance_threshold = 0, map_inference_threshold = -1,
    maximum_object_size = $largest, compression = $compression, hive_partitioning = FALSE
);

-- name: json
-- One row per record of JSON files, read with the given types.
SELECT *, file_index AS basketsql_file
FROM read_json(
    $files, columns = $columns, records = $records, maximum_object_size = $largest, compression = $compression,
    hive_partitioning = FALSE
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
