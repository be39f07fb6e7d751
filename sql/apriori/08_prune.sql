-- One row per joined itemset whose subsets are all frequent. The others are pruned: no itemset is in more
-- baskets than a subset of it (the Apriori principle).
SELECT joined.id, joined.parent, joined.item
FROM $joined AS joined
ANTI JOIN $subsets AS subsets ON subsets.itemset = joined.id AND subsets.subset IS NULL
