-- Counts given itemsets in each part of the baskets: all of them, a store's, a customer's, or one basket.
-- `held` has a row for each basket and item in it, with the basket's number and its part, which is never null.
-- `itemsets` is shaped as the lattice is: each row is a parent and one more item, and the parents are there too.

-- name: words
-- One row per wanted item, part, and block of 64 baskets in which it occurs, with a bit for each basket.
SELECT
    held.item,
    held.part,
    held.basket >> 6 AS block,
    bit_or(CAST(1 AS UBIGINT) << CAST(held.basket & 63 AS UTINYINT)) AS word
FROM $held AS held
WHERE held.item IN (SELECT itemsets.item FROM $itemsets AS itemsets)
GROUP BY held.item, held.part, held.basket >> 6;

-- name: singles
-- One row per itemset of one item and word of that item.
SELECT itemsets.id, words.part, words.block, words.word
FROM $words AS words
INNER JOIN $itemsets AS itemsets ON itemsets.item = words.item AND itemsets.size = 1;

-- name: extended
-- One row per itemset of the next size and word in which it occurs: its parent's bits AND its last item's.
-- With an inner join, DuckDB might start by pairing every itemset with every word of its last item.
SELECT itemsets.id, parents.part, parents.block, parents.word & words.word AS word
FROM $parents AS parents
INNER JOIN $itemsets AS itemsets ON itemsets.parent = parents.id
LEFT JOIN $words AS words ON words.item = itemsets.item AND words.part = parents.part AND words.block = parents.block
WHERE (parents.word & coalesce(words.word, 0)) <> 0;

-- name: totals
-- One row per itemset and part in which it occurs.
SELECT hits.id, hits.part, CAST(sum(bit_count(hits.word)) AS BIGINT) AS support_count
FROM $hits AS hits
GROUP BY hits.id, hits.part;
