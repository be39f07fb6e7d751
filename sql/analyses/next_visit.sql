-- What customers try for the first time after buying an item. A visit is a customer's day, and a trial is a visit on
-- which they buy something new to them. So habit plays no part, and a customer counts once for a pair.
-- noqa: disable=AM04,RF02,RF03

-- name: lines
-- One row per customer, day and product that they bought on it.
WITH bought AS (
    SELECT basket_items.customer, CAST(basket_items.date AS DATE) AS day, unnest(basket_items.items) AS item
    FROM basket_items
    SEMI JOIN $people AS people ON people.customer = basket_items.customer
    WHERE basket_items.date IS NOT NULL
)

SELECT DISTINCT bought.customer, bought.day, bought.item
FROM bought
SEMI JOIN item_names ON item_names.item_id = bought.item AND NOT list_contains($barred, item_names.item);

-- name: visits
-- One row per visit, numbered in order. It looks back on those from `since`: the last one, or all within some days.
WITH numbered AS (
    SELECT lines.customer, lines.day, count(*) AS size, row_number() OVER (ORDER BY lines.customer, lines.day) AS visit
    FROM $lines AS lines
    GROUP BY lines.customer, lines.day
)

SELECT
    numbered.visit,
    numbered.customer,
    numbered.day,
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
    SELECT visits.visit, visits.day, visits.earlier_lines, count(*) AS new_items
    FROM $visits AS visits
    INNER JOIN $firsts AS firsts ON firsts.visit = visits.visit
    WHERE visits.since IS NOT NULL
    GROUP BY visits.visit, visits.day, visits.earlier_lines
)

SELECT
    counted.visit,
    counted.earlier_lines,
    counted.new_items,
    dense_rank() OVER (
        ORDER BY
            date_trunc('week', counted.day),
            CASE WHEN counted.new_items <= 4 THEN counted.new_items ELSE 4 + ceil(log(1.3, counted.new_items / 4)) END
    ) AS stratum
FROM counted;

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

-- name: sequels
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

SELECT
    sums.item,
    sums.next_item,
    sums.customers,
    sums.expected,
    sums.customers - sums.expected AS extra,
    exp(CASE WHEN extra > 0 AND sums.variance > 0 THEN extra - (sums.variance + extra) * ln(1 + extra / sums.variance) END)
    * (SELECT count(DISTINCT lefts.item) FROM lefts) * (SELECT count(DISTINCT rights.item) FROM rights) AS p_adjusted
FROM sums
WHERE p_adjusted <= $alpha;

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
        sequels.customers - sum(1 - misses.chance) AS extra,
        sum(misses.chance * (1 - misses.chance)) AS variance
    FROM $sequels AS sequels
    INNER JOIN misses ON misses.item = sequels.item AND misses.next_item = sequels.next_item
    GROUP BY sequels.item, sequels.next_item, sequels.customers
)

SELECT
    sums.item,
    sums.next_item,
    CASE
        WHEN sums.extra > 0 AND sums.variance > 0
            THEN sums.extra - (sums.variance + sums.extra) * ln(1 + sums.extra / sums.variance)
        ELSE 0
    END <= ln($alpha / count(*) OVER ()) AS order_matters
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
