-- Two items that are in stock or on offer at the same time, or in the same store, meet more often for that alone.
-- Each basket with X offers so many other lines, its `company`. Y is given the share of those that it has in the other
-- baskets of the same place, which is a day, a store, or a store's week. The sum, over the same sum with Y's overall
-- share, is a factor on what chance would give. Baskets of one item say nothing about company, and are left out.
-- noqa: disable=AL03,AM04,RF01,RF02,ST05

-- name: day
-- A basket's day. Those with none share one.
SELECT coalesce(CAST($date AS DATE), CAST('1000-01-01' AS DATE));

-- name: store
-- A basket's store, from the columns that name it.
SELECT concat_ws('|', $columns);

-- name: kinds
-- One row per day and store.
SELECT kinds.sold_on, kinds.store, CAST(sum(kinds.size) AS BIGINT) AS lines
FROM (SELECT $day AS sold_on, $store AS store, len(baskets.items) AS size FROM $baskets AS baskets) AS kinds
WHERE kinds.size > 1
GROUP BY kinds.sold_on, kinds.store;

-- name: stamps
-- The same rows, numbered.
SELECT kinds.*, CAST(row_number() OVER (ORDER BY kinds.sold_on, kinds.store) AS INTEGER) AS stamp FROM $kinds AS kinds;

-- name: places
-- One row per stamp and way of placing it: 1 by day, 2 by store, 3 by store and week. `lines` are the whole place's.
WITH placed AS (
    SELECT
        stamps.stamp,
        stamps.lines,
        ways.way,
        CASE ways.way WHEN 1 THEN stamps.sold_on WHEN 3 THEN date_trunc('week', stamps.sold_on) END AS period,
        CASE WHEN ways.way > 1 THEN stamps.store END AS store
    FROM $stamps AS stamps
    CROSS JOIN unnest($ways) AS ways (way)
)

SELECT
    placed.stamp,
    placed.way,
    CAST(dense_rank() OVER (ORDER BY placed.way, placed.period, placed.store) AS INTEGER) AS place,
    CAST(sum(placed.lines) OVER (PARTITION BY placed.way, placed.period, placed.store) AS DOUBLE) AS lines
FROM placed;

-- name: pairs
-- One row per two items that a test links. X is the rarer, so that both directions of a pair have one factor.
WITH linked AS (
    SELECT DISTINCT least(links.item, links.consequent) AS one, greatest(links.item, links.consequent) AS other
    FROM $links AS links
),

ranked AS (
    SELECT item_names.item_id, (item_supports.support_count, item_names.item) AS rarity
    FROM item_names
    INNER JOIN item_supports ON item_supports.item_id = item_names.item_id
)

SELECT
    CAST(CASE WHEN a.rarity < b.rarity THEN linked.one ELSE linked.other END AS INTEGER) AS x,
    CAST(CASE WHEN a.rarity < b.rarity THEN linked.other ELSE linked.one END AS INTEGER) AS y
FROM linked
INNER JOIN ranked AS a ON a.item_id = linked.one
INNER JOIN ranked AS b ON b.item_id = linked.other;

-- name: paired
-- One row per item of a pair.
SELECT DISTINCT unnest([pairs.x, pairs.y]) AS item FROM $pairs AS pairs;

-- name: lines
-- One row per basket and item of a pair in it.
WITH stamped AS (
    SELECT baskets.rowid AS basket, stamps.stamp, CAST(len(baskets.items) - 1 AS INTEGER) AS company, baskets.items
    FROM $baskets AS baskets
    INNER JOIN $stamps AS stamps ON stamps.sold_on = $day AND stamps.store = $store
    WHERE len(baskets.items) > 1
),

lines AS (
    SELECT stamped.basket, stamped.stamp, stamped.company, unnest(stamped.items) AS item FROM stamped
)

SELECT lines.basket, lines.stamp, lines.company, lines.item
FROM lines
WHERE lines.item IN (SELECT paired.item FROM $paired AS paired);

-- name: sold
-- One row per item and place in which it sold. `room` is the lines of other items there.
SELECT lines.item, places.place, CAST(count(*) AS INTEGER) AS lines, places.lines - count(*) AS room
FROM $lines AS lines
INNER JOIN $places AS places ON places.stamp = lines.stamp
GROUP BY lines.item, places.place, places.lines;

-- name: offered
-- One row per X and place. `weight` is what each line of Y in the place adds to the sum. `alone` is the company of a
-- basket that has the place to itself.
SELECT
    lines.item,
    places.way,
    places.place,
    sum(lines.company / nullif(sold.room - lines.company, 0)) AS weight,
    CAST(sum(CASE WHEN sold.room = lines.company THEN lines.company ELSE 0 END) AS DOUBLE) AS alone
FROM $lines AS lines
INNER JOIN $places AS places ON places.stamp = lines.stamp
LEFT JOIN $sold AS sold ON sold.item = lines.item AND sold.place = places.place
WHERE lines.item IN (SELECT pairs.x FROM $pairs AS pairs)
GROUP BY lines.item, places.way, places.place;

-- name: in_places
-- One row per pair and way: the sum over every line of Y in the places. The left joins keep DuckDB from starting with
-- all the items of a place.
SELECT
    pairs.x,
    pairs.y,
    offered.way,
    coalesce(sum(offered.weight * sold.lines), 0) AS expected,
    sum(offered.alone) AS alone
FROM $offered AS offered
INNER JOIN $pairs AS pairs ON pairs.x = offered.item
LEFT JOIN $sold AS sold ON sold.item = pairs.y AND sold.place = offered.place
GROUP BY pairs.x, pairs.y, offered.way;

-- name: together
-- One row per pair and basket that holds it.
SELECT pairs.x, pairs.y, xs.stamp, xs.company
FROM $lines AS xs
INNER JOIN $pairs AS pairs ON pairs.x = xs.item
INNER JOIN $lines AS ys ON ys.item = pairs.y AND ys.basket = xs.basket;

-- name: in_own_baskets
-- One row per pair and way: the part of the sum that comes from a Y in the very basket of the X.
SELECT together.x, together.y, places.way, sum(together.company / nullif(sold.room - together.company, 0)) AS expected
FROM $together AS together
INNER JOIN $places AS places ON places.stamp = together.stamp
LEFT JOIN $sold AS sold ON sold.item = together.x AND sold.place = places.place
GROUP BY together.x, together.y, places.way;

-- name: sums
-- One row per pair and way, with what the factor is made of.
WITH items AS (
    SELECT lines.item, count(*) AS lines, CAST(sum(lines.company) AS DOUBLE) AS company FROM $lines AS lines
    GROUP BY lines.item
)

SELECT
    everywhere.x,
    everywhere.y,
    everywhere.way,
    everywhere.expected - coalesce(own.expected, 0) AS expected,
    everywhere.alone,
    xs.company,
    xs.lines AS x_lines,
    ys.lines AS y_lines
FROM $in_places AS everywhere
INNER JOIN items AS xs ON xs.item = everywhere.x
INNER JOIN items AS ys ON ys.item = everywhere.y
LEFT JOIN $in_own_baskets AS own ON own.x = everywhere.x AND own.y = everywhere.y AND own.way = everywhere.way;

-- name: factors
-- One row per pair, with its factor by day, and the largest of all. Neither is below 1.
WITH factors AS (
    SELECT
        sums.*,
        sums.y_lines / (total.lines - sums.x_lines) AS share,
        round((sums.expected + sums.alone * share) / (sums.company * share), 7) AS factor
    FROM $sums AS sums
    CROSS JOIN (SELECT sum(stamps.lines) AS lines FROM $stamps AS stamps) AS total
)

SELECT
    least(factors.x, factors.y) AS one,
    greatest(factors.x, factors.y) AS other,
    greatest(1, max(factors.factor) FILTER (WHERE factors.way = 1)) AS by_day,
    greatest(1, max(factors.factor)) AS largest
FROM factors
GROUP BY factors.x, factors.y;

-- name: raised
-- The `sums` of each test whose factor is above 1. The further baskets that it expects add to the variance too.
SELECT
    sums.rule_id,
    sums.rest,
    sums.seen,
    round(sums.expected * $factor, 9) AS expected,
    sums.variance + sums.expected * ($factor - 1) AS variance
FROM $sums AS sums
INNER JOIN $links AS links ON links.rule_id = sums.rule_id AND links.rest = sums.rest
INNER JOIN $factors AS factors
    ON factors.one = least(links.item, links.consequent) AND factors.other = greatest(links.item, links.consequent)
WHERE $factor > 1;
