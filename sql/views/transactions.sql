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
    lines.basket,
    item_names.item,
    CAST(sum(lines.value) AS DOUBLE) AS value
FROM lines
INNER JOIN $items AS item_names ON item_names.item_id = lines.item_id
GROUP BY lines.basket, item_names.item
