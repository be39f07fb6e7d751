"""Postage and the like stay among the rules, and out of the findings."""

import random

import pandas as pd
import pytest

import basketsql

FEES = ["POSTAGE", "Dotcom postage", "Next Day Carriage", "Shipping & Handling", "Tip", "Bottle deposit 0.25", "NONE"]
FEES += ["(unknown)", "Service charge", "Versandkosten", "AMAZON FEE", "Manual"]
PRODUCTS = ["PG Tips", "Delivery van toy", "Postage stamp album", "Coffee", "Service manual", "Free range eggs", "Bag"]
PRODUCTS += ["Express", "1234", "Gift card", "Toffee", "Shipping container model", "gain=None"]


def lines(fee, seed=1):
    """Gin brings tonic, and the sofa brings the fee."""
    rng, rows = random.Random(seed), []
    for basket in range(2000):
        items = rng.sample([f"i{n}" for n in range(30)], 4)
        items += ["gin", "tonic"] if basket % 20 == 0 else []
        items += ["sofa", fee] if basket % 20 == 1 else []
        rows += [(basket, item) for item in items]
    return pd.DataFrame(rows, columns=["basket", "item"])


def found(result):
    return {frozenset(left + right) for left, right, *_ in result.shortlist().rules.fetchall()}


def test_a_fee_is_known_by_its_whole_name():
    assert basketsql.mine([FEES + PRODUCTS], max_size=1).run.fees == sorted(FEES)


def test_a_fee_stays_among_the_rules_and_out_of_the_findings():
    result = basketsql.mine(lines("Delivery"), min_count=20)
    assert found(result) == {frozenset({"gin", "tonic"})}
    assert result.sql("SELECT items FROM bundles").fetchall() == [(["gin", "tonic"],)]
    rule = result.rules(if_="sofa", then="Delivery", where="verdict = 'fee' AND NOT stands_up AND len(antecedent) = 1")
    assert rule.select("support_count").fetchall() == [(100,)]
    assert result.score("sofa", "Delivery").select("verdict").fetchall() == [("fee",)] * 2
    assert frozenset({"sofa", "Delivery"}) in found(basketsql.mine(lines("Delivery"), min_count=20, no_fees=True))


def test_a_named_fee_is_carried_over_until_it_is_cleared(run):
    lines("assembly").to_csv("lines.csv", index=False)
    done = run("mine", "lines.csv", "--min-count", "20", "--fee", "Assembly", "-o", "r.duckdb")
    assert "Fees     'assembly'" in done.stderr
    assert basketsql.mine("r.duckdb").run.fees == ["assembly"]
    assert basketsql.mine("r.duckdb", fee="").run.fees == []
    with pytest.raises(basketsql.InputError, match="no item 'asembly'"):
        basketsql.mine("r.duckdb", fee="asembly")


def test_a_fee_is_known_by_its_value(fixtures):
    rows = lines("x")
    rows = pd.concat([rows.assign(price=2), pd.DataFrame({"basket": range(0, 2000, 10), "item": "DOT", "price": 200})])
    assert basketsql.mine(rows, basket="basket", item="item", value="price").run.fees == ["DOT"]
    assert basketsql.mine(fixtures / "shop.csv", item="product", value="unit_price").run.fees == []


def test_a_result_without_baskets_names_no_rare_fee():
    rows = pd.concat([lines("Delivery"), pd.DataFrame({"basket": [1], "item": ["ring for Ann"]})])
    result = basketsql.mine(rows, min_count=20, fee="ring for Ann", no_baskets=True)
    assert result.run.fees == ["Delivery"]
    assert "Ann" not in str([result.sql(f"FROM {table}").fetchall() for table in ("run", "steps")])
