-- One row per text and order of day, month and year: the time that the text spells in that order, or null.
-- A text that leaves no doubt reads the same in every order. A time zone is dropped: the clock's time stays.
WITH halves AS (
    SELECT
        *,
        regexp_extract(text, '(?i)\d{1,2}:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?') AS clock,
        trim(regexp_replace(regexp_replace(text, 'T?\d{1,2}:\d\d.*', ''), '[-/., ]+', ' ', 'g')) AS day
    FROM $texts AS texts
),

days AS (
    SELECT
        halves.*,
        orders.reading,
        CASE
            WHEN regexp_full_match(halves.day, '\d{4} \d\d? \d\d?') THEN try_strptime(halves.day, '%Y %m %d')
            WHEN regexp_full_match(halves.day, '\d{8}') THEN try_strptime(halves.day, '%Y%m%d')
            WHEN regexp_full_match(halves.day, '(19|20)\d{12}') THEN try_strptime(halves.day, '%Y%m%d%H%M%S')
            -- Logs count seconds from 1970, or thousandths, millionths or billionths of one.
            WHEN regexp_full_match(halves.text, '1\d{9}(\d{3}){0,3}(\.\d+)?')
                THEN make_timestamp(CAST(rpad(left(replace(halves.text, '.', ''), 16), 16, '0') AS BIGINT))
            -- Spreadsheets count days from the end of 1899.
            WHEN regexp_full_match(halves.text, '[1-6]\d{4}(\.\d+)?')
                THEN TIMESTAMP '1899-12-30' + to_seconds(round(CAST(halves.text AS DOUBLE) * 86400))
            WHEN regexp_matches(halves.day, '[A-Za-z]')
                THEN try_strptime(halves.day, [
                    '%d %b %y', '%d %B %y', '%b %d %y', '%B %d %y', '%a %d %b %y', '%a %b %d %y',
                    '%d %b %Y', '%d %B %Y', '%b %d %Y', '%B %d %Y', '%a %d %b %Y', '%a %b %d %Y', '%A %B %d %Y',
                    '%Y %b %d'
                ])
            WHEN orders.reading = 'dmy' THEN try_strptime(halves.day, ['%d %m %y', '%d %m %Y'])
            WHEN orders.reading = 'mdy' THEN try_strptime(halves.day, ['%m %d %y', '%m %d %Y'])
            WHEN $year_first OR halves.text LIKE '__-%' THEN try_strptime(halves.day, '%y %m %d')
        END AS midnight
    FROM halves
    CROSS JOIN (VALUES ('dmy'), ('mdy'), ('ymd')) AS orders (reading)
)

SELECT
    * EXCLUDE (clock, day, midnight),
    CASE
        WHEN year(midnight) < 1000 THEN NULL
        WHEN clock = '' THEN midnight
        ELSE CAST(midnight AS DATE) + $time
    END AS value
FROM days
