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
    CAST(NULL AS VARCHAR) AS customer_column,
    CAST(NULL AS VARCHAR) AS date_column,
    CAST([] AS VARCHAR[]) AS basket_columns,
    CAST([] AS VARCHAR[]) AS item_columns
FROM result.run;

-- name: basket_items
-- One row per basket that holds an item. That format stored a row per line.
SELECT
    row_number() OVER (ORDER BY transactions.basket) - 1 AS rowid,
    list(item_names.item_id) AS items,
    CAST(NULL AS INTEGER[]) AS line_items,
    list(transactions.value) AS line_values
FROM transactions
INNER JOIN item_names ON item_names.item = transactions.item
GROUP BY transactions.basket;
