-- One row per rule of `rule_counts`, with the usual measures. Each is one division of exact products, so that equal
-- fractions tie exactly. A measure that would be 0/0 is null: NaN would pass `lift > 1` and sort first.
-- noqa: disable=AM04,RF03
WITH cells AS (
    SELECT r.*, CAST(r.antecedent_count AS DOUBLE) * r.consequent_count AS xy, CAST($baskets AS DOUBLE) AS n
    FROM $rules AS r
)

SELECT
    c.* EXCLUDE (xy, n, rule_id),
    -- support (share): support_count as a share of all baskets.
    c.support_count / c.n AS support,
    -- confidence (percent): The share of the baskets with the antecedent that also hold the consequent.
    c.support_count / nullif(c.antecedent_count, 0) AS confidence,
    -- lift (ratio): confidence over the consequent's share of all baskets; 1 is chance.
    c.support_count * c.n / nullif(c.xy, 0) AS lift,
    -- leverage (small): support less what independence would give; 0 is chance.
    (c.support_count * c.n - c.xy) / (c.n * c.n) AS leverage,
    -- conviction (ratio): How often the rule would fail by chance over how often it does; infinite at confidence 1.
    CASE
        WHEN c.antecedent_count = 0 THEN NULL
        WHEN c.support_count = c.antecedent_count THEN CAST('infinity' AS DOUBLE)
        ELSE (c.n - c.consequent_count) * c.antecedent_count / (c.n * (c.antecedent_count - c.support_count))
    END AS conviction,
    c.rule_id
FROM cells AS c
