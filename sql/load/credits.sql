-- A return that finds nothing to cancel in its own basket comes off the value of the same customer's purchases of
-- that item: the latest first, the same day included, and never below zero. Decimals add up to the same in any order.
-- noqa: disable=AM04,RF02,RF03

-- name: credits
-- One row per basket and item of which more was returned than bought there. Some shops give a refund no minus sign.
WITH lines AS (
    SELECT lines.*, spellings.item_id, min($customer) OVER (PARTITION BY $keys) AS buyer
    FROM $returned AS lines
    LEFT JOIN (SELECT DISTINCT spelling, item_id FROM $spellings AS spellings) AS spellings  -- noqa: ST05
        ON spellings.spelling = lines.spelling
)

SELECT
    lines.item_id,
    lines.buyer AS customer,
    CAST(max($date) AS DATE) AS day,
    sum(try_cast(lines.value AS DECIMAL(38, 9))) AS net,
    CASE WHEN max(lines.quantity) <= 0 THEN abs(net) ELSE -net END AS amount
FROM lines
GROUP BY $keys, lines.buyer, lines.item_id, CASE WHEN lines.item_id IS NULL THEN lines.spelling END
HAVING sum(lines.quantity) < -1e-9 AND amount > 0;

-- name: lessened
-- One row per purchase that a credit reaches. Purchases raise a customer's balance for an item, and credits lower it.
-- What is left of a purchase is how far the balance stays, ever after, above where it stood before.
WITH lines AS (
    SELECT
        $keys,
        baskets.customer,
        baskets.date,
        unnest(coalesce(baskets.line_items, baskets.items)) AS item_id,
        unnest(baskets.line_values) AS value
    FROM $baskets AS baskets
    WHERE baskets.date IS NOT NULL AND baskets.customer IN (SELECT credits.customer FROM $credits AS credits)
),

purchases AS (
    SELECT $keys, lines.customer, lines.item_id, lines.date, sum(try_cast(lines.value AS DECIMAL(38, 9))) AS amount
    FROM lines
    SEMI JOIN $credits AS credits ON credits.customer = lines.customer AND credits.item_id = lines.item_id
    GROUP BY ALL
    HAVING amount > 0
),

events AS (
    SELECT purchases.*, CAST(purchases.date AS DATE) AS day FROM purchases
    UNION ALL BY NAME
    SELECT credits.customer, credits.item_id, credits.day, -credits.amount AS amount FROM $credits AS credits
    WHERE credits.day IS NOT NULL
),

balances AS (
    SELECT events.*, sum(events.amount) OVER in_turn AS balance, row_number() OVER in_turn AS turn
    FROM events
    WINDOW in_turn AS (
        PARTITION BY events.customer, events.item_id
        ORDER BY events.day, events.date NULLS LAST, try_cast(events.key_1 AS DOUBLE), $keys
        ROWS UNBOUNDED PRECEDING
    )
),

lowest AS (
    SELECT b.*, min(b.balance) OVER (PARTITION BY b.customer, b.item_id ORDER BY b.turn DESC) AS lowest
    FROM balances AS b
)

SELECT $keys, lowest.item_id, lowest.amount, least(lowest.balance - lowest.lowest, lowest.amount) AS taken
FROM lowest
WHERE lowest.amount > 0 AND taken > 0;

-- name: credited
-- One row per basket. What is left of an item stands on its first line, and `values_as_read` lets a later run net anew.
WITH lessened AS (
    SELECT $keys, list(l.item_id) AS items, list(CAST(l.amount - l.taken AS DOUBLE)) AS left_over
    FROM $lessened AS l
    GROUP BY $keys
)

SELECT
    baskets.* REPLACE (
        CASE  -- noqa: PRS
            WHEN lessened.items IS NULL THEN baskets.line_values
            ELSE list_transform(
                coalesce(baskets.line_items, baskets.items),
                lambda item, line: CASE
                    WHEN NOT list_contains(lessened.items, item) THEN baskets.line_values[line]
                    WHEN list_position(coalesce(baskets.line_items, baskets.items), item) < line THEN 0
                    ELSE lessened.left_over[list_position(lessened.items, item)]
                END
            )
        END AS line_values
    ),
    CASE WHEN lessened.items IS NOT NULL THEN baskets.line_values END AS values_as_read
FROM $baskets AS baskets
LEFT JOIN lessened USING ($keys);  -- noqa: ST07
