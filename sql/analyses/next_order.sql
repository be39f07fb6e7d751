-- Tells a sequence from a taste, for the sequels of next_visit.sql. More customers must buy in that order than if each
-- had made their own visits in any order: among all visits, and among those on which both items were on sale.
-- noqa: disable=AM04,RF02,RF03

-- name: met
-- One row per candidate and customer who bought both on one visit, with the number of such visits.
WITH nexts AS (
    SELECT held.visit, buyers.item, buyers.next_item, buyers.buyer
    FROM $held AS held
    INNER JOIN $bought_both AS buyers ON buyers.buyer = held.buyer AND buyers.next_item = held.item
)

SELECT nexts.item, nexts.next_item, nexts.buyer, count(*) AS visits
FROM nexts
SEMI JOIN $held AS held ON held.visit = nexts.visit AND held.item = nexts.item
GROUP BY nexts.item, nexts.next_item, nexts.buyer;

-- name: all_visits
-- One row per candidate and customer who tried its next item: the visits that they looked back on, their visits without
-- the next item, and how many of those lack the item too.
WITH buyers AS (
    SELECT visits.buyer, count(*) AS visits FROM $visits AS visits
    GROUP BY visits.buyer
)

SELECT
    own.item,
    own.next_item,
    own.visit,
    trial.visit - trial.since AS looked,
    buyers.visits - own.with_next AS visits,
    buyers.visits - own.with_next - own.with_item + coalesce(met.visits, 0) AS lacking
FROM $bought_both AS own
INNER JOIN $visits AS trial ON trial.visit = own.visit AND trial.since IS NOT NULL
INNER JOIN buyers ON buyers.buyer = own.buyer
LEFT JOIN $met AS met ON met.item = own.item AND met.next_item = own.next_item AND met.buyer = own.buyer;

-- name: on_sale
-- One row per sequel that is `in_order` so far, with the days on which both of its items were on sale.
WITH sold AS (
    SELECT held.item, min(visits.day) AS first_day, max(visits.day) AS last_day
    FROM $held AS held
    INNER JOIN $visits AS visits ON visits.visit = held.visit
    GROUP BY held.item
)

SELECT
    pairs.*,
    greatest(lefts.first_day, rights.first_day) AS first_day,
    least(lefts.last_day, rights.last_day) AS last_day
FROM $in_order AS pairs
INNER JOIN sold AS lefts ON lefts.item = pairs.item
INNER JOIN sold AS rights ON rights.item = pairs.next_item;

-- name: calendars
-- One row per customer, with the days of their visits. Those are numbered on from `buyer`.
SELECT visits.buyer, list(visits.day) AS days FROM $visits AS visits
GROUP BY visits.buyer;

-- name: spans
-- One row per such sequel and customer who looked back only on those days, with their first and last visit in them.
WITH spans AS (
    SELECT
        own.item,
        own.next_item,
        own.buyer,
        own.visit,
        trial.since,
        own.buyer + len(list_filter(calendars.days, lambda day: day < pairs.first_day)) AS first_visit,
        own.buyer + len(list_filter(calendars.days, lambda day: day <= pairs.last_day)) - 1 AS last_visit
    FROM $bought_both AS own
    INNER JOIN $on_sale AS pairs ON pairs.item = own.item AND pairs.next_item = own.next_item
    INNER JOIN $visits AS trial ON trial.visit = own.visit
    INNER JOIN $calendars AS calendars ON calendars.buyer = own.buyer
)

SELECT spans.* FROM spans
WHERE spans.since >= spans.first_visit AND spans.visit - 1 <= spans.last_visit;

-- name: with_either
-- One row per span and visit in it that holds one of its items.
WITH wanted AS (
    SELECT spans.rowid AS span, spans.*, unnest([spans.item, spans.next_item]) AS either FROM $spans AS spans
)

SELECT wanted.span, held.visit, bool_or(held.item = wanted.next_item) AS has_next
FROM wanted
INNER JOIN $held AS held ON held.buyer = wanted.buyer AND held.item = wanted.either
WHERE held.visit BETWEEN wanted.first_visit AND wanted.last_visit
GROUP BY wanted.span, held.visit;

-- name: visits_on_sale
-- The columns of `all_visits`, within the spans. Otherwise a launch would follow whatever its buyers were fond of.
WITH counts AS (
    SELECT visits.span, count(*) AS with_either, count(*) FILTER (visits.has_next) AS with_next
    FROM $with_either AS visits
    GROUP BY visits.span
)

SELECT
    spans.item,
    spans.next_item,
    spans.visit,
    spans.visit - spans.since AS looked,
    spans.last_visit - spans.first_visit + 1 - coalesce(counts.with_next, 0) AS visits,
    spans.last_visit - spans.first_visit + 1 - coalesce(counts.with_either, 0) AS lacking
FROM $spans AS spans
LEFT JOIN counts ON counts.span = spans.rowid;

-- name: in_order
-- One row per sequel that has more customers than if each had made those visits in any order. `chance` is that of
-- drawing `looked` of them that all lack the item.
WITH misses AS (
    SELECT
        buyers.*,
        list_product(list_transform(
            range(buyers.looked), lambda drawn: greatest(buyers.lacking - drawn, 0) / (buyers.visits - drawn)
        )) AS chance
    FROM $buyers AS buyers
    SEMI JOIN $sequels AS sequels ON sequels.item = buyers.item AND sequels.next_item = buyers.next_item
),

sums AS (
    SELECT
        misses.item,
        misses.next_item,
        count(followers.visit) AS customers,
        sum(1 - misses.chance) AS expected,
        sum(misses.chance * (1 - misses.chance)) AS variance
    FROM misses
    LEFT JOIN $followers AS followers
        ON followers.item = misses.item AND followers.next_item = misses.next_item AND followers.visit = misses.visit
    GROUP BY misses.item, misses.next_item
)

SELECT sums.item, sums.next_item FROM sums
WHERE exp($log_p) * $order_tests <= $alpha;
