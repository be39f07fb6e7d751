-- What publishing asks of the Parquet files that are in the folder already.
-- noqa: disable=AL05,AM04,AM07,AM09

-- name: is_marked
-- One row if basketsql published the file.
SELECT m.file_name FROM parquet_kv_metadata($file) AS m
WHERE m.key = encode($key) AND m.value = encode($mark);

-- name: with_earlier_columns
-- The new rows. The file's columns keep their places, and one that is no longer written stays, as nulls.
(SELECT * FROM read_parquet($file, hive_partitioning = FALSE) LIMIT 0)
UNION ALL BY NAME
SELECT * FROM $rows AS new_rows;
