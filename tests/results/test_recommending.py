from fractions import Fraction
from pathlib import Path

import pytest

import basketsql
import oracle

BASKETS = oracle.random_baskets(8, baskets=60, items=8)


@pytest.fixture(scope="module")
def result():
    return basketsql.mine(BASKETS, min_count=3, min_confidence=0.3)


def expected(basket, by_confidence=False):
    rules = oracle.rules(BASKETS, 3, Fraction(3, 10), max_consequent=1)

    def key(rule):
        both, left, right = rules[rule]
        return -Fraction(both, left) * by_confidence, -Fraction(both, left * right), -Fraction(both, left), -both, rule

    best = {}
    for left, (item,) in sorted(rules, key=key):
        if set(left) <= set(basket) and item not in basket:
            best.setdefault(item, list(left))
    return [(rank, item, left) for rank, (item, left) in enumerate(best.items(), 1)]


@pytest.mark.parametrize("basket", [["i0"], ["i1", "i7"], ["i0", "i2", "i3", "i5"]])
def test_one_basket(result, basket):
    assert [row[:3] for row in result.recommend(basket).fetchall()] == expected(basket) != []
    assert [row[:3] for row in result.recommend(basket, sort="confidence", limit=2).fetchall()] == expected(
        basket, True
    )[:2]


def test_many_baskets(result):
    new = oracle.random_baskets(9, baskets=12, items=8)
    found = result.recommend(baskets=new, limit=2)
    result.recommend(baskets=[["i0"]])
    wanted = [(str(number), *row) for number, basket in enumerate(new, 1) for row in expected(basket)[:2]]
    assert [row[:4] for row in found.fetchall()] == wanted != []


def test_a_worse_short_rule_does_not_hide_a_better_long_one(result):
    every = [list(items) for items in oracle.subsets(tuple(f"i{n}" for n in range(5)))]
    found = result.recommend(baskets=every, sort="confidence").fetchall()
    wanted = [(str(number), *row) for number, basket in enumerate(every, 1) for row in expected(basket, True)]
    assert [row[:4] for row in found] == wanted
    assert {len(row[3]) for row in wanted} == {1, 2}


def test_unknown_items_are_reported(result):
    with pytest.warns(UserWarning, match="no item 'i00'. Did you mean 'i0'"):
        assert [row[:3] for row in result.recommend(["i1", "i00"]).fetchall()] == expected(["i1"])
    with pytest.warns(UserWarning, match="'kale'"):
        assert [row[1:4] for row in result.recommend(baskets=[["I1", "kale"]]).fetchall()] == expected(["i1"])
    for options in ({"items": "kale"}, {"baskets": [["kale"]]}):
        with pytest.raises(basketsql.InputError, match="'kale'"):
            result.recommend(**options)


def test_baskets_may_name_items_by_code_or_by_label(fixtures):
    result = basketsql.mine(fixtures / "shop.csv", item="sku", label="product", min_support=0.01, no_baskets=True)
    ((code,),) = result.sql("SELECT code FROM items WHERE item = 'gin'").fetchall()
    found = result.recommend(baskets=[[code], ["gin"]], shortlist=True)
    assert found.select("basket, item").fetchall() == [("1", "tonic water"), ("2", "tonic water")]


@pytest.mark.parametrize(
    "options",
    [{}, {"items": "i0", "baskets": [["i0"]]}, {"items": "i0", "layout": "long"}, {"baskets": [["i0"]], "itme": "x"}],
)
def test_wrong_usage(result, options):
    with pytest.raises(basketsql.UsageError):
        result.recommend(**options)


def test_one_basket_needs_no_memory_for_other_rules():
    """Sixteen items that are always together make half a million rules."""
    names = [f"i{n:02}" for n in range(16)]
    basketsql.mine([names] * 3 + [["other"]], min_count=2, max_consequent=1, output="r.duckdb").close()
    with basketsql.open("r.duckdb", memory_limit="64MB", threads=1) as result:
        assert [row[1] for row in result.recommend("i00").fetchall()] == names[1:]
        assert not list(Path().glob(".spill-*"))
