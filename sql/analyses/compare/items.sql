-- Tests whether an item has more or less of a group's lines than of the rest's. A line is an item in a basket.
-- A customer's lines of one item count up to a cap on a side, so that one wholesaler neither makes nor hides a change.
-- noqa: disable=AL03,AM04,RF02,RF03

-- name: bought
-- One row per item, group and customer. Baskets with no customer, or with a shared id, are under a null one.
WITH people AS (
    SELECT people.customer, row_number() OVER () AS person FROM $people AS people
),

lines AS (
    SELECT baskets.number, people.person AS customer, unnest(baskets.items) AS id
    FROM $baskets AS baskets
    LEFT JOIN people ON people.customer = baskets.customer
)

SELECT lines.id, lines.number, lines.customer, count(*) AS lines FROM lines
ANTI JOIN $fees AS fees ON fees.item_id = lines.id
GROUP BY lines.id, lines.number, lines.customer;

-- name: sold
-- One row per item and group that sold it. `n` is the lines that count, and `squares` is Σn² over the customers.
-- The `all_` figures are of all groups together, and the `lost_` ones are what they lose without this group.
WITH totals AS (
    SELECT
        bought.*,
        CAST(sum(bought.lines) OVER own AS BIGINT) AS total,
        bought.number = min(bought.number) OVER own AS is_first
    FROM $bought AS bought
    WINDOW own AS (PARTITION BY bought.id, bought.customer)
),

capped AS (
    SELECT
        t.*,
        CASE WHEN t.customer IS NULL THEN t.total ELSE $cap END AS most,
        CASE WHEN t.customer IS NULL THEN 1 ELSE 2 END AS exponent,
        least(t.lines, most) AS here,
        least(t.total - t.lines, most) AS there,
        least(t.total, most) AS anywhere
    FROM totals AS t
)

SELECT
    c.id,
    c.number,
    CAST(sum(c.lines) AS BIGINT) AS lines,
    CAST(sum(c.here) AS DOUBLE) AS n,
    sum(pow(c.here, c.exponent)) AS squares,
    CAST(sum(c.anywhere - c.there) AS DOUBLE) AS lost_n,
    sum(pow(c.anywhere, c.exponent) - pow(c.there, c.exponent)) AS lost_squares,
    sum(CASE WHEN c.is_first THEN CAST(c.anywhere AS DOUBLE) ELSE 0 END) AS all_n,
    sum(CASE WHEN c.is_first THEN pow(c.anywhere, c.exponent) ELSE 0 END) AS all_squares
FROM capped AS c
GROUP BY c.id, c.number;

-- name: sizes
-- One row per group: its baskets, its lines, and the lines that count; and the same of its rest.
WITH own AS (
    SELECT sold.number, sum(sold.lines) AS lines, sum(sold.n) AS n, sum(sold.lost_n) AS lost_n FROM $sold AS sold
    GROUP BY sold.number
)

SELECT
    groups.number,
    groups.baskets AS baskets_a,
    $basket_count - groups.baskets AS baskets_b,
    own.lines AS lines_a,
    (SELECT sum(every.lines) FROM own AS every) - own.lines AS lines_b,
    own.n AS n_a,
    (SELECT sum(sold.all_n) FROM $sold AS sold) - own.lost_n AS n_b
FROM $groups AS groups
INNER JOIN own ON own.number = groups.number;

-- name: common
-- One row per item with enough lines to be tested.
SELECT sold.id FROM $sold AS sold
GROUP BY sold.id
HAVING sum(sold.lines) >= $least;

-- name: sides
-- One row per such item and group, with the baskets on each side, and `p`, a's share of all the lines that count.
SELECT common.id, sizes.number, sizes.baskets_a, sizes.baskets_b, sizes.n_a / (sizes.n_a + sizes.n_b) AS p
FROM $common AS common
CROSS JOIN $sizes AS sizes
WHERE sizes.n_b > 0;

-- name: tested
-- The same rows. Of the item's lines, a has the share q. Chernoff's bound is ln p-value ≤ −(n/d)·KL(q, p), where d is
-- the larger of the sides' design effects. Its share of the baskets must move the same way, or else a few new items
-- would make all others "less".
WITH every AS (
    SELECT sold.id, sum(sold.lines) AS lines, sum(sold.all_n) AS n, sum(sold.all_squares) AS squares FROM $sold AS sold
    GROUP BY sold.id
),

counts AS (
    SELECT
        sides.*,
        coalesce(own.lines, 0) AS support_count_a,
        CAST(every.lines - support_count_a AS BIGINT) AS support_count_b,
        coalesce(own.n, 0) AS a,
        every.n - coalesce(own.lost_n, 0) AS b,
        a / (a + b) AS q,
        greatest(own.squares / a, (every.squares - coalesce(own.lost_squares, 0)) / nullif(b, 0)) AS d
    FROM $sides AS sides
    INNER JOIN every ON every.id = sides.id
    LEFT JOIN $sold AS own ON own.id = sides.id AND own.number = sides.number
)

SELECT
    c.id,
    c.number,
    c.support_count_a,
    c.support_count_b,
    c.support_count_a / c.baskets_a AS support_a,
    c.support_count_b / c.baskets_b AS support_b,
    (c.support_count_a + c.support_count_b) / (c.baskets_a + c.baskets_b) AS support,
    abs(support_a - support) * c.baskets_a / sqrt(support * c.baskets_a * c.baskets_b / (c.baskets_a + c.baskets_b))
        AS distance,
    c.q > c.p AS is_up,
    (c.a * ln(greatest(c.q, 1e-300) / c.p) + c.b * ln(greatest(1 - c.q, 1e-300) / (1 - c.p))) / c.d AS evidence,
    least(2e0 * $tests * exp(-evidence), 1) AS p_adjusted,
    p_adjusted <= $alpha
    AND CASE WHEN is_up THEN support_a >= $ratio * support_b ELSE support_b >= $ratio * support_a END AS differs
FROM counts AS c;

-- name: found
-- One row per group and item that differs, shaped for mirrors.sql.
SELECT tested.id, tested.number, tested.is_up, tested.evidence FROM $tested AS tested
WHERE tested.differs;

-- name: other_bought
-- The rows of `bought` for the items that differ both ways, without the groups that stand out.
SELECT bought.* FROM $bought AS bought
SEMI JOIN $outliers AS contested ON contested.id = bought.id
ANTI JOIN $outliers AS outliers ON outliers.id = bought.id AND outliers.number = bought.number;

-- name: other_sides
-- The rows of `sides` for the same. The lines of b that count shrink in step with all its lines.
WITH gone AS (
    SELECT outliers.id, sum(sizes.baskets_a) AS baskets, sum(sizes.lines_a) AS lines
    FROM $outliers AS outliers
    INNER JOIN $sizes AS sizes ON sizes.number = outliers.number
    GROUP BY outliers.id
)

SELECT
    gone.id,
    sizes.number,
    sizes.baskets_a,
    sizes.baskets_b - gone.baskets AS baskets_b,
    sizes.n_a / (sizes.n_a + sizes.n_b * (1 - gone.lines / sizes.lines_b)) AS p
FROM gone
CROSS JOIN $sizes AS sizes
ANTI JOIN $outliers AS outliers ON outliers.id = gone.id AND outliers.number = sizes.number
WHERE sizes.lines_b > gone.lines;

-- name: changes
-- One row per change, or with --all per group and item. They are ranked by the true counts, since the cap flatters
-- staples on a small side.
SELECT
    CAST(groups.value AS VARCHAR) AS "group",
    item_names.item,
    CASE
        WHEN NOT t.differs THEN 'none shown'
        WHEN mirrors.id IS NOT NULL THEN 'mirror'
        WHEN t.support_count_b = 0 THEN 'only here'
        WHEN t.support_count_a = 0 THEN 'only there'
        WHEN t.is_up THEN 'more'
        ELSE 'less'
    END AS change,
    t.support_count_a,
    t.support_count_b,
    t.support_a,
    t.support_b,
    t.support_a / nullif(t.support_b, 0) AS ratio,
    t.p_adjusted,
    row_number() OVER (
        ORDER BY t.differs AND mirrors.id IS NULL DESC, round(t.distance, 6) DESC, t.number ASC, item_names.item ASC
    ) AS rank
FROM $tested AS t
INNER JOIN $groups AS groups ON groups.number = t.number
INNER JOIN item_names ON item_names.item_id = t.id
LEFT JOIN $mirrors AS mirrors ON mirrors.id = t.id AND mirrors.number = t.number
WHERE $every OR (t.differs AND mirrors.id IS NULL);

-- name: chosen
-- The changes that pass the item filters.
SELECT changes.* FROM $changes AS changes
WHERE (len($required) = 0 OR list_contains($required, changes.item)) AND NOT list_contains($excluded, changes.item);

-- name: on_sale
-- One row per named item, with its first and last sale where those are over four weeks inside the data's dates.
WITH lines AS (
    SELECT CAST(basket_items.date AS DATE) AS day, unnest(basket_items.items) AS item_id FROM basket_items
),

span AS (
    SELECT CAST(min(basket_items.date) AS DATE) AS first_day, CAST(max(basket_items.date) AS DATE) AS last_day
    FROM basket_items
)

SELECT
    item_names.item,
    CASE WHEN min(lines.day) > span.first_day + 28 THEN min(lines.day) END AS first_day,
    CASE WHEN max(lines.day) < span.last_day - 28 THEN max(lines.day) END AS last_day
FROM lines
INNER JOIN item_names ON item_names.item_id = lines.item_id
CROSS JOIN span
WHERE list_contains(CAST($names AS VARCHAR[]), item_names.item)
GROUP BY item_names.item, span.first_day, span.last_day;
