-- Splits a frame of itemsets into rules with mlxtend's metrics.
-- noqa: disable=AM04,AM09,RF03

-- name: given
-- One row per itemset of the user's frame. `weight` is its support times a common denominator.
SELECT given.id, given.weight, list_sort(given.items) AS items, len(given.items) AS size
FROM $given AS given;

-- name: sizes
-- One row per size of itemset.
SELECT itemsets.size, count(*) AS itemsets
FROM $itemsets AS itemsets
GROUP BY itemsets.size;

-- name: missing_subset
-- At most one row: an itemset, and an item without which it is not in the frame. If there is no such row,
-- every subset of every itemset is in the frame.
WITH drops AS (
    SELECT itemsets.id, itemsets.items, unnest(range(1, itemsets.size + 1)) AS place
    FROM $itemsets AS itemsets
    WHERE itemsets.size > 1
)

SELECT drops.id, drops.items[drops.place] AS item
FROM drops
ANTI JOIN $itemsets AS subsets
    ON subsets.items = list_concat(drops.items[:drops.place - 1], drops.items[drops.place + 1:])
ORDER BY drops.id, drops.place
LIMIT 1;

-- name: cuts
-- One row per way to cut an itemset of some size in two, as the places that go to each side.
-- `cut` orders them as mlxtend does: the largest antecedents first.
WITH masks AS (
    SELECT sizes.size, unnest(range(1, (1 << sizes.size) - 1)) AS mask
    FROM (SELECT DISTINCT itemsets.size FROM $itemsets AS itemsets WHERE itemsets.size > 1) AS sizes
)

SELECT
    masks.size,
    (CAST(bit_count(masks.mask) AS BIGINT) << masks.size) + masks.mask AS cut,
    list_filter(range(1, masks.size + 1), lambda p: (masks.mask >> (masks.size - p)) & 1 = 0) AS left_places,
    list_filter(range(1, masks.size + 1), lambda p: (masks.mask >> (masks.size - p)) & 1 = 1) AS right_places
FROM masks;

-- name: splits
-- One row per itemset and way to cut it into an antecedent and a consequent.
SELECT
    itemsets.id AS itemset,
    cuts.cut,
    itemsets.weight,
    list_select(itemsets.items, cuts.left_places) AS antecedent,
    list_select(itemsets.items, cuts.right_places) AS consequent
FROM $itemsets AS itemsets
INNER JOIN $cuts AS cuts ON cuts.size = itemsets.size;

-- name: supported
-- One row per itemset with enough support.
SELECT itemsets.id, itemsets.weight, itemsets.items, itemsets.size
FROM $itemsets AS itemsets
WHERE itemsets.weight / $scale >= CAST($threshold AS DOUBLE);

-- name: bare_rules
-- With support_only: one row per rule, whose sides need not be in the frame.
SELECT splits.antecedent, splits.consequent, splits.weight / $scale AS support
FROM $splits AS splits
ORDER BY splits.itemset, splits.cut;

-- name: sides
-- One row per rule, with the weights of the whole (ac), the antecedent (a) and the consequent (c), out of n.
-- Confidence is hits over tries, or over tries_back for the reverse rule; only null values set these apart.
SELECT
    splits.itemset,
    splits.cut,
    antecedents.id AS antecedent,
    consequents.id AS consequent,
    splits.weight AS ac,
    antecedents.weight AS a,
    consequents.weight AS c,
    CAST($scale AS DOUBLE) AS n,
    splits.weight AS hits,
    antecedents.weight AS tries,
    consequents.weight AS tries_back,
    CAST(1 AS DOUBLE) AS representativity
FROM $splits AS splits
INNER JOIN $itemsets AS antecedents ON antecedents.items = splits.antecedent
INNER JOIN $itemsets AS consequents ON consequents.items = splits.consequent;

-- name: metrics
-- One row per rule, with mlxtend's metrics. The weights are whole numbers and each metric is one division
-- of exact products, so a rule that is exactly at a threshold compares equal to it.
SELECT
    s.itemset,
    s.cut,
    s.antecedent,
    s.consequent,
    s.a / s.n AS antecedent_support,
    s.c / s.n AS consequent_support,
    s.ac / s.n AS support,
    s.hits / s.tries AS confidence,
    s.hits * s.n / (s.tries * s.c) AS lift,
    s.representativity,
    (s.ac * s.n - s.a * s.c) / (s.n * s.n) AS leverage,
    CASE
        WHEN s.hits < s.tries THEN (s.n - s.c) * s.tries / (s.n * (s.tries - s.hits))
        ELSE CAST('infinity' AS DOUBLE)
    END AS conviction,
    coalesce(
        (s.ac * s.n - s.a * s.c) / nullif(greatest(s.ac * (s.n - s.a), s.a * (s.c - s.ac)), 0), 0
    ) AS zhangs_metric,
    s.ac / (s.a + s.c - s.ac) AS jaccard,
    CASE WHEN s.c = s.n THEN 0 ELSE (s.hits * s.n - s.tries * s.c) / (s.tries * (s.n - s.c)) END AS certainty,
    s.hits * (s.tries + s.tries_back) / (2 * s.tries * s.tries_back) AS kulczynski
FROM $sides AS s;

-- name: passing
-- One row per rule whose metric reaches the threshold, up to one more than the budget allows.
SELECT metrics.itemset, metrics.cut, metrics.antecedent, metrics.consequent, $columns
FROM $metrics AS metrics
WHERE $metric >= CAST($threshold AS DOUBLE) AND NOT isnan($metric)
LIMIT $most;

-- name: rules
-- One row per rule, in the order of the frame's itemsets.
SELECT passing.* EXCLUDE (itemset, cut)
FROM $passing AS passing
ORDER BY passing.itemset, passing.cut;
