-- The baskets that hold all of some items and none of some others.
-- noqa: disable=AM04,RF02

-- name: chosen
-- One row per basket to list, with its facts, its items' ids and its value. A key that is a number sorts as one.
WITH holding AS (
    SELECT
        $basket AS basket,
        basket_items.items AS basketsql_items,
        CAST(list_sum(try_cast($line_values AS DECIMAL(38, 9)[])) AS DOUBLE) AS value
    FROM basket_items
    WHERE list_has_all(basket_items.items, $required) AND NOT list_has_any(basket_items.items, $excluded)
),

described AS (
    SELECT
        baskets.*,
        holding.basketsql_items,
        holding.value,
        holding.value AS basketsql_value,
        try_cast(baskets.basket AS DOUBLE) AS basketsql_number
    FROM baskets
    INNER JOIN holding ON holding.basket = baskets.basket
),

passing AS MATERIALIZED (
    SELECT described.* FROM described
    WHERE $condition
)

SELECT passing.*, (SELECT count(*) FROM passing AS every) AS basketsql_total  -- noqa: AL05
FROM passing
ORDER BY $sorting
LIMIT $limit;

-- name: named
-- The same rows, with the names of their items.
WITH lines AS (
    SELECT chosen.basket, unnest(chosen.basketsql_items) AS item_id FROM $chosen AS chosen
),

named AS (
    SELECT lines.basket, list_sort(list(item_names.item)) AS items
    FROM lines
    INNER JOIN item_names ON item_names.item_id = lines.item_id
    GROUP BY lines.basket
),

filled AS (
    SELECT chosen.rowid AS place, chosen.basket, coalesce(named.items, []) AS items, chosen.basketsql_value AS value
    FROM $chosen AS chosen
    LEFT JOIN named ON named.basket = chosen.basket
)

SELECT $columns
FROM $chosen AS chosen
INNER JOIN filled ON filled.basket = chosen.basket
ORDER BY filled.place;
