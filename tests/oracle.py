"""A miner too simple to be wrong: sets, Fractions and brute force."""

import math
import random
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations


def subsets(items, largest=None):
    """Every non-empty subset, as a sorted tuple."""
    items = sorted(set(items))
    for size in range(1, min(len(items), largest or len(items)) + 1):
        yield from combinations(items, size)


def count(baskets, items):
    return sum(set(items) <= set(basket) for basket in baskets)


def itemsets(baskets, min_count, max_size=None):
    """{items: count}"""
    counts = Counter(subset for basket in baskets for subset in subsets(basket, max_size))
    return {items: n for items, n in counts.items() if n >= min_count}


def rules(baskets, min_count, min_confidence=0, min_lift=0, max_size=None, max_consequent=None):
    """{(antecedent, consequent): (count, antecedent count, consequent count)}"""
    frequent = itemsets(baskets, min_count, max_size)
    found = {}
    for items, both in frequent.items():
        for consequent in subsets(items, max_consequent):
            if antecedent := tuple(item for item in items if item not in consequent):
                left, right = frequent[antecedent], frequent[consequent]
                confidence = Fraction(both, left)
                if confidence >= min_confidence and confidence * len(baskets) / right >= min_lift:
                    found[antecedent, consequent] = (both, left, right)
    return found


@cache
def band(size):
    return next(n for n in range(200) if size <= (n if n <= 10 else 10 * Fraction(11, 10) ** (n - 10)))


def pools(baskets, left, item, right, stores=None):
    """{(store, band): (with the item, with the right side, all)}, among the baskets that hold the rest of the left."""

    rows = [
        (stores and stores[at], band(len(basket) - (item in basket)), item in basket, right in basket)
        for at, basket in enumerate(baskets)
        if set(left) - {item} <= set(basket)
    ]
    free, tables = {(store, size) for store, size, has, _ in rows if not has}, defaultdict(lambda: (0, 0, 0))
    for store, size, has, holds in rows:
        sizes = [other for place, other in free if place == store]
        pool = size and min((other for other in sizes if other >= size), default=max(sizes, default=size))
        tables[store, pool] = tuple(map(sum, zip(tables[store, pool], (has, holds, 1), strict=True)))
    return tables


def sized_test(baskets, left, item, right, stores=None, factor=1):
    """The log of Bennett's bound on the p-value, and the expected count. `factor` is the season's."""
    tables = pools(baskets, left, item, right, stores).values()
    expected = sum(Fraction(x * y, n) for x, y, n in tables)
    variance = sum(Fraction(x * (n - x) * y * (n - y), n * n * (n - 1)) for x, y, n in tables if n > 1)
    expected, variance = expected * factor, variance + expected * (factor - 1)
    extra = count(baskets, [*left, right]) - expected
    return float(extra - (variance + extra) * math.log1p(extra / variance)) if extra > 0 else 0.0, float(expected)


def season_factor(baskets, places, pair):
    """How much more of the commoner item the rarer one's baskets are offered by the others of their place."""
    x, y = sorted(pair, key=lambda item: (count(baskets, [item]), item))
    rows = [(basket, place) for basket, place in zip(baskets, places, strict=True) if len(basket) > 1]

    def share(others):
        lines = [item for basket in others for item in basket if item != x]
        return Fraction(lines.count(y), len(lines)) if lines else None

    overall, offered, usual = share(basket for basket, _ in rows), 0, 0
    for at, (basket, place) in enumerate(rows):
        if x in basket:
            here = share(other for to, (other, there) in enumerate(rows) if there == place and to != at)
            offered += (len(basket) - 1) * (overall if here is None else here)
            usual += (len(basket) - 1) * overall
    return max(1, offered / usual)


def random_baskets(seed, baskets=None, items=None):
    """Non-empty baskets of uneven density, with some items that go together."""
    rng = random.Random(seed)
    names = [f"i{n}" for n in range(items or rng.randint(2, 9))]
    shares = [rng.choice([0.05, 0.2, 0.5, 0.8, 0.95]) for _ in names]
    made = []
    for _ in range(baskets or rng.randint(1, 60)):
        basket = {name for name, share in zip(names, shares, strict=True) if rng.random() < share}
        if names[0] in basket and rng.random() < 0.7:
            basket.add(names[-1])
        made.append(sorted(basket) or [rng.choice(names)])
    return made


def stored_itemsets(result):
    """A result's itemsets, in the form of `itemsets`."""
    rows = result.connection.sql("SELECT items, support_count FROM itemsets").fetchall()
    found = {tuple(items): n for items, n in rows}
    assert len(found) == len(rows)
    return found


def stored_rules(result):
    """A result's rules, in the form of `rules`."""
    columns = "antecedent, consequent, support_count, antecedent_count, consequent_count"
    rows = result.connection.sql(f"SELECT {columns} FROM rules").fetchall()
    found = {(tuple(left), tuple(right)): tuple(counts) for left, right, *counts in rows}
    assert len(found) == len(rows)
    return found


def suggestions(baskets, stored, basket, most=5, *, fees=(), dormant=(), fewest=1, own=()):
    """[(item, antecedent)] by cautious confidence, from every pair and the longer `stored` rules; then best-sellers.

    A rule needs `fewest` baskets. The confidence of the customer's `own` baskets is added to the best rule's.
    """
    sets = [set(each) for each in baskets]
    weights = [round(1e6 / math.sqrt(max(len(each) - 1, 1))) for each in sets]
    doubt = 10 * sum(w * len(each) for w, each in zip(weights, sets, strict=True)) / sum(map(len, sets))
    counts = Counter(item for each in sets for item in each)

    def weight(items):
        return sum(w for w, each in zip(weights, sets, strict=True) if each.issuperset(items))

    longer = [(left, right[0]) for left, right in stored if len(left) > 1 and len(right) == 1]
    ranked = []
    for left, item in [*longer, *((left, item) for item in counts for left in [(), *zip(basket)])]:
        if {item, *left} & set(fees) or item in dormant or (left and count(sets, [*left, item]) < fewest):
            continue
        if set(left) <= set(basket) and item not in basket and (together := weight([*left, item])):
            cautious = together / (weight(left) + doubt * len(left)) if left else 0
            ranked.append((-cautious, -counts[item], item, len(left), -count(sets, left), left))
    best = {}
    theirs = [(round(1e6 / math.sqrt(max(len(each) - 1, 1))), each) for each in own]
    for cautious, _, item, _, _, left in sorted(ranked):
        habit = sum(w for w, each in theirs if item in each) / (sum(w for w, _ in theirs) + doubt)
        best.setdefault(item, (cautious - habit, list(left)))
    return [(item, best[item][1]) for item in sorted(best, key=lambda item: best[item][0])][:most]
