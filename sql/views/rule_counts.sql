-- One row per rule of `keys`, with the names of both sides and the counts that every measure comes from.
-- noqa: disable=AM04,RF03
SELECT
    CAST(antecedents.items AS VARCHAR[]) AS antecedent,
    CAST(consequents.items AS VARCHAR[]) AS consequent,
    keyed.support_count,
    antecedents.support_count AS antecedent_count,
    consequents.support_count AS consequent_count,
    keyed.* EXCLUDE (support_count)
FROM $keys AS keyed
INNER JOIN $itemsets AS antecedents ON antecedents.id = keyed.antecedent_id
INNER JOIN $itemsets AS consequents ON consequents.id = keyed.consequent_id
