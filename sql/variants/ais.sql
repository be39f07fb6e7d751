-- AIS and SETM extend the itemsets that each basket holds, where Apriori joins and prunes.

-- name: item_hits
-- One row per basket and frequent item in it, as an itemset: C′ of the first pass.
SELECT
    occurrences.basket,
    CAST(occurrences.item AS BIGINT) AS id,
    CAST(0 AS BIGINT) AS parent,
    occurrences.item
FROM $occurrences AS occurrences;

-- name: extensions
-- One row per basket, frequent itemset in it, and later frequent item in it. Nothing is pruned.
SELECT held.basket, held.id AS parent, later.item
FROM $held AS held
INNER JOIN $item_hits AS later ON later.basket = held.basket AND later.item > held.item;

-- name: extension_counts
-- One row per candidate that some basket gave rise to.
SELECT extensions.parent, extensions.item, count(*) AS support_count
FROM $extensions AS extensions
GROUP BY extensions.parent, extensions.item;

-- name: held
-- One row per basket and frequent itemset in it.
SELECT extensions.basket, frequent.id, frequent.item
FROM $extensions AS extensions
INNER JOIN $frequent AS frequent ON frequent.parent = extensions.parent AND frequent.item = extensions.item;
