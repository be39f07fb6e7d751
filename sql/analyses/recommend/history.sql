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

-- name: lacking
-- One row per basket and item that it lacks, which its customer has bought and which may be offered.
SELECT regulars.part AS basket, habits.item AS consequent_id, habits.times_bought, habits.customer_confidence
FROM $regulars AS regulars
INNER JOIN $habits AS habits ON habits.buyer = regulars.buyer
INNER JOIN $sides AS sides ON sides.id = habits.item AND sides.is_offered
ANTI JOIN $held AS held ON held.part = regulars.part AND held.item = habits.item;

-- name: contenders
-- One row per basket, with the items that could be among its first: the `offers` of the rules alone, and things bought
-- before. No rule for one of those beats the last offer's, so most of them can't reach what others are sure of.
-- Where rules are filtered, only an offer is sure to have one.
WITH offered AS (
    SELECT offers.basket, offers.consequent_id, coalesce(rules.cautious_confidence, 0) AS confidence
    FROM $offers AS offers
    INNER JOIN $rules AS rules ON rules.place = offers.place
),

known AS (
    SELECT
        coalesce(offered.basket, lacking.basket) AS basket,
        coalesce(offered.consequent_id, lacking.consequent_id) AS item,
        offered.confidence,
        coalesce(offered.confidence, 0) + coalesce(lacking.customer_confidence, 0) AS at_least
    FROM $lacking AS lacking
    FULL JOIN offered ON offered.basket = lacking.basket AND offered.consequent_id = lacking.consequent_id
),

bars AS (
    SELECT
        known.basket,
        min(known.confidence) AS last_offer,
        max(known.at_least, greatest($most, 1)) FILTER (WHERE known.confidence IS NOT NULL OR NOT $is_filtered) AS best
    FROM known
    GROUP BY known.basket
)

SELECT known.basket, list(known.item) AS items
FROM known
INNER JOIN bars ON bars.basket = known.basket
WHERE known.confidence IS NOT NULL OR known.at_least + bars.last_offer >= coalesce(bars.best[$most], 0)
GROUP BY known.basket;

-- name: links
-- One row per basket, side that it holds, and item that contends.
SELECT hits.part AS basket, hits.id AS antecedent_id, unnest(contenders.items) AS consequent_id
FROM $hits AS hits
INNER JOIN $contenders AS contenders ON contenders.basket = hits.part;

-- name: wanted
-- One row per side and item that are so linked in any basket.
SELECT DISTINCT links.antecedent_id, links.consequent_id FROM $links AS links
ORDER BY links.antecedent_id;

-- name: personal_offers
-- One row per basket and offer, ranked by its best rule and its customer's own together.
WITH best AS (
    SELECT links.basket, links.consequent_id, min(rules.place) AS place
    FROM $links AS links
    INNER JOIN $rules AS rules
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
INNER JOIN $rules AS rules ON rules.place = best.place
LEFT JOIN $regulars AS regulars ON regulars.part = best.basket
LEFT JOIN $habits AS habits ON habits.buyer = regulars.buyer AND habits.item = best.consequent_id
QUALIFY rank <= $most;

-- name: popular_anyway
-- Whether neither an offer's rule nor its customer makes it likelier than in any other basket.
SELECT reasons.popular_anyway AND offers.customer_confidence IS NULL;

-- name: bought_most
-- One row per basket and offer of a shop that knows no rules: what the customer bought most, then the `best_sellers`.
WITH candidates AS (
    SELECT lacking.basket, lacking.consequent_id, lacking.times_bought FROM $lacking AS lacking
    INNER JOIN $sides AS sides ON sides.id = lacking.consequent_id
    QUALIFY row_number() OVER (PARTITION BY lacking.basket ORDER BY lacking.times_bought DESC, sides.place ASC) <= $most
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
