-- Lists the bundles, which evidence/4_shortlist.sql makes.
-- noqa: disable=AM04,RF02,RF03

-- name: chosen
-- One row per bundle that passes the item filters.
SELECT bundles.* FROM bundles
WHERE list_has_all(bundles.items, $required) AND NOT list_has_any(bundles.items, $excluded);

-- name: published
-- One row per bundle, with its best rule.
SELECT
    r.bundle,
    $items AS items,
    len(r.items) AS size,
    r.rules,
    r.rule_id,
    $antecedent AS antecedent,
    $consequent AS consequent,
    r.support_count,
    r.confidence,
    r.adjusted_lift,
    r.extra_baskets,
    CAST($value AS DOUBLE) AS value
FROM bundles AS r;

-- name: published_items
-- One row per bundle and item in it.
WITH members AS (
    SELECT bundles.bundle, unnest(bundles.items) AS item FROM bundles
)

SELECT members.bundle, members.item, items.code
FROM members
INNER JOIN items ON items.item = members.item;
