-- Finds the items that the same customers buy in place of each other.
--
-- Ann has four baskets of three items: tea is in two, and coffee in the other two. Tea's baskets have 4 other lines,
-- and coffee is 2 of her 10 lines that are not tea, so chance would put them together 4 × 2/10 = 0.8 times.
-- That is added up over all who bought both, and set against the baskets that do hold both.
-- noqa: disable=AM04,RF01,RF02,RF03,ST06

-- name: fee_ids
-- One row, with the ids of the items that are no products.
SELECT coalesce(list(item_names.item_id), []) AS ids
FROM item_names
WHERE list_contains(CAST($fees AS VARCHAR[]), item_names.item);

-- name: trips
-- One row per basket of a known customer, without its fees.
SELECT
    row_number() OVER () AS basket,
    dense_rank() OVER (ORDER BY baskets.customer) AS customer,
    date_trunc('week', $day) AS sold_in,
    $store AS store,
    list_filter(baskets.items, lambda item: NOT list_contains(fees.ids, item)) AS items  -- noqa: PRS
FROM basket_items AS baskets
CROSS JOIN $fee_ids AS fees
WHERE baskets.customer IN (SELECT people.customer FROM $people AS people);

-- name: lines
-- One row per basket and item in it. Its company is the basket's other lines.
SELECT t.basket, t.customer, t.sold_in, t.store, len(t.items) - 1 AS company, unnest(t.items) AS item
FROM $trips AS t;

-- name: totals
-- One row per item.
SELECT l.item, count(*) AS baskets, CAST(sum(l.company) AS BIGINT) AS company
FROM $lines AS l
GROUP BY l.item;

-- name: common_lines
-- The lines of the items that are common enough to test.
SELECT l.basket, l.customer, l.item, l.company
FROM $lines AS l
WHERE l.item IN (SELECT totals.item FROM $totals AS totals WHERE totals.baskets >= $floor);

-- name: habits
-- One row per customer and common item that they bought. `reach` is its company over all their other lines.
WITH customers AS (
    SELECT t.customer, sum(len(t.items)) AS lines FROM $trips AS t GROUP BY t.customer
)

SELECT
    l.customer,
    l.item,
    CAST(count(*) AS DOUBLE) AS baskets,
    sum(l.company) / greatest(customers.lines - count(*), 1) AS reach
FROM $common_lines AS l
INNER JOIN customers ON customers.customer = l.customer
GROUP BY l.customer, l.item, customers.lines;

-- name: pairing_work
-- One row, with the most rows that pairing the items of each customer, and of each basket, goes through.
WITH sizes AS (
    SELECT count(*) AS items FROM $habits AS h GROUP BY h.customer
    UNION ALL
    SELECT count(*) AS items FROM $common_lines AS l GROUP BY l.basket
)

SELECT coalesce(sum(sizes.items * (sizes.items - 1) // 2), 0) AS work FROM sizes;

-- name: tested
-- One row per pair that chance would put together often enough to tell. The commoner item, or the one asked, is first.
WITH each_customer AS (
    SELECT
        x.item,
        y.item AS substitute,
        least(x.baskets, y.baskets, x.reach * y.baskets, y.reach * x.baskets) AS expected
    FROM $habits AS x
    INNER JOIN $habits AS y ON y.customer = x.customer
    WHERE CASE WHEN $asked IS NULL THEN x.item > y.item ELSE x.item = $asked AND y.item <> $asked END
)

SELECT
    e.item,
    e.substitute,
    count(*) AS customers,
    round(sum(e.expected), 6) AS expected,
    round(sum(e.expected) - max(e.expected), 6) AS without_largest
FROM each_customer AS e
GROUP BY e.item, e.substitute
HAVING round(sum(e.expected), 6) >= $least_expected;

-- name: met
-- One row per tested pair, with the baskets that hold both.
WITH meetings AS (
    SELECT x.item, y.item AS substitute, count(*) AS together
    FROM $common_lines AS x
    INNER JOIN $common_lines AS y ON y.basket = x.basket
    WHERE
        CASE WHEN $asked IS NULL THEN x.item > y.item ELSE y.item <> $asked END
        AND x.item IN (SELECT tested.item FROM $tested AS tested)
        AND y.item IN (SELECT tested.substitute FROM $tested AS tested)
    GROUP BY x.item, y.item
)

SELECT tested.*, coalesce(meetings.together, 0) AS together
FROM $tested AS tested
LEFT JOIN meetings ON meetings.item = tested.item AND meetings.substitute = tested.substitute;

-- name: apart
-- One row per pair that meets at most half as often as expected, beyond chance even without its largest customer.
-- The bound is Chernoff's for a Poisson count, with Bonferroni's correction for the tested pairs.
WITH bounded AS (
    SELECT
        m.*,
        count(*) OVER () * CASE
            WHEN m.together >= m.without_largest THEN 1
            WHEN m.together = 0 THEN exp(-m.without_largest)
            ELSE exp(m.together - m.without_largest - m.together * ln(m.together / m.without_largest))
        END AS p_adjusted
    FROM $met AS m
)

SELECT bounded.* FROM bounded
WHERE bounded.together <= bounded.expected / 2 AND bounded.p_adjusted <= 0.05;

-- name: sold
-- One row per item of those pairs and place where it sold in company. A place is the whole shop, a week or a store.
WITH placed AS (
    SELECT
        l.item,
        l.company,
        unnest(['shop', 'week', 'store']) AS way,
        unnest([0, hash(l.sold_in), hash(l.store)]) AS place
    FROM $lines AS l
    WHERE l.item IN (SELECT unnest([apart.item, apart.substitute]) FROM $apart AS apart) AND l.company > 0
),

places AS (
    SELECT kinds.way, kinds.place, sum(kinds.size) AS lines
    FROM (
        SELECT
            len(t.items) AS size,
            unnest(['shop', 'week', 'store']) AS way,
            unnest([0, hash(t.sold_in), hash(t.store)]) AS place
        FROM $trips AS t
        WHERE len(t.items) > 1
    ) AS kinds
    GROUP BY kinds.way, kinds.place
)

SELECT p.item, p.way, p.place, count(*) AS baskets, sum(p.company) / greatest(places.lines - count(*), 1) AS reach
FROM placed AS p
INNER JOIN places ON places.way = p.way AND places.place = p.place
GROUP BY p.item, p.way, p.place, places.lines;

-- name: on_sale
-- The pairs that are on sale together, by week and by store, and that stay apart when this is allowed for.
WITH chances AS (
    SELECT apart.item, apart.substitute, x.way, x.reach * y.baskets + y.reach * x.baskets AS meetings
    FROM $apart AS apart
    INNER JOIN $sold AS x ON x.item = apart.item
    INNER JOIN $sold AS y ON y.item = apart.substitute AND y.way = x.way AND y.place = x.place
),

factors AS (
    SELECT
        c.item,
        c.substitute,
        least(
            coalesce(sum(c.meetings) FILTER (WHERE c.way = 'week'), 0),
            coalesce(sum(c.meetings) FILTER (WHERE c.way = 'store'), 0)
        ) / sum(c.meetings) FILTER (WHERE c.way = 'shop') AS factor
    FROM chances AS c
    GROUP BY c.item, c.substitute
)

SELECT apart.*
FROM $apart AS apart
INNER JOIN factors ON factors.item = apart.item AND factors.substitute = apart.substitute
WHERE factors.factor >= 0.25 AND apart.together <= apart.expected * factors.factor / 2;

-- name: company_work
-- One row, with the most rows that comparing those pairs' company goes through.
SELECT coalesce(sum(least(totals.company, (SELECT count(every.item) FROM $totals AS every))), 0) AS work
FROM $on_sale AS pairs
INNER JOIN $totals AS totals ON totals.item = pairs.item;

-- name: companions
-- One row per item of those pairs and other item that shares a basket with it.
SELECT own.item, beside.item AS companion, count(*) AS baskets
FROM $lines AS own
INNER JOIN $lines AS beside ON beside.basket = own.basket AND beside.item <> own.item
WHERE own.item IN (SELECT unnest([pairs.item, pairs.substitute]) FROM $on_sale AS pairs)
GROUP BY own.item, beside.item;

-- name: found
-- The pairs that keep the same company, and so belong to one kind of trip. Two items taken at random score 1.
WITH shared AS (
    SELECT pairs.item, pairs.substitute, sum(x.baskets * y.baskets / third.company) AS overlap
    FROM $on_sale AS pairs
    INNER JOIN $companions AS x ON x.item = pairs.item
    INNER JOIN $companions AS y ON y.item = pairs.substitute AND y.companion = x.companion
    INNER JOIN $totals AS third ON third.item = x.companion
    GROUP BY pairs.item, pairs.substitute
)

SELECT pairs.*
FROM $on_sale AS pairs
INNER JOIN shared ON shared.item = pairs.item AND shared.substitute = pairs.substitute
INNER JOIN $totals AS x ON x.item = pairs.item
INNER JOIN $totals AS y ON y.item = pairs.substitute
WHERE shared.overlap * (SELECT sum(every.company) FROM $totals AS every) / x.company / y.company >= 0.75;

-- name: buyers
-- One row, with the known customers who bought the item that was asked about.
SELECT count(DISTINCT l.customer) AS customers FROM $lines AS l
WHERE l.item = $asked;

-- name: named
-- One row per pair of substitutes, with the meetings that it falls short by.
SELECT
    x.item,
    y.item AS substitute,
    found.together,
    found.expected,
    found.customers,
    found.p_adjusted,
    found.expected - found.together AS shortfall
FROM $found AS found
INNER JOIN item_names AS x ON x.item_id = found.item
INNER JOIN item_names AS y ON y.item_id = found.substitute;

-- name: published
-- One row per pair that may be passed on, with its codes.
SELECT
    x.item,
    x.code,
    y.item AS substitute,
    y.code AS substitute_code,
    found.together,
    found.expected,
    found.customers,
    found.p_adjusted
FROM $found AS found
INNER JOIN item_names AS x ON x.item_id = found.item
INNER JOIN item_names AS y ON y.item_id = found.substitute
WHERE
    found.customers >= $least_customers
    AND found.item IN (SELECT shown.item_id FROM $shown AS shown)
    AND found.substitute IN (SELECT shown.item_id FROM $shown AS shown);
