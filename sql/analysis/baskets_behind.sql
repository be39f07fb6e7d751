-- One row per basket that holds all of some items and none of some others, with everything in it.
-- noqa: disable=AM04,RF02
WITH holding AS (
    SELECT transactions.basket
    FROM transactions
    WHERE list_contains($required, transactions.item)
    GROUP BY transactions.basket
    HAVING count(*) = len($required)
),

chosen AS (
    SELECT baskets.*
    FROM baskets
    WHERE
        (len($required) = 0 OR baskets.basket IN (SELECT holding.basket FROM holding))
        AND baskets.basket NOT IN (
            SELECT transactions.basket FROM transactions
            WHERE list_contains($excluded, transactions.item)
        )
),

filled AS (
    SELECT
        transactions.basket,
        list_sort(list(transactions.item)) AS items,
        CAST(sum(try_cast(transactions.value AS DECIMAL(38, 9))) AS DOUBLE) AS value
    FROM transactions
    WHERE transactions.basket IN (SELECT chosen.basket FROM chosen)
    GROUP BY transactions.basket
)

SELECT $columns
FROM chosen
LEFT JOIN filled ON filled.basket = chosen.basket
ORDER BY try_cast(chosen.basket AS DOUBLE) NULLS LAST, chosen.basket
LIMIT $most
