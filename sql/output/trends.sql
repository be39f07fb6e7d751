-- How often a page's bundles sold in each month.
-- noqa: disable=AL03,RF02,RF03

-- name: set_ids
-- One row per set, with its names and their ids.
SELECT named.names, list(item_names.item_id ORDER BY item_names.item_id) AS items
FROM (SELECT DISTINCT sets.items AS names, unnest(sets.items) AS item FROM $sets AS sets) AS named  -- noqa: ST05
INNER JOIN item_names ON item_names.item = named.item
GROUP BY named.names;

-- name: month
-- A basket's month. Those with no date share one.
SELECT coalesce(CAST(date_trunc('month', date) AS DATE), DATE '0001-01-01');

-- name: months
-- One row per month of the last so many, empty ones too. A month that is over a year after all others is a stray date,
-- and does not count as the last. A month is a part if the data begins or ends inside it.
WITH sold AS (
    SELECT
        CAST(date_trunc('month', baskets.date) AS DATE) AS month,
        count(*) AS baskets,
        CAST(min(baskets.date) AS DATE) AS first_sale,
        CAST(max(baskets.date) AS DATE) AS last_sale,
        lag(month) OVER (ORDER BY month) AS month_before
    FROM basket_items AS baskets
    WHERE baskets.date IS NOT NULL
    GROUP BY month
),

latest AS (
    SELECT max(sold.month) AS month FROM sold
    WHERE sold.month_before >= sold.month - INTERVAL 1 YEAR
),

every AS (
    SELECT unnest(generate_series(min(sold.month), max(sold.month), INTERVAL 1 MONTH)) AS month
    FROM sold
    INNER JOIN latest ON sold.month BETWEEN latest.month - to_months($most - 1) AND latest.month
)

SELECT
    CAST(every.month AS DATE) AS month,
    coalesce(sold.baskets, 0) AS baskets,
    (every.month = min(every.month) OVER () AND day(sold.first_sale) > 1 + $closed)
    OR (every.month = max(every.month) OVER () AND sold.last_sale < last_day(sold.month) - $closed) AS is_part
FROM every
LEFT JOIN sold ON sold.month = every.month;

-- name: trends
-- One row per set and month, with the baskets that hold the whole set.
SELECT sets.names, months.month, months.baskets, months.is_part, coalesce(counts.support_count, 0) AS support_count
FROM $set_ids AS sets
INNER JOIN $prefixes AS prefixes ON prefixes.items = sets.items
CROSS JOIN $months AS months
LEFT JOIN $counts AS counts ON counts.id = prefixes.id AND counts.part = months.month
ORDER BY months.month;
