-- One row per candidate and block, with the baskets there that hold it: the bits that its parent and last item share.
SELECT
    candidates.id,
    CAST(bit_count(a.w0 & b.w0) AS SMALLINT)
    + CAST(bit_count(a.w1 & b.w1) AS SMALLINT)
    + CAST(bit_count(a.w2 & b.w2) AS SMALLINT)
    + CAST(bit_count(a.w3 & b.w3) AS SMALLINT)
    + CAST(bit_count(a.w4 & b.w4) AS SMALLINT)
    + CAST(bit_count(a.w5 & b.w5) AS SMALLINT)
    + CAST(bit_count(a.w6 & b.w6) AS SMALLINT)
    + CAST(bit_count(a.w7 & b.w7) AS SMALLINT) AS baskets
FROM $bitmaps AS a
INNER JOIN $candidates AS candidates ON candidates.parent = a.id
INNER JOIN $item_bitmaps AS b ON b.id = candidates.item AND b.block = a.block
