"""What tills, web shops and warehouses export. Each file under fixtures/cases/shops stands for a kind."""

import json
import re
import shlex
from datetime import date, datetime
from pathlib import Path

import pandas as pd
import pytest

import basketsql
from basketsql import InputError

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "fixtures/cases/shops"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))
BASKETS = "SELECT list_sort(list(item)) FROM transactions GROUP BY basket ORDER BY 1"
RECIPES = re.findall(r"(?m)^\| (.*) \| `(\w+\.(?:csv|jsonl) .*)` \|$", (ROOT / "docs/input.md").read_text("utf-8"))


@pytest.fixture
def mine(run, tmp_path, monkeypatch):
    """The rows of a query on the result, or the error's message."""

    def mine(folder, *arguments, query=BASKETS):
        monkeypatch.chdir(folder)
        done = run("mine", *arguments, "--no-rules", "--no-shortlist", "-o", tmp_path / "r.duckdb")
        if done.exit_code:
            return done.stderr
        with basketsql.open(tmp_path / "r.duckdb") as result:
            return [list(row) for row in result.sql(query).fetchall()]

    return mine


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(mine, case):
    found = mine(FOLDER, case["file"], *case["args"], query=case.get("sql", BASKETS))
    if isinstance(found, str):
        assert re.search(case.get("error", "no error is expected"), found, re.IGNORECASE), found
        source = re.search(r"Give only (\S+),", found)
        advice = shlex.split(re.search(r"add (--.*)\.$", found)[1])
        found = mine(FOLDER, source[1] if source else case["file"], *advice)
    assert found == (case.get("rows") or [[basket] for basket in sorted(case["baskets"])])


@pytest.mark.parametrize("system", ["Shopify", "Square", "WooCommerce", "GA4", "A table of orders"])
def test_the_manuals_command_reads_its_export(mine, system):
    (command,) = (command for name, command in RECIPES if name.startswith(system))
    query = """SELECT list_sort(list(item)), sum(value), day(any_value(date))
        FROM transactions JOIN (SELECT key_1 AS basket, date, customer FROM basket_items) USING (basket)
        WHERE customer IS NOT NULL GROUP BY basket ORDER BY 3"""
    assert mine(ROOT / "fixtures/exports", *shlex.split(command), query=query) == [
        [["Mint tea", "Oat cake"], 9, 2],
        [["Oat cake", "Plum jam"], 6, 14],
        [["Mint tea"], 3.5, 15],
    ]


def test_a_date_in_the_key_is_a_date(data):
    result = basketsql.mine(data / "real/member_purchases.csv", basket=["Member_number", "Date"], max_size=1)
    assert result.sql("SELECT count(*) FROM baskets WHERE Date >= '2015-01-01'").fetchall() == [(6982,)]


@pytest.mark.parametrize(
    "text",
    ["Sep-14-26", "September 14, 26", "14-Sep-26", "2026-Sep-14", "1789344000", "1789344000000", "1789344000000000000"],
)
def test_spellings_of_a_day(read, write, text):
    found = read(write(f"member;Visit Day;item\n1;{text};tea\n"), basket=["member", "Visit Day"])
    assert found.sql('SELECT "Visit Day" FROM baskets') == [(datetime(2026, 9, 14),)]


@pytest.mark.parametrize("number", [1789344000117, 1789344000.117])
def test_times_since_1970_in_a_column_of_numbers(read, number):
    found = read(pd.DataFrame({"order": [1], "timestamp": [number], "item": ["tea"]}))
    assert found.sql("SELECT timestamp FROM baskets") == [(datetime(2026, 9, 14, 0, 0, 0, 117000),)]


def test_placeholders_are_no_key_and_no_customer_but_may_be_a_region(read, write):
    file = write("region,order_id,customer_id,item\nNA,1,NA,tea\nNA,N/A,c1,jam\nEU,1,(not set),bun\nEU,2,c2,egg\n")
    found = read(file, basket=["region", "order_id"])
    assert found.sql("SELECT basket, customer_id FROM baskets ORDER BY 1") == [
        ("EU|1", None),
        ("EU|2", "c2"),
        ("NA|1", None),
    ]
    assert found.dropped == {"no key": 1}
    assert len(read(file, basket=["region", "order_id"], null="").baskets) == 4


@pytest.mark.parametrize("as_frame", [False, True])
def test_the_lines_below_an_order_have_its_status_but_not_its_total(read, write, as_frame):
    rows = "1,2026-01-13,paid,tea,9\n,,,jam,\n2,2026-01-14,void,tea,5\n,,,bun,\n,2026-01-15,paid,egg,1\n"
    file = write(f"order_id,order_date,status,item,total\n{rows}")
    found = read(pd.read_csv(file) if as_frame else file, where="status = 'paid'", value="total")
    assert found.sql("SELECT basket, item, value FROM transactions ORDER BY item") == [
        ("1", "jam", None),
        ("1", "tea", 9),
    ]
    assert found.dropped == {"filtered": 2, "no key": 1}


@pytest.mark.parametrize(
    ("text", "baskets"),
    [
        ("order,item\n1,tea\n,jam\n2,bun\n", [["bun"], ["jam", "tea"]]),
        ("order,item\n1,tea\n1,egg\n,jam\n", [["egg", "tea"]]),
        ("visitor,order,item\nv1,1,tea\nv2,,jam\n", [["tea"]]),
    ],
)
def test_a_blank_key_alone(read, write, text, baskets):
    assert read(write(text)).baskets == baskets


@pytest.mark.parametrize("quantity", ["qty", "other"])
def test_a_void_line_has_no_value_beside_one_that_was_rung_again(read, write, quantity):
    file = write(f"order,item,{quantity},price,is_voided\n1,tea,1,2,Y\n1,tea,1,3,N\n1,jam,1,5,Y\n2,bun,1,1,\n")
    assert read(file, value="price").sql("FROM transactions ORDER BY 1") == [("1", "tea", 3), ("2", "bun", 1)]
    assert read(file, returns="keep").baskets == [["bun"], ["jam", "tea"]]
    assert read(file, where="is_voided").baskets == [["jam", "tea"]]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("order,item\n1,2 x latte\n1,Latte\n1,Latte\n1,4 x AA battery\n", ["4 x AA battery", "Latte"]),
        ("order,item,qty\n1,6 x beer,1\n1,beer,1\n", ["6 x beer", "beer"]),
        ('order,items\n1,"latte x 2, latte, scone x 3, frame 4 x 6"\n', ["frame 4 x 6", "latte", "scone"]),
    ],
)
def test_counts_in_names(read, write, text, items):
    assert read(write(text)).baskets == [items]


@pytest.mark.parametrize("head", ["2026-04-{day}", "{n},{day}/04/2026", "2026-04-{day},09:3{n},R{day}"])
def test_what_stands_at_the_head_of_a_line_of_items(write, head):
    baskets = [["jam", "tea"], ["tea"], ["bun", "jam", "tea"], ["bun"], ["egg", "jam"], ["bun", "egg", "tea"]]
    lines = [",".join([head.format(n=n, day=13 + n // 2), *basket]) for n, basket in enumerate(baskets)]
    result = basketsql.mine(write("\n".join(lines)))
    assert [items for (items,) in result.sql(BASKETS).fetchall()] == sorted(baskets)
    assert result.sql(f"SELECT max({result.run.date_column}) FROM baskets").fetchall() == [(date(2026, 4, 15),)]


def test_groups_of_columns_with_a_name_and_a_code(read, write):
    file = write("order_id,Item 1 Name,Item 1 SKU,Item 1 Qty,Item 2 Name,Item 2 SKU,Item 2 Qty\n1,tea,T,1,jam,J,2\n")
    with pytest.raises(InputError, match=r"Add ignore=\['Item 1 SKU', 'Item 2 SKU'\] or"):
        read(file)
    assert read(file, ignore=["Item 1 SKU", "Item 2 SKU"]).baskets == [["jam", "tea"]]


@pytest.mark.parametrize("on", ["sku=product,week", ["sku=product", "week"]])
def test_a_lookup_on_several_columns(read, write, on):
    lines = write("order,sku,week\n1,tea,1\n1,jam,1\n2,Tea,2\n2,jam,2\n")
    offers = write("product,week,on_offer\ntea,1,no\ntea,2,yes\njam,1,yes\njam,2,no\n", "offers.csv")
    assert read(lines, lookup=offers, on=on, where="on_offer").by_key == {"1": ["jam"], "2": ["Tea"]}
    with pytest.raises(InputError, match=r"no column 'offer'.*'on_offer'"):
        read(lines, lookup=offers, on=on, item="offer")


def test_a_table_of_orders_gives_the_customer_and_date_each_night_but_one_of_products_does_not(write):
    lines = write("order_id,product\n1,tea\n")
    orders = write("order_id,customer_id,order_date\n1,c1,2026-01-13\n", "orders.csv")
    basketsql.mine(lines, lookup=orders, on="order_id", output="r.duckdb").close()
    tonight = write("order_id,customer_id,order_date\n2,c2,2026-01-14\n", "orders_2.csv")
    result = basketsql.mine(["r.duckdb", write("order_id,product\n2,jam\n", "2.csv")], lookup=tonight)
    assert result.sql("SELECT customer_id, day(order_date) FROM baskets ORDER BY 1").fetchall() == [
        ("c1", 13),
        ("c2", 14),
    ]
    products = write("product,aisle,created_at\ntea,drinks,2020-01-01\n", "products.csv")
    assert basketsql.mine(lines, lookup=products, on="product", keep="aisle").run.date_column is None


def test_stored_items_that_become_one_are_in_a_basket_once(write):
    basketsql.mine(write("order,item\n1,tea x 2\n1,tea x 3\n"), output="r.duckdb").close()
    result = basketsql.mine(["r.duckdb", write("order,item\n2,tea\n", "2.csv")], min_count=1)
    assert result.sql("SELECT items, support_count FROM itemsets").fetchall() == [(["tea"], 2)]
