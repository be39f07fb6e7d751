-- A kept column is a fact about the basket if it has one value in each basket, and likewise about the item.

-- name: of_items
-- One row per item, with each kept column's lowest value on its lines, and whether it has another.
SELECT spellings.item_id, $columns
FROM $tally AS tally
INNER JOIN $spellings AS spellings ON spellings.spelling = tally.spelling
WHERE tally.verdict = 0
GROUP BY spellings.item_id;
