-- A customer is one more left side. "Customer => item" has a cautious confidence as a pair has, from that customer's
-- stored baskets, and it is added to that of the best rule that leads from the basket to the item.
-- noqa: disable=AL03,AM04,RF01,RF02

-- name: spelled
-- A customer's id as text. A spreadsheet may have written 17850 as 17850.0.
SELECT regexp_replace(trim(CAST(customer AS VARCHAR)), '\.0+\z', '');

-- name: typed
-- One row: the basket that was typed, with its customer.
SELECT '' AS part, $customer AS customer;

-- name: buyers
-- One row per basket to recommend for that names a customer, with the stored baskets under that id.
WITH asked AS (
    SELECT asked.part, $spelled AS buyer FROM $asked AS asked
    WHERE asked.customer IS NOT NULL
),

known AS (
    SELECT $spelled AS buyer, CAST(sum(visits.baskets) AS BIGINT) AS baskets, max(visits.baskets) AS most
    FROM $visits AS visits
    GROUP BY buyer
)

SELECT asked.part, asked.buyer, known.baskets, known.most >= $shared AS is_shared
FROM asked
LEFT JOIN known ON known.buyer = asked.buyer;

-- name: strangers
-- One row per id that has no history: it is not in the result, or it is shared, as "guest" is.
SELECT DISTINCT buyers.buyer, buyers.baskets FROM $buyers AS buyers
WHERE buyers.is_shared IS NOT FALSE
ORDER BY buyers.buyer;

-- name: regulars
-- One row per basket whose customer has a history.
SELECT buyers.part, buyers.buyer, buyers.baskets FROM $buyers AS buyers
WHERE NOT buyers.is_shared;

-- name: baskets
-- One row per stored basket of those customers.
SELECT basket_items.items, $spelled AS buyer FROM basket_items
WHERE buyer IN (SELECT regulars.buyer FROM $regulars AS regulars);

-- name: habits
-- One row per customer and item that they have bought.
WITH totals AS (
    SELECT baskets.buyer, sum(baskets.weight) AS weight FROM $weighed AS baskets
    GROUP BY baskets.buyer
),

lines AS (
    SELECT baskets.buyer, baskets.weight, unnest(baskets.items) AS item FROM $weighed AS baskets
)

SELECT
    lines.buyer,
    lines.item,
    count(*) AS times_bought,
    sum(lines.weight) / (min(totals.weight) + $doubt) AS customer_confidence
FROM lines
INNER JOIN totals ON totals.buyer = lines.buyer
GROUP BY lines.buyer, lines.item;

-- name: offered_habits
-- The rows of `habits` whose item may be offered, with the `place` that settles ties.
SELECT habits.*, sides.place FROM $habits AS habits
INNER JOIN $sides AS sides ON sides.id = habits.item AND sides.is_offered;

-- name: offered
-- One row per basket and offer of the rules alone, with its confidence, and its customer's added.
SELECT
    offers.basket,
    offers.consequent_id AS item,
    coalesce(rules.cautious_confidence, 0) AS confidence,
    confidence + coalesce(habits.customer_confidence, 0) AS at_least
FROM $offers AS offers
INNER JOIN $rules AS rules ON rules.place = offers.place
LEFT JOIN $regulars AS regulars ON regulars.part = offers.basket
LEFT JOIN $habits AS habits ON habits.buyer = regulars.buyer AND habits.item = offers.consequent_id;

-- name: halves
-- One row per basket that has a history, with half the confidence of its last offer. To pass that offer, an item needs
-- a habit or a rule of at least this much. Few have either, so the others are never looked up.
SELECT regulars.part AS basket, regulars.buyer, coalesce(min(offered.confidence), 0) / 2 AS half
FROM $regulars AS regulars
LEFT JOIN $offered AS offered ON offered.basket = regulars.part
GROUP BY regulars.part, regulars.buyer;

-- name: strong_habits
-- One row per basket and item that has such a habit, and is neither in it nor offered.
SELECT halves.basket, habits.item, habits.customer_confidence
FROM $offered_habits AS habits
INNER JOIN $halves AS halves ON halves.buyer = habits.buyer AND halves.half <= habits.customer_confidence
ANTI JOIN $held AS held ON held.part = halves.basket AND held.item = habits.item
ANTI JOIN $offered AS offered ON offered.basket = halves.basket AND offered.item = habits.item;

-- name: bars
-- The rows of `halves`, with what the last of a basket's first is sure to reach.
-- Where rules are filtered, only an offer is sure to have one.
WITH known AS (
    SELECT offered.basket, offered.at_least FROM $offered AS offered
    UNION ALL
    SELECT habits.basket, habits.customer_confidence AS at_least FROM $strong_habits AS habits
    WHERE NOT $is_filtered
),

best AS (
    SELECT known.basket, max(known.at_least, greatest($most, 1)) AS figures FROM known
    GROUP BY known.basket
)

SELECT halves.*, coalesce(best.figures[$most], 0) AS bar
FROM $halves AS halves
LEFT JOIN best ON best.basket = halves.basket;

-- name: strong_rules
-- One row per rule that has more than the `half` of some basket that holds its left side.
WITH floors AS (
    SELECT hits.id, min(bars.half) AS half FROM $hits AS hits
    INNER JOIN $bars AS bars ON bars.basket = hits.part
    GROUP BY hits.id
)

SELECT rules.antecedent_id, rules.consequent_id, rules.cautious_confidence
FROM $every_rule AS rules
INNER JOIN floors ON floors.id = rules.antecedent_id
WHERE rules.cautious_confidence > floors.half;

-- name: contenders
-- One row per basket, with the items beside its offers that could reach its bar.
WITH by_rule AS (
    SELECT hits.part AS basket, bars.buyer, bars.bar, rules.consequent_id AS item, rules.cautious_confidence
    FROM $hits AS hits
    INNER JOIN $bars AS bars ON bars.basket = hits.part
    INNER JOIN $strong_rules AS rules ON rules.antecedent_id = hits.id AND rules.cautious_confidence > bars.half
),

reaching AS (
    SELECT habits.basket, habits.item FROM $strong_habits AS habits
    INNER JOIN $bars AS bars ON bars.basket = habits.basket
    WHERE habits.customer_confidence + bars.half >= bars.bar
    UNION
    SELECT by_rule.basket, by_rule.item FROM by_rule
    INNER JOIN $offered_habits AS habits ON habits.buyer = by_rule.buyer AND habits.item = by_rule.item
    WHERE habits.customer_confidence + by_rule.cautious_confidence >= by_rule.bar
)

SELECT reaching.basket, list(reaching.item) AS items
FROM reaching
ANTI JOIN $held AS held ON held.part = reaching.basket AND held.item = reaching.item
ANTI JOIN $offered AS offered ON offered.basket = reaching.basket AND offered.item = reaching.item
GROUP BY reaching.basket;

-- name: links
-- One row per basket, side that it holds, and item that contends.
SELECT hits.part AS basket, hits.id AS antecedent_id, unnest(contenders.items) AS consequent_id
FROM $hits AS hits
INNER JOIN $contenders AS contenders ON contenders.basket = hits.part;

-- name: linked
-- The rules that are among those links.
SELECT rules.* FROM $every_rule AS rules
SEMI JOIN $links AS links ON links.antecedent_id = rules.antecedent_id AND links.consequent_id = rules.consequent_id;

-- name: used
-- The rules of the offers so far, in the shape of the others.
SELECT rules.* EXCLUDE (place) FROM $rules AS rules
SEMI JOIN $offers AS offers ON offers.place = rules.place;

-- name: offer_links
-- One row per basket and offer so far, with the left side of its rule.
SELECT offers.basket, rules.antecedent_id, rules.consequent_id
FROM $offers AS offers
INNER JOIN $rules AS rules ON rules.place = offers.place;

-- name: personal_offers
-- One row per basket and offer, ranked by its best rule and its customer's own together.
WITH best AS (
    SELECT links.basket, links.consequent_id, min(rules.place) AS place
    FROM $all_links AS links
    INNER JOIN $ranked AS rules
        ON rules.antecedent_id = links.antecedent_id AND rules.consequent_id = links.consequent_id
    GROUP BY links.basket, links.consequent_id
)

SELECT
    best.*,
    CASE WHEN regulars.part IS NOT NULL THEN coalesce(habits.times_bought, 0) END AS times_bought,
    regulars.baskets AS customer_baskets,
    habits.customer_confidence,
    row_number() OVER (
        PARTITION BY best.basket
        ORDER BY coalesce(rules.cautious_confidence, 0) + coalesce(habits.customer_confidence, 0) DESC, best.place ASC
    ) AS rank
FROM best
INNER JOIN $ranked AS rules ON rules.place = best.place
LEFT JOIN $regulars AS regulars ON regulars.part = best.basket
LEFT JOIN $habits AS habits ON habits.buyer = regulars.buyer AND habits.item = best.consequent_id
QUALIFY rank <= $most;

-- name: popular_anyway
-- Whether neither an offer's rule nor its customer makes it likelier than in any other basket.
SELECT reasons.popular_anyway AND offers.customer_confidence IS NULL;

-- name: bought_most
-- One row per basket and offer of a shop that knows no rules: what the customer bought most, then the `best_sellers`.
WITH favourites AS (
    SELECT
        habits.*,
        row_number() OVER (PARTITION BY habits.buyer ORDER BY habits.times_bought DESC, habits.place ASC) AS turn
    FROM $offered_habits AS habits
),

candidates AS (
    SELECT regulars.part AS basket, favourites.item AS consequent_id, favourites.times_bought
    FROM $regulars AS regulars
    INNER JOIN $sizes AS sizes ON sizes.part = regulars.part
    INNER JOIN favourites ON favourites.buyer = regulars.buyer AND favourites.turn <= $most + sizes.size
    ANTI JOIN $held AS held ON held.part = regulars.part AND held.item = favourites.item
    UNION ALL
    SELECT offers.basket, offers.consequent_id, 0 AS times_bought FROM $best_sellers AS offers
)

SELECT candidates.basket, candidates.consequent_id
FROM candidates
INNER JOIN $sides AS sides ON sides.id = candidates.consequent_id
GROUP BY candidates.basket, candidates.consequent_id, sides.place
QUALIFY row_number() OVER (
    PARTITION BY candidates.basket ORDER BY max(candidates.times_bought) DESC, sides.place ASC
) <= $most;
