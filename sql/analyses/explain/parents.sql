-- One row per frequent itemset that could be extended to a candidate with the named items, in order of name.
-- Each has a bound on its candidates, and an estimate of the rows that it takes to count them.
WITH frequent_items AS (
    SELECT lattice.item, count(*) OVER (ORDER BY lattice.item DESC) - 1 AS later_items
    FROM lattice
    WHERE lattice.size = 1
),

bounded AS (
    SELECT
        below.id,
        below.parent,
        below.item,
        below.ids,
        below.items,
        CASE WHEN NOT list_has_all(below.ids, $named) THEN list_max($named) END AS needed,
        CASE WHEN $joins THEN below.later_siblings ELSE lasts.later_items END AS extensions,
        least(below.support_count, $words) AS words
    FROM $below AS below
    INNER JOIN frequent_items AS lasts ON lasts.item = below.item
    WHERE list_has_all(list_append(below.ids, list_max($named)), $named)
)

SELECT
    bounded.* EXCLUDE (extensions, words),  -- noqa: RF03
    CASE WHEN bounded.needed IS NULL THEN bounded.extensions ELSE 1 END AS candidates,
    candidates * bounded.words AS cost,
    row_number() OVER (ORDER BY bounded.items) AS place
FROM bounded
WHERE bounded.extensions > 0 AND coalesce(bounded.needed > bounded.item, TRUE)
