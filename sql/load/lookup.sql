-- Joins a --lookup table to the lines, on one column or several.
-- noqa: disable=AM04,RF02

-- name: lookup_rows
-- One row per key of the lookup table and distinct set of the values that are taken from it.
SELECT DISTINCT $identities AS lookup_key, $columns
FROM $source AS source
WHERE list_bool_and(list_transform(lookup_key, lambda part: coalesce(part, '') <> ''));

-- name: lookup_conflict
-- The first key that the lookup table holds twice, with different values.
SELECT array_to_string(lookup_key, ' + ') AS repeated FROM $lookup AS lookup
GROUP BY lookup_key
HAVING count(*) > 1
ORDER BY lookup_key
LIMIT 1;

-- name: lookup_matches
-- One row per distinct value of the source's joining columns, with its row of the lookup table, if any.
WITH spellings AS (
    SELECT DISTINCT $spellings FROM $source AS source
),

texts AS (
    SELECT spellings.*, $identities AS identities, array_to_string($texts, ' + ') AS shown FROM spellings
)

SELECT texts.*, lookup.lookup_key IS NULL AS is_unmatched, lookup.*
FROM texts
LEFT JOIN $lookup AS lookup ON lookup.lookup_key = texts.identities
WHERE list_bool_and(list_transform(texts.identities, lambda part: coalesce(part, '') <> ''));

-- name: lookup_misses
-- One row: how many of the source's values the lookup table lacks, and the first few.
SELECT count(*) AS misses, min(shown, 3) AS examples
FROM $matches AS matches
WHERE is_unmatched;

-- name: looked_up
-- One row per line, with the lookup table's columns beside it.
SELECT source.*, $added
FROM $source AS source
LEFT JOIN $matches AS matches ON $same_keys;
