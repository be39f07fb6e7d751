-- One row per frequent itemset.
SELECT
    -- items: The items' names, sorted.
    CAST(lattice.items AS VARCHAR[]) AS items,
    -- size: The number of items in the itemset.
    lattice.size,
    -- support_count: The number of baskets that hold all of the items.
    lattice.support_count,
    -- support (share): support_count as a share of all baskets.
    lattice.support_count / $baskets AS support
FROM $lattice AS lattice
WHERE lattice.listed
