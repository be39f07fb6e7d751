-- From the spellings in the source to items.
-- noqa: disable=RF02,RF03

-- name: uncounted
-- One row per spelling that holds a count, as in "2 x tea" or "tea x 2", with its text without that. A count may be a
-- part of a name, so it goes only if every spelling has one, or if the item also comes without it or with another.
-- Where an order's items are listed in one cell, that holds for all once it holds for any.
WITH texts AS MATERIALIZED (
    SELECT DISTINCT spelling FROM $tally AS tally
    WHERE verdict = 0
),

counted AS MATERIALIZED (
    SELECT
        spelling,
        regexp_matches($text, '^\d+ ?[×x] ') AS leads,
        regexp_replace($text, '^\d+ ?[×x] (\pL.*|\d+[^\d ].*)|^(.*\pL\)?) [×x] ?\d+$', '\1\2') AS text
    FROM texts
    WHERE regexp_matches(CAST(spelling AS VARCHAR), '\d ?[×x] | [×x] ?\d') AND text <> $text
),

judged AS (
    SELECT
        counted.*,
        lower(counted.text) IN (SELECT lower($text) FROM texts WHERE EXISTS (SELECT 1 FROM counted))
        OR (counted.leads AND count(*) OVER (PARTITION BY lower(counted.text)) > 1) AS has_twin
    FROM counted
)

SELECT judged.spelling, judged.text
FROM judged
QUALIFY
    (count(*) FILTER (WHERE judged.leads) OVER () = (SELECT count(*) FROM texts) AND count(*) OVER () > 1)
    OR ($by_twins AND (judged.has_twin OR ($is_listed AND bool_or(judged.has_twin) OVER (PARTITION BY judged.leads))));

-- name: codes
-- One row per spelling and label in use: its clean text, and the identity shared by all spellings of an item.
SELECT spelling, lines, held, label, text, $identity AS identity
FROM (
    SELECT
        spelling,
        bought AS lines,
        lines AS held,
        nullif($label, '') AS label,
        coalesce(uncounted.text, $text) AS text
    FROM $tally AS tally
    LEFT JOIN $uncounted AS uncounted USING (spelling)  -- noqa: ST07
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
