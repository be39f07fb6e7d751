-- Two rows: a rule and its reverse, each with its counts and the other three cells of its 2×2 table.
WITH directions (direction, antecedent, consequent, antecedent_count, consequent_count) AS (
    VALUES (1, $antecedent, $consequent, $x, $y), (2, $consequent, $antecedent, $y, $x)
)

SELECT
    d.direction AS rule_id,
    d.antecedent,
    d.consequent,
    CAST($together AS BIGINT) AS support_count,
    CAST(d.antecedent_count AS BIGINT) AS antecedent_count,
    CAST(d.consequent_count AS BIGINT) AS consequent_count,
    CAST(d.antecedent_count - $together AS BIGINT) AS antecedent_only,
    CAST(d.consequent_count - $together AS BIGINT) AS consequent_only,
    CAST($baskets - $x + $together - $y AS BIGINT) AS neither_count,
    CAST($value AS DOUBLE) AS value
FROM directions AS d
