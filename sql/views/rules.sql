-- One row per rule of `rule_counts`, with the usual measures. Each is one division of exact products, so that equal
-- fractions tie exactly. A measure that would be 0/0 is null: NaN would pass `lift > 1` and sort first.
-- noqa: disable=AM04,RF03
WITH cells AS (
    SELECT r.*, CAST(r.antecedent_count AS DOUBLE) * r.consequent_count AS xy, CAST($baskets AS DOUBLE) AS n
    FROM $rules AS r
)

SELECT
    c.* EXCLUDE (xy, n, rule_id),
    c.support_count / c.n AS support,
    c.support_count / nullif(c.antecedent_count, 0) AS confidence,
    c.support_count * c.n / nullif(c.xy, 0) AS lift,
    (c.support_count * c.n - c.xy) / (c.n * c.n) AS leverage,
    CASE
        WHEN c.antecedent_count = 0 THEN NULL
        WHEN c.support_count = c.antecedent_count THEN CAST('infinity' AS DOUBLE)
        ELSE (c.n - c.consequent_count) * c.antecedent_count / (c.n * (c.antecedent_count - c.support_count))
    END AS conviction,
    c.rule_id
FROM cells AS c
