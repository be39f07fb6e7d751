-- A fee is an item that is no product: postage, a tip, a deposit, or a placeholder such as NONE.
-- noqa: disable=RF02,RF03

-- name: by_name
-- One row per item whose whole name is a placeholder, or is made of words for a fee and words that go with those.
WITH named AS (
    SELECT item_names.item, regexp_extract_all(lower(item_names.item), '\pL+') AS words
    FROM item_names
)

SELECT named.item
FROM named
WHERE
    lower(trim(named.item, ' ()[]')) IN (
        'none', 'null', 'nan', 'n/a', '#n/a', 'unknown', 'unknown item', 'undefined', 'manual', 'misc', 'misc item',
        'misc items', 'coupon/misc items'
    )
    OR list_bool_and(list_transform(list_filter(named.words, lambda word: word NOT IN (
        'a', 'and', 'of', 'for', 'de', 'und', 'next', 'same', 'day', 'standard', 'express', 'priority', 'overnight',
        'free', 'flat', 'rate', 'economy', 'ground', 'international', 'domestic', 'local', 'home', 'saturday', 'extra',
        'additional', 'return', 'dotcom', 'amazon', 'ebay', 'paypal', 'bank', 'card', 'credit', 'service', 'booking',
        'processing', 'transaction', 'packing', 'packaging', 'bottle', 'can', 'crate', 'container', 'bag', 'cover',
        'order', 'small', 'driver', 'courier', 'cost', 'costs', 'sales', 'price', 'manual', 'bad', 'debt', 'cash'
    )), lambda word: word IN (
        'postage', 'carriage', 'shipping', 'delivery', 'freight', 'handling', 'fee', 'fees', 'charge', 'charges',
        'surcharge', 'commission', 'tip', 'tips', 'gratuity', 'deposit', 'discount', 'adjust', 'adjustment',
        'rounding', 'tax', 'vat', 'porto', 'versand', 'versandkosten', 'lieferkosten', 'pfand', 'gebühr', 'trinkgeld',
        'rabatt', 'frais', 'envío', 'verzendkosten'
    )));

-- name: paired
-- One row per item of a frequent pair.
SELECT DISTINCT CAST(unnest([lattice.parent, lattice.item]) AS INTEGER) AS item FROM lattice
WHERE lattice.size = 2;

-- name: by_value
-- At most one row: an item that makes most of the value of nearly all of the 20 pairs that earn most. A pair's value
-- is estimated from what its items earn in an average basket of theirs.
WITH worth AS (
    SELECT held.item, CAST(sum(held.value) AS DOUBLE) / min(item_supports.support_count) AS value
    FROM $held AS held
    INNER JOIN item_supports ON item_supports.item_id = held.item
    GROUP BY held.item
),

pairs AS (
    SELECT
        CASE WHEN a.value > b.value THEN a.item ELSE b.item END AS item,
        greatest(a.value, b.value) / nullif(a.value + b.value, 0) AS share
    FROM lattice
    INNER JOIN worth AS a ON a.item = lattice.parent
    INNER JOIN worth AS b ON b.item = lattice.item
    WHERE lattice.size = 2
    ORDER BY lattice.support_count * (a.value + b.value) DESC
    LIMIT 20
)

SELECT item_names.item
FROM pairs
INNER JOIN item_names ON item_names.item_id = pairs.item
WHERE pairs.share >= 0.8
GROUP BY item_names.item
HAVING count(*) >= 15;

-- name: ids
-- One row per fee.
SELECT item_names.item_id FROM item_names
WHERE list_contains($fees, item_names.item);

-- name: rules
-- One row per rule that holds a fee.
SELECT DISTINCT tests.rule_id FROM $tests AS tests
SEMI JOIN $fees AS fees ON fees.item_id IN (tests.item, tests.consequent);
