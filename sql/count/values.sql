-- Works out what given itemsets earned. `itemsets` is shaped as in itemsets.sql.
-- These steps are the parts of a view's WITH, and so have none of their own, which DuckDB 1.4.0 could not read there.
-- noqa: disable=RF02,RF03,ST05

-- name: wanted
-- One row per line of a wanted item. Decimals add up to the same in any order.
SELECT lines.basket, lines.has_repeats, lines.item, coalesce(try_cast(lines.value AS DECIMAL(38, 9)), 0) AS value
FROM (
    SELECT
        baskets.rowid AS basket,
        baskets.line_items IS NOT NULL AS has_repeats,
        unnest(coalesce(baskets.line_items, baskets.items)) AS item,
        unnest(baskets.line_values) AS value
    FROM $baskets AS baskets
) AS lines
WHERE (lines.item IN (SELECT itemsets.item FROM $itemsets AS itemsets)) IS TRUE;

-- name: lines
-- One row per basket and wanted item in it. Few baskets have an item on several lines, and only those need grouping.
SELECT wanted.basket, wanted.item, wanted.value FROM $wanted AS wanted
WHERE NOT wanted.has_repeats
UNION ALL
SELECT wanted.basket, wanted.item, sum(wanted.value) AS value FROM $wanted AS wanted
WHERE wanted.has_repeats
GROUP BY wanted.basket, wanted.item;

-- name: singles
-- One row per itemset of one item and basket that holds it.
SELECT itemsets.id, lines.basket, lines.value
FROM $lines AS lines
INNER JOIN $itemsets AS itemsets ON itemsets.item = lines.item AND itemsets.size = 1;

-- name: extended
-- One row per itemset of the next size and basket that holds it.
-- In a view, DuckDB can't tell how many rows there are, and might hold every basket of every parent in memory once for
-- each of its children. IN with IS TRUE is always looked up the other way round.
SELECT held.id, held.basket, held.value + lines.value AS value
FROM (
    SELECT itemsets.id, itemsets.item, parents.basket, parents.value
    FROM $parents AS parents
    INNER JOIN $itemsets AS itemsets ON itemsets.parent = parents.id
    WHERE ((parents.basket << 32) + itemsets.item IN (
        SELECT (lines.basket << 32) + lines.item FROM $lines AS lines
        WHERE (lines.item IN (SELECT longer.item FROM $itemsets AS longer WHERE longer.size = $size)) IS TRUE
    )) IS TRUE
) AS held
INNER JOIN $lines AS lines ON lines.item = held.item AND lines.basket = held.basket;

-- name: totals
-- One row per itemset that occurs, with its value in all baskets.
SELECT hits.id, CAST(sum(hits.value) AS DOUBLE) AS value
FROM $hits AS hits
GROUP BY hits.id;
