"""A result as a source. Adding exports one by one must give what one run over all of them gives."""

import csv
import json
import random
import shutil
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

import basketsql
import oracle

HEADER = ["order_id", "order_date", "customer_id", "store", "sku", "product", "aisle", "quantity", "price"]
OPTIONS = {"item": "sku", "label": "product", "value": "quantity * price", "keep": ["store", "aisle"], "min_count": 2}
VIEWS = ["transactions", "baskets", "items", "itemsets", "(SELECT * EXCLUDE (rule_id) FROM rule_values)"]


def write(name, rows, header=HEADER):
    Path(name).parent.mkdir(exist_ok=True)
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows] if header else rows)
    return name


def everything(result):
    counts = {
        name: n for name, n in vars(result.run).items() if name.startswith(("lines_", "baskets", "items", "rules"))
    }
    return counts, [result.sql(f"FROM {view} ORDER BY ALL").fetchall() for view in VIEWS]


def one_by_one(files, **options):
    basketsql.mine(files[0], output="r.duckdb", **options).close()
    for file in files[1:]:
        basketsql.mine(["r.duckdb", file], output="r.duckdb").close()
    return basketsql.open("r.duckdb")


@pytest.mark.parametrize("seed", range(3))
def test_any_split_of_the_lines(seed):
    rng, files = random.Random(seed), [[] for _ in range(3)]
    for order in range(40):
        facts = [order, f"2026-01-{order % 28 + 1:02}", f"c{order % 9}" * (order % 5 > 0), f"s{order % 2}"]
        home = rng.randrange(3)
        for _ in range(rng.randint(1, 6)):
            at = home if rng.random() < 0.7 else rng.randrange(3)
            item = rng.randrange(5 + 2 * at)
            code = rng.choice([str.upper, str.lower])("abcdefghi"[item])
            name = f"product {item % 7}" + " new" * (rng.random() < at / 2)
            files[at].append([*facts, code, name, f"aisle {item % 3}", rng.choice([1, 1, 2, -1, -2]), item + 1])
    files[2] += [line for line in files[0] if line[0] < 10] + [["", *files[0][0][1:]]]
    names = [write(f"{at}.csv", rows) for at, rows in enumerate(files)]
    options = OPTIONS | {"basket": "order_id", "where": "price <> 3", "overlap": "add"}
    added = one_by_one(names, **options)
    assert everything(added) == everything(basketsql.mine(names, **options))

    net = Counter()
    for line in (line for rows in files for line in rows if line[0] != "" and line[8] != 3):
        net[line[0], line[4].lower()] += line[7]
    bought = added.sql("SELECT basket::INT, lower(code) FROM transactions JOIN items USING (item)").fetchall()
    assert sorted(bought) == sorted(line for line, quantity in net.items() if quantity > 0)


@pytest.fixture
def shop(fixtures):
    header, *lines = csv.reader((fixtures / "shop.csv").read_text().splitlines())
    write("old.csv", lines[:4001], header), write("today.csv", lines[4001:], header)
    options = {"item": "product", "value": "quantity * unit_price", "keep": "store", "min_count": 20}
    options |= {"min_confidence": 0.4, "without": "milk"}
    basketsql.mine("old.csv", output="old.rules.duckdb", **options).close()
    return options


def test_the_same_day_twice_changes_nothing(shop, run):
    whole = everything(basketsql.mine(["old.csv", "today.csv"], **shop))
    for notes in (0, 1):
        summary = json.loads(run("mine", "old.rules.duckdb", "today.csv", "--format", "json").stdout)
        assert (summary["baskets"], summary["settings"]["without"]) == (whole[0]["baskets"], ["milk"])
        assert sum("has already" in note for note in summary["notes"]) == notes
        with basketsql.open("old.rules.duckdb") as result:
            assert everything(result) == whole


def test_mining_again_needs_no_exports(shop):
    anew = {"min_support": 0.005, "min_confidence": 0.1}
    expected = everything(basketsql.mine("old.csv", **shop | anew | {"min_count": None}))
    north = basketsql.mine("old.csv", **shop, where="store = 'north' AND order_id::INT < 10100")
    Path("old.csv").unlink()
    assert everything(basketsql.mine("old.rules.duckdb", **anew)) == expected
    with basketsql.open("old.rules.duckdb") as old:
        picked = basketsql.mine(old, where="store = 'north' AND order_id::INT < 10100")
        assert basketsql.profile(old).baskets == old.run.baskets
    assert (everything(picked)[1][:2], picked.run.items) == (everything(north)[1][:2], north.run.items)
    assert (picked.run.lines_used, picked.run.lines_read) == (north.run.lines_used, north.run.lines_read)
    assert basketsql.mine("old.rules.duckdb", within="store").run.within_column == "store"
    basketsql.mine("old.rules.duckdb", no_baskets=True, output="shared.duckdb").close()
    assert b"10001" not in Path("shared.duckdb").read_bytes() and b"old.rules" not in Path("shared.duckdb").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--where", "store = 'north'", "-o", "old.rules.duckdb"], "would lose baskets"),
        (["--where", "store = 'north'"], "would lose baskets"),
        (["--no-baskets"], "would lose baskets"),
        (["--where", "quantity > 1", "-o", "n.duckdb"], "no column 'quantity'"),
        (["today.csv", "--where", "size > 1", "-o", "n.duckdb"], "Add first"),
        (["today.csv", "--item", "sku"], "--item can't be changed"),
        (["--within", "category"], "keeps no 'category'"),
        (["broken.csv"], "broken.csv"),
        (["other.csv"], "no column"),
        (["again.csv"], "order_id recurs"),
    ],
)
def test_what_is_refused_leaves_the_file_as_it_was(shop, run, arguments, message):
    Path("broken.csv").write_text(Path("today.csv").read_text() + '1,"open')
    Path("other.csv").write_text("order_id,product\n1,tea\n")
    Path("again.csv").write_text(Path("old.csv").read_text().replace("2026-", "2027-"))
    before = Path("old.rules.duckdb").read_bytes()
    done = run("mine", "old.rules.duckdb", *arguments)
    assert done.exit_code and message in done.stderr
    assert Path("old.rules.duckdb").read_bytes() == before


def test_what_can_not_be_added_to(shop):
    basketsql.mine("old.rules.duckdb", where="size > 2", output="picked.duckdb").close()
    basketsql.mine(
        "old.csv", item="product", where="count(*) OVER (PARTITION BY order_id) > 2", output="w.duckdb"
    ).close()
    basketsql.mine("old.csv", layout="table", max_size=1, output="table.duckdb").close()
    for file, why in (("picked", "picked"), ("w", "window function"), ("table", "ranges")):
        with pytest.raises(basketsql.InputError, match=f"Nothing can be added.*{why}"):
            basketsql.mine([f"{file}.duckdb", "today.csv"])


def test_a_run_that_is_overtaken_writes_nothing(shop):
    def overtake(level):
        if level.size == 1:
            with pytest.raises(basketsql.OutputError, match="Another run"):
                basketsql.mine("old.rules.duckdb", output="old.rules.duckdb")
            Path(shutil.copy("old.rules.duckdb", "backup")).replace("old.rules.duckdb")

    with pytest.raises(basketsql.OutputError, match="was replaced during this run"):
        basketsql.mine(["old.rules.duckdb", "today.csv"], output="old.rules.duckdb", on_level=overtake)


def test_baskets_by_row_and_from_a_list():
    parts = [oracle.random_baskets(seed, 30, 5) for seed in (1, 2, 3)]
    result = one_by_one([[*parts[0], []], *parts[1:]], min_count=5)
    assert result.run.baskets == 91
    assert oracle.stored_rules(result) == oracle.rules([[], *parts[0], *parts[1], *parts[2]], 5, Fraction(1, 10))


def test_one_days_dates_are_read_as_the_earlier_ones_were():
    header = ["receipt", "order_date", "item"]
    first = write("1/day.csv", [[1, "31/01/2026", "tea"], [1, "31/01/2026", "jam"]], header)
    second = write("2/day.csv", [[1, "01/02/2026", "tea"]], header)
    result = one_by_one([first, second], basket=["source_file", "receipt"], min_count=1)
    assert result.sql("SELECT size, order_date::VARCHAR FROM baskets ORDER BY 2").fetchall() == [
        (2, "2026-01-31"),
        (1, "2026-02-01"),
    ]


def test_numbers_and_texts_of_one_code_meet():
    import pyarrow as pa

    first, second = pa.table({"basket": [1, 1], "item": [7, 8]}), pa.table({"basket": ["1", "x"], "item": ["9", "7"]})
    for files in ([first, second], [second, first]):
        assert oracle.stored_itemsets(one_by_one(files, basket="basket", min_count=1)) == oracle.itemsets(
            ["789", "7"], 1
        )


@pytest.mark.parametrize("options", [{}, {"value": "quantity * price"}])
def test_a_void_cancels_a_line_that_was_exported_twice(options):
    header, first = ["order_id", "item", "quantity", "price"], [[1, "a", 1, 2], [1, "b", 1, 3]]
    days = [first, [*first, [2, "c", 1, 5]], [[1, "a", -1, 2]]]
    files = [write(f"{at}.csv", rows, header) for at, rows in enumerate(days)]
    for result in (one_by_one(files, min_count=1, **options), basketsql.mine(files, min_count=1, no_baskets=True)):
        assert oracle.stored_itemsets(result) == {("b",): 1, ("c",): 1}


def test_an_item_may_change_its_department_and_a_header_its_spelling():
    first = write("1.csv", [[1, "tea", "drinks"], [1, "jam", "food"]], ["order_id", "item", "aisle"])
    second = write("2.csv", [[2, "tea", "hot drinks"], [2, "jam", ""]], ["Order ID", "Item", "Aisle"])
    result = one_by_one([first, second], keep="aisle", min_count=1)
    assert result.sql("SELECT item, aisle FROM items ORDER BY 1").fetchall() == [("jam", "food"), ("tea", "hot drinks")]
    assert result.sql("FROM baskets").columns[1] == "order_id"


@pytest.mark.parametrize("option", ["with_", "without"])
def test_a_filter_does_not_pass_a_rare_name_on(option):
    baskets, options = [["tea", "jam"]] * 9 + [["tea", "secret"]], {option: "secret", "min_count": 5}
    basketsql.mine(baskets, **options).report("page.html")
    with basketsql.mine(baskets, **options, no_baskets=True) as shared:
        assert "secret" not in str([shared.sql(f"FROM {name}").fetchall() for name in ("run", "steps")])
    assert "secret" not in Path("page.html").read_text(encoding="utf-8")
