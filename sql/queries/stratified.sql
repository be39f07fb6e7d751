-- The shortlist's second test, and `compare`, compare like with like: large baskets hold more of everything.
-- Baskets are grouped by their size without X, since by chance alone a basket of X and m other items holds the
-- consequent as often as a basket of m items without X. --within splits each group further, into strata.
-- noqa: disable=AL03,AM04,RF02,ST05

-- name: kinds
-- One row per size of basket and value of --within.
SELECT kinds.size, kinds.place, count(*) AS baskets
FROM (SELECT len(baskets.items) AS size, $within AS place FROM $baskets AS baskets) AS kinds
GROUP BY kinds.size, kinds.place;

-- name: band
-- Sizes up to 10 stand alone, and larger ones share bands that are 10% wide.
SELECT CASE WHEN $size <= 10 THEN $size ELSE 10 + CAST(ceil(ln(($size) / 10) / ln(1.1) - 1e-9) AS INTEGER) END;

-- name: parts
-- The same rows, with the band of the size and of one less. Baskets that agree on both are counted as one part.
SELECT
    kinds.size,
    kinds.place,
    kinds.baskets,
    CAST($at_size AS INTEGER) AS at_size,
    CAST($less_one AS INTEGER) AS less_one,
    CAST(dense_rank() OVER (ORDER BY kinds.place) AS INTEGER) AS stratum,
    CAST(dense_rank() OVER (ORDER BY kinds.place, at_size, less_one) AS INTEGER) AS part
FROM $kinds AS kinds;

-- name: baskets
-- One row: the number of baskets.
SELECT sum(parts.baskets) AS baskets FROM $parts AS parts;

-- name: work
-- One row: the size of the largest itemset to count, and a bound on the rows that counting goes through.
SELECT coalesce(max(itemsets.size), 1) AS depth, coalesce(sum(least(parents.support_count, $words)), 0) AS work
FROM $itemsets AS itemsets
INNER JOIN lattice AS parents ON parents.id = itemsets.parent;

-- name: sorted
-- One row per basket, those of a part together, so that they share the words in which they are counted.
-- The key makes those words the same in every run.
SELECT parts.part, baskets.items
FROM $baskets AS baskets
INNER JOIN $parts AS parts ON parts.size = len(baskets.items) AND parts.place IS NOT DISTINCT FROM $within
ORDER BY parts.part, baskets.key_1;

-- name: sides
-- Up to two rows per part: the band of its baskets, which is their `own`, and that of one item less. X alone can't hold
-- the consequent, so there is no band 0.
WITH sides AS (
    SELECT DISTINCT
        parts.part,
        $stratum AS stratum,
        unnest([parts.at_size, parts.less_one]) AS band,
        unnest([TRUE, FALSE]) AS own
    FROM $parts AS parts
)

SELECT sides.*, CAST(dense_rank() OVER (ORDER BY sides.stratum, sides.band) AS INTEGER) AS cell FROM sides
WHERE sides.band > 0;

-- name: cells
-- One row per cell, which is a band in a stratum. Within a stratum, larger bands have higher numbers.
SELECT DISTINCT sides.cell, sides.stratum FROM $sides AS sides;

-- name: in_cells
-- One row per itemset and cell, with its baskets of that size and those of one more. 0 is the empty set.
WITH counts AS (
    SELECT counts.id, counts.part, CAST(counts.support_count AS DOUBLE) AS support_count FROM $counts AS counts
    UNION ALL
    SELECT 0 AS id, parts.part, parts.baskets AS support_count FROM $parts AS parts
)

SELECT
    counts.id,
    sides.cell,
    sum(CASE WHEN sides.own THEN counts.support_count ELSE 0 END) AS at_size,
    sum(CASE WHEN sides.own THEN 0 ELSE counts.support_count END) AS less_one
FROM counts
INNER JOIN $sides AS sides ON sides.part = counts.part
GROUP BY counts.id, sides.cell;

-- name: with_x
-- One row per left side, X in it, and cell that has a basket with X.
WITH links AS (
    SELECT DISTINCT tests.rest, tests.antecedent FROM $tests AS tests
)

SELECT links.rest, links.antecedent, own.cell, own.less_one AS with_x, rests.at_size - own.at_size AS without_x
FROM $in_cells AS own
INNER JOIN links ON links.antecedent = own.id
LEFT JOIN $in_cells AS rests ON rests.id = links.rest AND rests.cell = own.cell
WHERE own.less_one > 0;

-- name: pools
-- One row per cell that is pooled with another, with its pool. A cell that has no basket without X
-- joins the next larger one that has, or else the largest; otherwise kits, and tables whose rows all have one size,
-- could never be tested.
WITH lonely AS MATERIALIZED (
    SELECT own.rest, own.antecedent, own.cell, cells.stratum
    FROM $with_x AS own
    INNER JOIN $cells AS cells ON cells.cell = own.cell
    WHERE own.without_x = 0
),

free AS (
    SELECT links.rest, links.antecedent, rests.cell, cells.stratum
    FROM $in_cells AS rests
    INNER JOIN $cells AS cells ON cells.cell = rests.cell
    INNER JOIN (SELECT DISTINCT lonely.rest, lonely.antecedent, lonely.stratum FROM lonely) AS links
        ON links.rest = rests.id AND links.stratum = cells.stratum
    LEFT JOIN $in_cells AS own ON own.id = links.antecedent AND own.cell = rests.cell
    WHERE rests.at_size > coalesce(own.at_size, 0)
),

joining AS (
    SELECT
        lonely.rest,
        lonely.antecedent,
        lonely.cell,
        coalesce(min(free.cell) FILTER (WHERE free.cell > lonely.cell), max(free.cell)) AS pool
    FROM free
    INNER JOIN lonely
        ON lonely.rest = free.rest AND lonely.antecedent = free.antecedent AND lonely.stratum = free.stratum
    GROUP BY lonely.rest, lonely.antecedent, lonely.cell
),

members AS (
    SELECT DISTINCT joining.rest, joining.antecedent, unnest([joining.cell, joining.pool]) AS cell, joining.pool
    FROM joining
)

SELECT
    members.rest,
    members.antecedent,
    members.cell,
    members.pool,
    coalesce(own.less_one, 0) AS with_x,
    rests.at_size - coalesce(own.at_size, 0) AS without_x
FROM members
LEFT JOIN $in_cells AS rests ON rests.id = members.rest AND rests.cell = members.cell
LEFT JOIN $in_cells AS own ON own.id = members.antecedent AND own.cell = members.cell;

-- name: batched
-- One row per test, with its batch, which has at most `room` tables. Tests that share a consequent come together.
WITH sizes AS (
    SELECT own.rest, own.antecedent, count(*) AS cells FROM $with_x AS own
    GROUP BY own.rest, own.antecedent
)

SELECT tests.*, sum(sizes.cells) OVER (ORDER BY tests.others, tests.rule_id, tests.rest) // $room AS batch
FROM $tests AS tests
INNER JOIN sizes ON sizes.rest = tests.rest AND sizes.antecedent = tests.antecedent;

-- name: batches
-- One row per batch.
SELECT DISTINCT batched.batch FROM $batched AS batched
ORDER BY batched.batch;

-- name: batch
-- The tests of one batch.
SELECT batched.* FROM $batched AS batched
WHERE batched.batch = $number;

-- name: tables
-- One row per test and cell, under the number of its pool if it has one: `together` of `x` and `y` baskets among `n`.
WITH wholes AS (
    SELECT counts.* FROM $in_cells AS counts
    WHERE counts.id IN (SELECT tests.whole FROM $tests AS tests)
),

others AS (
    SELECT counts.id, counts.cell, counts.at_size FROM $in_cells AS counts
    WHERE counts.at_size > 0 AND counts.id IN (SELECT tests.others FROM $tests AS tests)
)

SELECT
    tests.rule_id,
    tests.rest,
    own.with_x AS x,
    own.with_x + own.without_x AS n,
    coalesce(wholes.less_one, 0) AS together,
    together + coalesce(others.at_size, 0) - coalesce(wholes.at_size, 0) AS y,
    $cell AS cell
FROM $rows AS own
INNER JOIN $tests AS tests ON tests.rest = own.rest AND tests.antecedent = own.antecedent
LEFT JOIN wholes ON wholes.id = tests.whole AND wholes.cell = own.cell
LEFT JOIN others ON others.id = tests.others AND others.cell = own.cell;

-- name: unpooled
-- The other cells, each of which is a table by itself.
SELECT own.*  -- noqa: AM04
FROM $with_x AS own
ANTI JOIN $pools AS pools
    ON pools.rest = own.rest AND pools.antecedent = own.antecedent AND pools.cell = own.cell;

-- name: summed
-- One row per test and cell or pool.
SELECT t.rule_id, t.rest, t.cell, t.x, t.n, t.together, t.y FROM $single AS t
UNION ALL
SELECT t.rule_id, t.rest, t.cell, sum(t.x) AS x, sum(t.n) AS n, sum(t.together) AS together, sum(t.y) AS y
FROM $pooled AS t
GROUP BY t.rule_id, t.rest, t.cell;

-- name: sums
-- One row per test. The 2×2 tables are added up as Mantel and Haenszel do: the count that was seen, its expectation,
-- and its hypergeometric variance. Rounding keeps the order of the sums out of the answer.
SELECT
    t.rule_id,
    t.rest,
    sum(t.together) AS seen,
    round(sum(t.x * t.y / t.n), 9) AS expected,
    round(sum(t.x * (t.n - t.x) * t.y * (t.n - t.y) / (t.n * t.n * greatest(t.n - 1, 1))), 10) AS variance
FROM $tables AS t
GROUP BY t.rule_id, t.rest;

-- name: no_sums
-- No row, in the same shape.
SELECT 0 AS rule_id, 0 AS rest, 0e0 AS seen, 0e0 AS expected, 0e0 AS variance
WHERE FALSE;

-- name: log_p
-- Bennett's bound on the log of the chance of so many `extra` beyond what is expected, given a `variance`. Unlike the
-- normal approximation, it holds at the tiny levels that a search needs.
SELECT CASE WHEN $extra > 0 AND variance > 0 THEN $extra - (variance + $extra) * ln(1 + $extra / variance) ELSE 0 END;

-- name: weakest
-- One row per rule, with the figures of its weakest test.
WITH bounds AS (
    SELECT sums.*, $log_p AS log_p FROM $sums AS sums
)

SELECT b.rule_id, b.expected, b.variance, b.log_p
FROM bounds AS b
QUALIFY row_number() OVER (PARTITION BY b.rule_id ORDER BY round(b.log_p, 6) DESC, b.expected DESC, b.rest ASC) = 1;
