import csv
import gzip
import math
import random
from fractions import Fraction

import duckdb
import pytest
from scipy import stats

import basketsql
import oracle
from basketsql.columns import INTERVAL, MEASURES, RULES, TESTS
from basketsql.sqltext import Raw, query, render
from basketsql.store.measures import Measures


def records(relation):
    return [dict(zip(relation.columns, row, strict=True)) for row in relation.fetchall()]


def by_rule(relation):
    return {(tuple(row["antecedent"]), tuple(row["consequent"])): row for row in records(relation)}


def assert_close(found, wanted):
    for name, value in wanted.items():
        assert found[name] == (None if value is None else pytest.approx(value, rel=1e-8, abs=1e-12)), name


def ratio(top, bottom):
    return float(Fraction(top) / bottom) if bottom else None


def expected(baskets, left, right):
    """The textbook formulas, on probabilities as Fractions."""
    n = len(baskets)
    both, x, y = (oracle.count(baskets, items) for items in (left + right, left, right))
    a, b, c, d = both, x - both, y - both, n - x - y + both
    pxy, px, py = (Fraction(count, n) for count in (both, x, y))
    variances = px * (1 - px) * py * (1 - py)
    return {
        "support": float(pxy),
        "confidence": ratio(pxy, px),
        "lift": ratio(pxy, px * py),
        "leverage": float(pxy - px * py),
        "conviction": None if not x else math.inf if not b else ratio(1 - py, 1 - pxy / px),
        "jaccard": ratio(a, a + b + c),
        "cosine": a / math.sqrt(x * y) if x * y else None,
        "kulczynski": float(pxy / px + pxy / py) / 2 if x * y else None,
        "imbalance": ratio(abs(b - c), a + b + c),
        "certainty": ratio(pxy / px - py, 1 - py) if x else None,
        "zhang": ratio(pxy - px * py, max(pxy * (1 - px), px * (py - pxy))),
        "odds_ratio": ratio(a * d, b * c) if b * c or not a * d else math.inf,
        "phi": (pxy - px * py) / math.sqrt(variances) if variances else None,
        "chi_squared": stats.chi2_contingency([[a, b], [c, d]], correction=False).statistic if variances else None,
        "p_value": stats.fisher_exact([[a, b], [c, d]], alternative="greater").pvalue,
    }


def improvement(baskets, left, right):
    def confidence(items):
        return Fraction(oracle.count(baskets, items + right), oracle.count(baskets, items))

    return confidence(left) - max(confidence(items) for items in [(), *oracle.subsets(left)] if items != left)


def holm(p_values):
    adjusted, highest = {}, 0
    for rank, rule in enumerate(sorted(p_values, key=p_values.get)):
        highest = max(highest, min(1, (len(p_values) - rank) * p_values[rule]))
        adjusted[rule] = highest
    return adjusted


def awkward_baskets(seed):
    """With an item in every basket, two that always come together, and one that never comes with those."""
    baskets = [*oracle.random_baskets(seed, items=2 + seed % 3), ["i0"], ["i1"]]
    return [[*basket, "always", "twin" if "i0" in basket else "other"] for basket in baskets]


@pytest.mark.parametrize("seed", range(6))
def test_views_equal_the_oracle(seed):
    baskets = awkward_baskets(seed)
    confidence = Fraction(seed % 3, 3)
    result = basketsql.mine(baskets, min_count=1 + seed % 2, min_confidence=confidence)
    measures, tests = by_rule(result.sql("FROM rule_measures")), by_rule(result.sql("FROM rule_tests"))
    assert measures.keys() == tests.keys() == oracle.rules(baskets, 1 + seed % 2, confidence).keys()
    wanted = {rule: expected(baskets, *rule) for rule in measures}
    adjusted = holm({rule: values["p_value"] for rule, values in wanted.items()})
    for rule, values in wanted.items():
        found, gain = measures[rule] | tests[rule], improvement(baskets, *rule)
        values |= {"p_adjusted": adjusted[rule], "improvement": float(gain), "log10_p": math.log10(values["p_value"])}
        assert_close(found, values)
        assert found["is_redundant"] == (gain <= 0)
        assert 0 < found["lift_low"] <= found["lift"] <= found["lift_high"]


@pytest.mark.parametrize("seed", range(3))
def test_score_equals_the_oracle_with_empty_cells(seed):
    baskets = awkward_baskets(seed + 10)
    result = basketsql.mine(baskets, min_support=0.4)
    for left, right in [
        (("twin",), ("other",)),
        (("other", "twin"), ("i1",)),
        (("always",), ("i0",)),
        (("i0",), ("twin",)),
        (("i0", "i1"), ("always", "twin")),
    ]:
        rule, reverse = records(result.score(left, right))
        for found, sides in ((rule, (left, right)), (reverse, (right, left))):
            assert_close(found, expected(baskets, *sides))
            assert all(value == value for value in found.values())


def test_an_undefined_measure_neither_passes_a_filter_nor_sorts_first():
    result = basketsql.mine(awkward_baskets(1), min_count=1, min_confidence=0)
    for column in ("certainty", "zhang", "odds_ratio", "phi", "chi_squared"):
        every = [row[column] for row in records(result.rules(sort=column))]
        defined = [value for value in every if value is not None]
        assert len(defined) < len(every)
        assert every[: len(defined)] == sorted(defined, reverse=True)
        assert len(result.rules(where=f"{column} > 0").fetchall()) == sum(value > 0 for value in defined)


def exact_log_p(together, x, y, n):
    tail = sum(math.comb(y, k) * math.comb(n - y, x - k) for k in range(together, min(x, y) + 1))
    return math.log(tail) - math.log(math.comb(n, x))


def fisher(tables):
    rows = Raw(f"(FROM (VALUES {', '.join(map(str, tables))}) AS v (together, x, y, n))")
    return {row[:4]: row[4] for row in duckdb.connect().sql(render(query("views/fisher", tables=rows))).fetchall()}


def test_fisher_on_every_small_table_and_past_underflow():
    tables = [
        (k, x, y, n)
        for n in (1, 2, 7, 13)
        for x in range(n + 1)
        for y in range(n + 1)
        for k in range(max(0, x + y - n), min(x, y) + 1)
    ]
    for table, log_p in fisher([*tables, (900, 1000, 1100, 100_000), (500, 500, 500, 5_000_000)]).items():
        assert log_p == pytest.approx(exact_log_p(*table), abs=1e-7), table


def test_fisher_on_millions_of_baskets():
    rng, tables = random.Random(5), []
    for _ in range(150):
        n = rng.choice([10**4, 10**6, 2 * 10**7])
        x, y = (max(1, int(n * rng.choice([1e-5, 1e-3, 0.1, 0.5, 0.99]) * rng.uniform(0.9, 1))) for _ in "xy")
        mean, spread = x * y / n, math.sqrt(x * y * (n - x) * (n - y) / n**3)
        k = round(mean + rng.choice([-8, -1, 0, 0.1, 1, 3, 12]) * max(spread, 0.5))
        tables.append((min(max(k, 0, x + y - n), x, y), x, y, n))
    for (k, x, y, n), log_p in fisher(tables).items():
        assert math.exp(log_p) == pytest.approx(stats.hypergeom.sf(k - 1, n, x, y), rel=1e-6, abs=1e-300)


@pytest.mark.parametrize(
    ("n", "pxy", "px", "py"),
    [
        (10_000, 0.0005, 0.002, 0.25),
        (10_000, 0.001, 0.002, 0.01),
        (10_000, 0.0099, 0.01, 0.01),
        (10_000, 0.0001, 0.01, 0.01),
        (3000, 0.81, 0.9, 0.9),
        (3000, 0.7, 0.72, 0.8),
        (200, 0.1, 0.3, 0.4),
    ],
)
def test_the_interval_holds_the_true_lift_about_95_times_in_100(n, pxy, px, py):
    draws = stats.multinomial.rvs(n, [pxy, px - pxy, py - pxy, 1 - px - py + pxy], size=1500, random_state=1)
    values = ", ".join(f"({a}, {a + b}, {a + c}, 0)" for a, b, c, _ in draws)
    counts = Raw(f"(FROM (VALUES {values}) AS v (support_count, antecedent_count, consequent_count, rule_id))")
    found = (
        duckdb.connect()
        .sql(render(Measures(n, 2).added(Measures(n, 2).usual(counts), INTERVAL)))
        .select(*INTERVAL)
        .fetchall()
    )
    covered = sum(low <= pxy / (px * py) <= high for low, high in found) / len(found)
    assert 0.935 <= covered <= 0.995


def test_two_baskets_out_of_two_prove_nothing():
    result = basketsql.mine([["a", "b"]] * 2 + [["b"]] * 498 + [["c"]] * 500, min_count=2)
    (rule,) = records(result.rules(if_="a", measures=True))
    wilson = stats.binomtest(2, 2).proportion_ci(method="wilsoncc")
    assert rule["lift"] == 2
    assert rule["lift_low"] == pytest.approx(wilson.low / 0.5, rel=0.01)


@pytest.mark.parametrize(
    "filters",
    [{"with_": "i1"}, {"if_": ["i0", "i2"]}, {"then": "i4"}, {"without": "i3"}, {"if_": "i1", "then": ["i0", "i4"]}],
)
def test_mining_with_a_filter_equals_filtering_afterwards(filters):
    rng = random.Random(3)
    baskets = [[f"i{n}" for n in range(6) if rng.random() < 0.55] + ["x"] for _ in range(50)]
    columns = ", ".join(column for column in (*RULES, *MEASURES, *TESTS) if column != "p_adjusted")
    filtered = basketsql.mine(baskets, min_count=2, min_confidence=0.3, **filters).rules(measures=True, tests=True)
    afterwards = basketsql.mine(baskets, min_count=2, min_confidence=0.3).rules(measures=True, tests=True, **filters)
    assert filtered.project(columns).fetchall() == afterwards.project(columns).fetchall() != []


def test_groceries_equals_arules(data):
    result = basketsql.mine(data / "real/groceries.csv", min_support=0.001, min_confidence=0.5, max_consequent=1)
    found = by_rule(result.rules(measures=True, tests=True))
    ours = {"count": "support_count", "oddsRatio": "odds_ratio", "chiSquared": "chi_squared"}
    ours |= {"fishersExactTest": "p_value"}
    with gzip.open(data / "expected/groceries_rules_arules.csv.gz", "rt") as file:
        theirs = list(csv.DictReader(file))
    assert len(theirs) == len(found) == 5668
    for row in theirs:
        sides = (tuple(sorted(map(str.strip, row.pop(side).split("|")))) for side in ("antecedent", "consequent"))
        rule = found[tuple(sides)]
        assert rule["is_redundant"] == (row.pop("redundant") == "TRUE")
        del row["improvement"]
        for name, text in row.items():
            wanted = math.inf if text in ("NA", "Inf") else float(text)
            assert math.isclose(rule[ours.get(name, name)], wanted, rel_tol=1e-6), name
    counts = "count_if(is_redundant), count_if(p_value <= 0.01), count_if(p_adjusted <= 0.01)"
    assert result.sql(f"SELECT {counts} FROM rule_tests").fetchall() == [(572, 5594, 1939)]
    kinds = [len(result.itemsets(**{kind: True}).fetchall()) for kind in ("closed", "maximal", "generators")]
    assert kinds == [13_464, 7_794, 13_464]
