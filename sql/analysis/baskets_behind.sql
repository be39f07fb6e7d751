-- One row per basket that holds all of some items and none of some others, with everything in it.
-- noqa: disable=AM04,RF02
WITH chosen AS NOT MATERIALIZED (
    SELECT basket_items.*
    FROM basket_items
    WHERE list_has_all(basket_items.items, $required) AND NOT list_has_any(basket_items.items, $excluded)
),

holding AS MATERIALIZED (
    SELECT $basket AS basket, basket_items.items, $line_values AS line_values
    FROM chosen AS basket_items
    ORDER BY try_cast(basket AS DOUBLE) NULLS LAST, basket
    LIMIT $most
),

named AS (
    SELECT lines.basket, list_sort(list(item_names.item)) AS items
    FROM (SELECT holding.basket, unnest(holding.items) AS item_id FROM holding) AS lines
    INNER JOIN item_names ON item_names.item_id = lines.item_id
    GROUP BY lines.basket
),

filled AS (
    SELECT
        holding.basket,
        coalesce(named.items, []) AS items,
        CAST(list_sum(try_cast(holding.line_values AS DECIMAL(38, 9)[])) AS DOUBLE) AS value
    FROM holding
    LEFT JOIN named ON named.basket = holding.basket
)

SELECT $columns
FROM baskets
INNER JOIN filled ON filled.basket = baskets.basket
ORDER BY try_cast(baskets.basket AS DOUBLE) NULLS LAST, baskets.basket
