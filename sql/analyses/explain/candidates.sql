-- One row per candidate, by name, grouped by the itemset that it extends. Under item filters the lattice
-- holds counts among all baskets, not those that the search went by.
SELECT
    list_sort(list_append(parents.items, item_names.item)) AS items,
    coalesce(found.support_count, CASE WHEN NOT $filtered THEN lattice.support_count END) AS support_count,
    CASE
        WHEN lattice.id IS NOT NULL THEN 'frequent'
        WHEN found.dropped IS NOT NULL THEN 'pruned'
        ELSE 'infrequent'
    END AS verdict,
    CASE
        WHEN found.dropped IS NOT NULL THEN list_sort(list_append(
            list_filter(parents.items, lambda name: name <> dropped.item), item_names.item
        ))
    END AS infrequent_subset
FROM $found AS found
INNER JOIN $parents AS parents ON parents.id = found.parent
INNER JOIN item_names ON item_names.item_id = found.item
LEFT JOIN item_names AS dropped ON dropped.item_id = found.dropped
LEFT JOIN lattice ON lattice.parent = found.parent AND lattice.item = found.item
ORDER BY parents.place, item_names.item
LIMIT $limit
