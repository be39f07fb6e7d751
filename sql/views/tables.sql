-- One row per distinct 2×2 table, with the number of rules that have it. Fisher's test has no direction.
SELECT
    r.support_count AS together,
    least(r.antecedent_count, r.consequent_count) AS x,
    greatest(r.antecedent_count, r.consequent_count) AS y,
    CAST($baskets AS DOUBLE) AS n,
    count(*) AS rules
FROM $rules AS r
GROUP BY together, x, y
