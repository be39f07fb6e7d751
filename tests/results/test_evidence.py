"""The later tests of the shortlist: nothing in data built to hold nothing, and what was planted."""

import csv
import gzip
import math
import random
import re
import runpy
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import basketsql
import oracle


def frame(baskets, **facts):
    rows = [
        (at, item, *(values[at] for values in facts.values())) for at, basket in enumerate(baskets) for item in basket
    ]
    return pd.DataFrame(rows, columns=["basket", "item", *facts])


def mine(rows, **options):
    return basketsql.mine(rows, basket="basket", item="item", item_case="keep", **options)


def found(result, **options):
    return {frozenset(left + right) for left, right, *_ in result.shortlist(**options).rules.fetchall()}


def uneven(seed, count=1500):
    """Baskets of 1 to 30 items, in which a brings b, and c with d brings e."""
    rng, baskets = random.Random(seed), []
    for _ in range(count):
        basket = set(rng.sample([*"abcde", *(f"i{n}" for n in range(45))], min(30, 1 + int(rng.expovariate(1 / 5)))))
        basket |= {item for item in "cd" if rng.random() < 0.3}
        basket |= {"b"} if "a" in basket and rng.random() < 0.6 else set()
        baskets.append(basket | ({"e"} if {"c", "d"} <= basket and rng.random() < 0.7 else set()))
    return baskets


@pytest.mark.parametrize("within", [None, "store"])
def test_the_sums_equal_an_independent_count(within):
    baskets, rng = uneven(1), random.Random(1)
    who, stores = [rng.choice([None, *range(300)]) for _ in baskets], [rng.choice("NS") for _ in baskets]
    result = mine(
        frame(baskets, customer=who, store=stores), min_count=25, max_size=3, within=within, ignore_season=True
    )
    columns = "antecedent, consequent[1], support_count, expected_count, evidence.log_p, customers, top_customer_share"
    rows = result.sql(f"SELECT {columns} FROM evidence JOIN rules USING (rule_id) WHERE expected_count > 0").fetchall()
    assert len(rows) > 100
    assert {len(row[0]) for row in rows if row[4] is not None} == {1, 2}
    for left, right, seen, expected, log_p, customers, share in rows:
        tests = [oracle.sized_test(baskets, left, item, right, stores if within else None) for item in left]
        weakest = max(tests, key=lambda test: (round(test[0], 6), test[1]))
        assert expected == pytest.approx(weakest[1])
        if log_p is not None:
            each = Counter(
                ("alone", at) if who[at] is None else who[at] for at, b in enumerate(baskets) if {*left, right} <= b
            )
            assert log_p == pytest.approx(weakest[0] * seen / sum(n * n for n in each.values()))
            assert (customers, share) == (len(each), pytest.approx(max(each.values()) / seen))


@pytest.mark.parametrize("seed", range(4))
def test_the_bound_is_never_below_the_exact_p_value(seed):
    baskets = [set(basket) for basket in oracle.random_baskets(seed, baskets=40, items=5)]
    result = mine(frame(baskets), min_count=1, no_rules=True)
    items = sorted(set().union(*baskets))
    for left, right in pairwise(items):
        exact = np.ones(1)
        for x, y, n in oracle.pools(baskets, [left], left, right).values():
            exact = np.convolve(exact, stats.hypergeom.pmf(range(n + 1), n, x, y))
        bound = result.score(left, right).select("p_fair").fetchall()[0][0]
        assert 1 >= bound >= exact[oracle.count(baskets, [left, right]) :].sum() - 1e-12


def test_size_alone_gives_no_rule_and_what_is_planted_is_found():
    result = mine(frame(uneven(2, 4000)), min_count=30, max_size=3)
    assert {frozenset("ab"), frozenset("cde")} <= found(result) <= set(map(frozenset, ["ab", "cde", "ce", "de", "cd"]))
    assert result.shortlist().basket_size > 500
    assert len(found(mine(frame(uneven(2, 4000)), min_count=30, max_size=3, ignore_size=True))) > 300


def test_the_shop_gives_every_planted_association_and_no_other(fixtures):
    shop = runpy.run_path(str(fixtures / "make_shop.py"))
    planted = [*({*needs, gets} for needs, gets, _ in shop["PLANTED"]), set(shop["SEASONAL"][1:3])]
    result = basketsql.mine(fixtures / "shop.csv", item="product")
    assert all(any(items <= whole for whole in planted) for items in found(result))
    bundles = [set(items) for (items,) in result.bundles().select("items").fetchall()]
    assert sorted(map(sorted, bundles)) == sorted(sorted(one) for one in planted if not any(one < b for b in planted))


def noise(seed, count=3000):
    rng = random.Random(seed)
    return [set(rng.sample([f"i{n}" for n in range(30)], 4)) for _ in range(count)]


def test_one_households_habit_is_no_finding():
    baskets, who = noise(1), [at // 40 for at in range(3000)]
    for at in range(40):
        baskets[at] |= {"kelp", "rusk"}
        baskets[at * 70 + 50] |= {"gin", "tonic"}
    result = mine(frame(baskets, customer=who), min_count=10)
    assert found(result) == {frozenset({"gin", "tonic"})}
    assert result.shortlist().few_customers == 2
    assert "loses 2 rules" in " ".join(result.run.notes)
    scored = result.score("kelp", "rusk").select("customers, top_customer_share").fetchall()
    assert scored[0] == (1, 1.0)
    assert len(found(mine(frame(baskets, customer=who), min_count=10, no_customer=True))) == 2


def test_a_guest_id_is_no_customer():
    baskets = uneven(3, 3000)
    result = mine(frame(baskets, customer=["guest" if at % 3 else str(at // 6) for at in range(3000)]), min_count=30)
    assert frozenset("ab") in found(result)
    assert "such as a guest's" in " ".join(result.run.notes)


def test_within_a_store_its_range_is_no_finding():
    rng = random.Random(2)
    baskets = [set(rng.sample(sorted(basket), rng.randint(1, 4))) for basket in noise(2)]
    for basket in baskets[:600]:
        basket |= {item for item in ("bait", "rope") if rng.random() < 0.5}
    rows = frame(baskets, store=["harbour" if at < 600 else "town" for at in range(3000)])
    assert found(mine(rows, min_count=10, max_size=2, ignore_season=True)) == {frozenset({"bait", "rope"})}
    assert found(mine(rows, min_count=10, max_size=2)) == set()
    shortlist = mine(rows, min_count=10, max_size=2, within="store").shortlist()
    assert (shortlist.kept, shortlist.fell["explained by store"]) == (0, 2)


def test_a_kit_is_found_although_its_size_is_its_own():
    assert mine(frame(["abcd"] * 40 + [["egg"]] * 60)).sql("SELECT items FROM bundles").fetchall() == [([*"abcd"],)]


@pytest.mark.parametrize("options", [{"no_shortlist": True}, {"no_baskets": True}])
def test_the_shortlist_is_the_same_however_it_is_come_by(fixtures, options):
    usual, other = (basketsql.mine(fixtures / "shop.csv", item="product", **each) for each in ({}, options))
    for relation in ("shortlist", "bundles"):
        query = f"SELECT * EXCLUDE (rule_id) FROM {relation}"
        assert other.sql(query).fetchall() == usual.sql(query).fetchall() != []
    ranked = usual.sql("SELECT antecedent, consequent, rank FROM shortlist").fetchall()
    assert ranked == [(*row[:2], rank) for rank, row in enumerate(usual.rules(shortlist=True).fetchall(), 1)]
    assert other.shortlist(0.5).fell == usual.shortlist(0.5).fell
    expected = [result.score("gin", "tonic water").select("expected_count").fetchall() for result in (usual, other)]
    assert expected[0] == expected[1]


def test_a_format_1_file_without_baskets_has_a_report_and_no_shortlist(fixtures, run):
    Path("r.duckdb").write_bytes(gzip.decompress((fixtures / "results/format-1-no-baskets.duckdb.gz").read_bytes()))
    refused = run("rules", "r.duckdb", "--shortlist")
    assert (refused.exit_code, "Mine again" in refused.stderr) == (1, True)
    assert run("report", "r.duckdb").exit_code == 0
    assert "not tested against chance" in Path("r.report.html").read_text(encoding="utf-8")


def test_tests_that_would_run_away_are_refused(fixtures, monkeypatch):
    monkeypatch.setattr("basketsql.queries.stratified.MAX_WORK", 10)
    result = basketsql.mine(fixtures / "shop.csv", item="product")
    assert "The rules were not tested" in " ".join(result.run.notes)
    with pytest.raises(basketsql.BudgetError, match="higher support"):
        result.shortlist()


def test_across_and_codes(fixtures):
    products = {row["product"]: row for row in csv.DictReader((fixtures / "shop.csv").read_text().splitlines())}
    result = basketsql.mine(fixtures / "shop.csv", item="sku", label="product", keep="category")

    def shelves(items):
        return {products[item]["category"] for item in items}

    every = [row[:2] for row in result.rules().fetchall()]
    across = result.rules(across="Category", codes=True).fetchall()
    assert [(row[0], row[2]) for row in across] == [(a, b) for a, b in every if not shelves(a) & shelves(b)] != every
    assert all(row[1] == [products[item]["sku"] for item in row[0]] for row in across)
    with pytest.raises(basketsql.UsageError, match="Mine with keep='aisle'"):
        result.rules(across="aisle")


def test_unlike_leaves_out_one_product_in_several_designs():
    rng = random.Random(5)
    names = [
        f"{colour} {thing}" for colour in ("red", "Blue", "set of 3") for thing in ("teacup", "TEAPOT", "jumbo bag")
    ]
    names += ["crackers", "red paper chain kit, vintage christmas", "red", "red ink", "red pen"]
    result = mine(frame([rng.sample(names, 4) for _ in range(300)]), min_count=5, max_size=3, min_confidence=0)
    words = {name: set(re.findall(r"\w+", name.lower())) for name in names}

    def weight(some):
        return sum(math.log(len(names) / sum(word in each for each in words.values())) for word in some)

    def is_alike(one, other):
        return weight(words[one] & words[other]) >= min(weight(words[one]), weight(words[other])) / 5

    every = [row[:2] for row in result.rules().fetchall()]
    unlike = [(left, right) for left, right in every if not any(is_alike(a, b) for a in left for b in right)]
    assert [row[:2] for row in result.rules(unlike=True).fetchall()] == unlike
    assert (["red paper chain kit, vintage christmas"], ["crackers"]) in unlike
    assert (["red teacup"], ["Blue teacup"]) in every
    assert (["red teacup"], ["Blue teacup"]) not in unlike


def test_the_first_screen_is_the_bundles_or_says_that_nothing_stands(run, fixtures):
    done = run("mine", fixtures / "shop.csv", "--item", "product")
    assert "parmesan, pasta sauce*, spaghetti*" in done.stdout.splitlines()[2]
    assert "basketsql bundles shop.rules.duckdb" in done.stderr
    done = run("mine", fixtures / "market.csv")
    assert "No rule stands up" in done.stderr
    assert "Diaper" in done.stdout


def test_no_mark_or_sentence_takes_size_for_a_finding(run):
    mine(frame(uneven(4, 4000)), min_count=30, max_size=2, output="r.duckdb").close()
    said = run("score", "r.duckdb", "--if", "i1", "--then", "i2").stdout
    assert float(said.split("interval ")[1].split()[0]) > 1
    assert "Verdict: not on the shortlist" in said
    assert "would pass" not in said
    assert " ?" in run("rules", "r.duckdb", "--if", "i1", "--then", "i2").stdout.splitlines()[2]
    assert "Verdict: it stands up" in run("score", "r.duckdb", "--if", "a", "--then", "b").stdout
    mine(frame([["tea"]] * 200 + [["coffee"]] * 200 + [["tea", "coffee"]] * 30), output="r.duckdb").close()
    assert "Avoidance" in run("rules", "r.duckdb").stdout
    assert "avoid each other" in run("score", "r.duckdb", "--if", "tea", "--then", "coffee").stdout


def test_a_shuffled_cafe_gives_no_rule():
    from shuffles import cafe

    assert found(mine(cafe(1))) == set()


@pytest.mark.parametrize(("name", "least"), [("groceries", 18), ("online_retail", 2000), ("journey_categories", 500)])
def test_public_data_gives_findings_and_its_shuffle_none(data, name, least):
    from shuffles import lines, shuffled

    real = lines(name)
    assert mine(real).shortlist().kept >= least
    first = real.head(400_000)  # Shuffling is slow. benchmarks/evidence.py shuffles every line.
    assert mine(shuffled(first, 0)).shortlist().kept == 0


def test_journey_gives_findings_that_are_no_households_habit(data):
    from shuffles import lines, relabelled

    real = lines("journey")
    top = mine(real).sql("SELECT antecedent || consequent FROM shortlist").fetchall()
    assert len(top) >= 1200
    named = real[real["item"].isin({int(item) for (items,) in top[:100] for item in items})]
    baskets = named.groupby(["basket", "customer"])["item"].agg(lambda items: set(map(str, items)))
    for (items,) in top[:100]:
        households = Counter(customer for (_, customer), held in baskets.items() if held >= set(items))
        assert 2 * max(households.values()) <= households.total()
    assert mine(relabelled(real, 0)).shortlist().kept == 0


def test_adults_rules_for_income_survive(data):
    result = basketsql.mine(data / "real/adult_baskets.csv.gz", min_support=0.05, max_size=3)
    assert frozenset({"marital-status=Married-civ-spouse", "income=large"}) in found(result, then="income=large")
    assert math.isfinite(result.sql("SELECT max(adjusted_lift) FROM shortlist").fetchall()[0][0])
