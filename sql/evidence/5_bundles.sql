-- Gathers the rules that stand up into groups, and finds in each a bundle: a set that can be sold. It starts as the
-- items of the group's best rule, and takes in the member that leaves most baskets, while enough of them hold it all.
-- noqa: disable=AM04,RF02

-- name: bundled
-- One row per shortlisted rule, with the group that holds all of its items, if one does. Each item is linked to its
-- strongest partner, and in a pair if it has one. Links lead to ever stronger ones, and end at two items that have
-- chosen each other, so a group grows from the first of those two.
WITH RECURSIVE edges AS (
    SELECT r.rank, r.strength, len(r.antecedent) AS length, unnest(r.antecedent) AS one, r.consequent[1] AS other
    FROM $ranked AS r
),

links AS (
    SELECT unnest([edges.one, edges.other]) AS item, unnest([edges.other, edges.one]) AS partner, edges.*
    FROM edges
),

chosen AS MATERIALIZED (
    SELECT links.item, links.partner
    FROM links
    QUALIFY row_number() OVER (
        PARTITION BY links.item ORDER BY links.length ASC, links.strength DESC, links.rank ASC, links.one ASC
    ) = 1
),

members AS (
    SELECT a.item, a.item AS root
    FROM chosen AS a
    INNER JOIN chosen AS b ON b.item = a.partner AND b.partner = a.item AND b.item > a.item
    UNION ALL
    SELECT chosen.item, members.root
    FROM members
    INNER JOIN chosen ON chosen.partner = members.item AND chosen.item <> members.root
),

bundles AS (
    SELECT members.root, list_sort(list(members.item)) AS items
    FROM members
    GROUP BY members.root
)

SELECT r.rule_id, r.rank, r.extra_baskets, bundles.root, bundles.items
FROM $ranked AS r
LEFT JOIN members ON members.item = r.consequent[1]
LEFT JOIN bundles ON bundles.root = members.root AND list_has_all(bundles.items, r.antecedent);

-- name: grouped
-- One row per group, with its best rule: the one with the most extra baskets, by which bundles are numbered.
WITH best AS (
    SELECT
        r.items AS members,
        count(*) AS rules,
        max(r.extra_baskets) AS extra_baskets,
        first(r.rule_id ORDER BY r.extra_baskets DESC, r.rank ASC) AS rule_id
    FROM $bundled AS r
    WHERE r.root IS NOT NULL
    GROUP BY r.items
)

SELECT row_number() OVER (ORDER BY b.extra_baskets DESC, b.members ASC) AS bundle, b.members, b.rules, b.rule_id
FROM best AS b;

-- name: members
-- One row per group and item in it.
SELECT named.bundle, item_names.item_id, item_names.item
FROM (SELECT g.bundle, unnest(g.members) AS item FROM $grouped AS g) AS named
INNER JOIN item_names ON item_names.item = named.item;

-- name: seeds
-- One row per group: the set of its best rule's items, as ids.
SELECT
    g.bundle,
    list(members.item_id ORDER BY members.item_id) AS items,
    rule_keys.support_count,
    rule_keys.support_count AS rule_count
FROM $grouped AS g
INNER JOIN $ranked AS r ON r.rule_id = g.rule_id
INNER JOIN $rule_keys AS rule_keys ON rule_keys.rule_id = g.rule_id
INNER JOIN $members AS members ON members.bundle = g.bundle
WHERE list_contains(r.antecedent, members.item) OR list_contains(r.consequent, members.item)
GROUP BY g.bundle, rule_keys.support_count;

-- name: no_clashes
-- No row, in the shape of the pairs of items that may not share a set.
SELECT 0 AS one, 0 AS other
WHERE FALSE;

-- name: candidates
-- One row per set that has room, and member of its group that could join it.
SELECT sets.bundle, list_append(sets.items, members.item_id) AS items, members.item, sets.rule_count
FROM $sets AS sets
INNER JOIN $members AS members ON members.bundle = sets.bundle
WHERE
    len(sets.items) < $most_items
    AND NOT list_contains(sets.items, members.item_id)
    AND NOT EXISTS (
        SELECT 1 FROM $clashes AS clashes
        WHERE clashes.one = members.item_id AND list_contains(sets.items, clashes.other)
    );

-- name: grown
-- One row per set that grows: its commonest candidate, if that is in two fifths of the best rule's baskets.
SELECT candidates.bundle, candidates.items, counts.support_count, candidates.rule_count
FROM $candidates AS candidates
INNER JOIN $prefixes AS prefixes ON prefixes.items = candidates.items
INNER JOIN $counts AS counts ON counts.id = prefixes.id
WHERE 5 * counts.support_count >= 2 * candidates.rule_count
QUALIFY row_number() OVER (PARTITION BY candidates.bundle ORDER BY counts.support_count DESC, candidates.item ASC) = 1;

-- name: with_customers
-- One row per set, with its customers. A basket that has none counts as one.
SELECT
    sets.*,
    sets.support_count - coalesce(repeats.repeats, 0) AS customers,
    coalesce(strangers.support_count, 0) AS anonymous_baskets
FROM $sets AS sets
INNER JOIN $prefixes AS prefixes ON prefixes.items = sets.items
LEFT JOIN $repeats AS repeats ON repeats.id = prefixes.id
LEFT JOIN $strangers AS strangers ON strangers.id = prefixes.id;

-- name: with_rules_customers
-- The same without counting, where each set is its best rule's, or no customers are known.
SELECT sets.*, judged.customers, judged.anonymous_baskets
FROM $sets AS sets
INNER JOIN $grouped AS g ON g.bundle = sets.bundle
INNER JOIN $judged AS judged ON judged.rule_id = g.rule_id;

-- name: earned
-- One row per set, with what its items earned in the baskets that hold them all.
SELECT prefixes.items, coalesce(totals.value, 0) AS value
FROM $prefixes AS prefixes
LEFT JOIN $totals AS totals ON totals.id = prefixes.id;

-- name: no_values
-- No row, in the shape of what sets earned.
SELECT CAST([] AS INTEGER[]) AS items, CAST(NULL AS DOUBLE) AS value
WHERE FALSE;

-- name: bundle_ids
-- One row per bundle: the largest of its group's sets that may be passed on, being frequent or having enough customers.
WITH largest AS (
    SELECT sets.* FROM $counted AS sets
    WHERE sets.support_count >= $min_count OR coalesce(sets.customers, sets.support_count) >= $least_customers
    QUALIFY row_number() OVER (PARTITION BY sets.bundle ORDER BY len(sets.items) DESC) = 1
),

named AS (
    SELECT members.bundle, list(members.item ORDER BY members.item) AS items
    FROM $members AS members
    INNER JOIN largest ON largest.bundle = members.bundle AND list_contains(largest.items, members.item_id)
    GROUP BY members.bundle
)

SELECT
    g.bundle,
    named.items,
    g.rules,
    g.rule_id,
    list_filter(g.members, lambda item: NOT list_contains(named.items, item)) AS related,
    largest.support_count,
    largest.customers,
    largest.anonymous_baskets,
    earned.value
FROM $grouped AS g
INNER JOIN largest ON largest.bundle = g.bundle
INNER JOIN named ON named.bundle = g.bundle
LEFT JOIN $earned AS earned ON earned.items = largest.items
ORDER BY g.bundle;

-- name: evidence
-- The rows of `judged`, with the rank and the bundle of those on the shortlist at the default α.
SELECT judged.*, bundled.rank, g.bundle
FROM $judged AS judged
LEFT JOIN $bundled AS bundled ON bundled.rule_id = judged.rule_id
LEFT JOIN $grouped AS g ON g.members = bundled.items;
