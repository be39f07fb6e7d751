-- With null_values, a count is taken among the rows where none of its columns is null. So beside the item c, which
-- a row holds if column c is true, there is the item -1 - c, which it holds if that column is known.
-- noqa: disable=AM04,RF02,RF03,ST05

-- name: cells
-- The cells of each column that is true in enough of the rows where it is not null.
SELECT cells.basket, cells.spelling, cells.is_null
FROM $cells AS cells
WHERE cells.spelling IN (
    SELECT counted.spelling
    FROM $cells AS counted
    GROUP BY counted.spelling
    HAVING
        CAST(count_if(NOT counted.is_null) AS HUGEINT) * $denominator
        >= CAST($baskets - count_if(counted.is_null) AS HUGEINT) * $numerator + $strict
        AND count_if(counted.is_null) < $baskets
);

-- name: held
-- One row per row of the frame and item that it holds, for count/itemsets.sql.
WITH known AS (
    SELECT baskets.basket, wanted.item
    FROM range($baskets) AS baskets (basket)
    CROSS JOIN (SELECT DISTINCT unnest(lists.items) AS item FROM $lists AS lists) AS wanted
    WHERE wanted.item < 0
)

SELECT CAST(cells.basket AS BIGINT) AS basket, 0 AS part, cells.spelling AS item
FROM $cells AS cells
WHERE NOT cells.is_null
UNION ALL
SELECT known.basket, 0 AS part, known.item
FROM known
ANTI JOIN $cells AS cells ON cells.basket = known.basket AND -1 - cells.spelling = known.item AND cells.is_null;

-- name: of_lists
-- One row per list of items, with the rows of the frame that hold them all.
SELECT prefixes.items, coalesce(totals.support_count, 0) AS support_count
FROM $prefixes AS prefixes
LEFT JOIN $totals AS totals ON totals.id = prefixes.id;

-- name: lists
-- Two rows per itemset: its columns as true, and as known.
SELECT unnest([itemsets.items, list_transform(itemsets.items, lambda c: -1 - c)]) AS items
FROM $itemsets AS itemsets;

-- name: supports
-- One row per itemset that enough rows hold, among those where all of its columns are known.
SELECT itemsets.id, held.support_count / known.support_count AS support, itemsets.items
FROM $itemsets AS itemsets
INNER JOIN $counts AS held ON held.items = itemsets.items
INNER JOIN $counts AS known ON known.items = list_transform(itemsets.items, lambda c: -1 - c)
WHERE
    known.support_count > 0
    AND CAST(held.support_count AS HUGEINT) * $denominator
    >= CAST(known.support_count AS HUGEINT) * $numerator + $strict;

-- name: rule_lists
-- One row per rule, with the lists of items that its confidences need counted.
SELECT
    sides.*,
    a.items AS held_a,
    c.items AS held_c,
    list_transform(a.items, lambda i: -1 - i) AS known_a,
    list_transform(c.items, lambda i: -1 - i) AS known_c,
    list_transform(whole.items, lambda i: -1 - i) AS known_ac
FROM $sides AS sides
INNER JOIN $itemsets AS a ON a.id = sides.antecedent
INNER JOIN $itemsets AS c ON c.id = sides.consequent
INNER JOIN $itemsets AS whole ON whole.id = sides.itemset;

-- name: lists_of_rules
-- One row per list to count. Each rule's reverse is there too, and brings the other half.
SELECT DISTINCT unnest([s.held_a || s.known_c, s.known_a, s.known_ac]) AS items
FROM $sides AS s;

-- name: sides
-- The rows of `rules:sides`, with confidence taken among the rows where no item of the rule is null: those that
-- hold one side and can't tell about the other are taken off. Rounding only removes the error of turning a
-- support back into a count.
SELECT
    s.itemset,
    s.cut,
    s.antecedent,
    s.consequent,
    s.ac,
    s.a,
    s.c,
    s.n,
    round(s.ac / s.n * known_ac.support_count, 7) AS hits,
    round(s.a / s.n * known_a.support_count, 7) - held_a.support_count + forward.support_count AS tries,
    round(s.c / s.n * known_c.support_count, 7) - held_c.support_count + back.support_count AS tries_back,
    known_ac.support_count / $baskets AS representativity
FROM $sides AS s
INNER JOIN $counts AS known_ac ON known_ac.items = s.known_ac
INNER JOIN $counts AS known_a ON known_a.items = s.known_a
INNER JOIN $counts AS known_c ON known_c.items = s.known_c
INNER JOIN $counts AS held_a ON held_a.items = s.held_a
INNER JOIN $counts AS held_c ON held_c.items = s.held_c
INNER JOIN $counts AS forward ON forward.items = s.held_a || s.known_c
INNER JOIN $counts AS back ON back.items = s.held_c || s.known_a;
