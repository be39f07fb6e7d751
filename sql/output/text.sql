-- Expressions that turn a row's values into text.
-- noqa: disable=AL03,CP01

-- name: item_set
-- A list of names as one text. A name that could be misread is put in quotes, and its own quotes are doubled.
SELECT array_to_string(
    list_transform(
        CAST($value AS VARCHAR[]),
        lambda name: CASE
            WHEN name = '' OR contains(name, ',') OR contains(name, '"') THEN '"' || replace(name, '"', '""') || '"'
            ELSE name
        END
    ),
    ', '
);

-- name: csv_text
-- A text as a CSV field. An apostrophe in front keeps a spreadsheet from taking it for a formula.
SELECT list_transform(
    [$value],
    lambda text: CASE
        WHEN regexp_matches(text, '^(\s*[-=+@]|[\t\r])') THEN '"''' || replace(text, '"', '""') || '"'
        WHEN text = '' OR regexp_matches(text, '[",;\t\r\n]') THEN '"' || replace(text, '"', '""') || '"'
        ELSE text
    END
)[1];

-- name: csv_number
-- A number as a CSV field. An undefined one is left empty; minus infinity would look like a formula.
SELECT CASE
    WHEN isnan($value) THEN ''
    WHEN isinf($value) AND $value < 0 THEN '''-inf'
    ELSE CAST($value AS VARCHAR)
END;

-- name: finite
-- A number, or null if it is infinite or undefined.
SELECT CASE WHEN isfinite($value) THEN $value END;

-- name: graph_data
-- A measure as an element of GraphML, or null if it is infinite or undefined.
SELECT CASE
    WHEN isfinite(CAST($value AS DOUBLE)) THEN '<data key="' || $key || '">' || CAST($value AS VARCHAR) || '</data>'
END;
