-- One row per line of an item whose quantities in its basket add up to zero or less. A quantity that is missing
-- counts as bought. Only the baskets that have a line at or below zero need adding up. Where an earlier file holds
-- the basket with the same lines, they are added once.
WITH doubted AS (
    SELECT DISTINCT $keys FROM $shaped AS lines
    WHERE lines.verdict = 0 AND lines.quantity <= 0
),

identified AS (
    SELECT
        lines.*,
        spellings.item_id,
        $file AS export,
        sum(hash(spellings.item_id, lines.quantity)) OVER (PARTITION BY $keys, $file) AS fingerprint
    FROM $shaped AS lines
    INNER JOIN doubted ON $same_basket
    INNER JOIN $spellings AS spellings ON spellings.spelling = lines.spelling
    WHERE lines.verdict = 0
),

marked AS (
    SELECT lines.*, lines.export > min(lines.export) OVER (PARTITION BY $keys, lines.fingerprint) AS is_copy
    FROM identified AS lines
),

netted AS (
    SELECT
        lines.*,
        sum(CASE WHEN lines.is_copy THEN 0 ELSE lines.quantity END) OVER item AS net_quantity,
        bool_or(lines.quantity IS NULL) OVER item AS is_bought
    FROM marked AS lines
    WINDOW item AS (PARTITION BY $keys, lines.item_id)
)

SELECT $columns FROM netted
WHERE netted.net_quantity < 1e-9 AND NOT netted.is_bought;

-- name: tally
-- The rows of the tally whose item has a line that was not returned.
WITH lines AS (
    SELECT tally.spelling, tally.lines FROM $tally AS tally
    WHERE tally.verdict = 0
    UNION ALL
    SELECT returned.spelling, -returned.lines AS lines FROM $returned AS returned
),

left_over AS (
    SELECT spellings.item_id
    FROM lines
    INNER JOIN $spellings AS spellings ON spellings.spelling = lines.spelling
    GROUP BY spellings.item_id
    HAVING sum(lines.lines) > 0
)

SELECT tally.*
FROM $tally AS tally
INNER JOIN $spellings AS spellings ON spellings.spelling = tally.spelling
WHERE spellings.item_id IN (SELECT left_over.item_id FROM left_over);

-- name: kept
-- One row per line that was not returned.
SELECT lines.* FROM $shaped AS lines
WHERE NOT EXISTS (
    SELECT 1 FROM $returned AS returned
    WHERE $same_line
);

-- name: valued_once
-- One row per line. It has no value if an earlier file holds its basket with the same lines.
WITH contents AS (
    SELECT $keys, lines.file, sum(hash(spellings.item_id, lines.value)) AS fingerprint
    FROM $shaped AS lines
    INNER JOIN $spellings AS spellings ON spellings.spelling = lines.spelling
    WHERE lines.verdict = 0
    GROUP BY $keys, lines.file
),

copies AS (
    SELECT lines.* FROM contents AS lines
    QUALIFY lines.file > min(lines.file) OVER (PARTITION BY $keys, lines.fingerprint)
)

SELECT lines.* REPLACE (CASE WHEN copies.file IS NULL THEN lines.value END AS value)
FROM $shaped AS lines
LEFT JOIN copies ON $same_file;
