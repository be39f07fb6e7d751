-- Turns the baskets of a result, which is attached as `earlier`, back into the lines of shaped.sql.
-- noqa: disable=AM04,AM07,RF02,RF03

-- name: totals
-- One row: some baskets, and their lines.
SELECT count(*) AS baskets, sum(len(coalesce(baskets.line_items, baskets.items))) AS lines
FROM $baskets AS baskets;

-- name: lines
-- One row per stored line, under any one spelling of its item; and one per empty basket.
WITH lines AS (
    SELECT
        $columns,
        unnest(coalesce(baskets.line_items, nullif(baskets.items, []), [NULL])) AS item_id
    FROM earlier.basket_items AS baskets
),

spellings AS (
    SELECT spellings.item_id, min(spellings.spelling) AS spelling
    FROM earlier.spellings AS spellings
    GROUP BY spellings.item_id
)

SELECT lines.* EXCLUDE (item_id), spellings.spelling, CAST(lines.item_id IS NULL AS INTEGER) AS verdict, facts.*
FROM lines
LEFT JOIN spellings ON spellings.item_id = lines.item_id
LEFT JOIN $facts AS facts ON facts.item_id = lines.item_id;

-- name: both
-- The rows of two relations. A column that one of them lacks is null there.
SELECT * FROM $first AS first
UNION ALL BY NAME
SELECT * FROM $second AS second;

-- name: added
-- One row per line, old or new. Files and numbered rows go on from the stored ones. A lone file has no number yet.
WITH lines AS (
    SELECT old.* EXCLUDE (item_id), FALSE AS is_new FROM $old AS old
    UNION ALL BY NAME
    SELECT new.* REPLACE ($key_1 AS key_1), TRUE AS is_new FROM $new AS new
    UNION ALL BY NAME
    SELECT CAST(NULL AS INTEGER) AS file
    WHERE FALSE
)

SELECT
    lines.* REPLACE (CAST(coalesce(lines.file, 1) + CASE WHEN lines.is_new THEN $exports ELSE 0 END AS INTEGER) AS file)
FROM lines;

-- name: tally
-- The rows of the new lines' tally and of the old ones'. How the old ones were spelled is in the stored `spellings`.
SELECT * FROM $new AS new
UNION ALL BY NAME
SELECT old.* REPLACE (0 AS bought) FROM $old AS old
UNION ALL BY NAME
SELECT 0 AS verdict, spellings.spelling, spellings.label, 0 AS lines, spellings.lines AS bought
FROM earlier.spellings AS spellings;

-- name: latest
-- A kept column of that tally; null on an old row, if its item has a value on a new one.
SELECT CASE
    WHEN bought > 0 OR count(CASE WHEN bought > 0 THEN $value END) OVER (PARTITION BY item_id) = 0 THEN $value
END;
