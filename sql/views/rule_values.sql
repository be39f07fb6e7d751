-- One row per rule of `rules`, with what its items earned. `hits` has a row per itemset and basket that holds it.
-- noqa: disable=AM04,RF03
WITH earned AS (
    SELECT hits.id, CAST(sum(hits.value) AS DOUBLE) AS value
    FROM $hits AS hits
    GROUP BY hits.id
)

SELECT
    r.* EXCLUDE (rule_id),
    earned.value,
    r.rule_id
FROM $rules AS r
INNER JOIN rule_keys ON rule_keys.rule_id = r.rule_id
INNER JOIN earned ON earned.id = rule_keys.itemset_id
