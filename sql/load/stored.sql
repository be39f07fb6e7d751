-- A result as a source. It is attached as `earlier`.
-- noqa: disable=AL03,AM04,AM07,RF02,RF03

-- name: totals
-- One row: some baskets, and their lines.
SELECT count(*) AS baskets, sum(len(coalesce(baskets.line_items, baskets.items))) AS lines
FROM $baskets AS baskets;

-- name: last_day
-- One row: the day on which the stored history ends. A date in the future is a slip, and would end it for years.
SELECT CAST(CAST(max(baskets.date) AS DATE) AS VARCHAR) AS last_day
FROM $baskets AS baskets
WHERE baskets.date < current_date + 2;

-- name: spelled
-- One row per stored item, under any one of its spellings.
SELECT spellings.item_id, min(spellings.spelling) AS spelling
FROM $spellings AS spellings
WHERE spellings.item_id IS NOT NULL
GROUP BY spellings.item_id;

-- name: lines
-- One row per line of some stored baskets, as shaped.sql gives them; and one per empty basket.
WITH lines AS (
    SELECT $columns, unnest(coalesce(baskets.line_items, nullif(baskets.items, []), [NULL])) AS item_id
    FROM $baskets AS baskets
)

SELECT lines.* EXCLUDE (item_id), spelled.spelling, CAST(lines.item_id IS NULL AS INTEGER) AS verdict
FROM lines
LEFT JOIN $spelled AS spelled ON spelled.item_id = lines.item_id;

-- name: line_dates
-- The date of each of a basket's lines. A return has its own.
SELECT list_transform(  -- noqa: PRS
    baskets.line_quantities,
    lambda quantity, line: CASE
        WHEN quantity < 0
            THEN baskets.return_dates[len(list_filter(baskets.line_quantities[:line], lambda other: other < 0))]
        ELSE baskets.date
    END
);

-- name: tally
-- The new lines' tally, with a row for each stored spelling, which helps to name its item. It has `lines` if that
-- item is in a basket that stays. The lines of the baskets that come again are counted as the new ones are.
WITH reopened AS (
    SELECT unnest(baskets.items) AS item_id FROM $reopened AS baskets
),

staying AS (
    SELECT item_supports.item_id, item_supports.support_count - count(reopened.item_id) AS baskets
    FROM earlier.item_supports
    LEFT JOIN reopened ON reopened.item_id = item_supports.item_id
    GROUP BY item_supports.item_id, item_supports.support_count
)

SELECT * FROM $new AS new
UNION ALL BY NAME
SELECT
    0 AS verdict,
    spellings.spelling,
    spellings.label,
    coalesce(staying.baskets, 0) AS lines,
    spellings.lines AS bought
FROM $spellings AS spellings
LEFT JOIN staying ON staying.item_id = spellings.item_id
UNION ALL BY NAME
SELECT old.verdict, old.spelling, count(*) AS lines, 0 AS bought
FROM $old AS old
GROUP BY old.verdict, old.spelling;

-- name: new_ids
-- One row per stored item, with its id after adding. Items are numbered rarest first, so that can change.
SELECT spelled.item_id AS old_id, ids.item_id
FROM $spelled AS spelled
INNER JOIN $ids AS ids ON ids.spelling = spelled.spelling;

-- name: renumbered
-- The same baskets, with their items' new ids.
WITH ids AS (
    SELECT list(coalesce(new_ids.item_id, 0) ORDER BY old.id) AS by_old_id
    FROM range(1, $last_item + 1) AS old (id)
    LEFT JOIN $new_ids AS new_ids ON new_ids.old_id = old.id
)

SELECT
    baskets.* REPLACE (
        list_select(ids.by_old_id, baskets.items) AS items, list_select(ids.by_old_id, baskets.line_items) AS line_items
    )
FROM $baskets AS baskets
CROSS JOIN ids;

-- name: merged
-- The same baskets, where two stored items may have become one.
WITH baskets AS (
    SELECT baskets.*, list_unique(baskets.items) < len(baskets.items) AS has_twice FROM $baskets AS baskets
)

SELECT
    baskets.* EXCLUDE (has_twice) REPLACE (
        CASE WHEN baskets.has_twice THEN list_distinct(baskets.items) ELSE baskets.items END AS items,
        coalesce(baskets.line_items, CASE WHEN baskets.has_twice THEN baskets.items END) AS line_items
    )
FROM baskets;

-- name: item_facts
-- One row per item, with the kept columns of its new lines and the stored ones.
WITH old AS (
    SELECT item_facts.* REPLACE (new_ids.item_id AS item_id)
    FROM earlier.item_facts
    INNER JOIN $new_ids AS new_ids ON new_ids.old_id = item_facts.item_id
    QUALIFY new_ids.old_id = max(new_ids.old_id) OVER (PARTITION BY new_ids.item_id)
)

SELECT new.item_id, $columns
FROM $new AS new
LEFT JOIN old ON old.item_id = new.item_id;
