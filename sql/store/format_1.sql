-- What a file of format 1 lacks, as temporary views. The file itself is never changed.
-- noqa: disable=AM04,RF02

-- name: run
-- One row. That format knew no customer, date or kept column.
SELECT
    run.*,
    CAST(NULL AS TIMESTAMP) AS finished_at,
    CAST(0 AS BIGINT) AS lines_returned,
    CAST(0 AS BIGINT) AS lines_skipped,
    CAST(NULL AS VARCHAR) AS sources_sha256,
    FALSE AS is_tested,
    CAST(NULL AS VARCHAR) AS within_column,
    CAST(NULL AS VARCHAR) AS within_stored,
    run.items AS last_item,
    FALSE AS ignores_size,
    CAST(NULL AS VARCHAR) AS customer_column,
    CAST(NULL AS VARCHAR) AS date_column,
    CAST([] AS VARCHAR[]) AS basket_columns,
    CAST([] AS VARCHAR[]) AS item_columns
FROM $run AS run;

-- name: basket_items
-- One row per basket. That format stored a row per line.
SELECT
    row_number() OVER (ORDER BY baskets.basket) - 1 AS rowid,
    baskets.basket AS key_1,
    coalesce(list(item_names.item_id) FILTER (WHERE item_names.item_id IS NOT NULL), []) AS items,
    CAST(NULL AS INTEGER[]) AS line_items,
    list(transactions.value) FILTER (WHERE item_names.item_id IS NOT NULL) AS line_values
FROM baskets
LEFT JOIN transactions ON transactions.basket = baskets.basket
LEFT JOIN item_names ON item_names.item = transactions.item
GROUP BY baskets.basket;

-- name: files
-- No row: that format kept no digests.
SELECT 0 AS file, '' AS path, '' AS sha256
WHERE FALSE;

-- name: reading
-- One row.
SELECT '{"keys": {"key_1": ""}, "inexact": "was mined by release 0.1.0"}' AS reading;
