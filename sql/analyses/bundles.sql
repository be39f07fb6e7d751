-- Lists the bundles, which evidence/5_bundles.sql makes.
-- noqa: disable=AM04,RF02,RF03

-- name: whole_groups
-- One row per bundle that an earlier release stored: a whole group, with the figures of its best rule.
SELECT
    bundles.*,
    CAST(NULL AS BIGINT) AS customers,
    CAST(NULL AS BIGINT) AS anonymous_baskets,
    CAST([] AS VARCHAR[]) AS related
FROM bundles;

-- name: shortlisted
-- One row per shortlisted rule, with what it takes to group them.
SELECT shortlist.rule_id, shortlist.antecedent, shortlist.consequent, e.extra_baskets, e.strength, e.rank
FROM shortlist
INNER JOIN evidence AS e ON e.rule_id = shortlist.rule_id;

-- name: rule_members
-- One row per shortlisted rule and item in it. Each rule stands as a bundle.
SELECT named.bundle, item_names.item_id
FROM (SELECT r.rule_id AS bundle, unnest(r.antecedent || r.consequent) AS item FROM $shortlisted AS r) AS named
INNER JOIN item_names ON item_names.item = named.item;

-- name: set_members
-- One row per item in each of some `sets`, which are lists of names.
WITH sets AS (
    SELECT unnest($sets) AS items
)

SELECT named.bundle, item_names.item_id
FROM (SELECT sets.items AS bundle, unnest(sets.items) AS item FROM sets) AS named
INNER JOIN item_names ON item_names.item = named.item;

-- name: pairs
-- One row per two `members` of one bundle, both ways round, as a rule between them. An item's itemset has its id.
SELECT ones.bundle, ones.item_id AS antecedent_id, others.item_id AS consequent_id
FROM $members AS ones
INNER JOIN $members AS others ON others.bundle = ones.bundle AND others.item_id <> ones.item_id;

-- name: clashes
-- The pairs that are not among those that differ.
SELECT pairs.bundle, pairs.antecedent_id AS one, pairs.consequent_id AS other
FROM $pairs AS pairs
ANTI JOIN $differing AS d ON d.antecedent_id = pairs.antecedent_id AND d.consequent_id = pairs.consequent_id;

-- name: differing_rules
-- The shortlisted rules in which no two items clash.
SELECT r.* FROM $shortlisted AS r
ANTI JOIN $clashes AS clashes ON clashes.bundle = r.rule_id;

-- name: clashing
-- One row: the number of bundles in which two items clash.
SELECT count(DISTINCT clashes.bundle) AS bundles FROM $clashes AS clashes;

-- name: chosen
-- One row per bundle whose set passes the item filters.
SELECT bundles.* FROM $bundles AS bundles
WHERE list_has_all(bundles.items, $required) AND NOT list_has_any(bundles.items, $excluded);

-- name: only_related
-- One row per required item that is in a bundle's group, but not in its set.
SELECT named.item, named.bundle
FROM (SELECT bundles.bundle, unnest(bundles.related) AS item FROM $bundles AS bundles) AS named
WHERE list_contains($required, named.item)
ORDER BY named.item;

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
    CAST($value AS DOUBLE) AS value,
    r.customers,
    r.anonymous_baskets,
    $related AS related
FROM $bundles AS r;

-- name: published_items
-- One row per bundle and item in its set.
WITH members AS (
    SELECT bundles.bundle, unnest(bundles.items) AS item FROM bundles
)

SELECT members.bundle, members.item, items.code
FROM members
INNER JOIN items ON items.item = members.item;

-- name: groups_as_sets
-- One row per bundle that an earlier release stored, with the one set that its figures are true of: its best rule's.
SELECT
    b.* REPLACE (  -- noqa: PRS
        list_sort(b.antecedent || b.consequent) AS items,
        list_filter(b.items, lambda item: NOT list_contains(b.antecedent || b.consequent, item)) AS related
    )
FROM $whole_groups AS b;
