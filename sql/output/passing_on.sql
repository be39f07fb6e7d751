-- What is passed on names an item, a pair or a group only if enough customers stand behind it, or if it is frequent.
-- Frequent means in the lattice: an item that a filter kept out of it is listed nowhere, however many baskets hold it.
-- A basket's `buyer` is null where nothing says who that was. Pairs are counted in analyses/recommend/pairs.sql.
-- noqa: disable=AL03,AM04,RF01,RF02,RF03

-- name: identity
-- A value that says who a person is. Spellings that differ in case are one person.
SELECT lower(CAST($value AS VARCHAR));

-- name: guests
-- One row per id that stands for no one: it has far too many baskets for one customer, and is spelled as a placeholder.
-- The number alone would not do, since the best customer of a shop may have as many.
SELECT $identity AS id
FROM $visits AS visits
WHERE
    visits.baskets >= $shared
    AND $identity IN (
        'guest', 'guest customer', 'guest checkout', 'anonymous', 'anon', 'unknown', 'none', 'null', 'na', 'n/a', '-',
        'walk-in', 'walk in', 'walkin', 'walk-in customer', 'cash', 'cash sale', 'cash customer', 'no customer',
        'default', 'gast', 'laufkunde', 'barverkauf', 'anonym', 'anonyme', 'invitado',
        '-1', '0', '0000', '00000', '000000', '9999', '99999', '999999', '9999999', '99999999'
    );

-- name: with_people
-- One row per stored basket, with the columns that say who bought it.
WITH stored AS (
    SELECT basket_items.*, $basket AS basket FROM basket_items
)

SELECT stored.basket, stored.items, $people
FROM stored
INNER JOIN baskets ON baskets.basket = stored.basket;

-- name: doubtful_items
-- One row per item that is not frequent, but is in enough baskets to have enough customers.
SELECT item_supports.item_id
FROM item_supports
WHERE
    item_supports.support_count >= $least
    AND item_supports.item_id NOT IN (SELECT lattice.item FROM lattice WHERE lattice.size = 1);  -- noqa: LT02

-- name: backed_items
-- Those of them that do have enough. This runs where the baskets are.
WITH lines AS (
    SELECT baskets.buyer, unnest(baskets.items) AS item_id
    FROM $baskets AS baskets
)

SELECT lines.item_id
FROM lines
INNER JOIN $doubtful AS doubtful ON doubtful.item_id = lines.item_id
GROUP BY lines.item_id
HAVING $customers >= $least;

-- name: named_items
-- One row per item that may be named.
SELECT lattice.item AS item_id FROM lattice
WHERE lattice.size = 1
UNION ALL
SELECT backed.item_id FROM $backed AS backed;

-- name: groups
-- One row per group of --by. An e-mail address or a phone number is one person's, whatever its column is called.
SELECT
    CAST(chosen.value AS VARCHAR) AS name,
    $customers >= $least AND NOT regexp_matches(name, '\S@\S+\.\w|^\+?([ ()/-]*\d){9,}$') AS is_named
FROM $chosen AS chosen
INNER JOIN $baskets AS baskets ON baskets.basket = chosen.basket
WHERE chosen.value IS NOT NULL
GROUP BY name;

-- name: changed_pairs
-- One row per change in a pair, with its group and its items.
SELECT found.rank, found."group" AS name, lefts.item_id AS one, rights.item_id AS other
FROM $found AS found
INNER JOIN item_names AS lefts ON lefts.item = found.antecedent[1]
INNER JOIN item_names AS rights ON rights.item = found.consequent[1];

-- name: changed_items
-- The same for each change in an item that may be named.
SELECT found.rank, found."group" AS name, item_names.item_id AS one, item_names.item_id AS other
FROM $found AS found
INNER JOIN item_names ON item_names.item = found.item
SEMI JOIN $named AS named ON named.item_id = item_names.item_id;

-- name: changes
-- Those in groups that may be named, where the items were bought by enough of the group's customers or by none.
WITH changes AS MATERIALIZED (
    SELECT bought.* FROM $bought AS bought
),

lines AS (
    SELECT CAST(chosen.value AS VARCHAR) AS name, baskets.buyer, baskets.items, unnest(baskets.items) AS item
    FROM $chosen AS chosen
    INNER JOIN $baskets AS baskets ON baskets.basket = chosen.basket
),

thin AS (
    SELECT changes.rank
    FROM lines
    INNER JOIN changes ON changes.name = lines.name AND changes.one = lines.item
    WHERE list_contains(lines.items, changes.other)
    GROUP BY changes.rank
    HAVING $customers < $least
)

SELECT found.*
FROM $found AS found
SEMI JOIN changes ON changes.rank = found.rank
INNER JOIN $groups AS groups ON groups.name = found."group" AND groups.is_named
WHERE found.rank NOT IN (SELECT thin.rank FROM thin);
