-- At most one row: a smallest subset of the named items that is not frequent; it may be all of them.
-- Without its last item such a subset is frequent or empty, so only extensions of those are tried.
WITH frequent AS (
    SELECT lattice.id, lattice.item, CAST(lattice.items AS VARCHAR[]) AS items
    FROM lattice
    WHERE list_contains($named, lattice.item) AND list_has_all($names, CAST(lattice.items AS VARCHAR[]))
    UNION ALL
    SELECT 0 AS id, 0 AS item, [] AS items
)

SELECT list_sort(list_append(frequent.items, item_names.item)) AS items
FROM frequent
INNER JOIN item_names ON item_names.item_id > frequent.item AND list_contains($named, item_names.item_id)
ANTI JOIN lattice ON lattice.parent = frequent.id AND lattice.item = item_names.item_id
WHERE coalesce(len(frequent.items) < $max_size, TRUE)
ORDER BY len(frequent.items), frequent.items, item_names.item
LIMIT 1
