-- One row per itemset that Apriori's join makes from some parents, with any item whose loss leaves an
-- infrequent subset. The two subsets that it was joined from need no looking up.
WITH joined AS (
    SELECT parents.id AS parent, siblings.item, list_append(parents.ids, siblings.item) AS ids
    FROM $parents AS parents
    INNER JOIN $below AS siblings ON siblings.parent = parents.parent AND siblings.item > parents.item
    WHERE parents.place <= $most AND siblings.item = coalesce(parents.needed, siblings.item)
),

subsets AS (
    SELECT
        joined.parent,
        joined.item,
        joined.ids[places.place] AS dropped,
        list_concat(joined.ids[:places.place - 1], joined.ids[places.place + 1:]) AS ids
    FROM joined
    CROSS JOIN range(1, $size - 1) AS places (place)
),

pruned AS (
    SELECT subsets.parent, subsets.item, max(subsets.dropped) AS dropped
    FROM subsets
    ANTI JOIN $below AS below ON below.ids = subsets.ids
    GROUP BY subsets.parent, subsets.item
)

SELECT joined.parent, joined.item, pruned.dropped
FROM joined
LEFT JOIN pruned ON pruned.parent = joined.parent AND pruned.item = joined.item
