-- A backtest: one item of each later basket is hidden, and the rest is given to what the earlier baskets taught.
-- Choices that should be arbitrary go by MD5, so that they are the same in every run and can be checked anywhere.
-- noqa: disable=AL03,AM04,RF01,RF02

-- name: last_fifth
-- At most one row: the day, other than the first, from which on there is most nearly a fifth of the dated baskets.
WITH days AS (
    SELECT
        date_trunc('day', basket_items.date) AS day,
        sum(count(*)) OVER (ORDER BY day DESC) / sum(count(*)) OVER () AS share
    FROM basket_items
    WHERE basket_items.date IS NOT NULL
    GROUP BY day
)

SELECT CAST(days.day AS TIMESTAMP) AS day FROM days
WHERE days.share < 1
ORDER BY abs(days.share - 0.2), days.day
LIMIT 1;

-- name: who
-- A basket's customer as text. One with no customer, or under a shared id, stands for itself.
SELECT CASE
    WHEN basket_items.customer IN (SELECT people.customer FROM $people AS people)
        THEN CAST(basket_items.customer AS VARCHAR)
    ELSE $basket
END;

-- name: in_fifth
-- Whether a text is among a fifth of all texts.
SELECT CAST('0x' || left(md5($text), 8) AS BIGINT) % 5 = 0;

-- name: from_day
-- Whether a basket is of a day or after it.
SELECT basket_items.date >= CAST($day AS TIMESTAMP);

-- name: earlier
-- One row per basket to mine.
SELECT basket_items.* FROM basket_items
WHERE NOT $is_later;

-- name: earlier_count
-- One row: their number.
SELECT count(*) AS baskets FROM $earlier AS earlier;  -- noqa: AL05

-- name: span
-- One row: the first day and the last.
SELECT CAST(min(basket_items.date) AS DATE) AS first, CAST(max(basket_items.date) AS DATE) AS last FROM basket_items;

-- name: later
-- One row per basket to try.
SELECT basket_items.*, $basket AS basket, $who AS who FROM basket_items
WHERE $is_later;

-- name: hidden
-- One row per later basket that has two products or more: the one that is hidden, and one that the shopper is viewing.
-- A fee is no product, nor is an item that mining left out.
WITH lines AS (
    SELECT later.basket, later.who, $customer AS customer, unnest(later.items) AS item FROM $later AS later
),

drawn AS (
    SELECT
        lines.basket,
        lines.who,
        lines.customer,
        arg_min(lines.item, md5(lines.basket || '|' || item_names.code), 2) AS items
    FROM lines
    INNER JOIN item_names ON item_names.item_id = lines.item
    WHERE NOT list_contains($barred, item_names.item)
    GROUP BY lines.basket, lines.who, lines.customer
    HAVING count(*) > 1
)

SELECT drawn.basket, drawn.who, drawn.customer, drawn.items[1] AS item, drawn.items[2] AS viewed FROM drawn;

-- name: viewed
-- One row per such basket, as if it held only the product that is being viewed.
SELECT 0 AS basket, hidden.rowid AS part, hidden.viewed AS item FROM hidden;

-- name: customers
-- One row per such basket, with its customer.
SELECT hidden.rowid AS part, hidden.customer FROM hidden;

-- name: new
-- One row per such basket whose customer has earlier baskets, and the hidden item in none of them.
SELECT regulars.part, hidden.item
FROM hidden
INNER JOIN $regulars AS regulars ON regulars.part = hidden.rowid
ANTI JOIN $habits AS habits ON habits.buyer = regulars.buyer AND habits.item = hidden.item;

-- name: new_hit_rate
-- One row: the share of those in which it was suggested.
SELECT count(offers.basket) / count(*) AS hit_rate
FROM $new AS trials
LEFT JOIN $offers AS offers ON offers.basket = trials.part AND offers.consequent_id = trials.item;

-- name: held
-- One row per item that is left in such a basket, shaped for count/itemsets.sql.
WITH lines AS (
    SELECT hidden.rowid AS part, hidden.item AS hidden, unnest(later.items) AS item
    FROM later
    INNER JOIN hidden ON hidden.basket = later.basket
)

SELECT 0 AS basket, lines.part, lines.item
FROM lines
WHERE lines.item <> lines.hidden;

-- name: hits
-- One row: the hits of both methods. The sums of squares are over customers, whose baskets are not independent.
WITH customers AS (
    SELECT count(*) AS baskets, count(ours.basket) AS ours, count(theirs.basket) AS theirs
    FROM hidden
    LEFT JOIN $ours AS ours ON ours.basket = hidden.rowid AND ours.consequent_id = hidden.item
    LEFT JOIN $theirs AS theirs ON theirs.basket = hidden.rowid AND theirs.consequent_id = hidden.item
    GROUP BY hidden.who
),

rates AS (
    SELECT sum(c.ours) / sum(c.baskets) AS ours, sum(c.theirs) / sum(c.baskets) AS theirs FROM customers AS c
)

SELECT
    sum(c.baskets) AS baskets,
    sum(c.ours) AS our_hits,
    sum(pow(c.ours - rates.ours * c.baskets, 2)) AS our_squares,
    sum(c.theirs) AS their_hits,
    sum(pow(c.theirs - rates.theirs * c.baskets, 2)) AS their_squares,
    sum(pow(c.ours - c.theirs, 2)) AS difference_squares
FROM customers AS c
CROSS JOIN rates;

-- name: coverage
-- One row: the share of the earlier baskets' items that were suggested at all.
SELECT count(DISTINCT offers.consequent_id) / (SELECT count(*) FROM item_supports) AS coverage
FROM $offers AS offers;

-- name: shortlisted
-- One row per rule on the earlier baskets' shortlist.
SELECT rule_keys.* FROM rule_keys
SEMI JOIN evidence ON evidence.rule_id = rule_keys.rule_id AND evidence.rank IS NOT NULL;

-- name: holding
-- One row: the rules that the later baskets can test, and those whose every item is there more often than expected.
SELECT count(*) FILTER (WHERE tested.variance > 0) AS testable, count(*) FILTER (WHERE tested.log_p < 0) AS held
FROM $tested AS tested;

-- name: figures
-- One row: what was found.
SELECT $figures;
