-- Joins a --lookup table to the lines.

-- name: lookup_rows
-- One row per key of the lookup table and distinct set of the values that are taken from it.
SELECT DISTINCT $identity AS lookup_key, $columns
FROM $source AS source
WHERE $identity <> '';

-- name: lookup_conflict
-- The first key that the lookup table holds twice, with different values.
SELECT lookup_key FROM $lookup AS lookup
GROUP BY lookup_key
HAVING count(*) > 1
ORDER BY lookup_key
LIMIT 1;

-- name: lookup_matches
-- One row per distinct value of the source's joining column, with its row of the lookup table, if any.
SELECT texts.raw AS lookup_raw, lookup.lookup_key IS NULL AS is_unmatched, lookup.*
FROM $texts AS texts
LEFT JOIN $lookup AS lookup ON lookup.lookup_key = $identity
WHERE texts.text <> '';

-- name: lookup_misses
-- One row: how many of the source's values the lookup table lacks, and the first few.
SELECT count(*) AS misses, min(CAST(lookup_raw AS VARCHAR), 3) AS examples
FROM $matches AS matches
WHERE is_unmatched;

-- name: looked_up
-- One row per line, with the lookup table's columns beside it.
SELECT source.*, $added
FROM $source AS source
LEFT JOIN $matches AS matches ON matches.lookup_raw = $spelling;
