-- Puts baskets and itemsets into the shapes that itemsets.sql takes.
-- noqa: disable=RF02

-- name: in_parts
-- One row per basket and item in it.
WITH numbered AS (
    SELECT baskets.rowid AS basket, $part AS part, baskets.items
    FROM $baskets AS baskets
)

SELECT numbered.basket, numbered.part, unnest(numbered.items) AS item
FROM numbered;

-- name: ancestors
-- One row per wanted itemset of the lattice, and per parent of one, down to the single items.
WITH RECURSIVE needed AS (
    SELECT lattice.id, lattice.parent
    FROM lattice
    WHERE lattice.id IN (SELECT unnest($ids) FROM $wanted AS wanted)  -- noqa: AL05
    UNION
    SELECT lattice.id, lattice.parent
    FROM lattice
    INNER JOIN needed ON needed.parent = lattice.id
)

-- DuckDB takes a recursive query for millions of rows, and would plan every later join by that.
SELECT lattice.id, lattice.parent, lattice.item, lattice.size
FROM lattice
SEMI JOIN needed ON needed.id = lattice.id;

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

-- name: recounted
-- One row per itemset of a level, with a count that was taken among other baskets.
SELECT frequent.id, frequent.parent, frequent.item, counts.support_count
FROM $counts AS counts
INNER JOIN $frequent AS frequent ON frequent.id = counts.id;
