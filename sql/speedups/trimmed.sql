-- One row per basket that could hold a frequent pair, without its rare items. Ids rise with how common an item is,
-- so those are the ones below `rarest`. Every later pass then has fewer items to pair.
-- noqa: disable=RF03
WITH trimmed AS (
    SELECT list_filter(baskets.items, lambda item: item >= $rarest) AS items
    FROM $baskets AS baskets
)

SELECT trimmed.items
FROM trimmed
WHERE len(trimmed.items) > 1
