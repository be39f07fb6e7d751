import math
import random
from collections import Counter
from itertools import combinations

import pytest
from scipy import stats

import basketsql
import oracle


def independent(seed, baskets=1500, items=20):
    """A marker keeps every basket: dropping the empty ones would tie the items together."""
    rng = random.Random(seed)
    shares = [rng.uniform(0.03, 0.35) for _ in range(items)]
    return [{"bag"} | {f"i{n}" for n, share in enumerate(shares) if rng.random() < share} for _ in range(baskets)]


def planted(seed, baskets=3000, items=20):
    """gin brings tonic, and flour brings sugar only together with eggs."""
    rng, made = random.Random(-seed), independent(seed, baskets, items)
    for basket in made:
        basket |= {item for item, share in (("gin", 0.1), ("flour", 0.3), ("eggs", 0.3)) if rng.random() < share}
        if rng.random() < (0.7 if "gin" in basket else 0.03):
            basket.add("tonic")
        if rng.random() < (0.8 if {"flour", "eggs"} <= basket else 0.05):
            basket.add("sugar")
    return made


def mine(baskets, **options):
    return basketsql.mine([sorted(basket) for basket in baskets], **{"min_count": 8} | options)


def itemsets(relation):
    return [frozenset(left + right) for left, right, *_ in relation.fetchall()]


def test_independent_items_give_an_empty_shortlist():
    lists = [mine(independent(seed), min_count=15).shortlist() for seed in range(20)]
    assert all(each.considered > 500 for each in lists)
    assert sum(each.kept == 0 for each in lists) >= 19


@pytest.mark.parametrize("seed", range(2))
def test_planted_rules_are_found_without_bystanders(seed):
    shortlist = mine(planted(seed)).shortlist()
    wanted = ["gin tonic", "flour eggs sugar", "flour sugar", "eggs sugar"]
    assert Counter(itemsets(shortlist.rules)) == Counter(frozenset(text.split()) for text in wanted)
    lows = [low for (low,) in shortlist.rules.select("adjusted_low").fetchall()]
    assert lows == sorted(lows, reverse=True)
    assert shortlist.bystanders > 100
    assert shortlist.kept + sum(shortlist.fell.values()) == shortlist.considered


@pytest.mark.parametrize(
    "filters", [{}, {"then": "sugar"}, {"if_": "eggs", "without": "i0"}, {"with_": ["eggs", "flour"]}]
)
def test_each_verdict_equals_scipy(filters):
    baskets, alpha = planted(7, baskets=350, items=2), 0.2
    result = mine(baskets, min_count=5, min_confidence=0.3, ignore_size=True, **filters)
    run, counts = result.run, oracle.itemsets(baskets, 5) | {(): len(baskets)}
    items = [items[0] for items in counts if len(items) == 1 and items[0] not in run.without_items]
    possible = Counter(
        size
        for size in range(2, len(items) + 1)
        for chosen in combinations(items, size)
        for right in chosen
        if {*run.if_items, *run.with_items} <= set(chosen)
        and right not in run.if_items
        and run.then_items in ([], [right])
    )

    def p_value(given, left, right):
        both, x, y, n = (counts[tuple(sorted({*given, *more}))] for more in (left + right, left, right, ()))
        return stats.hypergeom.sf(both - 1, n, x, y)

    verdicts, passed = Counter(), set()
    for left, right in oracle.stored_rules(result):
        size = len(left) + 1
        bar = alpha / 2 ** (size - min(possible) + 1) / possible[size] if len(right) == 1 else math.nan
        if len(right) > 1:
            verdicts["several_consequents"] += 1
        elif all(p_value(set(left) - {item}, (item,), right) <= bar for item in left):
            verdicts["mirrors" if frozenset(left + right) in passed else "kept"] += 1
            passed.add(frozenset(left + right))
        else:
            verdicts["chance" if p_value((), left, right) > bar else "bystanders"] += 1
    shortlist = result.shortlist(alpha)
    names = ("several_consequents", "chance", "bystanders", "mirrors", "kept")
    assert {name: getattr(shortlist, name) for name in names} == {name: verdicts[name] for name in names}
    assert set(itemsets(shortlist.rules)) == passed != set()


def test_filters_choose_the_direction_that_is_shown():
    result = mine(planted(1, items=3))
    for left, right in (("gin", "tonic"), ("tonic", "gin")):
        assert [row[:2] for row in result.rules(shortlist=True, then=right).fetchall()] == [([left], [right])]
    assert result.rules(shortlist=True, limit=2).fetchall() == result.shortlist().rules.fetchall()[:2]


def test_a_result_without_rules_has_an_empty_shortlist():
    shortlist = basketsql.mine([["a"], ["b"]], min_count=2).shortlist()
    assert (shortlist.considered, shortlist.rules.fetchall()) == (0, [])
