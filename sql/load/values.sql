-- Expressions on one cell.
-- noqa: disable=AL03

-- name: text
-- Any value as text.
SELECT CAST($value AS VARCHAR);

-- name: float_text
-- A fractional number as text. Frames turn whole numbers into these, so 17850.0 is 17850; NaN is missing.
SELECT CASE
    WHEN $value = floor($value) AND abs($value) < 1e18 THEN CAST(CAST($value AS BIGINT) AS VARCHAR)
    WHEN lower(CAST($value AS VARCHAR)) NOT LIKE '%nan' THEN CAST($value AS VARCHAR)
END;

-- name: bytes_as_text
-- Bytes as the text that they are, or else in hexadecimal. No text begins with a zero byte.
SELECT CASE WHEN try(decode($value)) NOT LIKE chr(0) || '%' THEN decode($value) ELSE hex($value) END;

-- name: bytes_as_text for spark
-- The same.
SELECT CASE
    WHEN is_valid_utf8(CAST($value AS VARCHAR)) AND hex($value) NOT LIKE '00%' THEN CAST($value AS VARCHAR)
    ELSE hex($value)
END;

-- name: lists_of_bytes
-- The same for each element of a list.
SELECT list_transform($value, lambda bytes: $text);

-- name: decimal
-- A warehouse's exact number.
SELECT $value;

-- name: decimal for postgres
-- There it may be NaN, which would be greater than everything.
SELECT nullif($value, 'NaN');

-- name: json_number
-- A number that was read as text to keep all its digits. Frames write 17850 as 17850.0.
SELECT CASE WHEN ends_with($value, '.0') THEN left($value, -2) ELSE $value END;

-- name: trimmed
-- A text without the spaces around it, or null if nothing is left. Trimming is slow, so look first.
SELECT CASE
    WHEN ascii($value) BETWEEN 33 AND 126 AND ascii(right($value, 1)) BETWEEN 33 AND 126 THEN $value
    ELSE nullif(trim($value, $spaces), '')
END;

-- name: trimmed for duckdb
-- Where a table's statistics settle a comparison, DuckDB leaves it out.
SELECT CASE
    WHEN $value BETWEEN '!' AND '~' AND ($value)[-1] BETWEEN '!' AND '~' THEN $value
    ELSE nullif(trim($value, $spaces), '')
END;

-- name: is_blank
-- Whether a text is missing, all spaces, or filled with NUL. Its first character settles most.
SELECT CASE
    WHEN ascii($value) BETWEEN 33 AND 126 THEN FALSE
    WHEN ascii($value) = 0 THEN TRUE
    ELSE coalesce(trim($value, $spaces), '') = ''
END;

-- name: is_blank for duckdb
-- The same, as a comparison.
SELECT CASE
    WHEN $value BETWEEN '!' AND '~' THEN FALSE
    WHEN ascii($value) = 0 THEN TRUE
    ELSE coalesce(trim($value, $spaces), '') = ''
END;

-- name: clean
-- A text as items are shown: trimmed, and in Unicode's composed form.
SELECT nfc_normalize(trim(CAST($value AS VARCHAR), $spaces || chr(0)));

-- name: composed
-- A text in Unicode's composed form.
SELECT nfc_normalize($value);

-- name: identity
-- What makes two clean texts one item. Names ignore letter case; codes, which hold a digit, do not.
-- A no-break space is a space.
SELECT replace(
    CASE
        WHEN $item_case = 'keep' OR ($item_case = 'auto' AND regexp_matches($text, '[0-9]')) THEN $text
        ELSE replace(lower($text), 'ς', 'σ')
    END,
    chr(160), ' '
);

-- name: not_nan
-- A number, or null for NaN, which would otherwise be greater than everything.
SELECT nullif($value, CAST('NaN' AS FLOAT));

-- name: date
-- The day of a timestamp.
SELECT CAST($value AS DATE);

-- name: day
-- The part of a date and time that comes before the time, however the date is spelled.
SELECT CASE
    WHEN regexp_full_match($text, '\d{9,19}') THEN NULL
    WHEN regexp_full_match($text, '\d{5}\.\d+') THEN left($text, 5)
    ELSE nullif(regexp_replace($text, '[ T]*\d\d?:\d\d.*', ''), '')
END;

-- name: time
-- The time of day that a text spells on a 12-hour or a 24-hour clock, or null.
SELECT CASE
    WHEN $text ILIKE '%m'
        THEN CAST(
            try_strptime(upper(replace($text, ' ', '')), ['%I:%M%p', '%I:%M:%S%p', '%I:%M:%S.%f%p']) AS TIME
        )
    WHEN regexp_full_match($text, '\d\d?:\d\d(:\d\d(\.\d+)?)?') THEN try_cast($text AS TIME)
END;

-- name: element
-- An element of a list by its position, or a field of a record by its name.
SELECT ($whole)[$part];

-- name: rest
-- A list from one of its elements on.
SELECT ($whole)[($first):];

-- name: of_file
-- The value that belongs to a row's file.
SELECT ($choices)[CAST(basketsql_file AS BIGINT) + 1];

-- name: exact
-- A text that equals another only byte for byte, whatever its column's type and collation.
SELECT CAST($value AS VARCHAR) COLLATE "C";  -- noqa: RF06

-- name: exact_list
-- A list of texts that equal others only byte for byte, whatever its column's type and collation.
SELECT CAST($value AS VARCHAR[]) COLLATE "C";  -- noqa: RF06

-- name: unless_placeholder
-- A key or a customer, or null if it only says that there is none. Most end in a digit, which settles it.
SELECT CASE
    WHEN ascii(right($value, 1)) BETWEEN 48 AND 57 OR lower(trim($value)) NOT IN ($placeholders) THEN $value
END;

-- name: unless_placeholder for duckdb
-- The same, as a comparison.
SELECT CASE WHEN ($value)[-1] BETWEEN '0' AND '9' OR lower(trim($value)) NOT IN ($placeholders) THEN $value END;

-- name: unless_void
-- A line's quantity or value, or 0 if it is flagged as void. One that reverses another line stays as it is.
SELECT CASE WHEN $is_void AND NOT coalesce($quantity < 0, FALSE) THEN 0 ELSE $value END;
