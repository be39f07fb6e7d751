-- One row per distinct cell of a table, with its item: column=value, or column=low..high in a column of many
-- numbers. Ranges hold about equally many rows, and equal numbers are never parted.
WITH readings AS (
    SELECT
        *,
        -- A leading zero marks a code, such as a postcode.
        bool_and((value IS NOT NULL OR lower(text) IN ($missing)) AND NOT regexp_matches(text, '^0\d'))
            OVER (PARTITION BY lower(name), reading) AS is_numeric
    FROM $numbers AS numbers
    WHERE text <> ''
),

cells AS (
    SELECT name, raw, text, lines, CASE WHEN is_numeric THEN value END AS number
    FROM readings
    QUALIFY row_number() OVER (PARTITION BY name, raw ORDER BY is_numeric DESC, reading <> $decimal) = 1
),

placed AS (
    SELECT
        *,
        CASE
            WHEN number IS NULL THEN $identity
            WHEN count(DISTINCT number) OVER whole <= $few THEN 'number ' || number
            ELSE 'range ' || floor(
                $bins * (sum(lines) OVER below - sum(lines) OVER equal / 2) / sum(lines) OVER whole
            )
        END AS class
    FROM cells
    WINDOW
        whole AS (PARTITION BY lower(name), number IS NULL),
        below AS (PARTITION BY lower(name), number IS NULL ORDER BY number),
        equal AS (PARTITION BY lower(name), number)
),

classes AS (
    SELECT
        lower(name) AS attribute,
        class,
        min(name) || '=' || first(text ORDER BY number ASC, lines DESC, text DESC) || CASE
            WHEN min(number) < max(number) THEN '..' || first(text ORDER BY number DESC, text ASC) ELSE ''
        END AS item
    FROM placed
    GROUP BY 1, 2
)

SELECT placed.name, placed.raw, classes.item
FROM placed
INNER JOIN classes ON lower(placed.name) = classes.attribute AND placed.class = classes.class
