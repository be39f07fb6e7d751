-- Tells the rows of a text file that hold no data.
-- noqa: disable=AL03

-- name: role
-- What a row of a text file is: a copy of the header, as where files were joined end to end; a total;
-- an empty row; or data, which is null. Each word for a total begins with G, S or T.
SELECT CASE
    WHEN ascii($first_cell) IN (71, 83, 84) AND list_contains($totals, $first_cell) AND NOT $is_data THEN 'total'
    WHEN NOT $unlike_header THEN 'header'
    WHEN $empty THEN 'empty'
END;

-- name: unlike
-- Whether a cell differs from its column's heading in more than spaces, quotes and a byte-order mark.
SELECT CASE WHEN contains($cell, $heading) THEN trim($cell, $spaces || '"') <> $heading ELSE TRUE END;

-- name: has_words
-- Whether a cell has letters, unlike a sum or a count.
SELECT coalesce(regexp_matches($cell, '\p{L}{2}') AND NOT regexp_matches($cell, '^\d[\d.,]* '), FALSE);

-- name: empty
-- Whether all of a row's cells are empty.
SELECT ltrim(coalesce($cells, '')) = '' AND ltrim(concat($cells)) = '';

-- name: roles
-- One row per kind of row that is no data, with its count.
SELECT role, count(*) AS lines FROM $staged AS staged
WHERE role IS NOT NULL
GROUP BY role
ORDER BY role;
