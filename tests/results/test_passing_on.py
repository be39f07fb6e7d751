"""What is passed on names an item, a pair or a group only if five customers stand behind it."""

import gzip
import json
import random
import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest

import basketsql
from basketsql.queries.customers import Customers

ENGRAVING = "Engraving: Ann Lee 07700 900123"
EVERYDAY = [(f"c{at % 40}", ["tea", "jam", "bun"][: 1 + at % 3]) for at in range(120)]
RARE = [
    *[("ann", ["tea", ENGRAVING])] * 6,
    *[(f"c{at % 4}", ["tea", "of four"]) for at in range(8)],
    *[(f"c{at}", ["tea", "of five"]) for at in range(5)],
    *[(None, ["jam", "of strangers"])] * 5,
    *[(who, ["jam", "of three and two"]) for who in ("c1", "c2", "c3", None, None)],
    *[(who, ["jam", "of two and two"]) for who in ("c1", "c1", "c2", None, None)],
]
FREQUENT = {"tea", "jam", "bun"}


def mined(orders, who="customer_id", facts=(), **options):
    """Each order is its customer, its items, and a value for each of `facts`."""
    lines = [
        {"order_id": number, who: customer, "item": item, **dict(zip(facts, values, strict=True))}
        for number, (customer, items, *values) in enumerate(orders)
        for item in items
    ]
    keep = [*facts] if who == "customer_id" else [*facts, who]
    return basketsql.mine(pa.Table.from_pylist(lines), **{"min_count": 20, "keep": keep} | options)


def customers_of(orders, size):
    """The customers of each item, or ordered pair of items."""
    found = defaultdict(set)
    for number, (customer, items, *_) in enumerate(orders):
        for itemset in permutations(items, size):
            found[itemset].add(customer or number)
    return found


def backed(orders):
    return {item for (item,), customers in customers_of(orders, 1).items() if len(customers) >= 5}


def contents(file):
    """Every table's rows as text, which compression hides among the bytes."""
    with duckdb.connect(str(file), read_only=True) as connection:
        tables = connection.sql("SELECT schema_name, table_name FROM duckdb_tables()").fetchall()
        return str([connection.sql(f"FROM {schema}.{name}").fetchall() for schema, name in tables])


def published(result, rows, **options):
    result.publish("bi.duckdb", on_note=lambda note: None, **options)
    with duckdb.connect("bi.duckdb") as connection:
        return connection.sql(rows).fetchall()


def page_of(result, **options):
    result.report("report.html", **options)
    return Path("report.html").read_text("utf-8")


def items_on(page):
    return json.loads(re.search('id="data">(.*?)</script>', page)[1])["items"]


def assert_names(result, expected):
    assert {item for (item,) in published(result, "SELECT item FROM basketsql.items")} == expected
    page = page_of(result)
    assert {name for name, *_ in items_on(page)} == expected
    assert "07700 900123" not in page + contents("bi.duckdb")


@pytest.mark.parametrize("who", ["customer_id", "email", "Phone Number", "customer_name"])
def test_an_item_needs_five_customers(who):
    expected = backed(EVERYDAY + RARE)
    assert expected == FREQUENT | {"of five", "of strangers", "of three and two"}
    result = mined(EVERYDAY + RARE, who)
    assert_names(result, expected)
    assert ENGRAVING in result.recommend("tea", limit=20).fetchnumpy()["item"]
    shared = mined(EVERYDAY + RARE, who, no_baskets=True)
    assert {item for (item,) in shared.sql("SELECT item FROM items").fetchall()} == expected


def test_a_customer_in_the_key_is_counted():
    orders = [order for order in EVERYDAY + RARE if order[0]]
    assert_names(mined(orders, basket=["customer_id", "order_id"], no_customer=True), backed(orders))


@pytest.mark.parametrize("option", [None, "if_", "then", "with_", "without"])
@pytest.mark.parametrize("again", [False, True])
def test_a_result_without_baskets_holds_the_name_nowhere(option, again):
    lines = [
        {"order_id": number, "customer_id": customer, "item": item, "shelf": f"shelf of {item}"}
        for number, (customer, items) in enumerate(EVERYDAY + RARE)
        for item in items
    ]
    source, options = pa.Table.from_pylist(lines), {"min_count": 20} | ({option: ENGRAVING} if option else {})
    if again:
        source = basketsql.mine(source, keep="shelf", output="whole.duckdb", **options)
        assert "900123" in contents("whole.duckdb") and "07700 900123" not in page_of(source)
    else:
        options["keep"] = "shelf"
    basketsql.mine(source, no_baskets=True, output="shared.duckdb", **options).close()
    assert b"900123" not in Path("shared.duckdb").read_bytes()
    held = contents("shared.duckdb")
    assert "07700 900123" not in held and "'ann'" not in held and "shelf of of five" in held


def test_a_frequent_item_is_listed_unless_it_was_left_out():
    orders = [("ann", ["tea", ENGRAVING])] * 6
    assert published(mined(orders, min_count=6), "SELECT count(*) FROM basketsql.items") == [(2,)]
    assert_names(mined(orders, min_count=6, without=ENGRAVING), {"tea"})
    with mined(orders, min_count=6, without=ENGRAVING, no_baskets=True, output="shared.duckdb") as result:
        assert any(note.startswith("In every basket: 'tea'.") for note in result.run.notes)
    assert "07700 900123" not in contents("shared.duckdb")


@pytest.mark.parametrize(("busiest", "is_shared"), [("Guest", True), ("wholesaler", False)])
def test_only_a_placeholder_with_many_baskets_stands_for_many_customers(busiest, is_shared):
    orders = EVERYDAY + [(busiest, ["tea"])] * 100 + [(busiest, ["tea", "own label"])] * 6
    expected = FREQUENT | {"own label"} if is_shared else FREQUENT
    assert_names(mined(orders), expected)
    assert {item for (item,) in mined(orders, no_baskets=True).sql("SELECT item FROM items").fetchall()} == expected


def test_a_guest_is_known_by_a_kept_address():
    orders = [(customer, items, None) for customer, items in EVERYDAY]
    orders += [("guest", ["tea", "mug"] if at < 5 else ["tea"], f"{at}@example.org") for at in range(100)]
    orders += [("guest", ["tea", ENGRAVING], "ann@example.org")] * 6
    assert_names(mined(orders, facts=["email"]), FREQUENT | {"mug"})


@pytest.mark.parametrize("seed", [1, 2])
def test_suggestions_are_the_best_of_the_pairs_that_qualify(seed, monkeypatch):
    monkeypatch.setattr("basketsql.analyses.recommend.pairs.SMALL_BATCH", 20)
    monkeypatch.setattr("basketsql.analyses.recommend.pairs.BYTES_PER_PAIR", 10**15)
    chance, items = random.Random(seed), [f"i{at:02}" for at in range(70)]
    habits = {f"c{at}": chance.sample(items, 9) for at in range(250)}
    buyers = chance.choices([*habits, *[None] * 20], k=1200)
    orders = [(who, chance.sample(habits.get(who, items), chance.randint(1, 5))) for who in buyers]
    orders += [("ann", ["i00", "frequent alone"])] * 20
    result, customers = mined(orders), customers_of(orders, 2)
    counts = Counter(pair for _, held in orders for pair in permutations(held, 2))
    allowed = {pair for pair in counts if len(customers[pair]) >= 5 or counts[pair] >= 20}
    assert {4, 5} <= {len(customers[pair]) for pair in counts if counts[pair] > 5}

    ranked = defaultdict(list)
    for item, other in result.recommend(each_item=True, limit=100).select("item, suggestion").fetchall():
        if (item, other) in allowed:
            ranked[item].append(other)
    sold = Counter(item for _, held in orders for item in held)
    best_sellers = sorted(sold, key=lambda item: (-sold[item], item))
    rows = "SELECT item, list((suggestion, is_best_seller) ORDER BY rank) FROM basketsql.recommendations GROUP BY item"
    assert dict(published(result, rows, limit=8)) == {
        item: [
            *((other, False) for other in ranked[item]),
            *((other, True) for other in best_sellers if other not in (item, *ranked[item])),
        ][:8]
        for item in sold
    }

    shown = items_on(page_of(result))
    assert len(shown) == len(sold)
    for item, _, _, leads, follows, *_ in shown:
        likelier = [
            other for other in ranked[item] if counts[item, other] * len(orders) >= 1.01 * sold[item] * sold[other]
        ]
        assert [shown[at][0] for at, _, _ in leads[:5]] == likelier[:5]
        assert len(follows) == len(likelier[:5])
        for at, both, _ in leads + follows:
            assert (item, shown[at][0]) in allowed and both == counts[item, shown[at][0]]


@pytest.mark.parametrize("who", ["email", "E-Mail", "billing_phone", "Customer Name", "last_name"])
def test_a_report_is_not_made_by_a_column_that_names_a_person(who):
    result = mined(EVERYDAY, who)
    for by in (who, f'upper("{who}")'):
        with pytest.raises(basketsql.UsageError, match=f"passed on, so it can't show {who}"):
            page_of(result, by=by)


def in_group(group, pairers, others):
    """Tea and jam go together in the baskets of `pairers`. The others buy neither."""
    together = [(pairers[at % len(pairers)], ["tea", "jam"], group) for at in range(150)]
    return together + [(others[at % len(others)], ["bun", "egg"], group) for at in range(150)]


def apart():
    baskets = [["tea", "bun"], ["jam", "egg"], ["tea", "egg"], ["jam", "bun"], ["tea", "jam"], ["bun", "egg"]]
    return [(None, baskets[at % 6], None) for at in range(3000)]


def changes_on(page):
    section = re.search('(?s)<section id="changes".*?</section>', page)[0]
    pairs = section.partition('id="changed-pairs"')[2]
    found = re.findall(r"(?s)<h3>(.*?)</h3>.*?<strong>(\w+)</strong> in <bdi>area (.*?)</bdi>", pairs)
    rows = {(group, *sorted(re.findall("tea|jam|bun|egg", pair))) for pair, _, group in found}
    return rows, " ".join(section.split())


class NoRegulars(Customers):
    """Every id is a shared one, so `people` is empty and each basket stands for itself."""

    shared_ids = (0, 0)


def test_a_group_and_its_pairs_need_five_customers(monkeypatch):
    # Few customers' habits are no change in `compare`. Let them through, so that only this rule stops them.
    monkeypatch.setattr("basketsql.analyses.compare.sides.Customers", NoRegulars)
    four, five = [*"abcd"], [*"efghi"]
    orders = apart() + in_group("Ann Lee", ["ann"], ["ann"]) + in_group("of four", four, four)
    orders += in_group("of five", five, five) + in_group("mixed", four, five)
    result = mined(orders, facts=["area"])
    every = {(row[0], *sorted(row[1] + row[2])) for row in result.compare(by="area").fetchall()}
    assert {(group, "jam", "tea") for group in ("Ann Lee", "of four", "of five", "mixed")} <= every

    def may_show(group, *pair):
        own = [order for order in orders if order[2] == group]
        everyone = set().union(*customers_of(own, 1).values())
        return len(everyone) >= 5 and len(customers_of(own, 2)[pair]) not in (1, 2, 3, 4)

    page = page_of(result, by="area")
    rows, text = changes_on(page)
    assert rows == {row for row in every if may_show(*row)}
    assert ("of five", "jam", "tea") in rows and ("mixed", "jam", "tea") not in rows
    assert f"In {len(rows)} cases" in text and f"Left out: {len(every - rows)} cases" in text
    assert "Left out: 2 groups" in text and "Ann Lee" not in page


def test_the_changed_items_lead_and_need_five_customers(monkeypatch):
    monkeypatch.setattr("basketsql.analyses.compare.sides.Customers", NoRegulars)
    orders = apart() + [(f"c{at % 4}", ["tea", "caviar"], "north") for at in range(40)]
    orders += [(f"d{at % 5}", ["tea", "haggis"], "north") for at in range(40)]
    result = mined(orders, facts=["area"])
    assert {"caviar", "haggis"} <= set(result.compare("area", items=True).fetchnumpy()["item"])
    text = changes_on(page_of(result, by="area"))[1]
    assert "caviar" not in text and text.index("haggis") < text.index("no change in a pair")
    assert "In 40 baskets (50%). In the rest: 0 baskets." in text


@pytest.mark.parametrize("value", ["ann@example.org", "+44 7700 900123"])
def test_an_address_or_a_number_is_no_group_whatever_its_column_is_called(value):
    result = mined(apart() + in_group(value, [None], [None]), facts=["area"])
    assert value in result.compare(by="area").fetchnumpy()["group"]
    page = page_of(result, by="area")
    assert value not in page and "Left out: 1 group " in changes_on(page)[1]


@pytest.mark.parametrize(("version", "expected"), [(2, FREQUENT), (3, backed(EVERYDAY + RARE))])
def test_without_baskets_only_a_format_that_counted_customers_is_trusted(version, expected):
    result = mined(EVERYDAY + RARE, no_baskets=True)
    result.store.run = replace(result.run, format_version=version)
    assert_names(result, expected)


def test_a_result_of_format_1(fixtures):
    Path("old.duckdb").write_bytes(gzip.decompress((fixtures / "results/format-1-values.duckdb.gz").read_bytes()))
    result = basketsql.open("old.duckdb")
    baskets = result.sql("SELECT list(item) FROM transactions GROUP BY basket").fetchall()
    counts = Counter(pair for (items,) in baskets for pair in permutations(items, 2))
    pairs = published(
        result, "SELECT item, suggestion FROM basketsql.recommendations WHERE NOT is_best_seller", limit=99
    )
    assert set(pairs) == {pair for pair, count in counts.items() if count >= result.run.min_count} != set(counts)
