-- What customers try for the first time after buying an item. A visit is a customer's day, and a trial is a visit on
-- which they buy something new to them. So habit plays no part, and a customer counts once for a pair.
-- noqa: disable=AM04,RF02,RF03

-- name: dated
-- One row per basket that has a date, and a customer who is one person.
SELECT baskets.customer, CAST(baskets.date AS DATE) AS day, baskets.items, hash($store) AS store
FROM basket_items AS baskets
SEMI JOIN $people AS people ON people.customer = baskets.customer
WHERE baskets.date IS NOT NULL;

-- name: lines
-- One row per customer, day and product that they bought on it.
WITH bought AS (
    SELECT dated.customer, dated.day, dated.store, unnest(dated.items) AS item FROM $dated AS dated
)

SELECT bought.customer, bought.day, bought.item, min(bought.store) AS store
FROM bought
SEMI JOIN item_names ON item_names.item_id = bought.item AND NOT list_contains($barred, item_names.item)
GROUP BY bought.customer, bought.day, bought.item;

-- name: visits
-- One row per visit, numbered in order. It looks back on those from `since`: the last one, or all within some days.
WITH numbered AS (
    SELECT
        lines.customer,
        lines.day,
        min(lines.store) AS store,
        count(*) AS size,
        row_number() OVER (ORDER BY lines.customer, lines.day) AS visit
    FROM $lines AS lines
    GROUP BY lines.customer, lines.day
)

SELECT
    numbered.visit,
    numbered.customer,
    numbered.day,
    numbered.store,
    min(numbered.visit) OVER own AS buyer,
    CASE WHEN $by_days THEN min(numbered.visit) OVER recent ELSE lag(numbered.visit) OVER own END AS since,
    CASE WHEN $by_days THEN sum(numbered.size) OVER recent ELSE lag(numbered.size) OVER own END AS earlier_lines
FROM numbered
WINDOW
    own AS (PARTITION BY numbered.customer ORDER BY numbered.day),
    recent AS (
        PARTITION BY numbered.customer ORDER BY numbered.day - DATE '2000-01-01'
        RANGE BETWEEN $days PRECEDING AND 1 PRECEDING
    );

-- name: held
-- One row per visit and item in it. `buyer` is a number for the customer.
SELECT visits.visit, visits.buyer, lines.item
FROM $lines AS lines
INNER JOIN $visits AS visits ON visits.customer = lines.customer AND visits.day = lines.day;

-- name: firsts
-- One row per customer and item that they ever bought, with the first visit to hold it, and all that do.
SELECT held.buyer, held.item, min(held.visit) AS visit, count(*) AS visits
FROM $held AS held
GROUP BY held.buyer, held.item;

-- name: trials
-- One row per trial that has something to look back on. A stratum is a week and a band of the number of new items.
WITH counted AS (
    SELECT firsts.visit, count(*) AS new_items FROM $firsts AS firsts
    GROUP BY firsts.visit
)

SELECT
    visits.visit,
    visits.buyer,
    visits.store,
    visits.earlier_lines,
    counted.new_items,
    CASE WHEN counted.new_items <= 4 THEN counted.new_items ELSE 4 + ceil(log(1.3, counted.new_items / 4)) END AS band,
    dense_rank() OVER (ORDER BY date_trunc('week', visits.day), band) AS stratum
FROM $visits AS visits
INNER JOIN counted ON counted.visit = visits.visit
WHERE visits.since IS NOT NULL;

-- name: work
-- One row: the most pairs of an earlier item and a new one that the trials can hold.
SELECT coalesce(sum(trials.earlier_lines * trials.new_items), 0) AS pairs FROM $trials AS trials;

-- name: earlier
-- One row per visit and item that it looks back on, with the last visit to hold that.
WITH looks AS (
    SELECT visits.visit, unnest(range(visits.since, visits.visit)) AS earlier_visit FROM $visits AS visits
)

SELECT looks.visit, held.buyer, held.item, max(held.visit) AS last_visit
FROM looks
INNER JOIN $held AS held ON held.visit = looks.earlier_visit
WHERE $item IS NULL OR held.item = $item
GROUP BY looks.visit, held.buyer, held.item;

-- name: followed
-- One row: the trials that look back on the one item asked for, and their customers.
SELECT count(*) AS trials, count(DISTINCT earlier.buyer) AS customers
FROM $earlier AS earlier
SEMI JOIN $trials AS trials ON trials.visit = earlier.visit;

-- name: had
-- One row per trial and item that it looks back on, for the items with enough trials.
SELECT trials.visit, trials.buyer, trials.stratum, earlier.item
FROM $trials AS trials
INNER JOIN $earlier AS earlier ON earlier.visit = trials.visit
QUALIFY count(*) OVER (PARTITION BY earlier.item) >= $least_trials;

-- name: tried
-- One row per trial and new item in it, for the items with enough trials.
SELECT trials.visit, trials.stratum, firsts.item
FROM $trials AS trials
INNER JOIN $firsts AS firsts ON firsts.visit = trials.visit
QUALIFY count(*) OVER (PARTITION BY firsts.item) >= $least_trials;

-- name: pair_count
-- One row: the pairs of an item that was had and one that was tried.
SELECT coalesce(sum(trials.new_items), 0) AS pairs FROM $had AS had
INNER JOIN $trials AS trials ON trials.visit = had.visit;

-- name: pairs
-- One row per item and next item that enough customers bought in that order, for one batch of the items.
SELECT had.item, tried.item AS next_item, count(*) AS customers
FROM $had AS had
INNER JOIN $tried AS tried ON tried.visit = had.visit
WHERE had.item % $batches = $batch
GROUP BY had.item, tried.item
HAVING count(*) >= $least_customers;

-- name: candidates
-- One row per pair that passes Bennett's bound on the strata's 2×2 tables, corrected for every pair of items.
WITH strata AS (
    SELECT trials.stratum, CAST(count(*) AS DOUBLE) AS n FROM $trials AS trials
    GROUP BY trials.stratum
),

lefts AS (
    SELECT had.item, had.stratum, count(*) AS n, count(*) * (strata.n - count(*)) / greatest(strata.n - 1, 1) AS spread
    FROM $had AS had
    INNER JOIN strata ON strata.stratum = had.stratum
    GROUP BY had.item, had.stratum, strata.n
),

rights AS (
    SELECT tried.item, tried.stratum, count(*) / strata.n AS share
    FROM $tried AS tried
    INNER JOIN strata ON strata.stratum = tried.stratum
    GROUP BY tried.item, tried.stratum, strata.n
),

sums AS (
    SELECT
        pairs.item,
        pairs.next_item,
        pairs.customers,
        round(sum(lefts.n * rights.share), 9) AS expected,
        round(sum(lefts.spread * rights.share * (1 - rights.share)), 9) AS variance
    FROM $pairs AS pairs
    INNER JOIN lefts ON lefts.item = pairs.item
    INNER JOIN rights ON rights.item = pairs.next_item AND rights.stratum = lefts.stratum
    GROUP BY pairs.item, pairs.next_item, pairs.customers
)

SELECT sums.* FROM sums
WHERE exp($log_p) * $tests <= $alpha;

-- name: tests
-- One row: the number of pairs that the tests are corrected for.
SELECT (SELECT count(DISTINCT had.item) FROM $had AS had) * count(DISTINCT tried.item) AS pairs FROM $tried AS tried;

-- name: next_firsts
-- The rows of `firsts` for the candidates' next items.
SELECT firsts.* FROM $firsts AS firsts
SEMI JOIN $candidates AS candidates ON candidates.next_item = firsts.item;

-- name: bought_both
-- One row per candidate and customer who ever bought both of its items, with the first visit to hold the next one.
SELECT
    candidates.item,
    candidates.next_item,
    nexts.buyer,
    nexts.visit,
    nexts.visits AS with_next,
    firsts.visits AS with_item
FROM $next_firsts AS nexts
INNER JOIN $candidates AS candidates ON candidates.next_item = nexts.item
INNER JOIN $firsts AS firsts ON firsts.buyer = nexts.buyer AND firsts.item = candidates.item;

-- name: placed
-- One row per trial and further test: by week, so that a new code is no sequel to the old one; and by store, so that
-- one store's range is none to itself.
SELECT trials.visit, trials.buyer, TRUE AS by_week, hash(trials.stratum) AS stratum FROM $trials AS trials
UNION ALL
SELECT trials.visit, trials.buyer, FALSE AS by_week, hash(trials.store, trials.band) AS stratum FROM $trials AS trials
WHERE $has_stores;

-- name: rights
-- One row per next item and stratum in which it was tried: the trials of those who had not yet had it, and their share.
WITH strata AS (
    SELECT placed.by_week, placed.stratum, count(*) AS n FROM $placed AS placed
    GROUP BY placed.by_week, placed.stratum
),

trying AS MATERIALIZED (
    SELECT nexts.item, placed.by_week, placed.stratum, count(*) AS n, row_number() OVER () AS cell
    FROM $next_firsts AS nexts
    INNER JOIN $placed AS placed ON placed.visit = nexts.visit
    GROUP BY nexts.item, placed.by_week, placed.stratum
),

had_it AS (
    SELECT trying.cell, count(*) AS n
    FROM $next_firsts AS nexts
    INNER JOIN $placed AS placed ON placed.buyer = nexts.buyer AND placed.visit > nexts.visit
    INNER JOIN trying
        ON trying.item = nexts.item AND trying.by_week = placed.by_week AND trying.stratum = placed.stratum
    GROUP BY trying.cell
)

SELECT
    trying.item AS next_item,
    trying.by_week,
    trying.stratum,
    CAST(strata.n - coalesce(had_it.n, 0) AS DOUBLE) AS n,
    trying.n / (strata.n - coalesce(had_it.n, 0)) AS share
FROM trying
INNER JOIN strata ON strata.by_week = trying.by_week AND strata.stratum = trying.stratum
LEFT JOIN had_it ON had_it.cell = trying.cell;

-- name: lefts
-- One row per candidates' item and stratum, with the trials that look back on it.
SELECT had.item, placed.by_week, placed.stratum, count(*) AS n
FROM $had AS had
SEMI JOIN $candidates AS candidates ON candidates.item = had.item
INNER JOIN $placed AS placed ON placed.visit = had.visit
GROUP BY had.item, placed.by_week, placed.stratum;

-- name: too_late
-- One row per candidate and stratum, with those of these trials whose customer had had the next item already.
SELECT buyers.item, buyers.next_item, placed.by_week, placed.stratum, count(*) AS n
FROM $had AS had
INNER JOIN $bought_both AS buyers ON buyers.buyer = had.buyer AND buyers.item = had.item AND buyers.visit < had.visit
INNER JOIN $placed AS placed ON placed.visit = had.visit
INNER JOIN $rights AS rights
    ON rights.next_item = buyers.next_item AND rights.by_week = placed.by_week AND rights.stratum = placed.stratum
GROUP BY buyers.item, buyers.next_item, placed.by_week, placed.stratum;

-- name: rechecks
-- One row per candidate and further test, among the trials of those who had not yet had the next item.
WITH tables AS (
    SELECT
        candidates.item,
        candidates.next_item,
        candidates.customers,
        rights.by_week,
        rights.n,
        rights.share,
        lefts.n - coalesce(late.n, 0) AS had
    FROM $rights AS rights
    INNER JOIN $candidates AS candidates ON candidates.next_item = rights.next_item
    INNER JOIN $lefts AS lefts
        ON lefts.item = candidates.item AND lefts.by_week = rights.by_week AND lefts.stratum = rights.stratum
    LEFT JOIN $too_late AS late
        ON
            late.item = lefts.item AND late.next_item = rights.next_item
            AND late.by_week = rights.by_week AND late.stratum = rights.stratum
)

SELECT
    t.item,
    t.next_item,
    t.customers,
    round(sum(t.had * t.share), 9) AS expected,
    round(sum(t.had * (t.n - t.had) / greatest(t.n - 1, 1) * t.share * (1 - t.share)), 9) AS variance
FROM tables AS t
GROUP BY t.item, t.next_item, t.customers, t.by_week;

-- name: sequels
-- One row per candidate that passes every test, with the most that any expects and the weakest bound.
WITH sums AS (
    SELECT candidates.* FROM $candidates AS candidates
    UNION ALL BY NAME
    SELECT rechecks.* FROM $rechecks AS rechecks
)

SELECT
    sums.item,
    sums.next_item,
    sums.customers,
    max(sums.expected) AS expected,
    sums.customers - max(sums.expected) AS extra,
    exp(max($log_p)) * $tests AS p_adjusted
FROM sums
GROUP BY sums.item, sums.next_item, sums.customers
HAVING p_adjusted <= $alpha;

-- name: followers
-- One row per candidate and customer who bought its items in that order, with the two visits.
SELECT own.item, own.next_item, own.visit, earlier.last_visit
FROM $earlier AS earlier
INNER JOIN $bought_both AS own ON own.visit = earlier.visit AND own.item = earlier.item;

-- name: gaps
-- One row per candidate, with the days between its two purchases. Ids that differ in case are one of its `people`.
WITH people AS (
    SELECT visits.visit, visits.day, hash(lower(CAST(visits.customer AS VARCHAR))) AS person FROM $visits AS visits
)

SELECT
    followers.item,
    followers.next_item,
    CAST(list_median(list(trial.day - purchase.day)) AS DOUBLE) AS median_days,
    list_unique(list(trial.person)) AS people
FROM $followers AS followers
INNER JOIN people AS trial ON trial.visit = followers.visit
INNER JOIN people AS purchase ON purchase.visit = followers.last_visit
GROUP BY followers.item, followers.next_item;

-- name: came_back
-- One row per sequel's item and customer who came back after it, with the first such visit.
SELECT earlier.item, earlier.buyer, min(earlier.visit) AS visit
FROM $earlier AS earlier
SEMI JOIN $sequels AS sequels ON sequels.item = earlier.item
GROUP BY earlier.item, earlier.buyer;

-- name: audiences
-- One row per sequel, with the customers who came back after the item while the next item was still new to them.
WITH every AS (
    SELECT came_back.item, count(*) AS customers FROM $came_back AS came_back
    GROUP BY came_back.item
),

late AS (
    SELECT own.item, own.next_item, count(*) AS customers
    FROM $bought_both AS own
    INNER JOIN $came_back AS came_back
        ON came_back.item = own.item AND came_back.buyer = own.buyer AND came_back.visit > own.visit
    GROUP BY own.item, own.next_item
)

SELECT sequels.item, sequels.next_item, every.customers - coalesce(late.customers, 0) AS customers
FROM $sequels AS sequels
INNER JOIN every ON every.item = sequels.item
LEFT JOIN late ON late.item = sequels.item AND late.next_item = sequels.next_item;

-- name: findings
-- One row per sequel, with its items' names.
SELECT
    lefts.item,
    rights.item AS next_item,
    sequels.customers,
    sequels.expected,
    sequels.customers / audiences.customers AS confidence,
    sequels.customers / sequels.expected AS adjusted_lift,
    in_order.item IS NOT NULL AS order_matters,
    gaps.median_days,
    sequels.p_adjusted,
    sequels.extra,
    gaps.people
FROM $sequels AS sequels
LEFT JOIN $in_order AS in_order ON in_order.item = sequels.item AND in_order.next_item = sequels.next_item
INNER JOIN $gaps AS gaps ON gaps.item = sequels.item AND gaps.next_item = sequels.next_item
INNER JOIN $audiences AS audiences ON audiences.item = sequels.item AND audiences.next_item = sequels.next_item
INNER JOIN item_names AS lefts ON lefts.item_id = sequels.item
INNER JOIN item_names AS rights ON rights.item_id = sequels.next_item;

-- name: listed
-- One row per sequel, with the columns to list and to order by.
SELECT findings.* EXCLUDE (people) FROM $findings AS findings;

-- name: published
-- One row per sequel that may be passed on, with its items' codes.
SELECT
    findings.item,
    lefts.code,
    findings.next_item,
    rights.code AS next_code,
    findings.* EXCLUDE (item, next_item, extra, people)
FROM $findings AS findings
INNER JOIN item_names AS lefts ON lefts.item = findings.item
INNER JOIN item_names AS rights ON rights.item = findings.next_item
WHERE
    findings.people >= $least_people
    AND lefts.item_id IN (SELECT named.item_id FROM $named AS named)
    AND rights.item_id IN (SELECT named.item_id FROM $named AS named)
ORDER BY findings.order_matters DESC, findings.extra DESC, findings.item ASC, findings.next_item ASC;
