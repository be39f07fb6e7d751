-- One row per line of an item whose quantities in its basket add up to zero or less. A quantity that is missing
-- counts as bought. Only the baskets that have a line at or below zero need adding up.
WITH doubted AS (
    SELECT DISTINCT $keys FROM $shaped AS lines
    WHERE lines.verdict = 0 AND lines.quantity <= 0
),

netted AS (
    SELECT
        lines.*,
        sum(lines.quantity) OVER item AS net_quantity,
        bool_or(lines.quantity IS NULL) OVER item AS is_bought
    FROM $shaped AS lines
    INNER JOIN doubted ON $same_basket
    INNER JOIN $spellings AS spellings ON spellings.spelling = lines.spelling
    WHERE lines.verdict = 0
    WINDOW item AS (PARTITION BY $keys, spellings.item_id)
)

SELECT $columns FROM netted
WHERE netted.net_quantity < 1e-9 AND NOT netted.is_bought;
