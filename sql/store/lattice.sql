-- The lattice as the result stores it, with each itemset's names.
-- noqa: disable=CP05

-- name: item_name
-- One row per frequent item, in order of name: the values of the type in which itemsets store their names.
SELECT item_names.item
FROM item_names
WHERE item_names.item_id IN (SELECT items.item FROM $items AS items)
ORDER BY item_names.item;

-- name: named_items
-- One row per frequent item, with its name.
SELECT
    items.id,
    items.parent,
    items.item,
    1 AS size,
    items.support_count,
    [CAST(item_names.item AS item_name)] AS items
FROM $items AS items
INNER JOIN item_names ON item_names.item_id = items.item;

-- name: named
-- One row per itemset of a level, with its items' names in order. Inserting is faster than sorting.
WITH items AS (
    SELECT named.item, named.items[1] AS name
    FROM $items AS named
)

SELECT
    frequent.id,
    frequent.parent,
    frequent.item,
    parents.size + 1 AS size,
    frequent.support_count,
    list_concat(
        list_filter(parents.items, lambda other: other < items.name),
        [items.name],
        list_filter(parents.items, lambda other: other > items.name)
    ) AS items
FROM $frequent AS frequent
INNER JOIN $parents AS parents ON parents.id = frequent.parent
INNER JOIN items ON items.item = frequent.item;

-- name: lattice
-- One row per itemset. One that lacks an item asked for is not `listed`: it is here for its count, which
-- the measures of rules need.
SELECT
    named.id,
    named.parent,
    named.item,
    named.size,
    named.support_count,
    named.items,
    CASE WHEN len($required) = 0 THEN TRUE ELSE list_has_all(CAST(named.items AS VARCHAR[]), $required) END AS listed
FROM $named AS named;
