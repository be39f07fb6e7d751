-- A kept column is a fact about the basket if it has one value in each basket, and likewise about the item.

-- name: of_items
-- One row per item, with each kept column's lowest value on its lines, and whether it has another.
SELECT spellings.item_id, $columns
FROM $tally AS tally
INNER JOIN $spellings AS spellings ON spellings.spelling = tally.spelling
WHERE tally.verdict = 0
GROUP BY spellings.item_id;

-- name: text_as_number
-- A kept column of a file is text. This is how --within reads it as a number.
SELECT CAST($text AS DOUBLE);

-- name: text_as_date
-- The same for a date, or for a time of day.
SELECT CAST(CASE WHEN contains($text, '-') THEN $text ELSE '2000-01-01 ' || $text END AS TIMESTAMP);
