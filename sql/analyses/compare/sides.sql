-- Puts the baskets into the groups to compare. Each group in turn is the side a, and all other baskets are b.
-- Groups are numbered from 1, and 0 holds the baskets that are only ever among the rest.
-- noqa: disable=AL03,AM04,RF02,RF03

-- name: sets
-- One row per basket, with whether it is in a and in b.
SELECT a.basket, a.value AS in_a, b.value <> $is_rest AS in_b
FROM $a AS a
INNER JOIN $b AS b ON b.basket = a.basket;

-- name: set_sizes
-- One row: the baskets in a, in b, and in both.
SELECT countif(sets.in_a) AS here, countif(sets.in_b) AS there, countif(sets.in_a AND sets.in_b) AS twice
FROM $sets AS sets;

-- name: in_either
-- One row per basket to compare. Those of b are in no group.
SELECT sets.basket, CASE WHEN sets.in_a THEN 'a' END AS value FROM $sets AS sets
WHERE sets.in_a OR sets.in_b;

-- name: groups
-- One row per group.
SELECT row_number() OVER (ORDER BY valued.value) AS number, valued.value, count(*) AS baskets
FROM $valued AS valued
WHERE valued.value IS NOT NULL
GROUP BY valued.value;

-- name: largest_group
-- One row: its baskets.
SELECT max(groups.baskets) AS baskets FROM $groups AS groups;

-- name: in_largest
-- One row per basket. Those outside the largest groups are in none.
WITH largest AS (
    SELECT sizes.value FROM $groups AS sizes
    ORDER BY sizes.baskets DESC, sizes.number ASC
    LIMIT $limit
)

SELECT valued.basket, largest.value FROM $valued AS valued
LEFT JOIN largest ON largest.value = valued.value;

-- name: placed
-- One row per basket to compare, with its group, its month, and its value of `mine --within`.
SELECT
    basket_items.key_1,
    basket_items.items,
    $customer AS customer,
    $within AS within,
    date_trunc('month', CAST($date AS DATE)) AS month,
    coalesce(groups.number, 0) AS number
FROM basket_items
INNER JOIN $valued AS valued ON valued.basket = $basket
LEFT JOIN $groups AS groups ON groups.value = valued.value;
