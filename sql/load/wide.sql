-- The layouts in which a row is a basket.
-- noqa: disable=AL03

-- name: split
-- The items that a text joins with a separator.
SELECT string_split($text, $separator);

-- name: literal
-- The items of a list that was saved as text: ['tea', 'jam'], {tea,jam}, ('tea',), or by NumPy as ['tea' 'jam'].
SELECT CAST(list_transform(
    [regexp_replace(nullif(trim($text), ''), '(?s)^(?:frozenset\()?[{(](.*?),?[})]\)?$', '[\1]')],
    lambda text: CASE
        WHEN regexp_full_match(text, '\[[\d\s.]*\]') THEN regexp_replace(text, '\b\s+\b', ',', 'g')
        WHEN regexp_matches(text, '[''")],') THEN regexp_replace(text, 'np\.\w+\((''[^'']*''|[\d.]+)\)', '\1', 'g')
        ELSE regexp_replace(text, '([''"])\s+([''"])', '\1,\2', 'g')
    END
)[1] AS VARCHAR[]);

-- name: texts
-- A list's entries as text.
SELECT CAST($entries AS VARCHAR[]);

-- name: marks
-- One row per row of a wide table, with its cells cut down to those that say something, each with its
-- column's name. Thousands of columns thus become one short list while the source is being read.
SELECT
    * EXCLUDE (cells),
    list_transform(
        list_filter(range(1, len(cells) + 1), lambda i: cells[i] NOT IN ($silent)),
        lambda i: { 'name': ($names)[i], 'cell': CAST(cells[i] AS VARCHAR) }
    ) AS cells
FROM $source AS source;

-- name: entries
-- One row per entry of each row's list, with the row's number. An empty list leaves one row, with a null.
SELECT
    * EXCLUDE (cells),
    cells IS NULL AS is_missing,
    unnest(CASE WHEN len(cells) > 0 THEN cells ELSE [NULL] END) AS entry
FROM (SELECT row_number() OVER () AS line, * FROM $source AS source) AS numbered;

-- name: cells
-- One row per distinct cell of each column, with its count.
SELECT name, raw, $clean AS text, lines
FROM (
    SELECT entries.entry['name'] AS name, entries.entry['cell'] AS raw, count(*) AS lines
    FROM $entries AS entries
    GROUP BY 1, 2
) AS cells
WHERE raw IS NOT NULL;

-- name: unreadable
-- The first cell of a one-hot table that says neither yes nor no.
SELECT name, text FROM $flags AS flags
WHERE value IS NULL AND lower(text) NOT IN ($missing)
ORDER BY name, text
LIMIT 1;

-- name: marked
-- One row per distinct cell of a one-hot table that says yes, with its item: the column's name.
SELECT name, raw, name AS item FROM $flags AS flags
WHERE value;

-- name: named
-- One row per entry of a wide table, with the item that its cell stands for, if any.
SELECT entries.* EXCLUDE (entry), meanings.item AS entry
FROM $entries AS entries
LEFT JOIN $meanings AS meanings
    ON entries.entry['name'] = meanings.name AND entries.entry['cell'] = meanings.raw;

-- name: row_verdicts
-- One row per verdict, with its number of source rows. A row fares as well as its best entry.
SELECT verdict, count(*) AS lines
FROM (
    SELECT min(verdict) AS verdict FROM $shaped AS shaped
    GROUP BY line
) AS best
GROUP BY verdict;
