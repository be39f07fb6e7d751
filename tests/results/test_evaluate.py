import json
import random
from collections import Counter
from datetime import date, timedelta
from fractions import Fraction
from hashlib import md5

import pyarrow as pa
import pytest
from scipy.stats import binomtest

import basketsql
import oracle

START = date(2026, 1, 1)


def digest(text):
    return md5(text.encode()).hexdigest()


def noise(seed, count, items=14):
    rng = random.Random(seed)
    return [{f"i{n:02}" for n in rng.sample(range(items), rng.choice([1, 2, 3, 5]))} for _ in range(count)]


def with_pair(baskets, where, seed=0):
    """x and y are each in a fifth of the baskets: in the same ones `where` that holds, and otherwise by chance."""
    rng, planted = random.Random(seed), []
    for at, basket in enumerate(baskets):
        has_x = rng.random() < 0.2
        has_y = has_x if where(at) else rng.random() < 0.2
        planted.append({*basket, *"x" * has_x, *"y" * has_y})
    return planted


def mined(baskets, facts=("order_date",), **options):
    """Ten baskets a day."""
    every = {"order_date": lambda at: START + timedelta(days=at // 10), "customer_id": lambda at: f"c{at % 97}"}
    rows = [{"order_id": at, "item": i, **{f: every[f](at) for f in facts}} for at, b in enumerate(baskets) for i in b]
    return basketsql.mine(pa.Table.from_pylist(rows), **options)


@pytest.mark.parametrize(
    ("facts", "split", "is_later"),
    [
        (["order_date"], None, lambda at: at >= 320),
        (["order_date"], "2026-01-26", lambda at: at >= 250),
        (["order_date", "customer_id"], None, lambda at: at >= 320),
        (["customer_id"], None, lambda at: int(digest(f"c{at % 97}")[:8], 16) % 5 == 0),
        ([], None, lambda at: int(digest(str(at))[:8], 16) % 5 == 0),
    ],
)
def test_the_figures_equal_an_independent_backtest(facts, split, is_later):
    baskets = with_pair(noise(1, 400), lambda at: True)
    baskets = [basket | {"POSTAGE"} if at % 3 == 0 else basket for at, basket in enumerate(baskets)]
    found = mined(baskets, facts, min_support=0.02, max_size=3).evaluate(split, limit=3)

    earlier = [basket for at, basket in enumerate(baskets) if not is_later(at)]
    later = {at: basket for at, basket in enumerate(baskets) if is_later(at)}
    stored = oracle.rules(earlier, -(-len(earlier) // 50), Fraction(1, 10), max_size=3)
    counts = Counter(item for basket in earlier for item in basket)
    best = sorted(counts.keys() - {"POSTAGE"}, key=lambda item: (-counts[item], item))
    is_personal = len(facts) == 2

    def suggested(basket, **options):
        return [item for item, _ in oracle.suggestions(earlier, stored, basket, 3, fees=["POSTAGE"], **options)]

    trials = []
    for at, basket in later.items():
        hidden, *others = sorted(basket - {"POSTAGE"}, key=lambda item: digest(f"{at}|{item}"))
        if others:
            rest, own = sorted(basket - {hidden}), earlier[at % 97 :: 97]
            lacking = [item for item in best if item not in rest]
            offers = {
                "": suggested(rest),
                "best_seller_": lacking[:3],
                "each_item_": suggested(others[:1], fewest=2),
                "each_item_best_seller_": [item for item in best if item != others[0]][:3],
            }
            if is_personal:
                offers["personal_"] = suggested(rest, own=own)
                offers["buy_again_"] = sorted(lacking, key=lambda item: -oracle.count(own, [item]))[:3]
            trials.append((hidden, offers, not oracle.count(own, [hidden])))
    assert (found.earlier_baskets, found.later_baskets, found.tried) == (len(earlier), len(later), len(trials))
    assert (found.personal_hit_rate is not None) == is_personal
    for prefix in offers:
        hits, figures = sum(hidden in offers[prefix] for hidden, offers, _ in trials), vars(found)
        assert (figures[f"{prefix}hits"], figures[f"{prefix}hit_rate"]) == (hits, hits / len(trials))
        items = {item for _, offers, _ in trials for item in offers[prefix]}
        assert figures[f"{prefix}coverage"] == len(items) / len(counts)
        if is_personal:
            new = [hidden in offers[prefix] for hidden, offers, is_new in trials if is_new]
            assert (found.new_tried, figures[f"{prefix}new_hit_rate"]) == (len(new), sum(new) / len(new))
        if "customer_id" not in facts:
            interval = binomtest(hits, len(trials)).proportion_ci(method="wilson")
            assert (figures[f"{prefix}hit_rate_low"], figures[f"{prefix}hit_rate_high"]) == pytest.approx(interval)
    assert (found.shortlisted, found.testable, found.held) == (1, 1, 1)


def test_a_pair_that_is_planted_only_later_does_not_reach_the_mining():
    baskets = [*noise(2, 800), *[{"x", "y"}] * 200]
    for at in range(20):
        baskets[at] |= {"xy"[at % 2]}
    result = mined(baskets, min_count=5, ignore_season=True)
    assert result.shortlist().kept == 1
    found = result.evaluate()
    assert (found.tried, found.hits, found.shortlisted) == (200, 0, 0)


def test_no_later_purchase_joins_a_customers_history():
    """Later on, each customer buys two things of their own again and again, which others bought before."""
    baskets = [{f"a{(at + 1) % 97}", "bread"} if at % 2 else {f"b{(at + 1) % 97}", "milk"} for at in range(800)]
    baskets += [{f"a{at % 97}", f"b{at % 97}"} for at in range(800, 1200)]
    found = mined(baskets, ["order_date", "customer_id"]).evaluate(START + timedelta(80), limit=1)
    assert (found.personal_tried, found.new_tried, found.personal_hits, found.buy_again_hits) == (400, 400, 0, 0)


@pytest.mark.parametrize(("sold", "hits"), [(range(300), 0), (range(500, 800), 200)])
def test_only_the_earlier_baskets_say_what_still_sells(sold, hits):
    baskets = [{"x", "y"} if at in sold or at >= 800 else {"milk"} for at in range(1000)]
    assert mined(baskets).evaluate().hits == hits


def test_an_item_that_sells_no_more_later_is_still_suggested():
    baskets = [{"x", "y"} if at < 400 else {"x", "z"} for at in range(1000)]
    assert mined(baskets).evaluate(START + timedelta(40)).coverage > 0


def test_a_fee_that_only_the_later_values_betray_is_a_product_to_the_earlier_mining():
    rows = [
        {"order_id": at, "item": item, "order_date": START + timedelta(at // 10), "price": 1}
        | ({"price": 10_000} if item == "crate" and at >= 800 else {})
        for at in range(1000)
        for item in ("crate", f"i{at % 20}", *[f"i{(at + 1) % 20}"] * (at >= 800))
    ]
    result = basketsql.mine(pa.Table.from_pylist(rows), value="price", min_count=5)
    assert result.run.fees == ["crate"]
    # From one product the only offer is the crate, which is never the hidden item. As a fee it would not be offered.
    found = result.evaluate(limit=1)
    assert (found.tried, found.each_item_hits, found.each_item_coverage) == (200, 0, 1 / 21)


def test_the_settings_on_fees_carry_over():
    baskets = [{"x", "y", "POSTAGE"} if at % 2 else {"milk"} for at in range(200)]
    for options, tried, coverage in (({}, 20, 3 / 4), ({"fee": "milk"}, 20, 2 / 4), ({"no_fees": True}, 20, 1)):
        found = mined(baskets, **options).evaluate()
        assert (found.tried, found.coverage) == (tried, coverage)
    assert mined([*baskets, {"wrapping", "x", "y"}], fee="wrapping").evaluate().hit_rate == 1


def test_the_settings_of_the_tests_carry_over():
    """x and y are sold only at weekends, where they have nothing to do with each other."""
    rng = random.Random(1)
    baskets = [
        {
            *rng.sample("abcdefghijklmnop", rng.randint(1, 9)),
            *(item for item in "xy" if rng.random() < 0.7 and at // 10 % 7 in (2, 3)),
        }
        for at in range(4000)
    ]
    options = {"max_size": 2}
    assert mined(baskets, **options).evaluate().shortlisted == 0
    options["ignore_season"] = True
    assert mined(baskets, **options).evaluate().shortlisted == 1
    assert mined(baskets, **options, within="dayofweek(order_date)").evaluate().shortlisted == 0


def test_the_verdict_both_ways():
    twins = [{twin for item in basket for twin in (item, f"{item} refill")} for basket in noise(3, 2000, 40)]
    assert "beat the best-sellers" in mined(twins, max_size=2).evaluate().verdict
    assert "are not shown to do better" in mined(noise(3, 2000, 40)).evaluate().verdict


def test_a_rule_that_stops_holding():
    baskets = [
        basket | ({"x", "y"} if at < 800 else {"xy"[at % 2]}) if at % 5 == 0 else basket
        for at, basket in enumerate(noise(4, 1000))
    ]
    found = mined(baskets).evaluate()
    assert (found.shortlisted, found.testable, found.held) == (1, 1, 0)


def test_what_it_says_when_it_can_not():
    baskets = noise(5, 100)
    for result, split, message in (
        (mined(baskets, no_baskets=True, value="order_id"), None, "needs the baskets.*Mine again"),
        (mined(baskets, []), "2026-01-05", "date=COLUMN"),
        (mined(baskets), "2030-01-01", "from 2026-01-01 to 2026-01-10"),
        (mined(baskets), "2020-01-01", "none is earlier"),
        (mined(baskets), "01/02/2026", "year first"),
    ):
        with pytest.raises(basketsql.BasketsqlError, match=message):
            result.evaluate(split)


def test_the_command(run):
    mined(noise(6, 300), output="r.duckdb").close()
    (row,) = json.loads(run("evaluate", "r.duckdb", "--format", "json").stdout)
    assert (row["earlier_baskets"], row["split"]) == (240, "from 2026-01-25 on")
    assert run("evaluate", "r.duckdb").stdout.splitlines()[-2:] == [row["each_item_verdict"], row["verdict"]]


@pytest.mark.parametrize("source", ["groceries.csv", "bakery.csv", "store_ragged.csv"])
def test_no_worse_than_the_best_sellers(data, source):
    found = basketsql.mine(data / "real" / source).evaluate()
    assert found.hits >= found.best_seller_hits > 0


def test_online_retail(data):
    result = basketsql.mine(data / "real/online_retail", item="StockCode", min_count=150, no_shortlist=True)
    found = result.evaluate()
    assert found.personal_hit_rate - 0.018 >= found.hit_rate >= 0.19
    assert "They beat the basket alone" in found.personal_verdict
    assert found.hit_rate > found.buy_again_hit_rate > found.each_item_hit_rate > found.each_item_best_seller_hit_rate
