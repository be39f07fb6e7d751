import csv
from collections import Counter, defaultdict
from decimal import Decimal

import pytest

import basketsql


@pytest.fixture(scope="module")
def shop(fixtures):
    return basketsql.mine(
        fixtures / "shop.csv", item="product", value="quantity * unit_price", returns="keep", min_support=0.01
    )


@pytest.fixture(scope="module")
def earned(fixtures):
    orders = defaultdict(Counter)
    with (fixtures / "shop.csv").open() as file:
        for line in csv.DictReader(file):
            orders[line["order_id"]][line["product"]] += int(line["quantity"]) * Decimal(line["unit_price"])
    return lambda items: float(
        sum(order[item] for order in orders.values() if order.keys() >= {*items} for item in items)
    )


def test_each_rule_has_what_its_items_earned(shop, earned):
    listed = shop.rules().select("antecedent, consequent, value").fetchall()
    assert [value for *_, value in listed] == [earned(left + right) for left, right, _ in listed]
    assert sorted(listed) == sorted(shop.sql("SELECT antecedent, consequent, value FROM rule_values").fetchall())


def test_rules_sort_and_filter_by_value(shop):
    every = shop.rules().fetchall()
    assert shop.rules(limit=5).fetchall() == every[:5]
    assert shop.rules(sort="value", limit=5).fetchall() == sorted(every, key=lambda row: -row[-1])[:5]
    assert shop.rules(where="value > 900").fetchall() == [row for row in every if row[-1] > 900]


def test_score_values_a_rule_that_is_not_stored(shop, earned):
    assert shop.score("gin", "limes").select("value").fetchall() == [(earned(["gin", "limes"]),)] * 2


def test_repeated_lines_add_up_and_missing_values_count_nothing(tmp_path):
    (tmp_path / "t.csv").write_text("basket,item,price\n1,a,2\n1,a,3\n1,b,\n2,a,10\n2,b,-1\n3,a,100\n")
    result = basketsql.mine("t.csv", basket="basket", item="item", value="price", min_count=2)
    assert result.rules().select("value").fetchall() == [(14.0,)] * 2
