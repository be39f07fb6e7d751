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

-- name: tallied
-- One row per spelling and value of a kept column.
SELECT lines.spelling, $fact AS value, count(*) AS lines
FROM $lines AS lines
WHERE lines.verdict = 0
GROUP BY lines.spelling, $fact;

-- name: values
-- The same for each item.
SELECT ids.item_id, tallied.value, sum(tallied.lines) AS lines
FROM $tallied AS tallied
INNER JOIN $ids AS ids ON ids.spelling = tallied.spelling
GROUP BY ids.item_id, tallied.value;

-- name: commonest
-- One row per item: the value that is on most of its lines, and how many values it has.
SELECT counts.item_id, first(counts.value ORDER BY counts.lines DESC, counts.value ASC) AS value, count(*) AS several
FROM $counts AS counts
WHERE counts.value IS NOT NULL
GROUP BY counts.item_id;

-- name: several
-- One row: the items that have several values, and the commonest three of them with the value that is kept.
SELECT count(*) AS items, list(items.item || ' → ' || commonest.value ORDER BY items.item_id DESC)[:3] AS examples
FROM $commonest AS commonest
INNER JOIN $items AS items ON items.item_id = commonest.item_id
WHERE commonest.several > 1;

-- name: with_commonest
-- The facts of items, with that value as one of them.
SELECT $others, commonest.value AS $fact
FROM $facts AS facts
LEFT JOIN $commonest AS commonest ON commonest.item_id = facts.item_id;
