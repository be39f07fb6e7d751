-- A first pass at level 2, which rules out most pairs without counting each.
-- noqa: disable=AL03,RF01,RF03

-- name: pair_buckets
-- One row per bucket that enough pairs fall into. A bucket is a first item and every `width`-th second item,
-- so a pair whose bucket is missing here is not frequent (Park, Chen and Yu, 1995). The remainders tell DuckDB
-- how small the keys are, and it counts them in an array, which is much faster than a hash table.
WITH firsts AS (
    SELECT baskets.items, unnest(baskets.items) AS parent
    FROM $baskets AS baskets
),

pairs AS (
    SELECT firsts.parent, unnest(firsts.items) AS item
    FROM firsts
    WHERE firsts.parent >= $low AND firsts.parent IN (SELECT items.item FROM $items AS items)
),

places AS (
    SELECT
        CAST(pairs.parent - $low AS UINTEGER) % CAST($span AS UINTEGER) AS parent,
        CAST(pairs.item - $low AS UINTEGER) % CAST($width AS UINTEGER) AS item
    FROM pairs
    WHERE pairs.parent < pairs.item
)

SELECT
    CAST($low + places.parent AS INTEGER) AS parent,
    CAST($low + places.item AS INTEGER) AS item,
    count(*) AS support_count
FROM places
GROUP BY places.parent, places.item
HAVING count(*) >= $min_count;

-- name: in_bucket
-- Whether a pair of `04_pairs` falls into one of `pair_buckets`.
SELECT
    CAST(pairs.parent AS BIGINT) * $width + (pairs.item - $low) % $width IN (
        SELECT CAST(buckets.parent AS BIGINT) * $width + buckets.item - $low FROM $buckets AS buckets
    );
