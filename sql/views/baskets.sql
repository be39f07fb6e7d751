-- One row per basket, empty ones too. `columns` are the key's own columns, `size`, and then the basket's facts.
-- noqa: disable=AL03,AL05,RF02
SELECT
    $basket AS basket,
    $columns
FROM basket_items AS baskets;

-- name: key_part
-- A part of a compound key as text, escaped so that no two keys are joined into the same text.
SELECT replace(replace(CAST($value AS VARCHAR), '\', '\\'), '|', '\|');
