import random
from datetime import date, timedelta
from fractions import Fraction
from pathlib import Path

import pyarrow as pa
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
    assert [row[:3] for row in result.recommend(basket, sort="lift").fetchall()] == expected(basket) != []
    assert [row[:3] for row in result.recommend(basket, sort="confidence", limit=2).fetchall()] == expected(
        basket, True
    )[:2]


def test_many_baskets(result):
    new = oracle.random_baskets(9, baskets=12, items=8)
    found = result.recommend(baskets=new, limit=2, sort="lift")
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
        assert [row[:3] for row in result.recommend(["i1", "i00"], sort="lift").fetchall()] == expected(["i1"])
    with pytest.warns(UserWarning, match="'kale'"):
        assert [row[1:4] for row in result.recommend(baskets=[["I1", "kale"]], sort="lift").fetchall()] == expected(
            ["i1"]
        )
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
    [{}, {"items": "i0", "baskets": [["i0"]]}, {"items": "i0", "layout": "long"}, {"items": "i0", "each_item": True}],
)
def test_wrong_usage(result, options):
    with pytest.raises(basketsql.UsageError):
        result.recommend(**options)


def test_one_basket_needs_no_memory_for_other_rules():
    """Sixteen items that are always together make half a million rules."""
    names = [f"i{n:02}" for n in range(16)]
    basketsql.mine([names] * 3 + [["other"]], min_count=2, max_consequent=1, output="r.duckdb").close()
    with basketsql.open("r.duckdb", memory_limit="64MB", threads=1) as result:
        assert [row[1] for row in result.recommend("i00", limit=15).fetchall()] == names[1:]
        assert not list(Path().glob(".spill-*"))


def sparse_baskets(seed, baskets, items=30):
    rng = random.Random(seed)
    shares = [1 / (at + 1) for at in range(items)]
    return [
        sorted({f"i{n}" for n in rng.choices(range(items), shares, k=rng.choice([1, 2, 4, 25]))})
        for _ in range(baskets)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_the_default_is_the_oracles(seed):
    baskets, new = sparse_baskets(seed, 50), sparse_baskets(seed + 10, 25)
    new = [[item for item in basket if oracle.count(baskets, [item])] for basket in new]
    result, stored = (
        basketsql.mine(baskets, min_count=4, max_size=3),
        oracle.rules(baskets, 4, Fraction(1, 10), max_size=3),
    )
    for most in (1, 5):
        found = result.recommend(baskets=new, limit=most).select("basket, item, antecedent").fetchall()
        assert found == [
            (str(at), *offer)
            for at, basket in enumerate(new, 1)
            for offer in oracle.suggestions(baskets, stored, basket, most)
        ]
    assert {len(left) for _, _, left in found} >= {1, 2}
    typed = result.recommend(new[0]).select("item, antecedent").fetchall()
    assert typed == oracle.suggestions(baskets, stored, new[0])


def test_each_item_has_its_counts_and_marks_what_is_popular_anyway():
    baskets = [*sparse_baskets(3, 40), ["alone"]]
    found = basketsql.mine(baskets, min_count=20).recommend(each_item=True)
    assert found.columns[:5] == ["item", "code", "rank", "suggestion", "suggestion_code"]
    rows = found.select("item, suggestion, antecedent, support_count, antecedent_count, popular_anyway").fetchall()
    items = sorted({item for basket in baskets for item in basket})
    assert [row[:3] for row in rows] == [
        (i, *offer) for i in items for offer in oracle.suggestions(baskets, [], [i], fewest=2)
    ]
    for _, item, left, both, lefts, popular in rows:
        assert (both, lefts) == (oracle.count(baskets, [*left, item]), oracle.count(baskets, left))
        assert popular == (both * len(baskets) <= lefts * oracle.count(baskets, [item]))
    assert [row[2] for row in rows if row[0] == "alone"] == [[]] * 5


def test_filters_hold_for_pairs_that_are_not_stored_and_for_the_filling(fixtures):
    shop = basketsql.mine(fixtures / "shop.csv", item="product", keep="category", min_support=0.2, without="milk")
    aisle = dict(shop.sql("SELECT item, category FROM items").fetchall())
    across = shop.recommend(each_item=True, across="category").select("item, suggestion").fetchall()
    assert len(across) == 5 * (len(aisle) - 1)
    assert all(aisle[item] != aisle[other] and "milk" not in (item, other) for item, other in across)
    assert shop.recommend("gin", where="lift_low > 3").select("item").fetchall() == [("tonic water",)]
    assert shop.recommend("gin", where="p_value < 0.5").fetchall() == []


def test_without_baskets_it_uses_the_rules_and_says_so(fixtures):
    shop = basketsql.mine(fixtures / "shop.csv", item="product", min_count=40, no_baskets=True)
    with pytest.warns(UserWarning, match="holds no baskets"):
        found = shop.recommend("gin").select("item, antecedent").fetchall()
    assert found[:2] == [("tonic water", ["gin"]), ("milk", [])]


def test_too_many_pairs_are_refused_at_once():
    baskets = [range(first, first + 1_000) for first in range(0, 600_000, 1_000)]
    result = basketsql.mine([*baskets, [1, 2]], min_count=2)
    with pytest.raises(basketsql.BudgetError, match="the limit is 500,000,000"):
        result.recommend(each_item=True)


def test_huge_baskets_bring_no_pairs_of_their_own_but_are_counted():
    filler = [f"filler {number}" for number in range(1_000)]
    baskets = [["gin", "tonic"]] * 3 + [["gin", "lime"]] * 2 + [["gin", "lime", *filler]] * 4
    result = basketsql.mine(baskets, min_count=9)
    with pytest.warns(UserWarning, match="Left 4 baskets of over 1,000 items out of finding the pairs"):
        found = result.recommend(each_item=True).filter("item = 'gin' AND len(antecedent) = 1")
    assert found.select("suggestion, support_count, antecedent_count").fetchall() == [("tonic", 3, 9), ("lime", 6, 9)]


def lines(baskets, **facts):
    """Each fact is a function of the basket's place."""
    rows = [
        {"order_id": at, "item": item, **{name: fact(at) for name, fact in facts.items()}}
        for at, basket in enumerate(baskets)
        for item in basket
    ]
    return pa.Table.from_pylist(rows)


@pytest.mark.parametrize("seed", range(3))
def test_a_customers_history_is_added_to_the_best_rule(seed):
    baskets = sparse_baskets(seed, 90)
    baskets = [sorted({*each, f"i{20 + at % 6}"}) if at % 5 else each for at, each in enumerate(baskets)]
    result = basketsql.mine(lines(baskets, customer_id=lambda at: at % 6), min_count=8, max_size=3)
    stored = oracle.rules(baskets, 8, Fraction(1, 10), max_size=3)
    new = [each[:2] for each in baskets[:14]]
    for most in (1, 4):
        with pytest.warns(UserWarning, match="no baskets of the customer '6'"):
            found = result.recommend(baskets=lines(new, customer_id=lambda at: at % 7), limit=most)
        wanted = []
        for at, basket in enumerate(new):
            own = baskets[at % 7 :: 6] if at % 7 < 6 else []
            for item, left in oracle.suggestions(baskets, stored, basket, most, own=own):
                counts = (oracle.count(own, [item]), len(own)) if own else (None, None)
                wanted.append((str(at), item, left, *counts))
        assert found.select("basket, item, antecedent, times_bought, customer_baskets").fetchall() == wanted
    for basket in (new[0], []):
        typed = result.recommend(basket, for_=2).select("item, antecedent").fetchall()
        assert typed == oracle.suggestions(baskets, stored, basket, own=baskets[2::6])
    plain = result.recommend(baskets=lines(new, customer_id=lambda at: 1), no_customer=True)
    assert found.columns == [*plain.columns, "times_bought", "customer_baskets", "customer_confidence"]


def test_what_it_says_where_there_is_no_history():
    baskets = sparse_baskets(1, 200)
    known = lines(baskets, customer_id=lambda at: "guest" if at % 2 else f"c{at}")
    result = basketsql.mine(known, min_count=50)
    for customer, why in (("nobody", "no baskets of the customer 'nobody'"), ("guest", "100 baskets.*customers share")):
        with pytest.warns(UserWarning, match=f"{why}.*the basket alone"):
            found = result.recommend("i0", for_=customer).select("item, antecedent").fetchall()
        assert found == oracle.suggestions(baskets, [], ["i0"])
        with pytest.raises(basketsql.InputError, match=why):
            result.recommend(for_=customer)
    with pytest.raises(basketsql.InputError, match="has no customers"):
        basketsql.mine(baskets, min_count=50).recommend(for_="c2")
    with pytest.raises(basketsql.InputError, match="needs the customers' baskets"):
        basketsql.mine(known, min_count=50, no_baskets=True).recommend(for_="c2")
    for options in ({"each_item": True}, {"baskets": baskets}, {"sort": "lift"}, {"shortlist": True}):
        with pytest.raises(basketsql.UsageError, match="for_"):
            result.recommend(for_="c2", **options)


def test_a_fee_is_neither_suggested_nor_a_reason():
    baskets = [[*each, "POSTAGE"] if "i1" in each else each for each in sparse_baskets(2, 80)]
    source = lines(baskets, customer_id=lambda at: at % 8)
    result = basketsql.mine(source, min_count=6, max_size=3)
    stored, basket = oracle.rules(baskets, 6, Fraction(1, 10), max_size=3), ["POSTAGE", "i2"]
    for items in (basket, ["POSTAGE"], ["i1"]):
        found = result.recommend(items).select("item, antecedent").fetchall()
        assert found == oracle.suggestions(baskets, stored, items, fees=["POSTAGE"])
    for options in (
        {"items": "i1", "sort": "lift"},
        {"items": basket, "sort": "lift"},
        {"items": "i1", "for_": 1},
        {"baskets": baskets},
        {"each_item": True},
    ):
        found = result.recommend(**options).fetchall()
        assert found
        assert "POSTAGE" not in str(found)
    assert basketsql.mine(source, min_count=6, no_fees=True).recommend("i1").fetchall()[0][1] == "POSTAGE"


@pytest.mark.parametrize(
    ("days", "stray", "is_dormant"),
    [(200, None, True), (200, date(1970, 1, 1), True), (200, date(2099, 1, 1), True), (20, date(2099, 1, 1), False)],
)
def test_an_item_that_no_longer_sells_is_left_out(days, stray, is_dormant):
    """Eggnog sells in the first half, and cocoa until the last fifth."""
    baskets = [["milk", *["eggnog"] * (at < 100), *["cocoa"] * (at < 160), f"i{at % 3}"] for at in range(200)]

    def day(at):
        return stray if stray and at == 199 else date(2026, 1, 1) + timedelta(at * days // 200)

    result, notes = basketsql.mine(lines(baskets, order_date=day, customer_id=lambda at: at % 9), min_count=9), []
    for options in ({"items": "milk"}, {"items": "milk", "sort": "lift"}, {"for_": 1}, {"each_item": True}):
        found = result.recommend(**options, on_note=notes.append).select("consequent[1]").fetchall()
        assert (("eggnog",) not in found, ("cocoa",) in found) == (is_dormant, True)
    assert sum(note.startswith("Not suggested: 1 item with no sale from 2026-05") for note in notes) == 4 * is_dormant
    assert result.recommend("eggnog").fetchall()[0][1:3] in (("milk", ["eggnog"]), ("cocoa", ["eggnog"]))


def test_in_the_table_one_basket_does_not_beat_a_best_seller():
    baskets = [*[["milk"]] * 9, ["saffron", "twine"], *[["gin", "tonic"]] * 2]
    for options in ({}, {"no_baskets": True}):
        rows = basketsql.mine(baskets, min_count=1, **options).recommend(each_item=True, limit=1, on_note=print)
        first = dict(rows.select("item, suggestion").fetchall())
        assert (first["saffron"], first["gin"]) == ("milk", "tonic")


def test_unlike_passes_over_the_same_product_in_another_design():
    baskets = [*[["red teacup", "green teacup"]] * 9, *[["red teacup", "green teacup", "scones"]] * 3]
    baskets += [[name] for name in ("jam", "kale", "figs", "rice")]
    result = basketsql.mine(lines(baskets, customer_id=lambda at: at % 4), min_count=3)
    assert result.recommend("red teacup").fetchall()[0][1] == "green teacup"
    for options in ({}, {"sort": "lift"}, {"for_": 0}):
        assert result.recommend("red teacup", unlike=True, **options).select("item").fetchall() == [("scones",)]
    table = result.recommend(each_item=True, unlike=True).select("item, suggestion").fetchall()
    assert sorted(table) == sorted(
        pair for cup in ("red teacup", "green teacup") for pair in ((cup, "scones"), ("scones", cup))
    )
