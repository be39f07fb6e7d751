-- Some exports write an order's own fields on its first line only.
-- noqa: disable=AL03,AM04,RF02

-- name: is_written_once
-- One row: whether a blank key can be a mark of that. Either orders have other fields, which are then blank with it, or
-- no key stands on two lines.
SELECT bool_or($has_fields) OR count(DISTINCT [$keys]) = count(*) AS is_written_once
FROM $source AS source
WHERE $has_key;

-- name: from_above
-- A line's own value, or that on the first line of the order that it continues.
SELECT CASE WHEN continues THEN first_value($value) OVER (PARTITION BY first_line ORDER BY place) ELSE $value END;

-- name: filled
-- One row per line.
WITH numbered AS (
    SELECT *, row_number() OVER () AS place, $continues AS continues FROM $source AS source
),

orders AS (
    SELECT *, max(CASE WHEN $has_key THEN place END) OVER (ORDER BY place) AS first_line FROM numbered
)

SELECT * EXCLUDE (place, continues, first_line) REPLACE ($columns) FROM orders;
