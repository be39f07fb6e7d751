-- Chooses what a page holds.
-- noqa: disable=AL03,AM04,RF02

-- name: companions
-- One row per item, with the items that are likelier beside it and their counts. `leads` ranks as `recommend` does, and
-- `follows` by the cautious confidence of the reverse rule, those that stand up first: otherwise items that come only
-- in huge baskets would lead to everything. `commonest` shares the most baskets with it.
-- Finding each order's last figure first leaves few pairs to compare.
WITH pairs AS NOT MATERIALIZED (
    SELECT
        pairs.antecedent_id AS item,
        pairs.consequent_id AS other,
        pairs.support_count,
        pairs.cautious_confidence,
        round(pairs.cautious_confidence * (own.weight + $doubt)) / (theirs.weight + $doubt) AS reverse,
        sides.place
    FROM $pairs AS pairs
    INNER JOIN $sides AS sides ON sides.id = pairs.consequent_id AND sides.is_offered
    INNER JOIN $weights AS own ON own.item = pairs.antecedent_id
    INNER JOIN $weights AS theirs ON theirs.item = pairs.consequent_id
    INNER JOIN item_supports AS lefts ON lefts.item_id = pairs.antecedent_id
    WHERE pairs.support_count / lefts.support_count >= $least_lift * sides.support_count / $baskets
),

bars AS MATERIALIZED (
    SELECT
        pairs.item,
        list_min(max(pairs.cautious_confidence, $most)) AS cautious_confidence,
        list_min(max(pairs.reverse, $most)) AS reverse,
        max(pairs.support_count) AS support_count
    FROM pairs
    GROUP BY pairs.item
),

contenders AS (
    SELECT
        pairs.*,
        standing.one IS NULL AS is_lead,
        [pairs.other, pairs.support_count, CAST(NOT is_lead AS INTEGER)] AS answer
    FROM pairs
    INNER JOIN bars ON bars.item = pairs.item
    LEFT JOIN $standing AS standing ON standing.one = pairs.item AND standing.other = pairs.other
    WHERE
        pairs.cautious_confidence >= bars.cautious_confidence OR pairs.reverse >= bars.reverse
        OR pairs.support_count >= bars.support_count OR standing.one IS NOT NULL
)

SELECT
    c.item,
    min_by(c.answer, (-c.cautious_confidence, c.place), $most) AS leads,
    min_by(c.answer, (c.is_lead, -c.reverse, c.place), $most) AS follows,
    min_by(c.answer, (-c.support_count, c.place)) AS commonest
FROM contenders AS c
GROUP BY c.item;

-- name: standing
-- Two rows per pair on the shortlist.
SELECT unnest([lattice.parent, lattice.item]) AS one, unnest([lattice.item, lattice.parent]) AS other
FROM lattice
WHERE lattice.size = 2 AND lattice.id IN (SELECT shortlist.itemset_id FROM $shortlist AS shortlist);

-- name: frequent_pairs
-- Two rows per frequent pair: all that is known where there are no baskets.
WITH pairs AS (
    SELECT
        lattice.support_count,
        unnest([lattice.parent, lattice.item]) AS antecedent_id,
        unnest([lattice.item, lattice.parent]) AS consequent_id
    FROM lattice
    WHERE lattice.size = 2
)

SELECT pairs.*, pairs.support_count / (item_supports.support_count + $doubt) AS cautious_confidence
FROM pairs
INNER JOIN item_supports ON item_supports.item_id = pairs.antecedent_id;

-- name: items
-- One row per item that a page may name, commonest first.
SELECT item_names.item_id, item_names.item, nullif(item_names.code, item_names.item), item_supports.support_count
FROM item_names
INNER JOIN item_supports ON item_supports.item_id = item_names.item_id
WHERE item_names.item_id IN (SELECT named.item_id FROM $named AS named)
ORDER BY item_supports.support_count DESC, item_names.item ASC;

-- name: answered
-- One row per item whose companions a page may hold.
WITH commonest AS (
    SELECT items.item_id FROM $items AS items
    LIMIT $most  -- noqa: AM09
)

SELECT commonest.item_id AS item FROM commonest
UNION
SELECT lattice.item FROM lattice
WHERE lattice.size = 1;

-- name: substitutes
-- One row per item that has substitutes, with the first of them.
WITH directed AS (
    SELECT found.*, unnest([found.item, found.substitute]) AS one, unnest([found.substitute, found.item]) AS other
    FROM $found AS found
)

SELECT
    ones.item_id,
    min_by(
        (others.item_id, d.customers, d.together, round(d.expected, 1)), (d.together - d.expected, d.other), $most
    ) AS answers
FROM directed AS d
INNER JOIN item_names AS ones ON ones.item = d.one
INNER JOIN item_names AS others ON others.item = d.other
GROUP BY ones.item_id;

-- name: sequels
-- One row per item that something follows, with the first of those: sequences before tastes.
SELECT
    ones.item_id,
    min_by(
        (others.item_id, f.customers, round(f.expected, 3), f.order_matters, f.median_days),
        (NOT f.order_matters, f.expected - f.customers, f.next_item),
        $most
    ) AS answers
FROM $found AS f
INNER JOIN item_names AS ones ON ones.item = f.item
INNER JOIN item_names AS others ON others.item = f.next_item
GROUP BY ones.item_id;
