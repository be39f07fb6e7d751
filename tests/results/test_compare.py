import json
import random

import pyarrow as pa
import pytest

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
        for baskets, (both, lift, adjusted) in zip((sides[int(group)], rest), (figures[:3], figures[3:]), strict=True):
            assert both == oracle.count(baskets, [x, y])
            if both:
                assert lift == pytest.approx(
                    both * len(baskets) / oracle.count(baskets, [x]) / oracle.count(baskets, [y])
                )
                assert adjusted == pytest.approx(both / oracle.sized_test(baskets, [x], x, y)[1])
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


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say what to compare"),
        ({"by": "order_date"}, r"month\(order_date\)"),
        ({"by": "aisle"}, "no column 'aisle'.*--keep"),
        ({"by": "order_id"}, "the limit is 200"),
        ({"by": "year(order_date)"}, "the same value"),
        ({"a": "size > 3", "b": "size > 5"}, "must not overlap"),
        ({"a": "size > 300"}, "No basket passes --a"),
        ({"a": "size > 0"}, "No basket is left"),
        ({"a": "1); DROP TABLE run; --"}, "--a takes one SQL condition"),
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
