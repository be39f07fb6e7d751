-- One row per basket and item in it, rare items too.
-- noqa: disable=RF02
WITH lines AS (
    SELECT
        $basket AS basket,
        unnest(coalesce(baskets.line_items, baskets.items)) AS item_id,
        unnest($line_values) AS value
    FROM $baskets AS baskets
)

SELECT
    -- basket: The basket's key as text.
    lines.basket,
    -- item: The item's name as shown.
    item_names.item,
    -- value: The sum of --value over the basket's lines of the item; null without --value.
    CAST(sum(lines.value) AS DOUBLE) AS value
FROM lines
INNER JOIN $items AS item_names ON item_names.item_id = lines.item_id
GROUP BY lines.basket, item_names.item
