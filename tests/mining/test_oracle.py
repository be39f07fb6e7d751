"""Every plan and algorithm against the oracle, on seeded random baskets."""

import math
import random
from fractions import Fraction

import pytest

import basketsql
import oracle
from basketsql.mining import buckets, pairs
from basketsql.options.running import ALGORITHMS, PLANS

WAYS = [{"plan": plan} for plan in PLANS] + [{"algorithm": name} for name in ALGORITHMS[1:]]
every_way = pytest.mark.parametrize("way", WAYS, ids=lambda way: next(iter(way.values())))


def assert_as_oracle(baskets, way, min_count, **thresholds):
    with basketsql.mine(baskets, min_count=min_count, **way, **thresholds) as result:
        assert oracle.stored_itemsets(result) == oracle.itemsets(baskets, min_count, thresholds.get("max_size"))
        assert oracle.stored_rules(result) == oracle.rules(baskets, min_count, **thresholds)


@every_way
@pytest.mark.parametrize("seed", range(5))
def test_thresholds_that_a_rule_meets_exactly(way, seed):
    seed += 100 * WAYS.index(way)
    rng, baskets = random.Random(seed), oracle.random_baskets(seed)
    both, left, right = rng.choice(list(oracle.rules(baskets, 1).values()) or [(1, 1, 1)])
    assert_as_oracle(
        baskets,
        way,
        both,
        min_confidence=rng.choice([0, Fraction(both, left), Fraction(both, left)]),
        min_lift=rng.choice([0, Fraction(both * len(baskets), left * right)]),
        max_size=rng.choice([None, None, None, 1, 2, 3]),
        max_consequent=rng.choice([None, None, 1, 2]),
    )


@pytest.mark.parametrize("plan", PLANS[1:])
@pytest.mark.parametrize("size", [511, 512, 513, 1025])
def test_block_edges(plan, size):
    # Every basket has three items or more, so that each takes a bit.
    baskets = [[*basket, "x", "y"] for basket in oracle.random_baskets(size, baskets=size, items=5)]
    assert_as_oracle(baskets, {"plan": plan}, 3, min_confidence=Fraction(1, 2))


@every_way
@pytest.mark.parametrize("baskets", [[["a"]], [["a"], ["b"]], [["a", "b"]], [["a", "b"], ["a", "c"], ["a", "b", "d"]]])
def test_tiny_inputs(way, baskets):
    assert_as_oracle(baskets, way, min(2, len(baskets)), min_confidence=0)


@pytest.mark.parametrize("plan", PLANS[1:])
def test_a_level_whose_candidates_are_all_pruned(plan):
    baskets = [["a", "b"], ["a", "b"], ["a", "c"], ["a", "c"], *[["b"], ["c"]] * 5]
    assert_as_oracle(baskets, {"plan": plan}, 2, min_confidence=0)


def test_pairs_counted_in_batches(monkeypatch):
    monkeypatch.setattr(pairs, "BYTES_PER_PAIR", 10**8)
    baskets = oracle.random_baskets(3, baskets=200, items=9)
    with basketsql.mine(baskets, min_count=4, plan="lists", memory_limit="500MB") as result:
        assert result.sql("SELECT count(*) FROM steps WHERE name = 'apriori/04_pairs'").fetchall()[0][0] > 3
        assert oracle.stored_itemsets(result) == oracle.itemsets(baskets, 4)


@pytest.mark.parametrize("filters", [{}, {"without": "i1"}, {"with_": "i0"}], ids=str)
@pytest.mark.parametrize(("items", "passes"), [(30, 1), (1500, 2)])
def test_pairs_counted_in_buckets(monkeypatch, items, passes, filters):
    monkeypatch.setattr(buckets, "FEW_PAIRS", 0)
    rng = random.Random(items)
    baskets = [[f"i{rng.randrange(among)}" for among in (2, 9, items, items, items)] for _ in range(4000)]
    expected = {
        found: count
        for found, count in oracle.itemsets(baskets, 2).items()
        if filters.get("without") not in found and filters.get("with_", found[0]) in found
    }
    with basketsql.mine(baskets, min_count=2, plan="lists", no_rules=True, **filters) as result:
        assert oracle.stored_itemsets(result) == expected
        ran = result.sql("SELECT name FROM steps WHERE name ~ '.*(04_pairs|pair_buckets)' ORDER BY step").fetchall()
    assert ran[0] == ("speedups/buckets:pair_buckets",)
    assert len(ran) == passes


def test_pairs_counted_in_several_passes_of_buckets(monkeypatch):
    monkeypatch.setattr(buckets, "FEW_PAIRS", 0)
    monkeypatch.setattr("basketsql.engines.tuning.ARRAY_BITS", 10)
    rng = random.Random(1)
    baskets = [[f"i{n}" for n in rng.sample(range(100), 12)] for _ in range(300)]
    with basketsql.mine(baskets, min_count=5, max_size=2, plan="lists", no_rules=True, without="i7") as result:
        expected = oracle.itemsets([set(basket) - {"i7"} for basket in baskets], 5, max_size=2)
        assert oracle.stored_itemsets(result) == expected
        assert result.sql("SELECT count(*) FROM steps WHERE name LIKE '%pair_buckets'").fetchall()[0][0] > 1


@pytest.mark.parametrize("length", [199, 200, 201])
def test_repeats_count_once_in_short_and_long_baskets(length):
    baskets = [[f"i{n % 3}" for n in range(length)], ["i0", "i1", "i0"]]
    assert_as_oracle(baskets, {}, 1, min_confidence=0)


@pytest.mark.parametrize("support", [0.07, "0.07", "7%", Fraction(7, 100)])
def test_seven_baskets_of_a_hundred_pass_seven_percent(support):
    result = basketsql.mine([["tea", "jam"]] * 7 + [["egg"]] * 93, min_support=support)
    assert oracle.stored_itemsets(result)["jam", "tea"] == 7


@pytest.mark.parametrize(("last_digit", "passes"), [("6", True), ("7", False)])
def test_a_confidence_of_many_digits_is_exact(last_digit, passes):
    result = basketsql.mine([["a", "b"], ["a", "b"], ["a"]], min_count=2, min_confidence="0." + "6" * 60 + last_digit)
    assert ((("a",), ("b",)) in oracle.stored_rules(result)) == passes


def test_measures():
    baskets = oracle.random_baskets(11, baskets=50, items=6)
    result = basketsql.mine(baskets, min_count=1, min_confidence=0)
    rows = result.sql("SELECT antecedent, consequent, support, confidence, lift, leverage, conviction FROM rules")
    for antecedent, consequent, *found in rows.fetchall():
        both, left, right = (
            Fraction(oracle.count(baskets, items), 50) for items in (antecedent + consequent, antecedent, consequent)
        )
        conviction = (1 - right) / (1 - both / left) if both < left else math.inf
        assert found == [float(x) for x in (both, both / left, both / left / right, both - left * right, conviction)]


@every_way
@pytest.mark.parametrize("seed", range(3))
def test_item_filters_equal_mining_everything_and_filtering(way, seed):
    seed += 100 * WAYS.index(way)
    rng, baskets = random.Random(seed), oracle.random_baskets(seed, baskets=60, items=8)
    names = sorted({item for basket in baskets for item in basket})
    filters = {"if_": [], "then": [], "with_": [], "without": []}
    for name in rng.sample(names, rng.randint(1, 3)):
        filters[rng.choice(list(filters))].append(name)
    required, banned = {*filters["if_"], *filters["then"], *filters["with_"]}, set(filters["without"])

    def wanted(items):
        return required <= set(items) and not banned & set(items)

    result = basketsql.mine(baskets, min_count=2, min_confidence=0.3, **way, **filters)
    assert result.run.baskets == 60
    assert oracle.stored_itemsets(result) == {k: n for k, n in oracle.itemsets(baskets, 2).items() if wanted(k)}
    assert oracle.stored_rules(result) == {
        (left, right): counts
        for (left, right), counts in oracle.rules(baskets, 2, Fraction(3, 10)).items()
        if wanted(left + right) and set(filters["if_"]) <= set(left) and set(filters["then"]) <= set(right)
    }


def test_two_runs_print_the_same(run, fixtures):
    def listing(*options):
        run("mine", fixtures / "shop.csv", "--basket", "order_id", "--item", "product", "--min-count", 5, *options)
        return [run(verb, "shop.rules.duckdb", "--format", "csv").stdout for verb in ("rules", "itemsets")]

    first = listing()
    assert first[0].count("\n") > 1000
    assert listing() == listing("--threads", 1, "--plan", "tree") == first
