-- Expressions that turn a value into a cell of an Excel sheet. `style` is the number of the cell's format.
-- What Excel would round or can't hold goes in as text.
-- noqa: disable=AL03,CP01

-- name: text
-- Excel writes a character that XML forbids as _x0001_, and so escapes the underscore of what only looks like that.
SELECT list_transform(
    [$value],
    lambda text: '<c s="' || $style || '" t="inlineStr"><is><t xml:space="preserve">' || CASE
        WHEN NOT regexp_matches(text, '[&<>_\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]') THEN text
        ELSE array_to_string(
            list_transform(
                regexp_extract_all(text, '(?s)_x[[:xdigit:]]{4}|[ !-%''-;=?-^`-~]+|.'),
                lambda piece: CASE
                    WHEN piece IN ('&', '<', '>') THEN '&#' || ascii(piece) || ';'
                    WHEN starts_with(piece, '_x') THEN '_x005F' || piece
                    WHEN regexp_matches(piece, '[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]')
                        THEN printf('_x%04X_', unicode(piece))
                    ELSE piece
                END
            ),
            ''
        )
    END || '</t></is></c>'
)[1];

-- name: number
-- A value that Excel holds as a number.
SELECT '<c s="' || $style || '"><v>' || CAST($value AS VARCHAR) || '</v></c>';

-- name: float
-- An undefined one is left empty.
SELECT CASE WHEN isfinite($value) THEN $number WHEN isinf($value) THEN $text END;

-- name: infinity
-- How an infinite number is spelled.
SELECT CASE WHEN $value > 0 THEN '∞' ELSE '−∞' END;

-- name: exact
-- An integer or a decimal. Excel keeps 15 digits.
SELECT CASE WHEN abs(CAST($value AS DOUBLE)) < 1e15 THEN $number ELSE $text END;

-- name: flag
-- True or false.
SELECT '<c t="b"><v>' || CAST($value AS INTEGER) || '</v></c>';

-- name: date
-- A date or a timestamp.
SELECT CASE WHEN year($value) BETWEEN 1900 AND 9999 THEN $number ELSE $text END;

-- name: days
-- Excel counts days from 1900, which it takes for a leap year.
SELECT epoch($value) / 86400 + CASE WHEN $value < DATE '1900-03-01' THEN 25568 ELSE 25569 END;
