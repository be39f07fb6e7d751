-- A first pass at level 2, which counts the pairs of the commonest items and rules out most others.
-- An item's rank is `top` less its id, so the commonest has rank 0.
-- noqa: disable=AL03,AL05,RF01,RF03

-- name: slot
-- Which of a first item's `width` buckets a second item falls into. The `own` commonest have one each.
SELECT CASE WHEN $rank < $own THEN $rank ELSE $own + $rank % greatest($width - $own, 1) END;

-- name: later_items
-- A basket's items from `low` on.
SELECT list_filter(baskets.items, lambda item: item >= $low);  -- noqa: PRS

-- name: pair_buckets
-- One row per bucket that enough pairs fall into. A pair whose bucket is missing here is not frequent (Park, Chen
-- and Yu, 1995). Each item carries its slot, which is thus not worked out for every pair. The remainders tell DuckDB
-- how small the keys are, and it counts them in an array, which is much faster than a hash table. One pass takes the
-- first items from `low` to `high`.
WITH coded AS (
    SELECT list_transform($later_items, lambda item: CAST(($top - item) * $width + $slot AS UINTEGER)) AS codes
    FROM $baskets AS baskets
),

firsts AS (
    SELECT coded.codes, unnest(coded.codes) AS first_code FROM coded
),

pairs AS (
    SELECT
        firsts.first_code,
        (firsts.first_code // CAST($width AS UINTEGER) - CAST($top - $high AS UINTEGER))
        % CAST($high - $low + 1 AS UINTEGER) AS below_high,
        unnest(firsts.codes) AS second_code
    FROM firsts
    WHERE firsts.first_code >= CAST(($top - $high) * $width AS UINTEGER)
),

counts AS (
    SELECT pairs.below_high, pairs.second_code % CAST($width AS UINTEGER) AS slot, count(*) AS support_count
    FROM pairs
    WHERE pairs.second_code < pairs.first_code
    GROUP BY pairs.below_high, slot
    HAVING count(*) >= $min_count
)

SELECT $high - CAST(counts.below_high AS INTEGER) AS parent, CAST(counts.slot AS INTEGER) AS slot, counts.support_count
FROM counts
WHERE parent IN (SELECT items.item FROM $items AS items);

-- name: own_pairs
-- One row per frequent pair that has a bucket to itself.
SELECT buckets.parent, $top - buckets.slot AS item, buckets.support_count
FROM $buckets AS buckets
WHERE buckets.slot < $own AND $top - buckets.slot IN (SELECT items.item FROM $items AS items);

-- name: shared
-- One row per frequent bucket that several pairs share.
SELECT buckets.parent AS item, ($top - buckets.parent) * $width + buckets.slot AS bucket
FROM $buckets AS buckets
WHERE buckets.slot >= $own;

-- name: in_bucket
-- Whether a pair of `04_pairs` falls into a `shared` bucket.
SELECT
    pairs.item <= $top - $own
    AND ($top - pairs.parent) * $width + $slot IN (SELECT shared.bucket FROM $shared AS shared);
