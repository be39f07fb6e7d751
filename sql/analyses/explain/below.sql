-- One row per frequent itemset of a size, with the ids of its items in the order of the search: rarest first.
WITH members AS (
    SELECT lattice.id, unnest(CAST(lattice.items AS VARCHAR[])) AS item
    FROM lattice
    WHERE lattice.size = $size
),

id_lists AS (
    SELECT members.id, list_sort(list(item_names.item_id)) AS ids
    FROM members
    INNER JOIN item_names ON item_names.item = members.item
    GROUP BY members.id
)

SELECT
    lattice.id,
    lattice.parent,
    lattice.item,
    lattice.support_count,
    id_lists.ids,
    CAST(lattice.items AS VARCHAR[]) AS items,
    count(*) OVER (PARTITION BY lattice.parent ORDER BY lattice.item DESC) - 1 AS later_siblings
FROM lattice
INNER JOIN id_lists ON id_lists.id = lattice.id
