-- Tests whether a pair's odds ratio differs between a group of baskets and the rest. Lift moves with the size of
-- baskets and with how common the items are; the odds ratio among baskets of one size does not.
-- noqa: disable=AL03,AM04,RF02,RF03

-- name: placed
-- One row per basket, shaped for queries/stratified.sql. Baskets share a place if they are of one group, one month and
-- one value of `mine --within`. Otherwise two items that share a season would seem stronger on the longer side.
SELECT baskets.*, dense_rank() OVER (ORDER BY baskets.number, baskets.month, baskets.within) AS place
FROM $baskets AS baskets;

-- name: places
-- One row per place, with the number of its group.
SELECT DISTINCT placed.place, placed.number FROM $placed AS placed;

-- name: pairs
-- One row per frequent pair with no fee, as a test of evidence/1_chance.sql, with its rarer item on the left. Baskets
-- are grouped by their size without the left item.
SELECT 0 AS rest, lattice.id AS whole, lattice.id AS rule_id, lattice.parent AS antecedent, lattice.item AS others
FROM lattice
ANTI JOIN $fees AS fees ON fees.item_id IN (lattice.parent, lattice.item)
WHERE lattice.size = 2 AND lattice.listed;

-- name: needed_counts
-- The counts of some tests' pairs and items.
SELECT counts.* FROM $counts AS counts
WHERE counts.id IN (SELECT unnest([tests.whole, tests.antecedent, tests.others]) FROM $tests AS tests);

-- name: tables
-- One row per test and cell that holds both items: its 2×2 table, and its group.
SELECT t.rule_id, places.number, t.x, t.y, t.n, t.together
FROM $in_cells AS t
INNER JOIN $cells AS cells ON cells.cell = t.cell
INNER JOIN $places AS places ON places.place = cells.stratum
WHERE t.y > 0;

-- name: scores
-- One row per test and group: a score test. One odds ratio, `psi`, is pooled over all tables as Mantel and Haenszel do.
-- `fit` is the count that it predicts in a table. `surplus` is what the group has beyond that, and its rest has less.
WITH tables AS MATERIALIZED (
    SELECT t.* FROM $tables AS t
),

pooled AS (
    SELECT
        t.rule_id,
        sum(t.together * (t.n - t.x - t.y + t.together) / t.n) AS agree,
        sum((t.x - t.together) * (t.y - t.together) / t.n) AS differ,
        least(greatest(agree / greatest(differ, 1e-12), 1e-6), 1e6) AS psi
    FROM tables AS t
    GROUP BY t.rule_id
),

-- Each figure has a step of its own, since DuckDB works an alias out again wherever the same step uses it.
linear AS (
    SELECT t.*, p.psi * t.x * t.y AS product, p.psi - 1 AS excess, t.n + (p.psi - 1) * (t.x + t.y) AS s
    FROM tables AS t
    INNER JOIN pooled AS p ON p.rule_id = t.rule_id
),

fits AS (
    SELECT t.*, 2 * t.product / (t.s + sqrt(greatest(t.s * t.s - 4 * t.excess * t.product, 0))) AS fit
    FROM linear AS t
),

inverses AS (
    SELECT
        t.*,
        1 / t.fit AS a,
        1 / greatest(t.x - t.fit, 1e-12) AS b,
        1 / greatest(t.y - t.fit, 1e-12) AS c,
        1 / greatest(t.n - t.x - t.y + t.fit, 1e-12) AS d
    FROM fits AS t
),

fitted AS (
    SELECT t.*, 1 / (t.a + t.b + t.c + t.d) AS variance FROM inverses AS t
),

own AS MATERIALIZED (
    SELECT
        f.rule_id,
        f.number,
        sum(f.x * f.y / f.n) AS expected,
        sum(f.together - f.fit) AS t,
        sum(f.variance) AS w,
        sum(f.variance * f.variance * f.variance * (f.a * f.a - f.b * f.b - f.c * f.c + f.d * f.d)) AS k
    FROM fitted AS f
    GROUP BY f.rule_id, f.number
),

every AS (
    SELECT own.rule_id, sum(own.expected) AS expected, sum(own.t) AS t, sum(own.w) AS w, sum(own.k) AS k
    FROM own
    GROUP BY own.rule_id
),

sums AS (
    SELECT
        every.rule_id,
        groups.number,
        own.expected AS expected_a,
        every.expected - coalesce(own.expected, 0) AS expected_b,
        own.t AS t_a,
        every.t - own.t AS t_b,
        own.w AS w_a,
        CASE WHEN every.w - own.w > 1e-9 THEN every.w - own.w END AS w_b,
        own.k AS k_a,
        every.k - own.k AS k_b
    FROM every
    CROSS JOIN $groups AS groups
    LEFT JOIN own ON own.rule_id = every.rule_id AND own.number = groups.number
),

-- The normal curve makes far too much of a few baskets where next to none were expected, as on a small side. So half
-- a basket is taken off, and where the skew is toward the surplus, the tail is that of a Poisson count with that skew.
spread AS (
    SELECT
        sums.*,
        sums.w_a / (sums.w_a + sums.w_b) AS share,
        sums.t_a * (1 - share) - sums.t_b * share AS surplus,
        sums.w_b * share AS variance,
        greatest(abs(surplus) - 0.5, 0) AS beyond,
        pow(1 - share, 3) * sums.k_a - pow(share, 3) * sums.k_b AS skew,
        greatest(sign(surplus) * beyond * skew / variance / variance, 1e-4) AS u
    FROM sums
)

SELECT
    s.rule_id,
    s.number,
    s.expected_a,
    s.expected_b,
    s.surplus,
    s.beyond * s.beyond / s.variance * 2 * ((1 + s.u) * ln(1 + s.u) - s.u) / s.u / s.u AS square
FROM spread AS s;

-- name: totals
-- One row per itemset and group, with its baskets there and in the rest. 0 is the empty set.
WITH parts AS (
    SELECT parts.part, places.number, sum(parts.baskets) AS baskets
    FROM $parts AS parts
    INNER JOIN $places AS places ON places.place = parts.place
    GROUP BY parts.part, places.number
),

counts AS (
    SELECT counts.id, parts.number, counts.support_count
    FROM $counts AS counts
    INNER JOIN parts ON parts.part = counts.part
    UNION ALL
    SELECT 0 AS id, parts.number, parts.baskets AS support_count FROM parts
),

own AS (
    SELECT counts.id, counts.number, sum(counts.support_count) AS baskets FROM counts
    GROUP BY counts.id, counts.number
),

every AS (
    SELECT own.id, sum(own.baskets) AS baskets FROM own
    GROUP BY own.id
)

SELECT
    every.id,
    groups.number,
    CAST(coalesce(own.baskets, 0) AS BIGINT) AS a,
    CAST(every.baskets - a AS BIGINT) AS b
FROM every
CROSS JOIN $groups AS groups
LEFT JOIN own ON own.id = every.id AND own.number = groups.number;

-- name: one_way
-- One row per group and pair that has the minimum count on both sides together.
SELECT
    pairs.rule_id,
    pairs.antecedent AS x,
    pairs.others AS y,
    together.number,
    together.a AS support_count_a,
    together.a * CAST(every.a AS DOUBLE) / nullif(xs.a, 0) / nullif(ys.a, 0) AS lift_a,
    together.a / nullif(round(scores.expected_a, 9), 0) AS adjusted_lift_a,
    together.b AS support_count_b,
    together.b * CAST(every.b AS DOUBLE) / nullif(xs.b, 0) / nullif(ys.b, 0) AS lift_b,
    together.b / nullif(round(scores.expected_b, 9), 0) AS adjusted_lift_b,
    least(xs.a, xs.b, ys.a, ys.b) > 0 AS is_comparable,
    scores.surplus,
    scores.square
FROM $totals AS together
INNER JOIN $pairs AS pairs ON pairs.rule_id = together.id
INNER JOIN $totals AS xs ON xs.id = pairs.antecedent AND xs.number = together.number
INNER JOIN $totals AS ys ON ys.id = pairs.others AND ys.number = together.number
INNER JOIN $totals AS every ON every.id = 0 AND every.number = together.number
LEFT JOIN $scores AS scores ON scores.rule_id = pairs.rule_id AND scores.number = together.number
WHERE together.a + together.b >= $min_count;

-- name: comparisons
-- One row: how many can be made.
SELECT count(*) AS comparisons FROM $one_way AS compared
WHERE compared.is_comparable;

-- name: p_adjusted
-- Both tails of the normal curve, by Börjesson and Sundberg's formula, which is within 0.3%; times the tests.
SELECT least($tests * sqrt(2 / pi()) * exp(-$square / 2) / (0.661 * sqrt($square) + 0.339 * sqrt($square + 5.51)), 1);

-- name: hopeful
-- The rows whose p-value is below 1. The later steps can only raise it, so only these need them.
SELECT one_way.* FROM $one_way AS one_way
WHERE one_way.square IS NOT NULL AND $square_p < 1;

-- name: reversed_pairs
-- One row per hopeful pair, as a test the other way round, under a negative number.
SELECT pairs.rest, pairs.whole, -pairs.rule_id AS rule_id, pairs.others AS antecedent, pairs.antecedent AS others
FROM $pairs AS pairs
SEMI JOIN $hopeful AS hopeful ON hopeful.rule_id = pairs.rule_id;

-- name: compared
-- The rows of `one_way`, with the weaker evidence of the two ways round. They must agree.
SELECT
    c.* REPLACE (CASE WHEN c.surplus * reversed.surplus > 0 THEN least(c.square, reversed.square) ELSE 0 END AS square)
FROM $one_way AS c
LEFT JOIN $reversed_scores AS reversed ON reversed.rule_id = -c.rule_id AND reversed.number = c.number;

-- name: regulars
-- One row per basket of a customer who has several, with a part for that customer in its group.
SELECT dense_rank() OVER (ORDER BY placed.customer, placed.number) AS part, placed.customer, placed.number, placed.items
FROM $placed AS placed
SEMI JOIN $people AS people ON people.customer = placed.customer AND people.baskets > 1
ORDER BY part;

-- name: kish
-- One row per itemset that regulars bought, and group: the larger of its sides' design effects, Σn² ÷ Σn.
WITH parts AS (
    SELECT DISTINCT regulars.part, regulars.customer, regulars.number FROM $regulars AS regulars
),

counts AS (
    SELECT
        counts.id,
        parts.number,
        counts.support_count AS own,
        sum(counts.support_count) OVER (PARTITION BY counts.id, parts.customer) AS total
    FROM $by_customer AS counts
    INNER JOIN parts ON parts.part = counts.part
),

pairs AS (
    SELECT
        counts.id,
        counts.number,
        sum(counts.own * (counts.own - 1)) AS within_group,
        sum(counts.own * (2 * counts.total - counts.own - 1)) AS touching_group,
        sum(counts.own * (counts.total - 1)) AS starting_in_group
    FROM counts
    GROUP BY counts.id, counts.number
),

every AS (
    SELECT pairs.id, sum(pairs.starting_in_group) AS pairs FROM pairs
    GROUP BY pairs.id
)

SELECT
    totals.id,
    totals.number,
    1 + greatest(
        coalesce(pairs.within_group, 0) / greatest(totals.a, 1),
        (every.pairs - coalesce(pairs.touching_group, 0)) / greatest(totals.b, 1)
    ) AS kish
FROM $totals AS totals
INNER JOIN every ON every.id = totals.id
LEFT JOIN pairs ON pairs.id = totals.id AND pairs.number = totals.number;

-- name: tested
-- One row per group and pair. The evidence is divided by the largest design effect of the pair and its items.
-- An odds ratio can move while the figures that are shown do not, so the adjusted lifts must be apart the same way.
WITH discounted AS (
    SELECT
        c.*,
        greatest(1, xs.kish, ys.kish, pairs.kish) AS design_effect,
        c.square / design_effect AS fair,
        c.surplus > 0 AS is_up,
        CASE WHEN is_up THEN c.adjusted_lift_a ELSE c.adjusted_lift_b END AS higher,
        CASE WHEN is_up THEN c.adjusted_lift_b ELSE c.adjusted_lift_a END AS lesser
    FROM $compared AS c
    LEFT JOIN $kish AS xs ON xs.id = c.x AND xs.number = c.number
    LEFT JOIN $kish AS ys ON ys.id = c.y AND ys.number = c.number
    LEFT JOIN $kish AS pairs ON pairs.id = c.rule_id AND pairs.number = c.number
    WHERE $every OR c.square > 0
)

SELECT
    d.*,
    CASE WHEN d.is_comparable THEN $fair_p END AS p_adjusted,
    d.higher >= d.lesser + 0.1 * greatest(d.lesser, 1) AS is_apart,
    (p_adjusted <= $alpha AND is_apart) IS TRUE AS differs
FROM discounted AS d;

-- name: found
-- One row per group and pair that differs, shaped for mirrors.sql.
SELECT tested.rule_id AS id, tested.number, tested.is_up, tested.fair AS evidence FROM $tested AS tested
WHERE tested.differs;

-- name: contested
-- Two tests per pair that is stronger in some groups and weaker in others.
WITH tests AS (
    SELECT pairs.* FROM $pairs AS pairs
    UNION ALL
    SELECT reversed.* FROM $reversed_pairs AS reversed
)

SELECT tests.* FROM tests
SEMI JOIN $outliers AS outliers ON outliers.id = tests.whole;

-- name: other_tables
-- Their tables, without the groups that stand out.
SELECT t.* FROM $tables AS t
ANTI JOIN $outliers AS outliers ON outliers.id = abs(t.rule_id) AND outliers.number = t.number;

-- name: found_again
-- One row per group and pair that differs from those other groups too.
WITH discounted AS (
    SELECT t.rule_id, t.number, s.surplus, least(s.square, reversed.square) / t.design_effect AS fair
    FROM $tested AS t
    INNER JOIN $other_scores AS s ON s.rule_id = t.rule_id AND s.number = t.number
    INNER JOIN $other_scores AS reversed ON reversed.rule_id = -t.rule_id AND reversed.number = t.number
    WHERE s.surplus * reversed.surplus > 0
)

SELECT d.rule_id AS id, d.number, d.surplus > 0 AS is_up FROM discounted AS d
WHERE $fair_p <= $alpha;

-- name: changes
-- One row per change, or with --all per group and pair.
SELECT
    CAST(groups.value AS VARCHAR) AS "group",
    [xs.item] AS antecedent,
    [ys.item] AS consequent,
    CASE
        WHEN NOT t.is_comparable THEN 'not comparable'
        WHEN NOT t.differs THEN 'none shown'
        WHEN mirrors.id IS NOT NULL THEN 'mirror'
        WHEN t.support_count_b = 0 THEN 'only here'
        WHEN t.support_count_a = 0 THEN 'only there'
        WHEN t.is_up THEN 'stronger'
        ELSE 'weaker'
    END AS change,
    t.p_adjusted,
    t.support_count_a,
    t.lift_a,
    t.adjusted_lift_a,
    t.support_count_b,
    t.lift_b,
    t.adjusted_lift_b,
    row_number() OVER (
        ORDER BY
            t.differs AND mirrors.id IS NULL DESC,
            t.is_comparable DESC,
            round(t.fair, 6) DESC,
            t.number ASC,
            xs.item ASC,
            ys.item ASC
    ) AS rank
FROM $tested AS t
INNER JOIN $groups AS groups ON groups.number = t.number
INNER JOIN item_names AS xs ON xs.item_id = t.x
INNER JOIN item_names AS ys ON ys.item_id = t.y
LEFT JOIN $mirrors AS mirrors ON mirrors.id = t.rule_id AND mirrors.number = t.number
WHERE $every OR (t.differs AND mirrors.id IS NULL);

-- name: habits
-- One row: the differences that are lost when repeats are discounted.
SELECT count(*) AS habits FROM $tested AS tested
WHERE tested.is_apart AND tested.p_adjusted > $alpha AND $square_p <= $alpha;

-- name: chosen
-- The changes that pass the item filters.
SELECT changes.* FROM $changes AS changes
WHERE
    list_has_all(changes.antecedent || changes.consequent, $required)
    AND NOT list_has_any(changes.antecedent || changes.consequent, $excluded);
