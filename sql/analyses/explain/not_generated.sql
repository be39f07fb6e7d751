-- One row: an itemset that never became a candidate.
SELECT
    list_sort($names) AS items,
    CAST(NULL AS BIGINT) AS support_count,
    'not generated' AS verdict,
    CAST($subset AS VARCHAR[]) AS infrequent_subset
LIMIT $limit  -- noqa: AM09
