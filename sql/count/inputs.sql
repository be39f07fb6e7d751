-- Puts baskets and itemsets into the shapes that itemsets.sql takes.
-- noqa: disable=RF02

-- name: in_parts
-- One row per basket and item in it.
WITH numbered AS (
    SELECT baskets.rowid AS basket, $part AS part, baskets.items
    FROM $baskets AS baskets
)

SELECT numbered.basket, numbered.part, 0 AS value, unnest(numbered.items) AS item
FROM numbered;

-- name: with_values
-- One row per line. Each basket is a part of its own, so that a hit's value is that of its items in one basket.
-- Decimals add up to the same in any order.
WITH lines AS (
    SELECT
        baskets.rowid AS part,
        unnest(coalesce(baskets.line_items, baskets.items)) AS item,
        unnest(baskets.line_values) AS value
    FROM $baskets AS baskets
)

SELECT 0 AS basket, lines.part, lines.item, coalesce(try_cast(lines.value AS DECIMAL(38, 9)), 0) AS value
FROM lines;

-- name: ancestors
-- One row per wanted itemset of the lattice, and per parent of one, down to the single items.
WITH RECURSIVE needed AS (
    SELECT lattice.id, lattice.parent, lattice.item, lattice.size
    FROM lattice
    WHERE lattice.id IN (SELECT unnest($ids) FROM $wanted AS wanted)  -- noqa: AL05
    UNION
    SELECT lattice.id, lattice.parent, lattice.item, lattice.size
    FROM lattice
    INNER JOIN needed ON needed.parent = lattice.id
)

SELECT needed.id, needed.parent, needed.item, needed.size
FROM needed;

-- name: prefixes
-- One row per distinct beginning of some lists of items, which need not be frequent.
WITH prefixes AS (
    SELECT DISTINCT unnest(list_transform(range(1, len(lists.items) + 1), lambda size: lists.items[:size])) AS items
    FROM $lists AS lists
),

numbered AS MATERIALIZED (
    SELECT row_number() OVER () AS id, prefixes.items
    FROM prefixes
)

SELECT numbered.id, parents.id AS parent, numbered.items[-1] AS item, len(numbered.items) AS size, numbered.items
FROM numbered
LEFT JOIN numbered AS parents ON parents.items = numbered.items[:-2];

-- name: of_lists
-- One row per list of items, with the baskets that hold all of them, in all parts together.
WITH totals AS (
    SELECT hits.id, sum(bit_count(hits.word)) AS support_count, sum(hits.value) AS value
    FROM $hits AS hits
    GROUP BY hits.id
)

SELECT
    prefixes.items,
    CAST(coalesce(totals.support_count, 0) AS BIGINT) AS support_count,
    CAST(coalesce(totals.value, 0) AS DOUBLE) AS value
FROM $prefixes AS prefixes
LEFT JOIN totals ON totals.id = prefixes.id;

-- name: recounted
-- One row per itemset of a level, with a count that was taken among other baskets.
SELECT frequent.id, frequent.parent, frequent.item, counts.support_count
FROM $counts AS counts
INNER JOIN $frequent AS frequent ON frequent.id = counts.id;
