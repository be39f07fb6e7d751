"""A bundle is a set to sell. Its figures are checked against counts in plain Python."""

import csv
import gzip
import math
import random
import re
from collections import Counter
from itertools import combinations
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import basketsql

DESIGNS = ["red teacup", "green teacup", "pink teacup"]
KITS = [DESIGNS, ["gin", "tonic", "lime", "ice", "straws"], ["red teacup", "scones", "jam"]]


def shop(seed, known=0.7, customers=300, keep=0.75):
    """Baskets, each as its customer and its items' values."""
    rng, baskets = random.Random(seed), []
    for _ in range(1500):
        items = {f"other{at}" for at in rng.sample(range(40), rng.randint(1, 4))}
        for kit in KITS:
            items |= {item for item in kit if rng.random() < keep} if rng.random() < 0.08 else set()
        customer = f"c{rng.randrange(customers)}" if rng.random() < known else None
        baskets.append((customer, {item: rng.randint(1, 9) for item in sorted(items)}))
    return baskets


def mined(baskets, **options):
    lines = [
        (number, customer, item, value, "china" if item in DESIGNS else item)
        for number, (customer, items) in enumerate(baskets)
        for item, value in items.items()
    ]
    frame = pd.DataFrame(lines, columns=["basket", "customer", "item", "paid", "aisle"])
    usual = {"basket": "basket", "item": "item", "customer": "customer", "value": "paid", "keep": "aisle"}
    return basketsql.mine(frame, **usual | {"min_count": 15, "max_size": 2} | options)


def listed(rows):
    return [dict(zip(rows.columns, row, strict=True)) for row in rows.fetchall()]


def holding(baskets, items):
    return [(customer, held) for customer, held in baskets if all(item in held for item in items)]


def assert_counted(bundles, baskets, has_values=True):
    assert bundles
    for bundle in bundles:
        own = holding(baskets, bundle["items"])
        anonymous = sum(customer is None for customer, _ in own)
        known = len({customer for customer, _ in own} - {None})
        figures = bundle["support_count"], bundle["customers"], bundle["anonymous_baskets"]
        assert figures == (len(own), known + anonymous, anonymous)
        if has_values:
            assert bundle["value"] == pytest.approx(sum(held[item] for _, held in own for item in bundle["items"]))


def grown(bundle, baskets):
    items = bundle["antecedent"] + bundle["consequent"]
    of_rule = len(holding(baskets, items))
    while len(items) < 4 and (rest := sorted({*bundle["items"], *bundle["related"]} - {*items})):
        count, item = min((-len(holding(baskets, [*items, item])), item) for item in rest)
        if -5 * count < 2 * of_rule:
            break
        items = [*items, item]
    return sorted(items)


@pytest.mark.parametrize("seed", range(6))
def test_each_set_and_its_figures_equal_an_independent_count(seed):
    rng = random.Random(seed)
    known, keep, max_size = rng.choice([0.3, 0.7, 1]), rng.uniform(0.55, 0.95), rng.choice([2, 3])
    baskets = shop(seed, known, keep=keep)
    with mined(baskets, max_size=max_size) as result:
        bundles = listed(result.bundles())
        assert_counted(bundles, baskets)
        assert [bundle["items"] for bundle in bundles] == [grown(bundle, baskets) for bundle in bundles]
        assert not any({*bundle["items"]} & {*bundle["related"]} for bundle in bundles)


@pytest.mark.parametrize("options", [{"unlike": True}, {"across": "aisle"}])
@pytest.mark.parametrize("no_baskets", [False, True])
def test_bundles_of_items_that_differ_are_formed_anew(options, no_baskets):
    baskets = shop(1)
    result = mined(baskets, no_baskets=no_baskets)
    assert_counted(listed(result.bundles()), baskets, has_values=not no_baskets)
    assert any(len({*bundle["items"]} & {*DESIGNS}) > 1 for bundle in listed(result.bundles()))
    bundles = listed(result.bundles(**options))
    assert_counted(bundles, baskets, has_values=not no_baskets)
    assert all(len({*bundle["items"]} & {*DESIGNS}) <= 1 for bundle in bundles)
    assert any("red teacup" in bundle["items"] + bundle["related"] for bundle in bundles)
    assert [bundle["bundle"] for bundle in bundles] == list(range(1, len(bundles) + 1))


def test_a_rare_set_of_few_customers_is_not_named():
    def sets(buyers):
        baskets = [(f"p{at}", {"gin": 1, "tonic": 1}) for at in range(28)]
        baskets += [(f"q{at % buyers}", {"gin": 1, "tonic": 1, "lime": 1}) for at in range(20)]
        baskets += [(f"r{at}", {"gin": 1, "lime": 1}) for at in range(20)]
        baskets += [(f"s{at}", {f"a{at % 9}": 1, f"b{at % 7}": 1}) for at in range(2000)]
        return [row[0] for row in mined(baskets, min_count=25).bundles().select("items").fetchall()]

    assert (sets(5), sets(4)) == ([["gin", "lime", "tonic"]], [["gin", "tonic"]])


def test_the_filters_look_at_the_set():
    baskets = [(f"p{at}", {"gin": 1, "tonic": 1}) for at in range(60)]
    baskets += [(f"q{at}", {"gin": 1, "lime": 1}) for at in range(30)]
    baskets += [(f"r{at}", {f"a{at % 9}": 1, f"b{at % 7}": 1}) for at in range(2000)]
    result, notes, left_over = mined(baskets), [], "lime"
    (drinks,) = listed(result.bundles())
    assert (drinks["items"], drinks["related"]) == (["gin", "tonic"], ["lime"])
    assert listed(result.bundles(with_=drinks["items"][0], without=left_over)) == [drinks]
    assert listed(result.bundles(with_=left_over, on_note=notes.append)) == []
    assert notes == [f"'{left_over}' is in no set, but is related to bundle {drinks['bundle']}."]


def test_the_script_gives_the_same_rows(run):
    with mined(shop(1), output="r.duckdb") as result:
        rows = result.bundles(unlike=True).fetchall()
    with duckdb.connect("r.duckdb", read_only=True) as client:
        assert client.execute(run("bundles", "r.duckdb", "--unlike", "--sql").stdout).fetchall() == rows


def test_the_terminal_and_the_report_show_known_customers(run):
    baskets = shop(1)
    with mined(baskets, output="r.duckdb") as result:
        own = holding(baskets, listed(result.bundles())[0]["items"])
        result.report("r.html")
    known, anonymous = len({customer for customer, _ in own} - {None}), sum(customer is None for customer, _ in own)
    shown = run("bundles", "r.duckdb").stdout
    assert re.search(rf" {len(own)} +{known} ", shown.splitlines()[2])
    assert "--unlike" not in shown
    assert f"from {known} customers, and {anonymous} baskets with none." in Path("r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", ["1-values", "2-values", "2-no-baskets"])
def test_an_older_result_gives_what_it_stores_and_says_how_to_refresh_it(run, fixtures, kind):
    Path("r.duckdb").write_bytes(gzip.decompress((fixtures / f"results/format-{kind}.duckdb.gz").read_bytes()))
    advice = "Mining the exports again refreshes" if "no-baskets" in kind else "`basketsql mine r.duckdb` refreshes"
    for command in (["bundles"], ["bundles", "--unlike"], ["rules", "--shortlist"]):
        assert advice in run(*command, "r.duckdb").stderr
    assert run("report", "r.duckdb").exit_code == 0
    if kind.startswith("2"):
        with duckdb.connect("r.duckdb", read_only=True) as client:
            stored = client.sql("FROM bundles")
            columns, rows = stored.columns, stored.fetchall()
        with basketsql.open("r.duckdb") as result:
            assert result.bundles().select(*columns).fetchall() == rows
    if "values" in kind:
        assert run("mine", "r.duckdb").exit_code == 0
        assert "refreshes" not in run("bundles", "r.duckdb").stderr


def test_online_retail(data, run):
    folder, baskets = data / "real/online_retail", {}
    for file in folder.glob("*.csv"):
        for line in csv.DictReader(file.read_text(encoding="utf-8").splitlines()):
            if int(line["Quantity"]) > 0:
                _, held = baskets.setdefault(line["InvoiceNo"], (line["CustomerID"] or None, Counter()))
                held[line["StockCode"]] += int(line["Quantity"]) * float(line["UnitPrice"])
    options = ["--item", "StockCode", "--label", "Description", "--value", "Quantity * UnitPrice", "--max-size", 2]
    shown = run("mine", folder, *options, "--where", "Quantity > 0", "-o", "r.duckdb").stdout
    assert "basketsql bundles r.duckdb --unlike" in shown
    assert max(map(len, shown.splitlines())) <= 120
    with basketsql.open("r.duckdb") as result:
        usual, unlike = (listed(result.bundles(unlike=each, codes=True, limit=10)) for each in (False, True))
        names = {item: set(re.findall(r"[^\W_]+", item.lower())) for item, *_ in result.sql("FROM items").fetchall()}
    assert_counted([bundle | {"items": bundle["codes"]} for bundle in usual + unlike], baskets.values())
    assert (usual[0]["support_count"], sum("TEACUP" in item for item in usual[0]["items"])) == (542, 3)

    items_with = Counter(word for words in names.values() for word in words)

    def weight(words):
        return sum(math.log(len(names) / items_with[word]) for word in words)

    assert len(unlike) == 10
    for one, other in (pair for bundle in unlike for pair in combinations(map(names.get, bundle["items"]), 2)):
        assert 5 * weight(one & other) < min(weight(one), weight(other))
