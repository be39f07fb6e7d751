-- Gathers the rules that stand up into bundles.
-- noqa: disable=AM04,RF02

-- name: bundled
-- One row per shortlisted rule, with the bundle that holds all of its items, if one does. Each item is linked to its
-- strongest partner, and in a pair if it has one. Links lead to ever stronger ones, and end at two items that have
-- chosen each other, so a bundle grows from the first of those two.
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

-- name: bundle_ids
-- One row per bundle, with its best rule: the one with the most extra baskets, by which bundles are numbered.
WITH bundles AS (
    SELECT
        r.items,
        count(*) AS rules,
        max(r.extra_baskets) AS extra_baskets,
        first(r.rule_id ORDER BY r.extra_baskets DESC, r.rank ASC) AS rule_id
    FROM $bundled AS r
    WHERE r.root IS NOT NULL
    GROUP BY r.items
)

SELECT row_number() OVER (ORDER BY b.extra_baskets DESC, b.items ASC) AS bundle, b.items, b.rules, b.rule_id
FROM bundles AS b;

-- name: evidence
-- The rows of `judged`, with the rank and the bundle of those on the shortlist at the default α.
SELECT judged.*, bundled.rank, bundle_ids.bundle
FROM $judged AS judged
LEFT JOIN $bundled AS bundled ON bundled.rule_id = judged.rule_id
LEFT JOIN bundle_ids ON bundle_ids.items = bundled.items;
