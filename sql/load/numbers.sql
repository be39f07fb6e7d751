-- One row per text and decimal mark: the number that the text spells with that mark, or null.
-- Currencies and grouping go; 5-, (5) and −5 are negative.
WITH bare AS (
    SELECT
        *,
        regexp_replace(
            regexp_replace(replace(text, '−', '-'), $currency, '', 'g'), '[\s\pZ''’]', '', 'g'
        ) AS signed
    FROM $texts AS texts
),

marked AS (
    SELECT
        bare.*,
        marks.reading,
        CASE WHEN regexp_matches(bare.signed, '^-|-$|^\(.*\)$') THEN -1 ELSE 1 END AS sign,
        translate(
            regexp_replace(bare.signed, '^\((.*)\)$|^[-+](.*)$|^(.*)-$', '\1\2\3'), marks.pair, '.,'
        ) AS digits
    FROM bare
    CROSS JOIN (VALUES ('.', '.,'), (',', ',.')) AS marks (reading, pair)
)

SELECT
    * EXCLUDE (signed, sign, digits),
    CASE
        WHEN regexp_full_match(digits, '([1-9]\d{0,2}(,\d{2,3})*,\d{3}|\d*)(\.\d*)?([eE][-+]?\d+)?')
            THEN sign * try_cast(replace(digits, ',', '') AS DOUBLE) + 0
    END AS value
FROM marked
