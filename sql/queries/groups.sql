-- What a user's SQL says of each stored basket.
-- noqa: disable=AL05,AM04,RF02

-- name: valued
-- One row per basket, with the value of an expression.
SELECT baskets.basket, $value AS value FROM baskets;

-- name: holding
-- One row per basket, with whether a condition holds. One that is null does not.
SELECT baskets.basket, CAST($value AS BOOLEAN) IS TRUE AS value FROM baskets;

-- name: any
-- At most one row: a basket for which it holds.
SELECT holding.basket FROM $holding AS holding
WHERE holding.value
LIMIT 1;  -- noqa: AM09

-- name: picked
-- The stored baskets for which it holds.
SELECT basket_items.* FROM basket_items
WHERE $basket IN (SELECT holding.basket FROM $holding AS holding WHERE holding.value);  -- noqa: LT02
