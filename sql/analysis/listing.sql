-- Narrows a listing before its costly columns are worked out.
-- noqa: disable=AM04,PRS,RF02

-- name: holding
-- One row per itemset that holds all of the items, or with `every` false, any of them.
SELECT lattice.id
FROM lattice
WHERE
    CASE
        WHEN $every THEN list_has_all(CAST(lattice.items AS VARCHAR[]), $items)
        ELSE list_has_any(CAST(lattice.items AS VARCHAR[]), $items)
    END;

-- name: rare_items
-- One row per item, of those named, that is in too few baskets to be in any itemset.
SELECT items.item, items.support_count
FROM items
WHERE items.support_count < $min_count AND list_contains($names, items.item)
ORDER BY items.item;

-- name: leading
-- The rows that come within the limit by their numbers alone, with all that tie with those. Names are slow to
-- fetch and to sort by, so they settle the ties afterwards, among these few.
WITH ranked AS $materialized $rows,

leaders AS (
    SELECT $keys
    FROM ranked
    ORDER BY $sorting
    LIMIT $most
)

SELECT $columns, $total AS total_rows
FROM ranked
SEMI JOIN leaders ON $ties;
