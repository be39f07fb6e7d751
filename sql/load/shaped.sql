-- One row per line: its key, its item as spelled, and a verdict on it.
-- 0 used, 1 an empty basket, 2 filtered, 3 no key, 4 unmatched, 5 no item.
SELECT
    $columns,
    CASE
        WHEN NOT coalesce(CAST($wanted AS BOOLEAN), FALSE)
            THEN CASE WHEN $filter_unmatched THEN 4 ELSE 2 END
        WHEN $keyless THEN 3
        WHEN NOT $itemless THEN 0
        WHEN $unmatched THEN 4
        WHEN $no_basket THEN 5
        ELSE 1
    END AS verdict
FROM $source AS source;

-- name: tally
-- One row per verdict, spelling and label, with its number of lines. Those that are no returns are `bought`: they
-- alone name the items and give the range of each kept column, so that a later void changes no stored count.
SELECT $columns, count(*) AS lines, $bought AS bought
FROM $shaped AS shaped
GROUP BY $groups;

-- name: by_spelling
-- One row per spelling of some lines, with their number.
SELECT lines.spelling, count(*) AS lines FROM $lines AS lines
GROUP BY lines.spelling;

-- name: verdicts
-- One row per verdict, with its number of lines.
SELECT verdict, sum(lines) AS lines FROM $tally AS tally
GROUP BY verdict;

-- name: scattered
-- One row: whether nearly each of the first lines has a key of its own.
WITH head AS (
    SELECT hash($keys) AS basket FROM $shaped AS shaped
    LIMIT 10000  -- noqa: AM09
)

SELECT count(DISTINCT basket) > 0.9 * count(*) AS scattered FROM head;
