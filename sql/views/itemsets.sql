-- One row per frequent itemset.
SELECT
    CAST(lattice.items AS VARCHAR[]) AS items,
    lattice.size,
    lattice.support_count,
    lattice.support_count / $baskets AS support
FROM $lattice AS lattice
WHERE lattice.listed
