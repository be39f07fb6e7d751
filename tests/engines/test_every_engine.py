"""One suite for DuckDB, PostgreSQL (as the engine, and streamed as the source) and Spark."""

from datetime import date
from fractions import Fraction

import pytest

import basketsql
import oracle
from basketsql.errors import BudgetError, InputError

AWKWARD = [
    "it's",
    'say "when"',
    "back\\slash\\",
    "x'); DROP TABLE t; --",
    "${env:HOME} %s $1 :a ?",
    "two\n\\.\nlines",
    "`tick`, {brace}",
    "NULL",
    "日本茶 🍵",
]


def assert_same(result, baskets, min_count, min_confidence=Fraction(1, 10)):
    assert result.run.baskets == len(baskets)
    assert oracle.stored_itemsets(result) == oracle.itemsets(baskets, min_count)
    assert oracle.stored_rules(result) == oracle.rules(baskets, min_count, min_confidence)


@pytest.mark.parametrize(("plan", "seed"), [("lists", 1), ("bitmaps", 2)])
def test_awkward_names_against_the_oracle(mine, long, plan, seed):
    baskets = [[AWKWARD[int(item[1:])] for item in basket] for basket in oracle.random_baskets(seed, 1300, 9)]
    lines = long(baskets)
    key, item = 'Order "No". %s', "select `it`'s"
    result = mine({key: lines["basket"], item: lines["item"]}, basket=key, item=item, min_count=60, plan=plan)
    assert result.sql("SELECT max(size) FROM itemsets").fetchall()[0][0] >= 4
    assert result.run.plan == plan
    assert_same(result, baskets, 60)


@pytest.mark.parametrize("engine", ["duckdb", "postgres", "streamed"])  # Spark mines them in test_cluster.py.
def test_groceries(mine, long, groceries):
    result = mine(long(groceries), min_support=0.001, min_confidence=0.5)
    assert (result.run.baskets, result.run.itemsets, result.run.rules) == (9835, 13492, 5829)


def test_keys_items_and_accounting_ignore_the_collation(mine):
    lines = [
        ("a", "x", "Tea"),
        (" a\t", "x", "tea "),
        ("a", "x", "caf\u00e9"),
        ("A", "x", "\u00a0Tea"),
        ("A", "x", "cafe\u0301"),
        ("A", "x", "cafe"),
        ("\u00e1", "x", "b1"),
        ("\u00e1", "x", "B1"),
        ("a", "y", "\u00c9CLAIR"),
        ("vaf", "x", "\u00e9clair"),
        ("\va\f", "y", "\u00e9clair"),
        (None, "x", "Tea"),
        ("a", " ", "Tea"),
        ("b", "x", None),
        ("b", "x", " \u3000"),
    ]
    result = mine(
        dict(zip(("no", "till", "item"), zip(*lines, strict=True), strict=True)), basket=["no", "till"], min_count=1
    )
    run = result.run
    assert_same(result, [["Tea", "café"], ["Tea", "café", "cafe"], ["b1", "B1"], ["éclair"], ["éclair"]], 1)
    assert (run.lines_read, run.lines_used, run.lines_no_key, run.lines_no_item) == (15, 11, 2, 2)
    assert run.lines_repeated == 2


def test_where_and_label(mine):
    good = {"price": "1,200.50", "day": "13/02/2024", "town": "ZU\u0308RICH", "units": 3, "path": "a\\b"}
    good |= {"weight": 1.5, "paid": True, "sent": date(2024, 2, 1)}
    bad = {"price": "999", "day": "01/02/2024", "town": "zurich", "units": 2, "path": "ab"}
    bad |= {"weight": float("nan"), "paid": None, "sent": date(2023, 2, 1)}
    rows = [{**good, "basket": 1.0, "sku": 7, "name": "tea"}, {**good, "basket": 1.0, "sku": 8, "name": None}]
    rows += [{**good, name: value, "basket": 2.5, "sku": 9, "name": "jam"} for name, value in bad.items()]
    where = (
        "price > 1000 AND day >= '2024-02-10' AND lower(town) = 'zürich' "
        "AND town ILIKE 'zü%' AND units / 2 > 1.2 AND path LIKE 'a\\b' AND weight > 1 AND paid AND year(sent) = 2024"
    )
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    result = mine(columns, basket="basket", item="sku", label="name", where=where, min_count=1)
    assert_same(result, [["tea", "8"]], 1)
    assert result.run.lines_filtered == len(bad)


@pytest.mark.parametrize(
    ("cells", "baskets"),
    [
        ([["Tea", "jam", "Tea"], [], None, ["tea", None], ["jam", "Tea"]], [["Tea", "jam"]] * 2 + [[], ["Tea"]]),
        ([[1, 2], [2, 1, 3], []], [["1", "2"], ["1", "2", "3"], []]),
        (["tea|jam", "jam | tea", None], [["tea", "jam"]] * 2),
    ],
)
def test_a_column_of_whole_baskets(mine, cells, baskets):
    result = mine({"items": cells}, min_count=2)
    assert_same(result, baskets, 2)
    assert result.run.lines_read == len(cells)


def test_item_filters(mine, long):
    baskets = oracle.random_baskets(5, 200, 5)
    result = mine(long(baskets), min_count=2, then="i0", without="i2", max_size=3)
    every = oracle.rules(baskets, 2, Fraction(1, 10), max_size=3)
    wanted = {rule: counts for rule, counts in every.items() if "i0" in rule[1] and "i2" not in rule[0] + rule[1]}
    assert wanted
    assert oracle.stored_rules(result) == wanted


def test_a_budget_stops_the_run(mine, long):
    with pytest.raises(BudgetError, match="`max_itemsets` is 1,000"):
        mine(long([[f"i{n}" for n in range(40)]] * 3), min_count=2, max_itemsets=1000)


def test_a_key_that_recurs_on_other_days_is_refused(mine):
    columns = {"order_id": [1, 1, 2, 2], "item": list("abab"), "date": ["2024-01-01 10:00", "2024-01-02 10:00"] * 2}
    with pytest.raises(InputError, match="recurs with more than one date in 2 of the 2"):
        mine(columns)


def test_profile(source_on, long):
    found = basketsql.profile(**source_on(long(["abc", "ab", "a", "ab"])))
    assert list(found.sizes.items()) == [(1, 1), (2, 2), (3, 1)]
    assert found.commonest == [("a", 4), ("b", 3), ("c", 1)]


def test_advice_where_no_pair_is_frequent(mine, long):
    assert "try --min-count 1" in mine(long(["ab", "a", "b"]), min_count=2).run.advice


def test_facts(mine):
    columns = {
        "order_id": [1, 1, 2, 2],
        "customer_id": ["Ann", "Ann", None, None],
        "order_date": ["13/02/2024", "13/02/2024", "01/03/2024", "01/03/2024"],
        "member": [True, True, False, False],
        "item": ["tea", "jam", "tea", "bun"],
        "aisle": ["drinks", "food", "drinks", "food"],
    }
    result = mine(columns, keep=["member", "aisle"], min_count=1)
    run = result.run
    assert (run.customer_column, run.date_column, run.basket_columns) == ("customer_id", "order_date", ["member"])
    assert dict(result.sql("SELECT item, aisle FROM items").fetchall()) == {
        "tea": "drinks",
        "jam": "food",
        "bun": "food",
    }


def test_a_fact_that_varies_for_few_items_keeps_its_commonest_value(mine):
    items = ["tea"] * 3 + [f"i{n}" for n in range(6)]
    columns = {"order_id": [1, 2, 3] * 3, "item": items, "aisle": ["tea", "drinks", "tea", *["food"] * 6]}
    result = mine(columns, keep="aisle", min_count=1, no_shortlist=True)
    assert result.sql("SELECT aisle FROM items WHERE item = 'tea'").fetchall() == [("tea",)]


def test_the_evidence_is_counted_where_the_baskets_are(mine, long):
    baskets = [{*basket, *["x", "y"] * (at % 5 == 0)} for at, basket in enumerate(oracle.random_baskets(1, 400, 4))]
    lines, stores = long(baskets), [None if at % 2 else "north" for at in range(400)]
    facts = {
        "customer_id": [at // 10 if at % 3 else None for at in lines["basket"]],
        "store": [stores[at] for at in lines["basket"]],
    }
    result = mine(lines | facts, min_count=20, max_size=2, within="store")
    rule = result.rules(shortlist=True, if_="x", then="y").select("expected_count, customers").fetchall()
    customers = {at // 10 if at % 3 else ("alone", at) for at in range(0, 400, 5)}
    assert rule == [(pytest.approx(oracle.sized_test(baskets, ["x"], "x", "y", stores)[1]), len(customers))]


def test_the_season_is_allowed_for_where_the_baskets_are(mine, long):
    baskets = [{*basket} for basket in oracle.random_baskets(1, 300, 4)]
    days, stores = [f"2026-03-{1 + at // 12:02}" for at in range(300)], [(None, "a", "b")[at % 3] for at in range(300)]
    for at in range(0, 120, 2):
        baskets[at] |= {"x", "y", "tip"}
    lines = long(baskets)
    facts = {"date": [days[at] for at in lines["basket"]], "store": [stores[at] for at in lines["basket"]]}
    weeks = [(store, (at // 12 + 6) // 7) for at, store in enumerate(stores)]
    factor = max(oracle.season_factor(baskets, places, "xy") for places in (days, stores, weeks))
    by_week_day = [at // 12 % 7 for at in range(300)]
    tests = [oracle.sized_test(baskets, ["x"], "x", "y", *more) for more in ((None, factor), (by_week_day,))]
    result = mine(lines | facts, min_count=20, max_size=2, within="isodow(date)")
    rule = result.rules(if_="x", then="y", where="expected_count > 0").select("expected_count").fetchall()
    assert (rule, result.run.fees) == ([(pytest.approx(max(tests)[1]),)], ["tip"])
    assert factor > 1.5


def test_a_bundle_is_counted_where_the_baskets_are(mine, long):
    kits = {0: "xyz", 5: "xyz", 10: "xy"}
    baskets = [{*basket, *kits.get(at % 15, "")} for at, basket in enumerate(oracle.random_baskets(1, 400, 4))]
    lines = long(baskets)
    lines["customer_id"] = [at // 10 if at % 4 else None for at in lines["basket"]]
    bundles = mine(lines, min_count=20, max_size=2).bundles(with_="x")
    whole = [at for at, basket in enumerate(baskets) if "z" in basket]
    known, anonymous = len({at // 10 for at in whole if at % 4}), sum(at % 4 == 0 for at in whole)
    figures = bundles.select("items, support_count, customers, anonymous_baskets").fetchall()
    assert figures == [([*"xyz"], len(whole), known + anonymous, anonymous)]


def test_a_rare_item_is_named_only_with_five_customers(mine):
    orders = [(f"c{at}", "tea") for at in range(40)] + [("guest", "tea")] * 80
    orders += [("ann", "engraving")] * 6 + [(f"c{at % 4}", "of four") for at in range(8)]
    orders += [(who, "of five") for who in ("c1", "c2", None, "guest", "guest")]
    customers, items = zip(*orders, strict=True)
    result = mine(
        {"order_id": range(len(orders)), "customer_id": customers, "item": items}, min_count=20, no_baskets=True
    )
    assert sorted(result.sql("SELECT item FROM items").fetchall()) == [("of five",), ("tea",)]
