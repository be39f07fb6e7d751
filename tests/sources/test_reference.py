"""Public data sets, against the counts that pyfim and arules give."""

import pytest

import basketsql

RETAIL = {"item": "StockCode"}
MEMBERS = {"basket": ["Member_number", "Date"]}


@pytest.mark.parametrize(
    ("name", "options", "support", "confidence", "expected"),
    [
        ("store_ragged.csv", {}, 0.01, 0.3, (7501, 257, 63)),
        ("store_padded.csv", {}, 0.01, 0.3, (7501, 257, 63)),
        ("bakery.csv", {}, 0.01, 0.3, (9531, 63, 18)),
        ("bakery.csv", {"where": "Item <> 'NONE'"}, 0.01, 0.3, (9465, 61, 19)),
        ("member_purchases.csv", MEMBERS, 0.001, 0.1, (14963, 750, 131)),
        ("online_retail", {**RETAIL, "returns": "keep"}, 0.01, 0.5, (25900, 1087, 375)),
        ("online_retail", {**RETAIL, "where": "Quantity > 0"}, 0.01, 0.5, (20728, 1840, 825)),
        (
            "online_retail_slice.xlsx",
            {**RETAIL, "returns": "keep", "max_consequent": 1},
            0.03,
            0.5,
            (303, 32955, 246264),
        ),
        ("adult_baskets.csv.gz", {}, 0.1, 0.8, (48842, 2616, 12967)),
    ],
)
def test_counts(data, name, options, support, confidence, expected):
    with basketsql.mine(data / "real" / name, min_support=support, min_confidence=confidence, **options) as result:
        assert counts(result) == expected


def test_groceries_by_category(data):
    lookup = {"lookup": data / "real/groceries_hierarchy.csv", "on": "item", "item": "category"}
    limits = {"min_support": 0.01, "min_confidence": 0.5, "max_consequent": 1}
    with basketsql.mine(data / "real/groceries.csv", **lookup, **limits) as result:
        assert counts(result) == (9835, 625, 533)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("online_retail", "item='StockCode' or item='Description'"),
        ("member_purchases.csv", r"basket=\['Member_number', 'Date'\]"),
        ("adult.data.gz", "layout='table'"),
    ],
)
def test_nothing_is_guessed(data, name, message):
    with pytest.raises(basketsql.InputError, match=message):
        basketsql.mine(data / "real" / name)


def counts(result):
    sql = "SELECT baskets, (SELECT count(*) FROM itemsets), (SELECT count(*) FROM rules) FROM run"
    return result.sql(sql).fetchall()[0]
