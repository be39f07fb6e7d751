-- One row per item, rare ones too.
-- noqa: disable=AM04,RF03
SELECT
    item_names.item,
    item_names.code,
    item_supports.support_count,
    item_supports.support_count / $baskets AS support,
    item_facts.* EXCLUDE (item_id)
FROM item_names
INNER JOIN item_supports ON item_supports.item_id = item_names.item_id
INNER JOIN $facts AS item_facts ON item_facts.item_id = item_names.item_id
