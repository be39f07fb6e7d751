-- What a file of format 2 lacks, or holds twice. The file itself is never changed.
-- noqa: disable=AL05,AM04,RF02,RF03

-- name: run
-- One row. That format replaced no line, and its tests knew no season. Tests that are yet to be run allow for the date.
SELECT
    run.*,
    CAST(0 AS BIGINT) AS lines_replaced,
    CASE WHEN run.is_tested OR run.date_column IS NULL THEN [] ELSE [run.date_column] END AS season_columns,
    CASE WHEN run.is_tested OR run.date_column IS NULL THEN [] ELSE ['date'] END AS season_stored,
    (SELECT coalesce(list(fees.item ORDER BY fees.item), []) FROM $fees AS fees) AS fees
FROM $run AS run;

-- name: evidence
-- The stored rows, with the columns of the tests that came later.
SELECT
    evidence.*,
    FALSE AS holds_fee,
    evidence.within_log_alpha AS season_log_alpha,
    CAST(NULL AS BIGINT) AS anonymous_baskets
FROM evidence;

-- name: copies
-- One row per basket that several files held alike, with the later ones. That format stored each copy's lines.
WITH lines AS (
    SELECT
        $keys,
        unnest(baskets.line_files) AS file,
        CAST(unnest(coalesce(baskets.line_items, baskets.items)) AS VARCHAR) AS item,
        unnest($quantities) AS quantity
    FROM $baskets AS baskets
    WHERE
        list_min(baskets.line_files) < list_max(baskets.line_files)
        OR ($keys) IN (SELECT ($keys) FROM $returned AS returned)
    UNION ALL
    SELECT $keys, returned.file, CAST(returned.spelling AS VARCHAR) AS item, returned.quantity
    FROM $returned AS returned
),

contents AS (
    SELECT $keys, lines.file, list_sort(list((lines.item, lines.quantity))) AS lines FROM lines
    GROUP BY $keys, lines.file
    QUALIFY lines.file > min(lines.file) OVER (PARTITION BY $keys, list_sort(list((lines.item, lines.quantity))))
)

SELECT $keys, list(contents.file) AS files, sum(len(contents.lines)) AS lines FROM contents
GROUP BY $keys;

-- name: once
-- One row per basket, without the lines of its copies.
WITH baskets AS (
    SELECT
        baskets.*,
        CASE
            WHEN copies.files IS NOT NULL
                THEN list_transform(baskets.line_files, lambda file: NOT list_contains(copies.files, file))
        END AS is_kept
    FROM $baskets AS baskets
    LEFT JOIN $copies AS copies USING ($keys)  -- noqa: ST07
)

SELECT baskets.* EXCLUDE (is_kept) REPLACE ($lists) FROM baskets;

-- name: returned_once
-- One row per returned line that is no copy.
SELECT returned.*
FROM $returned AS returned
LEFT JOIN $copies AS copies USING ($keys)  -- noqa: ST07
WHERE copies.files IS NULL OR NOT list_contains(copies.files, returned.file);
