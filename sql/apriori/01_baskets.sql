-- One row per basket: its key, its facts, and the ids of its distinct items. This is the table that is mined, and
-- the one that a result stores. `line_items` has an id for each line, where some item is on several.
-- noqa: disable=AL03,AM04,RF01,RF03
WITH grouped AS (
    SELECT
        $gathered,
        coalesce(list(lines.item_id) FILTER (WHERE lines.item_id IS NOT NULL), CAST([] AS INTEGER[])) AS line_items
    FROM $lines AS lines
    GROUP BY $keys
),

reduced AS (
    SELECT grouped.*, $distinct_items AS items
    FROM grouped
)

SELECT
    $columns,
    reduced.items,
    CASE WHEN len(reduced.line_items) > len(reduced.items) THEN reduced.line_items END AS line_items
FROM reduced;

-- name: identified
-- One row per line, with its item's id: the `lines` above. The line of an empty basket has none.
SELECT lines.*, spellings.item_id
FROM $lines AS lines
LEFT JOIN $spellings AS spellings ON spellings.spelling = lines.spelling;

-- name: distinct_items
-- A basket's items, each once.
SELECT list_distinct(grouped.line_items);

-- name: distinct_items for duckdb
-- For a short list, looking each item up is three times as fast as list_distinct, which builds a hash table for
-- every row. A list with no repeats keeps its order, and so stays in step with the lists of the lines' values.
SELECT CASE  -- noqa: PRS
    WHEN len(grouped.line_items) <= 200
        THEN list_filter(grouped.line_items, lambda item, place: list_position(grouped.line_items, item) = place)
    WHEN list_unique(grouped.line_items) = len(grouped.line_items) THEN grouped.line_items
    ELSE list_distinct(grouped.line_items)
END;

-- name: of_each_line
-- Something that is kept for every line of a basket, in the order of `line_items`.
SELECT list($value) FILTER (WHERE lines.item_id IS NOT NULL);

-- name: of_each_return
-- The same for the lines that are returns, of which most baskets have none.
SELECT list($value) FILTER (WHERE lines.item_id IS NOT NULL AND lines.quantity < 0);
