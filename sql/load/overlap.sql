-- Decides what it means that a basket comes again in a later export: docs/nightly.md has the rules.
-- A version is a basket as one export has it. A result's stored baskets are export 0.
-- noqa: disable=AL03,AM04,RF01,RF02,RF03

-- name: shared_keys
-- One row per key that several exports hold.
SELECT $keys FROM $lines AS lines
GROUP BY $keys
HAVING min(lines.export) < max(lines.export);

-- name: ends
-- One row per export, with its number of baskets and its last day.
WITH versions AS (
    SELECT lines.export, max($date) AS latest FROM $lines AS lines
    GROUP BY lines.export, $keys
)

SELECT versions.export, count(*) AS baskets, CAST(max(versions.latest) AS DATE) AS last_day
FROM versions
GROUP BY versions.export;

-- name: exports
-- The same rows, each with its place in time. One that ends before the stored history is stale.
SELECT
    ends.export,
    row_number() OVER (ORDER BY ends.export > 0, ends.last_day NULLS FIRST, ends.export) AS place,
    greatest($few, $few_share * ends.baskets) AS few,
    coalesce(ends.export > 0 AND ends.last_day < CAST($history_ends AS DATE), FALSE) AS is_stale
FROM $ends AS ends;

-- name: placed
-- One row per line of a shared basket, those that fail the filter too, with numbers for its basket and its item.
WITH spellings AS (
    SELECT spelling, $text AS text FROM (SELECT DISTINCT spelling FROM $shared AS shared) AS spellings  -- noqa: ST05
),

items AS (
    SELECT spelling, dense_rank() OVER (ORDER BY $identity) AS item FROM spellings
    WHERE text <> ''
)

SELECT
    lines.*,
    dense_rank() OVER (ORDER BY $keys) AS basket,
    exports.place,
    items.item,
    CAST($date AS TIMESTAMP) AS moment,
    coalesce($quantity, 1) AS units,
    lines.verdict <= 1 AS is_used
FROM $shared AS lines
INNER JOIN $exports AS exports ON exports.export = lines.export
LEFT JOIN items ON items.spelling = lines.spelling;

-- name: versions
-- One row per basket and export. What it `holds` is before the filter, and what it `bought` is what would be stored.
-- Its `fate` is a first guess.
SELECT
    lines.basket,
    lines.place,
    min(CAST(lines.key_1 AS VARCHAR)) AS example,
    CAST(min(lines.moment) FILTER (WHERE lines.units >= 0) AS DATE) AS day,
    CASE WHEN min($stores) = max($stores) THEN min($stores) END AS stores,
    min(CAST($customer AS VARCHAR)) AS customer,
    coalesce(list(lines.item) FILTER (WHERE lines.item IS NOT NULL AND lines.units >= 0), []) AS holds,
    coalesce(list(lines.item) FILTER (WHERE lines.verdict = 0 AND lines.units > 0), []) AS bought,
    coalesce(bool_and(lines.units < 0) FILTER (WHERE lines.item IS NOT NULL), FALSE) AS brings_only_returns,
    bool_and(lines.units < 0) FILTER (WHERE lines.is_used) AS has_only_returns,
    bool_or(lines.is_used) AS has_lines,
    sum(hash(lines.item, lines.units, $value)) FILTER (WHERE lines.is_used) AS checksum,
    $is_added AS is_added,
    CASE WHEN $is_added OR brings_only_returns THEN 'continues' ELSE 'replaces' END AS fate
FROM $placed AS lines
GROUP BY lines.basket, lines.place;

-- name: eras
-- The same rows. Each version that replaces begins an era, and the last era is the basket as it stands.
SELECT
    versions.*,
    count(*) FILTER (WHERE versions.fate = 'replaces')
        OVER (PARTITION BY versions.basket ORDER BY versions.place) AS era,
    count(*) FILTER (WHERE versions.fate = 'replaces') OVER (PARTITION BY versions.basket) AS last_era,
    versions.has_lines AND versions.fate <> 'yields' AS is_held
FROM $versions AS versions;

-- name: compared
-- One row per version that meets an earlier basket, with how it stands to that.
WITH eras AS MATERIALIZED (
    SELECT eras.* FROM $eras AS eras
),

before AS (
    SELECT
        later.basket,
        later.place,
        min(earlier.day) AS day,
        arg_min(earlier.stores, earlier.place) AS stores,
        arg_min(earlier.customer, earlier.place) AS customer,
        flatten(list(earlier.bought)) AS bought,
        bool_and(earlier.has_only_returns) AS has_only_returns,
        sum(earlier.checksum) AS checksum
    FROM eras AS later
    INNER JOIN eras AS earlier
        ON earlier.basket = later.basket AND earlier.era = later.era - CAST(later.fate = 'replaces' AS INTEGER)
    WHERE earlier.place < later.place AND earlier.is_held
    GROUP BY later.basket, later.place
)

SELECT
    v.basket,
    v.place,
    v.example,
    coalesce(v.checksum <> before.checksum, TRUE) AS is_changed,
    CASE
        WHEN v.brings_only_returns AND before.has_only_returns THEN 'credit note'
        WHEN v.brings_only_returns THEN 'returns'
        WHEN list_bool_or(list_transform(list_zip(v.stores, before.stores), lambda two: two[1] <> two[2]))
            THEN 'other store'
        WHEN abs(v.day - before.day) > 1 OR (v.day <> before.day AND v.customer <> before.customer) THEN 'other day'
        WHEN v.day <> before.day THEN 'next day'
        WHEN NOT list_has_any(v.holds, before.bought) THEN 'other items'
        WHEN list_has_all(v.holds, before.bought) THEN 'every item'
        ELSE 'some items'
    END AS kind
FROM eras AS v
INNER JOIN before ON before.basket = v.basket AND before.place = v.place;

-- name: verdicts
-- One row per export that shares baskets, with what that means: replace, add, or nothing that needs deciding; or else
-- a reason to refuse. `overlap` is the option, which `is_given` for this run or remembered from an earlier one.
WITH counts AS (
    SELECT
        c.place,
        count(*) AS shared,
        count(*) FILTER (WHERE c.kind = 'other store') AS other_store,
        count(*) FILTER (WHERE c.kind = 'other day') AS other_day,
        count(*) FILTER (WHERE c.kind = 'next day') AS next_day,
        count(*) FILTER (WHERE c.kind = 'every item') AS every_item,
        count(*) FILTER (WHERE c.kind = 'other items') AS other_items,
        count(*) FILTER (WHERE c.kind IN ('every item', 'some items', 'other items')) AS alike,
        arg_min(
            c.example,
            (list_position(['other store', 'other day', 'next day', 'some items', 'other items'], c.kind), c.example)
        ) AS example
    FROM $compared AS c
    GROUP BY c.place
)

SELECT
    exports.*,
    counts.* EXCLUDE (place),
    CASE
        WHEN $is_given THEN $overlap
        WHEN counts.other_store > 0 THEN 'other store'
        WHEN counts.other_day > 0 OR counts.next_day > exports.few THEN 'other day'
        WHEN $overlap IS NOT NULL THEN $overlap
        WHEN counts.alike = 0 THEN 'nothing'
        WHEN 2 * counts.every_item >= counts.alike THEN 'replace'
        WHEN counts.alike <= exports.few AND counts.other_items = counts.alike THEN 'add'
        ELSE 'unclear'
    END AS verdict
FROM counts
INNER JOIN $exports AS exports ON exports.place = counts.place;

-- name: decided
-- The versions, with the fate that follows from their export's verdict. That of a stale export yields to what is there.
WITH decided AS (
    SELECT
        c.*,
        verdicts.verdict,
        CASE
            WHEN c.kind = 'returns' OR (c.kind = 'next day' AND NOT $is_given) THEN 'continues'
            WHEN c.kind <> 'credit note' AND verdicts.verdict <> 'replace' THEN 'continues'
            WHEN verdicts.is_stale THEN 'yields'
            ELSE 'replaces'
        END AS fate
    FROM $compared AS c
    INNER JOIN $verdicts AS verdicts ON verdicts.place = c.place
)

SELECT
    v.* EXCLUDE (fate, is_added),
    coalesce(decided.fate, v.fate) AS fate,
    coalesce(decided.verdict = 'add', FALSE) AS is_added
FROM $versions AS v
LEFT JOIN decided ON decided.basket = v.basket AND decided.place = v.place;

-- name: first_change
-- One row: the first export in which a fate differs from its guess. The verdicts up to that one are final.
SELECT min(new.place) AS place
FROM $decided AS new
INNER JOIN $versions AS old ON old.basket = new.basket AND old.place = new.place
WHERE new.fate <> old.fate;

-- name: refused
-- At most one row: the first export, of those whose verdict is final, that can't be taken.
WITH undoing AS (
    SELECT c.place, count(*) AS baskets, min(c.example) AS example
    FROM $compared AS c
    INNER JOIN $decided AS v ON v.basket = c.basket AND v.place = c.place
    WHERE v.fate = 'yields' AND c.is_changed
    GROUP BY c.place
)

SELECT
    v.export,
    CASE WHEN v.verdict IN ('other store', 'other day', 'unclear') THEN v.verdict ELSE 'stale' END AS reason,
    CASE reason
        WHEN 'other store' THEN v.other_store
        WHEN 'other day' THEN v.other_day + v.next_day
        WHEN 'unclear' THEN v.shared
        ELSE undoing.baskets
    END AS at_fault,
    CASE WHEN reason = 'stale' THEN undoing.example ELSE v.example END AS example
FROM $verdicts AS v
LEFT JOIN undoing ON undoing.place = v.place
WHERE at_fault > 0 AND v.place <= coalesce($final, v.place)
ORDER BY v.place
LIMIT 1;

-- name: marked
-- One row per used line of a shared basket, and whether a later one has taken its place. Beside the lines of an earlier
-- era, that is so for a return that comes again with the same date, as it does while it is in an export's window.
WITH lines AS MATERIALIZED (
    SELECT
        lines.*,
        v.era < v.last_era OR NOT v.is_held AS is_outdated,
        v.brings_only_returns AND NOT v.is_added AS may_repeat
    FROM $placed AS lines
    INNER JOIN $eras AS v ON v.basket = lines.basket AND v.place = lines.place
    WHERE lines.is_used
),

latest_returns AS (
    SELECT lines.basket, lines.item, lines.moment, max(lines.place) AS place
    FROM lines
    WHERE lines.may_repeat AND NOT lines.is_outdated
    GROUP BY lines.basket, lines.item, lines.moment
)

SELECT lines.*, lines.is_outdated OR coalesce(lines.units < 0 AND lines.place < latest.place, FALSE) AS is_replaced
FROM lines
LEFT JOIN latest_returns AS latest
    ON latest.basket = lines.basket AND latest.item = lines.item AND latest.moment = lines.moment;

-- name: first_fact
-- A continued basket keeps the customer and the kept values that it began with.
SELECT CASE
    WHEN source.place = min(source.place) OVER (PARTITION BY source.basket) THEN $fact
    ELSE first_value($fact IGNORE NULLS) OVER (PARTITION BY source.basket ORDER BY source.place, $fact)
END;

-- name: outcome
-- One row: the baskets that were replaced, those that were continued, and the replaced lines. Where a row of the
-- source is a basket, a line is a row.
WITH baskets AS (
    SELECT
        bool_or(lines.is_outdated) AS is_replaced,
        count(DISTINCT lines.place) FILTER (WHERE NOT lines.is_replaced) > 1 AS is_continued,
        count(DISTINCT [lines.place, $line]) FILTER (WHERE lines.is_replaced) AS lines
    FROM $marked AS lines
    GROUP BY lines.basket
)

SELECT
    count(*) FILTER (WHERE baskets.is_replaced) AS replaced,
    count(*) FILTER (WHERE baskets.is_continued) AS continued,
    coalesce(sum(baskets.lines), 0) AS lines
FROM baskets;
