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
        (["customer_id"], None, lambda at: int(digest(f"c{at % 97}")[:8], 16) % 5 == 0),
        ([], None, lambda at: int(digest(str(at))[:8], 16) % 5 == 0),
    ],
)
def test_the_figures_equal_an_independent_backtest(facts, split, is_later):
    baskets = with_pair(noise(1, 400), lambda at: True)
    found = mined(baskets, facts, min_support=0.02, max_size=3).evaluate(split, limit=3)

    earlier = [basket for at, basket in enumerate(baskets) if not is_later(at)]
    later = {at: basket for at, basket in enumerate(baskets) if is_later(at)}
    stored = oracle.rules(earlier, -(-len(earlier) // 50), Fraction(1, 10), max_size=3)
    counts = Counter(item for basket in earlier for item in basket)
    best = sorted(counts, key=lambda item: (-counts[item], item))
    trials = []
    for at, basket in later.items():
        hidden = min(basket, key=lambda item: digest(f"{at}|{item}"))
        if rest := sorted(basket - {hidden}):
            ours = [item for item, _ in oracle.suggestions(earlier, stored, rest, 3)]
            trials.append((hidden, ours, [item for item in best if item not in rest][:3]))
    assert (found.earlier_baskets, found.later_baskets, found.tried) == (len(earlier), len(later), len(trials))
    for prefix, column in (("", 1), ("best_seller_", 2)):
        hits, figures = sum(trial[0] in trial[column] for trial in trials), vars(found)
        assert (figures[f"{prefix}hits"], figures[f"{prefix}hit_rate"]) == (hits, hits / len(trials))
        assert figures[f"{prefix}coverage"] == len({item for trial in trials for item in trial[column]}) / len(counts)
        if "customer_id" not in facts:
            interval = binomtest(hits, len(trials)).proportion_ci(method="wilson")
            assert (figures[f"{prefix}hit_rate_low"], figures[f"{prefix}hit_rate_high"]) == pytest.approx(interval)
    assert (found.shortlisted, found.testable, found.held) == (1, 1, 1)


def test_a_pair_that_is_planted_only_later_does_not_reach_the_mining():
    baskets = [*noise(2, 800), *[{"x", "y"}] * 200]
    for at in range(20):
        baskets[at] |= {"xy"[at % 2]}
    result = mined(baskets, min_count=5)
    assert result.shortlist().kept == 1
    found = result.evaluate()
    assert (found.tried, found.hits, found.shortlisted) == (200, 0, 0)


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
    assert run("evaluate", "r.duckdb").stdout.splitlines()[-1] == row["verdict"]


@pytest.mark.parametrize("source", ["groceries.csv", "bakery.csv", "store_ragged.csv"])
def test_no_worse_than_the_best_sellers(data, source):
    found = basketsql.mine(data / "real" / source).evaluate()
    assert found.hits >= found.best_seller_hits > 0


def test_online_retail(data):
    result = basketsql.mine(data / "real/online_retail", item="StockCode", min_count=150, no_shortlist=True)
    assert result.evaluate("2011-10-01").hit_rate >= 0.19
