-- One row per parent and later frequent item. Those that some basket holds are just what AIS and SETM generate,
-- and the items of the parent's conditional base in FP-growth.
SELECT parents.id AS parent, lattice.item, CAST(NULL AS INTEGER) AS dropped
FROM $parents AS parents
INNER JOIN lattice ON lattice.size = 1 AND lattice.item > parents.item
WHERE parents.place <= $most AND lattice.item = coalesce(parents.needed, lattice.item);

-- name: to_count
-- One row per candidate that is not pruned, in the shape of the lattice. Its id is negative, to be unlike any there.
SELECT -1 - found.rowid AS id, found.parent, found.item, $size AS size
FROM $found AS found
WHERE found.dropped IS NULL;

-- name: counted
-- One row per candidate, with its count unless it was pruned.
SELECT
    found.parent,
    found.item,
    CASE WHEN found.dropped IS NULL THEN coalesce(counts.support_count, 0) END AS support_count,
    found.dropped
FROM $found AS found
LEFT JOIN $counts AS counts ON counts.id = -1 - found.rowid
WHERE $joins OR counts.id IS NOT NULL;

-- name: uncounted
-- The same rows, where there are no baskets to count in.
SELECT found.*, NULL AS support_count FROM $found AS found;  -- noqa: AM04
