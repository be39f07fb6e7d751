-- One row per rule of `keys`, with the names of both sides and the counts that every measure comes from.
-- noqa: disable=AM04,RF03
SELECT
    -- antecedent: The items on the left (if), sorted.
    CAST(antecedents.items AS VARCHAR[]) AS antecedent,
    -- consequent: The items on the right (then), sorted.
    CAST(consequents.items AS VARCHAR[]) AS consequent,
    -- support_count: The number of baskets that hold all of the items.
    keyed.support_count,
    -- antecedent_count: The number of baskets that hold the antecedent.
    antecedents.support_count AS antecedent_count,
    -- consequent_count: The number of baskets that hold the consequent.
    consequents.support_count AS consequent_count,
    keyed.* EXCLUDE (support_count)
FROM $keys AS keyed
INNER JOIN $itemsets AS antecedents ON antecedents.id = keyed.antecedent_id
INNER JOIN $itemsets AS consequents ON consequents.id = keyed.consequent_id
