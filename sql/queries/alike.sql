-- Two names are alike if the words that they share weigh at least a fifth of the lighter name, as "RED TEACUP" and
-- "GREEN TEACUP" do. A word weighs the log of the items over the items that have it, so a common one counts for little.
-- noqa: disable=AM04,RF02,RF03

-- name: words
-- One row per item and word in its name, with the word's weight and the whole name's.
WITH words AS (
    SELECT item_names.item_id, unnest(list_distinct(regexp_extract_all(lower(item_names.item), '[\pL\pN]+'))) AS word
    FROM item_names
),

weights AS (
    SELECT words.word, ln((SELECT count(*) FROM item_names) / count(*)) AS weight FROM words
    GROUP BY words.word
)

SELECT words.item_id, words.word, weights.weight, sum(weights.weight) OVER (PARTITION BY words.item_id) AS total
FROM words
INNER JOIN weights ON weights.word = words.word;

-- name: alike
-- Of some `pairs` of item ids, `one` and `other`, those whose names are alike.
SELECT pairs.one, pairs.other
FROM (SELECT DISTINCT given.one, given.other FROM $pairs AS given) AS pairs
INNER JOIN $words AS ones ON ones.item_id = pairs.one
LEFT JOIN $words AS others ON others.item_id = pairs.other AND others.word = ones.word
GROUP BY pairs.one, pairs.other
HAVING sum(others.weight) >= least(min(ones.total), min(others.total)) / 5 - 1e-9;

-- name: links
-- One row per rule, item on its left and item on its right.
WITH members AS MATERIALIZED (
    SELECT sides.id, item_names.item_id
    FROM (SELECT itemsets.id, unnest(CAST(itemsets.items AS VARCHAR[])) AS item FROM $itemsets AS itemsets) AS sides
    INNER JOIN item_names ON item_names.item = sides.item
)

SELECT r.antecedent_id, r.consequent_id, lefts.item_id AS one, rights.item_id AS other
FROM $rules AS r
INNER JOIN members AS lefts ON lefts.id = r.antecedent_id
INNER JOIN members AS rights ON rights.id = r.consequent_id;

-- name: unlike_rules
-- The rules in which no name on the right is like one on the left.
WITH spoiled AS (
    SELECT links.antecedent_id, links.consequent_id FROM $links AS links
    SEMI JOIN $alike AS alike ON alike.one = links.one AND alike.other = links.other
)

SELECT r.* FROM $rules AS r
ANTI JOIN spoiled ON spoiled.antecedent_id = r.antecedent_id AND spoiled.consequent_id = r.consequent_id;
