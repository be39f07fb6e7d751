-- One row per way to join two frequent itemsets that differ only in their last item.
-- AB and AC have the parent A, and make ABC, whose parent is AB.
SELECT $last_id + row_number() OVER (ORDER BY a.id, b.item) AS id, a.id AS parent, b.item
FROM $frequent AS a
INNER JOIN $frequent AS b ON b.parent = a.parent AND b.item > a.item
