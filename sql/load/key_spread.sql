-- One row: how many keys there are, how many occur in several places (stores or days), and one such.
-- The shares are what matters, so of a long source at most a million lines' worth of keys are looked at.
-- A return may be made anywhere, and later.
WITH spread AS (
    SELECT min(CAST($first_key AS VARCHAR)) AS example, min($place) AS low, max($place) AS high
    FROM $source AS source
    WHERE $in_sample AND NOT $is_return
    GROUP BY $keys
    HAVING NOT bool_or($keyless)
)

SELECT
    count(*) AS keys,
    count(*) FILTER (WHERE $low <> $high) AS spread,
    min(example) FILTER (WHERE $low <> $high) AS example
FROM spread;

-- name: in_sample
-- Whether a key is among one in so many.
SELECT hash($keys) % $one_in = 0;

-- name: in_sample for duckdb
-- DuckDB applies a comparison before the joins of the source, and arithmetic only after them.
SELECT hash($keys) <= CAST(18446744073709551615 // $one_in AS UBIGINT);

-- name: repeated
-- At most one row: a key that stands on several lines.
SELECT count(*) AS lines FROM $source AS source
GROUP BY $keys
HAVING count(*) > 1
LIMIT 1;  -- noqa: AM09

-- name: damaged
-- At most one row: a key or a code that has lost digits on its way, or that a spreadsheet could not work out.
SELECT $text AS damaged FROM $source AS source
WHERE
    CASE
        WHEN $largest_exact > 0 THEN abs(CAST($text AS DOUBLE)) >= $largest_exact
        WHEN contains($text, 'E+') OR contains($text, '#') THEN regexp_full_match($text, $pattern)
        ELSE FALSE
    END
LIMIT 1;
