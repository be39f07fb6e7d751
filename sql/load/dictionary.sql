-- From the spellings in the source to items.

-- name: all_counted
-- One row: whether every spelling begins with a count, as shops write "2× tea" in a list of an order's items.
WITH uncounted AS (
    SELECT spelling FROM $tally AS tally
    WHERE verdict = 0 AND NOT regexp_matches($text, $count)
    LIMIT 1  -- noqa: AM09
)

SELECT min(spelling) < max(spelling) AND NOT EXISTS (SELECT 1 FROM uncounted) AS all_counted FROM $tally AS tally
WHERE verdict = 0;

-- name: codes
-- One row per spelling and label in use: its clean text, and the identity shared by all spellings of an item.
SELECT spelling, lines, held, label, text, $identity AS identity
FROM (
    SELECT spelling, bought AS lines, lines AS held, nullif($label, '') AS label, $text AS text
    FROM $tally AS tally
    WHERE verdict = 0
) AS cleaned;

-- name: twins
-- One row per spelling, with a number that all spellings of its item share.
SELECT DISTINCT spelling, dense_rank() OVER (ORDER BY identity) AS item_id FROM $codes AS codes;

-- name: left_over
-- The rows of the items that still have a line, now that some are gone: returned, or replaced by a later export's.
WITH lines AS (
    SELECT codes.identity, codes.held FROM $codes AS codes
    UNION ALL
    SELECT twins.identity, -gone.lines AS held
    FROM $gone AS gone
    INNER JOIN (SELECT DISTINCT codes.spelling, codes.identity FROM $codes AS codes) AS twins  -- noqa: ST05
        ON twins.spelling = gone.spelling
),

left_over AS (
    SELECT lines.identity FROM lines
    GROUP BY lines.identity
    HAVING sum(lines.held) > 0
)

SELECT codes.* FROM $codes AS codes  -- noqa: AM04
WHERE codes.identity IN (SELECT left_over.identity FROM left_over);

-- name: item_codes
-- One row per item, shown in its commonest spelling.
WITH texts AS (
    SELECT identity, text, sum(lines) AS lines FROM $codes AS codes
    GROUP BY identity, text
),

items AS (
    SELECT identity, arg_max(text, (lines, text)) AS code, sum(lines) AS lines FROM texts
    GROUP BY identity
)

SELECT identity, code, code AS item, lines FROM items;

-- name: item_labels
-- One row per item, shown by its commonest label; by its code if it has none; by both if the label is shared.
WITH counted AS (
    SELECT identity, label, sum(lines) AS lines FROM $codes AS codes
    WHERE label IS NOT NULL
    GROUP BY identity, label
),

labels AS (
    SELECT identity, arg_max(label, (lines, label)) AS label FROM counted
    GROUP BY identity
)

SELECT
    items.identity,
    items.code,
    CASE
        WHEN labels.label IS NULL THEN items.code
        WHEN count(*) OVER (PARTITION BY lower(coalesce(labels.label, items.code))) = 1 THEN labels.label
        ELSE labels.label || ' [' || items.code || ']'
    END AS item,
    items.lines
FROM $items AS items
LEFT JOIN labels ON items.identity = labels.identity;

-- name: item_names
-- One row per item, numbered rarest first.
SELECT
    CAST(row_number() OVER (ORDER BY lines, item) AS INTEGER) AS item_id,
    item,
    code,
    CAST(lines AS BIGINT) AS lines
FROM $items AS items
ORDER BY item_id;

-- name: ids
-- One row per spelling of an item.
SELECT DISTINCT codes.spelling, items.item_id
FROM $codes AS codes
INNER JOIN $items AS items ON codes.identity = $identity;

-- name: spellings
-- One row per spelling and label that it came with. An item that was only ever returned has no id.
SELECT tally.spelling, $label AS label, CAST(sum(tally.bought) AS BIGINT) AS lines, ids.item_id
FROM $tally AS tally
LEFT JOIN $ids AS ids ON ids.spelling = tally.spelling
WHERE tally.verdict = 0
GROUP BY ALL;

-- name: letter_case
-- One row for the items that were merged despite their letter case, and one for those that stay apart.
WITH varied AS (
    SELECT lower(text) AS folded FROM $codes AS codes
    GROUP BY folded
    HAVING min(text) <> max(text)
),

twins AS (
    SELECT count(DISTINCT identity) = 1 AS merged, string_agg(DISTINCT text, ' / ' ORDER BY text) AS texts
    FROM $codes AS codes
    WHERE lower(text) IN (SELECT varied.folded FROM varied)
    GROUP BY lower(text)
)

SELECT merged, count(*) AS items, min(texts, 3) AS examples FROM twins
GROUP BY merged
ORDER BY merged;
