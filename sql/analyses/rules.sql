-- Chooses rules by their items, before their measures are worked out. sql/views/ has the measures.
-- noqa: disable=AM04,RF02,RF03

-- name: holding
-- The rows whose itemset holds all of some items.
SELECT r.* FROM $rows AS r
SEMI JOIN lattice ON lattice.id = $id AND list_has_all(CAST(lattice.items AS VARCHAR[]), $items);

-- name: lacking
-- The rows whose itemset holds none of them.
SELECT r.* FROM $rows AS r
ANTI JOIN lattice ON lattice.id = $id AND list_has_any(CAST(lattice.items AS VARCHAR[]), $items);

-- name: across
-- The rules in which no item on the right shares a fact with one on the left.
WITH members AS (
    SELECT itemsets.id, unnest(CAST(itemsets.items AS VARCHAR[])) AS item
    FROM $itemsets AS itemsets
),

facts AS MATERIALIZED (
    SELECT members.id, list($fact) AS facts
    FROM members
    INNER JOIN items ON items.item = members.item
    GROUP BY members.id
)

SELECT r.*
FROM $rules AS r
INNER JOIN facts AS lefts ON lefts.id = r.antecedent_id
INNER JOIN facts AS rights ON rights.id = r.consequent_id
WHERE NOT list_has_any(lefts.facts, rights.facts);

-- name: keys
-- One row per rule that stands up, as ids in the lattice.
SELECT r.itemset_id, r.antecedent_id, r.consequent_id, r.support_count, r.rule_id FROM $rules AS r;

-- name: published
-- One row per rule, with each side as text.
SELECT
    r.rule_id,
    $antecedent AS antecedent,
    $consequent AS consequent,
    len(r.antecedent) AS antecedent_size,
    len(r.consequent) AS consequent_size,
    r.* EXCLUDE (rule_id, antecedent, consequent)
FROM $rules AS r;

-- name: published_items
-- One row per rule and item in it.
WITH members AS (
    SELECT rules.rule_id, 'antecedent' AS side, unnest(rules.antecedent) AS item FROM rules
    UNION ALL
    SELECT rules.rule_id, 'consequent' AS side, unnest(rules.consequent) AS item FROM rules
)

SELECT members.rule_id, members.side, members.item, items.code
FROM members
INNER JOIN items ON items.item = members.item;
