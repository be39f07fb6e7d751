"""Many files, workbooks, JSON, databases and frames."""

import datetime
import json
from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import pytest

from basketsql.errors import InputError, UsageError
from basketsql.sources.locate import resolve

EXPECTED = [["bun"], ["jam", "tea"], ["tea"]]
LINES = "(VALUES (1, 'tea'), (1, 'jam'), (2, 'tea'), (3, 'bun')) AS lines (order_id, product)"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return book


def test_files_are_matched_by_column_name(read, write):
    write("order_id,product\n1,tea\n2,tea\n", "in/a.csv")
    write("Product;extra;Order ID\njam;x;1\n", "in/b.csv")
    write("", "in/empty.csv")
    for clutter in ("in/.hidden.csv", "in/~$a.xlsx", "in/in.rules.duckdb", "in/README.md"):
        write("order_id,product\n9,decoy\n", clutter)
    duckdb.execute("COPY (SELECT 3.0::DOUBLE AS order_id, 'bun' AS product) TO 'in/c.parquet'")
    found = read("in")
    assert found.by_key == {"1": ["jam", "tea"], "2": ["tea"], "3": ["bun"]}
    assert "README.md" in found.notes
    assert read(["in/[ab].csv", "in/a.csv"]).loaded.accounting.lines_read == 3
    assert (resolve("in").stem, resolve("in/b*").stem) == ("in", "b")


def test_a_file_that_lacks_a_column_is_named(read, write):
    with pytest.raises(InputError, match=r"b\.csv.*no column 'product'"):
        read([write("order_id,product\n1,tea\n", "a.csv"), write("order_id,price\n1,2\n", "b.csv")])


def test_basket_files_are_numbered_in_order(read, write):
    found = read([write("tea\ntea,jam\n", "a.csv"), write("egg,bun\n", "b.csv")], layout="basket")
    assert found.by_key == {"1": ["tea"], "2": ["jam", "tea"], "3": ["bun", "egg"]}


def test_receipts_that_start_again_in_each_file(read, write):
    for name in ("leeds", "york"):
        write("receipt,item\n" + "".join(f"{number},{name}\n" for number in range(20)), f"in/{name}.csv")
    with pytest.raises(InputError, match=r"basket=\['source_file', 'receipt'\]"):
        read("in")
    assert len(read("in", basket=["source_file", "receipt"]).baskets) == 40


def test_partition_folders_add_the_column_that_the_files_lack(read):
    rows = "(VALUES (1, 1, 'tea'), (2, 1, 'jam')) AS lines (store, receipt, item)"
    duckdb.execute(f"COPY (FROM {rows}) TO 'in' (FORMAT parquet, PARTITION_BY store)")
    with pytest.raises(InputError, match=r"basket=\['store', 'receipt'\]"):
        read("in")
    assert read("in", basket=["store", "receipt"]).by_key == {"1|1": ["tea"], "2|1": ["jam"]}


def test_workbook_numbers_and_text_are_one_key(read):
    day = datetime.datetime(2026, 1, 2)
    rows = [[None, 17850, 7, day], [None, "17850", "007", day], [None, 2, 1.5, datetime.datetime(2025, 1, 1)]]
    workbook(Notes=[["Made up"]], Sales=[[], [None, "Sales"], [None, "Order", "Item", "Paid"], *rows])
    assert read("book.xlsx", where="Paid >= '2026-01-01'").by_key == {"17850": ["007", "7"]}


def test_merged_order_cells(read):
    book = workbook(Sales=[["order", "item"], [1, "tea"], [None, "jam"], [2, "tea"], [3, "bun"]])
    book["Sales"].merge_cells("A2:A3")
    book.save("book.xlsx")
    assert read("book.xlsx").baskets == EXPECTED


def test_no_sheet_is_left_out_in_silence(read):
    workbook(Jan=[["order", "item"], [1, "tea"]], Feb=[["order", "item"], [2, "jam"]])
    with pytest.raises(InputError, match=r"'Jan', 'Feb'.*sheet=NAME"):
        read("book.xlsx")
    assert read("book.xlsx", sheet="feb").baskets == read("book.xlsx", sheet=2).baskets == [["jam"]]


@pytest.mark.parametrize(
    "document",
    [
        [["tea", "jam"], ["tea"], ["bun"]],
        [{"id": 1, "items": ["tea", "jam"]}, {"id": 2, "items": ["tea"]}, {"id": 3, "items": ["bun"]}],
        [
            {"order": 1, "item": "tea"},
            {"order": "1", "item": "jam"},
            {"order": 2, "item": "tea"},
            {"item": "bun", "order": "x"},
        ],
        {
            "orders": [
                {"order_id": 1, "taxes": [{"rate": 1}], "lines": [{"sku": "tea"}, {"sku": "jam"}]},
                {"order_id": 2, "taxes": [], "lines": [{"sku": "tea"}]},
                {"order_id": 3, "taxes": [], "lines": [{"sku": "bun"}]},
            ]
        },
    ],
)
def test_json(read, write, document):
    assert read(write(json.dumps(document, indent=1), "a.json", "utf-8-sig")).baskets == EXPECTED


def test_json_text_stays_text(read, write):
    assert read(write('{"order": 1, "item": "10-11-12"}\n', "a.jsonl")).baskets == [["10-11-12"]]


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx", "a.duckdb", "a.jsonl"])
def test_a_damaged_file_is_named(read, write, name):
    with pytest.raises(InputError, match=name):
        read(write('{"order": 1, "item": "tea"}\n{"order": oops}\n', name))


def test_database(read):
    with duckdb.connect("shop.duckdb") as database:
        database.execute(f"CREATE SCHEMA sales; CREATE TABLE sales.Lines AS FROM {LINES}")
        database.execute("CREATE VIEW lines AS FROM sales.lines WHERE order_id = 1")
    before = Path("shop.duckdb").read_bytes()
    assert read("shop.duckdb", table="sales.lines").baskets == EXPECTED
    assert read("shop.duckdb", query="SELECT * FROM lines;").baskets == [["jam", "tea"]]
    with pytest.raises(InputError, match=r"`table`.*'sales\.Lines'"):
        read("shop.duckdb")
    with pytest.raises(UsageError, match="`query`"):
        read("shop.duckdb", query="DROP VIEW lines")
    assert Path("shop.duckdb").read_bytes() == before


def test_pandas_floats_and_mixed_objects(read):
    frame = pd.DataFrame({"order": [17850.0, 17850.0, None, 2.5], "item": [7.0, "007", "x", float("nan")]})
    found = read(frame)
    assert (found.by_key, found.dropped) == ({"17850": ["007", "7"]}, {"no key": 1, "no item": 1})


def test_pandas_shapes(read):
    lines = duckdb.sql(f"FROM {LINES}").df()
    crosstab = pd.crosstab(lines.order_id, lines["product"])
    sets = lines.groupby("order_id")["product"].agg(set)
    for frame in (crosstab, crosstab.astype(pd.SparseDtype(bool)), sets.to_frame(), lines.astype("category")):
        assert read(frame).by_key == {"1": ["jam", "tea"], "2": ["tea"], "3": ["bun"]}
    assert read(sets).baskets == EXPECTED
    assert list(lines.columns) == ["order_id", "product"]


def test_lists_of_lists(read):
    found = read(iter([("tea", 7, 7.0, None), [], {" Tea"}, ["tea"]]))
    assert found.by_key == {"1": ["7", "tea"], "2": [], "3": ["tea"], "4": ["tea"]}
    with pytest.raises(InputError, match="Basket 2"):
        read([["tea"], "jam"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sheet": "a"}, "`sheet` does not apply"),
        ({"table": "a"}, "`table` does not apply"),
        ({"bins": 3}, "`bins` does not apply"),
        ({"ignore": "qty"}, "`ignore` does not apply"),
        ({"date_order": "dmy"}, "`date_order` does not apply"),
        ({"layout": "onehot", "item": "item"}, "`item` does not apply"),
        ({"layout": "table", "value": "1"}, "`value` does not apply"),
        ({"basket": "item", "item": "item"}, "both"),
        ({"layout": "wide"}, "`layout` is one of"),
        ({"lookup": "a.csv"}, "on=COLUMN"),
    ],
)
def test_an_option_is_never_ignored(read, write, options, message):
    with pytest.raises(UsageError, match=message):
        read(write("order,item,qty\n1,tea,1\n"), **options)


def test_mistyped_names(read, write):
    write("order,item\n1,tea\n", "sales.csv")
    with pytest.raises(InputError, match=r"Did you mean 'sales\.csv'"):
        read("sale.csv")
    with pytest.raises(InputError, match="Did you mean 'item'"):
        read("sales.csv", item="itme")
