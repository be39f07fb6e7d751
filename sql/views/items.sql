-- One row per item, rare ones too.
-- noqa: disable=AM04,RF03
SELECT
    -- item: The item's name as shown.
    item_names.item,
    -- code: The item's code; its name, unless it was mined with --label.
    item_names.code,
    -- support_count: The number of baskets that hold the item.
    item_supports.support_count,
    -- support (share): support_count as a share of all baskets.
    item_supports.support_count / $baskets AS support,
    item_facts.* EXCLUDE (item_id)
FROM item_names
INNER JOIN item_supports ON item_supports.item_id = item_names.item_id
INNER JOIN $facts AS item_facts ON item_facts.item_id = item_names.item_id
