-- Reads a column's distinct texts as numbers, dates, times or flags.

-- name: distinct_texts
-- One row per distinct text of a column. It `matters` if it stands on a line that could be used.
SELECT raw, matters
FROM (
    SELECT $spelling AS raw, bool_or(NOT $unusable) AS matters
    FROM $source AS source
    GROUP BY 1
) AS texts
WHERE raw IS NOT NULL;

-- name: not_iso
-- At most one row: a text that is no plain ISO date or time. Where there is none, `iso_dates` will do.
SELECT text FROM $texts AS texts
WHERE text <> '' AND NOT regexp_full_match(text, '\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?')
LIMIT 1;  -- noqa: AM09

-- name: iso_dates
-- One row per text: the time that it spells, or null. It is far quicker than dates.sql.
SELECT *, $reading AS reading, try_cast(text AS TIMESTAMP) AS value FROM $texts AS texts;

-- name: without_units
-- The same texts, without a word that follows a number.
SELECT * REPLACE (regexp_replace(text, '(\d) ?\pL+\.?$', '\1') AS text) FROM $texts AS texts;  -- noqa: AL05, AM04

-- name: flags
-- One row per text: whether it says yes or no, or null. A quantity says yes if it is above zero.
SELECT
    *,
    'flag' AS reading,
    CASE
        WHEN lower(text) IN ($yes) THEN TRUE
        WHEN lower(text) IN ($no) THEN FALSE
        WHEN regexp_full_match(text, '-?\d[\d.,]*([eE][-+]?\d+)?') THEN regexp_matches(text, '^[0.,]*[1-9]')
    END AS value
FROM $texts AS texts;

-- name: times
-- One row per text: the time of day that it spells, or null.
SELECT *, 'time' AS reading, $time AS value FROM $texts AS texts;

-- name: verdicts
-- One row per way to read a column's texts: how many it reads, one that it can't, one that another way
-- reads differently, and a fingerprint of its values.
WITH judged AS (
    SELECT
        *,
        lower(text) IN ($missing) AS is_missing,
        min(value) OVER (PARTITION BY raw) <> max(value) OVER (PARTITION BY raw) AS is_disputed
    FROM $readings AS readings
    WHERE matters
)

SELECT
    reading,
    count(value) AS understood,
    count(*) FILTER (WHERE value IS NULL AND NOT is_missing) AS failed,
    min(text) FILTER (WHERE value IS NULL AND NOT is_missing) AS failure,
    min(text) FILTER (WHERE is_disputed) AS disputed,
    min(text) FILTER (WHERE value IS NULL AND is_missing AND text <> '') AS gap,
    bit_xor(hash(raw, value)) AS fingerprint
FROM judged
GROUP BY reading
ORDER BY reading;

-- name: beyond_ascii
-- One row per distinct text that Unicode may have another way to spell.
SELECT DISTINCT $text AS raw FROM $source AS source
WHERE regexp_matches($text, '[^ -~]');

-- name: recomposed
-- One row per text that is not in Unicode's composed form, with that form.
SELECT raw, nfc_normalize(raw) AS value FROM $texts AS texts
WHERE nfc_normalize(raw) <> raw;

-- name: with_meaning
-- One row per line, with what one of its texts means beside it.
SELECT source.*, $meaning
FROM $source AS source
LEFT JOIN $meanings AS meanings ON meanings.raw = $spelling;

-- name: with_meaning for duckdb
-- The grouping shows that no line is doubled, so a statement can leave out a join whose meaning it does not use.
WITH once AS (
    SELECT raw, first(value) AS value FROM $meanings AS meanings
    GROUP BY raw
)

SELECT source.*, $meaning
FROM $source AS source
LEFT JOIN once AS meanings ON meanings.raw = $spelling;
