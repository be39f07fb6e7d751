-- One row per candidate of level 1, which is every item that was counted.
SELECT
    [item_names.item] AS items,
    counts.support_count,
    CASE
        WHEN lattice.id IS NOT NULL THEN 'frequent'
        WHEN list_contains($excluded, item_names.item) THEN 'left out'
        ELSE 'infrequent'
    END AS verdict,
    CAST(NULL AS VARCHAR[]) AS infrequent_subset
FROM $counts AS counts
INNER JOIN item_names ON item_names.item_id = counts.item
LEFT JOIN lattice ON lattice.size = 1 AND lattice.item = counts.item
WHERE list_has_all([counts.item], $named)
ORDER BY item_names.item
LIMIT $limit
