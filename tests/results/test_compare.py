import json
import math
import random
from collections import Counter, defaultdict

import pyarrow as pa
import pytest
from scipy import optimize, stats

import basketsql
import oracle
from shuffles import lines


def drawn(rng, count, sizes=(2, 3, 4, 6), common=1):
    """Items are drawn one by one, whatever else is in the basket. i0 is `common` times as likely as it usually is."""
    shares = [common, *(1 / (1 + at / 4) for at in range(29))]
    return [{f"i{n}" for n in rng.choices(range(30), shares, k=rng.choice(sizes))} for _ in range(count)]


def mined(*sides, customer=lambda side, at: None, **options):
    rows = [
        {"order_id": f"{side}-{at}", "item": item, "side": side, "customer_id": customer(side, at)}
        for side, baskets in enumerate(sides)
        for at, basket in enumerate(baskets)
        for item in basket
    ]
    return basketsql.mine(pa.Table.from_pylist(rows), keep="side", **{"min_count": 10, "max_size": 2} | options)


def changes(result, **options):
    found = result.compare(**options or {"a": "side = 0"})
    return [
        (*sorted(left + right), change)
        for left, right, change in found.select("antecedent, consequent, change").fetchall()
    ]


def with_pair(baskets, together, apart):
    marks = [{"x", "y"}] * together + [{"x"}, {"y"}] * apart
    return [basket | (marks[at] if at < len(marks) else set()) for at, basket in enumerate(baskets)]


@pytest.mark.parametrize("other", [{"sizes": (4, 6, 9, 14)}, {"common": 6}])
def test_other_sizes_or_a_commoner_item_are_no_change(other):
    rng = random.Random(1)
    assert changes(mined(drawn(rng, 4000), drawn(rng, 4000, **other))) == []


@pytest.mark.parametrize(
    ("here", "there", "change"),
    [
        ((40, 100), (0, 140), "only here"),
        ((0, 140), (40, 100), "only there"),
        ((150, 100), (20, 230), "stronger"),
        ((20, 230), (150, 100), "weaker"),
    ],
)
def test_a_planted_pair_is_found_alone(here, there, change):
    rng = random.Random(2)
    result = mined(with_pair(drawn(rng, 4000), *here), with_pair(drawn(rng, 4000), *there))
    assert changes(result) == [("x", "y", change)]


def test_each_sides_figures_and_the_pairs_that_can_not_be_compared():
    rng = random.Random(3)
    sides = [drawn(rng, 500), drawn(rng, 300), with_pair(drawn(rng, 400), 30, 0)]
    result, notes = mined(*sides), []
    every = [basket for side in sides for basket in side]
    rows = result.compare("side", all=True, on_note=notes.append).fetchall()
    pairs = [items for items in oracle.itemsets(every, 10, 2) if len(items) == 2]
    assert sorted((row[0], tuple(sorted(row[1] + row[2]))) for row in rows) == sorted(
        (g, p) for g in "012" for p in pairs
    )
    for group, (x,), (y,), change, _, *figures, _ in rows[::7]:
        rest = [basket for at, side in enumerate(sides) if at != int(group) for basket in side]
        assert (change == "not comparable") == bool({x, y} & {"x", "y"})
        strata = [at for at, side in enumerate(sides) if at != int(group) for _ in side]
        for baskets, (both, lift, adjusted) in zip((sides[int(group)], rest), (figures[:3], figures[3:]), strict=True):
            assert both == oracle.count(baskets, [x, y])
            if both:
                assert lift == pytest.approx(
                    both * len(baskets) / oracle.count(baskets, [x]) / oracle.count(baskets, [y])
                )
                expected = oracle.sized_test(baskets, [x], x, y, strata if baskets is rest else None)[1]
                assert adjusted == pytest.approx(both / expected)
    assert f"Another {3 * sum(bool({'x', 'y'} & set(pair)) for pair in pairs)} can't be compared" in notes[-1]
    two = result.compare(a="side = 0", b="side = 1", all=True).select("antecedent || consequent").fetchall()
    assert len(two) == sum(len(items) == 2 for items in oracle.itemsets(sides[0] + sides[1], 10, 2))


def test_one_customers_habit_is_no_change():
    rng = random.Random(4)
    sides = with_pair(drawn(rng, 4000), 60, 100), with_pair(drawn(rng, 4000), 0, 160)

    def customer(side, at):
        return "regular" if side == 0 and at < 60 else f"{side}-{at // 2}"

    notes = []
    assert changes(mined(*sides, customer=customer), a="side = 0", on_note=notes.append) == []
    assert "1 difference could be a few customers' habits" in notes[-1]
    assert changes(mined(*sides, customer=customer, no_customer=True)) == [("x", "y", "only here")]


def test_baskets_that_all_have_one_size():
    rng = random.Random(5)

    def rows(agree):
        return [
            {f"a{n}", f"b{n if rng.random() < agree else rng.randrange(2)}", f"c{rng.randrange(3)}"}
            for n in [0, 1] * 500
        ]

    assert {pair[:2] for pair in changes(mined(rows(0.8), rows(0)))} == {
        (a, b) for a in ("a0", "a1") for b in ("b0", "b1")
    }


def tables_by_size(baskets, left, right):
    """[both, left alone, right alone, neither] for each size of basket, the left item aside."""
    cells = defaultdict(Counter)
    for basket in baskets:
        cells[len(basket - {left})][left in basket, right in basket] += 1
    tables = [[each[1, 1], each[1, 0], each[0, 1], each[0, 0]] for each in cells.values()]
    return [(a, b, c, d) for a, b, c, d in tables if min(a + b, c + d, a + c, b + d) > 0]


def surplus_and_cumulants(table, log_odds):
    """The count beyond what this odds ratio predicts. The variance and the third cumulant are that fit's slopes."""
    a, b, c, d = table

    def fit(at):
        return optimize.brentq(lambda s: (a - s) * (d - s) - math.exp(at) * (b + s) * (c + s), -min(b, c), min(a, d))

    step = 0.01
    below, here, above = (fit(log_odds + way * step) for way in (-1, 0, 1))
    return here, (below - above) / 2 / step, (2 * here - below - above) / step**2


def score_test(sides, left, right):
    """Steps 1 and 2 of the method in docs/recommending.md: the direction, and the p-value."""
    here, there = (tables_by_size(side, left, right) for side in sides)
    agree = sum(a * d / (a + b + c + d) for a, b, c, d in here + there)
    differ = sum(b * c / (a + b + c + d) for a, b, c, d in here + there)
    (t_a, v_a, k_a), (t_b, v_b, k_b) = (
        map(sum, zip(*(surplus_and_cumulants(table, math.log(agree / differ)) for table in tables), strict=True))
        for tables in (here, there)
    )
    on_a, on_b = v_b / (v_a + v_b), -v_a / (v_a + v_b)  # The contrast that the pooled odds ratio does not move.
    score, variance, third = (on_a**n * a + on_b**n * b for n, a, b in [(1, t_a, t_b), (2, v_a, v_b), (3, k_a, k_b)])
    beyond = max(abs(score) - 0.5, 0)
    deviance = beyond**2 / variance
    if score * third > 0:  # A Poisson count, scaled to this variance and skew.
        scale = abs(third) / variance
        mean = variance / scale**2
        seen = mean + beyond / scale
        deviance = 2 * (seen * math.log(seen / mean) - seen + mean)
    return score > 0, stats.chi2.sf(deviance, 1)


def p_values(result):
    rows = result.compare(a="side = 0", all=True).select("antecedent || consequent, p_adjusted").fetchall()
    return {tuple(sorted(pair)): p for pair, p in rows}


@pytest.mark.parametrize(("count", "here", "there"), [(1500, 0.5, 0.25), (150, 0.7, 0.1), (300, 0.1, 0.5)])
def test_the_p_value_equals_an_independent_score_test(count, here, there):
    rng = random.Random(6)

    def basket(y_given_x):
        has_x = rng.random() < 0.3
        has_y = rng.random() < (y_given_x if has_x else 0.15)
        return {*rng.sample("abcde", rng.randint(1, 3)), *"x" * has_x, *"y" * has_y}

    sides = [basket(here) for _ in range(count)], [basket(there) for _ in range(1500)]
    found, expected = p_values(mined(*sides, no_customer=True, no_shortlist=True)), {}
    pairs = [items for items in oracle.itemsets(sides[0] + sides[1], 10, 2) if len(items) == 2]
    for x, y in pairs:
        (way, p), (other_way, other_p) = score_test(sides, x, y), score_test(sides, y, x)
        expected[x, y] = min(len(pairs) * max(p, other_p), 1) if way == other_way else 1
    assert expected["x", "y"] < 0.05 and 1 in expected.values()
    assert found == pytest.approx(expected, rel=0.005, abs=0)  # The SQL's normal tail is within 0.3%.


@pytest.mark.parametrize(
    ("here", "there", "most"),
    [
        ((130, 70, 70, 130), (110, 90, 90, 110), 1.25),
        ((40, 160, 160, 640), (80, 120, 120, 680), 1.25),
        ((12, 8, 10, 70), (40, 160, 160, 640), 2),
    ],
)
def test_the_p_value_is_near_that_of_the_exact_conditional_test(here, there, most):
    """Zelen's test, with the smaller tail doubled. Within a quarter; a small side may be up to twice as cautious."""
    kinds = [{"x", "y"}, {"x", "not y"}, {"not x", "y"}, {"not x", "not y"}]
    sides = [[kind for kind, n in zip(kinds, table, strict=True) for _ in range(n)] for table in (here, there)]
    in_a, in_b = (stats.hypergeom(a + b + c + d, a + b, a + c) for a, b, c, d in (here, there))
    both = here[0] + there[0]
    chances = in_a.pmf(range(both + 1)) * in_b.pmf(range(both, -1, -1))
    exact = 2 * min(chances[: here[0] + 1].sum(), chances[here[0] :].sum()) / chances.sum()
    found = p_values(mined(*sides, no_customer=True, no_shortlist=True))
    assert len(found) == 4 and exact < 0.05
    assert 0.8 < found["x", "y"] / len(found) / exact < most


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say what to compare"),
        ({"by": "order_date"}, r"month\(order_date\)"),
        ({"by": "aisle"}, "no column 'aisle'.*--keep"),
        ({"by": "order_id"}, "the limit is 200"),
        ({"by": "year(order_date)"}, "the same value"),
        ({"a": "size > 3", "b": "size > 5"}, "must not overlap"),
        ({"a": "size > 300"}, "No basket passes `a`"),
        ({"a": "size > 0"}, "No basket is left"),
        ({"a": "1); DROP TABLE run; --"}, "`a` takes one SQL condition"),
    ],
)
def test_refusals(fixtures, options, message):
    with pytest.raises(basketsql.BasketsqlError, match=message):
        basketsql.mine(fixtures / "shop.csv", item="product", max_size=2, no_shortlist=True).compare(**options)


def test_the_command_finds_the_shops_season(run, fixtures):
    run("mine", fixtures / "shop.csv", "--item", "product", "--keep", "store")
    rows = json.loads(run("compare", "shop.rules.duckdb", "--a", "month(order_date) = 3", "--format", "json").stdout)
    assert [(sorted(row["antecedent"] + row["consequent"]), row["change"]) for row in rows] == [
        (["green tea", "limes"], "only here")
    ]
    assert "0 changes" in run("compare", "shop.rules.duckdb", "--by", "STORE").stdout
    run("mine", fixtures / "shop.csv", "--item", "product", "--no-baskets")
    assert "Mine again without it" in run("compare", "shop.rules.duckdb", "--by", "size").stderr


@pytest.mark.parametrize(("dataset", "count"), [("online_retail", 200), ("journey", 100)])
def test_random_halves_of_the_customers_show_no_change(data, dataset, count):
    result = basketsql.mine(
        lines(dataset), basket="basket", item="item", min_count=count, max_size=2, no_shortlist=True
    )
    halves = [f"md5(coalesce(customer::VARCHAR, basket) || '-{seed}') < '8'" for seed in range(20)]
    assert sum(bool(changes(result, a=half)) for half in halves) <= 1


def test_a_small_side_shows_no_change(data):
    result = basketsql.mine(data / "real/groceries.csv", min_count=5, max_size=2)
    assert sum(bool(changes(result, a=f"md5(basket || '-{seed}') < '08'")) for seed in range(20)) <= 1
