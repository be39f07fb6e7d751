-- What customers try for the first time after buying an item. A visit is a customer's day, and a trial is a visit on
-- which they buy something new to them. So habit plays no part, and a customer counts once for a pair.
-- noqa: disable=AM04,RF02,RF03

-- name: dated
-- One row per basket that has a date, and a customer who is one person.
SELECT basket_items.customer, CAST(basket_items.date AS DATE) AS day, basket_items.items, hash($store) AS store
FROM basket_items
SEMI JOIN $people AS people ON people.customer = basket_items.customer
WHERE basket_items.date IS NOT NULL;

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
-- One row per customer and item that they ever bought, with the first visit to hold it.
SELECT held.buyer, held.item, min(held.visit) AS visit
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
SELECT trials.visit, trials.stratum, earlier.item
FROM $trials AS trials
INNER JOIN $earlier AS earlier ON earlier.visit = trials.visit
QUALIFY count(*) OVER (PARTITION BY earlier.item) >= $least_trials;

-- name: tried
-- One row per trial and new item in it, for the items with enough trials.
SELECT trials.visit, trials.stratum, firsts.item
FROM $trials AS trials
INNER JOIN $firsts AS firsts ON firsts.visit = trials.visit
QUALIFY count(*) OVER (PARTITION BY firsts.item) >= $least_trials;

-- name: pairs
-- One row per item and next item that enough customers bought in that order.
SELECT had.item, tried.item AS next_item, count(*) AS customers
FROM $had AS had
INNER JOIN $tried AS tried ON tried.visit = had.visit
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

-- name: log_p
-- Bennett's bound on the logarithm of the chance of so many `customers`, given what is `expected` and its `variance`.
SELECT
    CASE
        WHEN customers > expected AND variance > 0
            THEN customers - expected - (variance + customers - expected) * ln(1 + (customers - expected) / variance)
        ELSE 0
    END;

-- name: rechecks
-- One row per candidate and further test, among the trials of those who had not yet had the next item: by week, so that
-- a new code is no sequel to the old one; and by store, so that one store's range is none to itself.
WITH placed AS (
    SELECT trials.visit, trials.buyer, 'week' AS way, hash(trials.stratum) AS stratum FROM $trials AS trials
    UNION ALL
    SELECT trials.visit, trials.buyer, 'store' AS way, hash(trials.store, trials.band) AS stratum FROM $trials AS trials
    WHERE $has_stores
),

rights AS (
    SELECT
        wanted.next_item,
        placed.way,
        placed.stratum,
        CAST(count(*) AS DOUBLE) AS n,
        count(*) FILTER (firsts.visit = placed.visit) / count(*) AS share
    FROM (SELECT DISTINCT candidates.next_item FROM $candidates AS candidates) AS wanted
    CROSS JOIN placed
    LEFT JOIN $firsts AS firsts ON firsts.buyer = placed.buyer AND firsts.item = wanted.next_item
    WHERE firsts.visit IS NULL OR firsts.visit >= placed.visit
    GROUP BY wanted.next_item, placed.way, placed.stratum
),

lefts AS (
    SELECT candidates.item, candidates.next_item, candidates.customers, placed.way, placed.stratum, count(*) AS n
    FROM $candidates AS candidates
    INNER JOIN $had AS had ON had.item = candidates.item
    INNER JOIN placed ON placed.visit = had.visit
    LEFT JOIN $firsts AS firsts ON firsts.buyer = placed.buyer AND firsts.item = candidates.next_item
    WHERE firsts.visit IS NULL OR firsts.visit >= placed.visit
    GROUP BY candidates.item, candidates.next_item, candidates.customers, placed.way, placed.stratum
)

SELECT
    lefts.item,
    lefts.next_item,
    lefts.customers,
    round(sum(lefts.n * rights.share), 9) AS expected,
    round(sum(lefts.n * (rights.n - lefts.n) / greatest(rights.n - 1, 1) * rights.share * (1 - rights.share)), 9)
        AS variance
FROM lefts
INNER JOIN rights ON rights.next_item = lefts.next_item AND rights.way = lefts.way AND rights.stratum = lefts.stratum
GROUP BY lefts.item, lefts.next_item, lefts.customers, lefts.way;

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

-- name: orders
-- One row per sequel, and whether it has more customers than if each had made their own visits in any order.
WITH others AS (
    SELECT
        sequels.item,
        sequels.next_item,
        trial.visit - trial.since AS looked,
        count(*) AS visits,
        count(*) - count(with_item.item) AS lacking
    FROM $sequels AS sequels
    INNER JOIN $firsts AS firsts ON firsts.item = sequels.next_item
    INNER JOIN $visits AS trial ON trial.visit = firsts.visit AND trial.since IS NOT NULL
    INNER JOIN $visits AS other ON other.buyer = firsts.buyer
    LEFT JOIN $held AS with_next ON with_next.visit = other.visit AND with_next.item = sequels.next_item
    LEFT JOIN $held AS with_item ON with_item.visit = other.visit AND with_item.item = sequels.item
    WHERE with_next.item IS NULL
    GROUP BY sequels.item, sequels.next_item, trial.visit, trial.since
),

-- The chance that `looked` visits, drawn from the customer's visits without the next item, all lack the item.
misses AS (
    SELECT
        others.item,
        others.next_item,
        list_product(list_transform(
            range(others.looked), lambda drawn: greatest(others.lacking - drawn, 0) / (others.visits - drawn)
        )) AS chance
    FROM others
),

sums AS (
    SELECT
        sequels.item,
        sequels.next_item,
        sequels.customers,
        sum(1 - misses.chance) AS expected,
        sum(misses.chance * (1 - misses.chance)) AS variance
    FROM $sequels AS sequels
    INNER JOIN misses ON misses.item = sequels.item AND misses.next_item = sequels.next_item
    GROUP BY sequels.item, sequels.next_item, sequels.customers
)

SELECT sums.item, sums.next_item, exp($log_p) * greatest(count(*) OVER (), $least_tests) <= $alpha AS order_matters
FROM sums;

-- name: gaps
-- One row per sequel, with the days between its two purchases. Ids that differ in case are one of its `people`.
SELECT
    sequels.item,
    sequels.next_item,
    CAST(median(trial.day - purchase.day) AS DOUBLE) AS median_days,
    count(DISTINCT lower(CAST(trial.customer AS VARCHAR))) AS people
FROM $sequels AS sequels
INNER JOIN $tried AS tried ON tried.item = sequels.next_item
INNER JOIN $earlier AS earlier ON earlier.visit = tried.visit AND earlier.item = sequels.item
INNER JOIN $visits AS trial ON trial.visit = tried.visit
INNER JOIN $visits AS purchase ON purchase.visit = earlier.last_visit
GROUP BY sequels.item, sequels.next_item;

-- name: audiences
-- One row per sequel, with the customers who came back after the item while the next item was still new to them.
WITH came_back AS (
    SELECT earlier.item, earlier.buyer, min(earlier.visit) AS visit
    FROM $earlier AS earlier
    SEMI JOIN $sequels AS sequels ON sequels.item = earlier.item
    GROUP BY earlier.item, earlier.buyer
)

SELECT sequels.item, sequels.next_item, count(*) AS customers
FROM $sequels AS sequels
INNER JOIN came_back ON came_back.item = sequels.item
LEFT JOIN $firsts AS firsts ON firsts.buyer = came_back.buyer AND firsts.item = sequels.next_item
WHERE firsts.visit IS NULL OR firsts.visit >= came_back.visit
GROUP BY sequels.item, sequels.next_item;

-- name: findings
-- One row per sequel, with its items' names.
SELECT
    lefts.item,
    rights.item AS next_item,
    sequels.customers,
    sequels.expected,
    sequels.customers / audiences.customers AS confidence,
    sequels.customers / sequels.expected AS adjusted_lift,
    orders.order_matters,
    gaps.median_days,
    sequels.p_adjusted,
    sequels.extra,
    gaps.people
FROM $sequels AS sequels
INNER JOIN $orders AS orders ON orders.item = sequels.item AND orders.next_item = sequels.next_item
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
