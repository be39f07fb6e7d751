-- A spreadsheet or a data frame that an export has passed through turns 105 into 105.0, and 00105 into 105.
-- noqa: disable=RF02

-- name: forms
-- One row per way in which exports write a column. Where there is one way, nothing was respelled.
WITH exports AS (
    SELECT bool_or(codes.code LIKE '%.0') AS has_points, bool_or(codes.code LIKE '0_%') AS has_zeros
    FROM $codes AS codes
    WHERE codes.code IS NOT NULL
    GROUP BY codes.export
)

SELECT DISTINCT exports.has_points, exports.has_zeros FROM exports;

-- name: changes
-- One row per export and code in it that an earlier export spells otherwise. Two spellings within one export are
-- two codes. An export that has gained points loses them on its new codes too.
WITH numbers AS (
    SELECT codes.export, codes.code, regexp_extract(codes.code, '^0*(\d+)(\.0)?$', 1) AS number
    FROM $codes AS codes
    WHERE number <> ''
),

rivals AS (
    SELECT numbers.*, count(*) OVER (PARTITION BY numbers.number, numbers.export) AS spellings FROM numbers
),

firsts AS (
    SELECT
        rivals.*,
        first(rivals.code) OVER (PARTITION BY rivals.number ORDER BY rivals.export) AS first_code,
        min(rivals.export) OVER (PARTITION BY rivals.number) AS first_export
    FROM rivals
    QUALIFY max(rivals.spellings) OVER (PARTITION BY rivals.number) = 1
),

pointed AS (
    SELECT firsts.export FROM firsts
    WHERE firsts.code = firsts.first_code || '.0'
)

SELECT
    firsts.export,
    firsts.code,
    CASE
        WHEN firsts.first_export IN (SELECT pointed.export FROM pointed)
            THEN regexp_replace(firsts.first_code, '\.0$', '')
        ELSE firsts.first_code
    END AS meaning
FROM firsts
WHERE firsts.export > 0 AND firsts.code <> meaning;

-- name: mended
-- One row per line, with one column as the earlier exports spell it.
SELECT $others, coalesce(changes.meaning, $code) AS $name
FROM $lines AS lines
LEFT JOIN $changes AS changes ON changes.export = lines.export AND changes.code = $code;
