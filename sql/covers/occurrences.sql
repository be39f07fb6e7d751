-- One row per basket and wanted item in it. Baskets too small for an itemset of `size` items are left out.
WITH numbered AS (
    SELECT baskets.rowid AS basket, baskets.items
    FROM $baskets AS baskets
    WHERE len(baskets.items) >= $size
),

occurrences AS (
    SELECT numbered.basket, unnest(numbered.items) AS item
    FROM numbered
)

SELECT occurrences.basket, occurrences.item
FROM occurrences
WHERE occurrences.item IN (SELECT wanted.item FROM $items AS wanted)
