"""Warehouse exports that would otherwise give a believable wrong number."""

import json
import os
import random
import sqlite3
import subprocess
import sys
from collections import defaultdict
from contextlib import closing
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import basketsql
from basketsql import InputError, UsageError

LONG = "order_id,product\n1,tea\n1,jam\n2,tea\n"
BASKETS = [["jam", "tea"], ["tea"]]


@pytest.mark.parametrize("seed", range(4))
def test_returns_are_netted_for_each_basket_and_item(read, write, seed):
    rng = random.Random(seed)
    names, quantities = ["tea", "Tea", "jam", "bun"], [1, 1, 2, -1, -2, 0, "", "lots"]
    lines = [(rng.randint(1, 12), rng.choice(names), rng.choice(quantities)) for _ in range(80)]
    held = defaultdict(list)
    for order, name, quantity in lines:
        held[order, name.lower()].append(quantity)
    bought = {key: each for key, each in held.items() if {"", "lots"} & set(each) or sum(each) > 0}
    found = read(write("order,item,qty\n" + "".join("{},{},{}\n".format(*line) for line in lines)))
    assert {(int(key), item.lower()) for key, items in found.by_key.items() for item in items} == bought.keys()
    assert found.dropped == {"returned": len(lines) - sum(map(len, bought.values()))}
    assert found.sql("SELECT count(*) FROM returned_lines") == [(found.dropped["returned"],)]


def test_a_value_is_the_net_sum_and_a_file_may_lack_the_quantity(read, write):
    net = write("order,item,qty,price\n1,tea,3,2\n1,tea,-1,2\n1,jam,1,5\n1,jam,-1,5\n", "a.csv")
    assert read(net, value="qty * price").sql("FROM transactions") == [("1", "tea", 4.0)]
    assert read([net, write("order,item\n2,bun\n", "b.csv")]).baskets == [["bun"], ["tea"]]


def test_online_retail_drops_its_cancellations(data, run):
    options = ["--item", "StockCode", "--min-support", 0.01, "--min-confidence", 0.5, "-o", "r.duckdb"]
    said = run("mine", data / "real/online_retail", *options).stderr
    found = basketsql.open("r.duckdb").run
    assert (found.baskets, found.itemsets, found.rules) == (20_728, 1_840, 825)
    assert "10,624 returned" in said


@pytest.mark.parametrize("footer", ["", "\r\n\n(5 rows)\n"], ids=["plain", "mended"])
def test_null_markers(read, write, footer):
    file = write(f'order,item\n1,NULL\n1,"NULL"\n1,\\N\n1,NA\n1,null\nNULL,tea\n{footer}')
    assert read(file, item_case="keep").baskets == [["NA", "NULL", "null"]]
    assert read(file, item_case="keep", null="NA").baskets == [["NULL", "\\N", "null"]]
    lists = write('tea,NULL,jam\n"NULL",\\N\nbun\n', "lists.csv")
    assert read(lists, layout="basket").baskets == [["NULL"], ["bun"], ["jam", "tea"]]


def test_escapes_as_postgresql_and_mysql_write_them(read, write):
    file = write('order\titem\n1\ta\\tb\n1\t"c\n1\t\\N\n2\td\\\\N\n2\te\\nf\n2\tg\\\nh\n')
    assert read(file, escape="\\", quote="none").baskets == [['"c', "a\tb"], ["d\\N", "e\nf", "g\nh"]]


def test_exports_that_overlap_count_a_baskets_value_once(write):
    orders = [f"{order},tea,2\n{order},jam,3\n" for order in range(40)]
    for name, part in (("a", orders[:35]), ("b", orders[5:])):
        write("order,item,price\n" + "".join(part), f"in/{name}.csv")
    write(Path("in/a.csv").read_text(), "in/a (1).csv")
    result = basketsql.mine("in", value="price")
    assert result.sql("SELECT count(*), sum(value) FROM transactions").fetchall() == [(80, 200)]
    assert "a (1).csv is a.csv again" in " ".join(result.run.notes)
    assert "--basket" not in " ".join(result.run.notes)


def test_valid_utf8_is_always_utf8(read, write):
    rng = random.Random(0)
    for _ in range(25):
        names = {"x" + "".join(rng.choices("ab€™éß茶я“~{+-\x1b$", k=rng.randint(1, 4))) + "1" for _ in range(3)}
        assert read(write("order,item\n" + "".join(f"1,{name}\n" for name in names))).baskets == [sorted(names)]


@pytest.mark.parametrize(("name", "encoding"), [("绿茶", "gbk"), ("Молоко", "cp1251"), ("コーヒー", "shift_jis")])
def test_another_script_is_refused_and_western_text_is_named(read, write, name, encoding):
    file = write(LONG.replace("tea", name), encoding=encoding)
    with pytest.raises(InputError, match="encoding="):
        read(file)
    assert read(file, encoding=encoding).baskets == [["jam", name], [name]]
    assert "Windows-1252: 1 file ('w.csv')" in read(write(LONG.replace("tea", "thé"), "w.csv", "cp1252")).notes


def test_every_skipped_row_is_in_the_accounting_and_the_report(write):
    result = basketsql.mine(write("order,item,qty\n1,tea,1\norder,item,qty\n2,jam,1\nTotal,,2\n\nExported by Ann\n"))
    assert (result.run.lines_read, result.run.dropped) == (5, {"skipped": 3})
    result.report("r.html")
    assert "3 skipped as totals" in Path("r.html").read_text(encoding="utf-8")


def test_keys_that_floats_have_rounded_are_refused_and_others_are_exact(read):
    big = [10**19 + 1, 10**19 + 2]
    with pytest.raises(InputError, match="rounded"):
        read(pd.DataFrame({"order": [float(key) for key in big], "item": ["a", "b"]}))
    wide = pa.array([Decimal(10**40 + 1), Decimal(10**40 + 2)], pa.decimal256(45, 0))
    pq.write_table(pa.table({"order": [1, 2], "sku": wide}), "wide.parquet")
    with pytest.raises(InputError, match="rounded"):
        read("wide.parquet")
    assert len(read(duckdb.sql(f"SELECT unnest({big}::HUGEINT[]) AS order_id, 'a' AS item")).baskets) == 2
    pq.write_table(pa.table({"order": [b"\0\xff", b"\0\xfe"], "item": [b"tea", b"jam"]}), "bytes.parquet")
    assert read("bytes.parquet").baskets == [["jam"], ["tea"]]


def test_a_spreadsheets_damage_is_found_anywhere(read, write):
    with pytest.raises(InputError, match="rounded"):
        read(write("order,item\n" + "".join(f"{n},tea\n" for n in range(3000)) + "1.23457E+11,tea\n"))
    book = openpyxl.Workbook()
    for row in (["order", "item"], [1, "tea"], [1, "#N/A"]):
        book.active.append(row)
    book.save("b.xlsx")
    with pytest.raises(InputError, match=r"spreadsheet's error.*null='#N/A'"):
        read("b.xlsx")
    assert read("b.xlsx", null="#N/A").dropped == {"no item": 1}


@pytest.mark.parametrize(
    ("marker", "name"),
    [("_delta_log/0.json", "Delta"), (".hoodie/x", "Hudi"), ("metadata/v1.metadata.json", "Iceberg")],
)
@pytest.mark.parametrize("source", ["t", "t/**/*.csv", "t/data/a.csv"])
def test_a_table_format_is_refused_by_name(read, write, marker, name, source):
    write(LONG, "t/data/a.csv")
    write("{}", f"t/{marker}")
    with pytest.raises(InputError, match=name):
        read(source)


def test_a_glob_leaves_out_unfinished_parts_and_one_partition_is_a_column(read, write):
    write(LONG, "t/store=9/a.csv")
    write("order_id,product\n3,gin\n", "t/_temporary/0/b.csv")
    assert read("t/**/*.csv", where="store = '9'").baskets == BASKETS


def test_a_filter_on_zoned_times_is_the_same_in_any_zone():
    instants = pa.array([datetime(2024, 1, 1, hour, tzinfo=UTC) for hour in (1, 23)], pa.timestamp("us", "Asia/Tokyo"))
    pq.write_table(pa.table({"order": [1, 2], "item": ["a", "b"], "sold": instants}), "t.parquet")
    for zone in ("Asia/Tokyo", "America/Los_Angeles"):
        command = [sys.executable, "-m", "basketsql", "profile", "t.parquet", "--where", "sold::DATE = '2024-01-01'"]
        said = subprocess.run(command, env=os.environ | {"TZ": zone}, capture_output=True, text=True).stdout
        assert "2 read = 2 used" in said
        assert "read in UTC" in said


def test_a_sqlite_query_reads_and_never_writes(read):
    with closing(sqlite3.connect("t.db")) as connection:
        connection.executescript("CREATE TABLE t (o, i); INSERT INTO t VALUES (1, 'tea'), (1, 'NULL'), (2, NULL)")
    assert read("t.db", query="SELECT o AS basket, i AS item FROM t").baskets == [["NULL", "tea"]]
    with pytest.raises(InputError, match="`query` failed"):
        read("t.db", query="DELETE FROM t RETURNING *")


def test_ten_thousand_columns_fit_in_a_gigabyte(write):
    rng = random.Random(0)
    baskets = [set(rng.sample(range(10_000), 5)) for _ in range(300)]
    rows = (
        ",".join([f"A{at}", *("01"[item in basket] for item in range(10_000))]) for at, basket in enumerate(baskets)
    )
    file = write("\n".join([",".join(["order_id", *(f"p{item}x" for item in range(10_000))]), *rows]))
    found = (
        basketsql.mine(file, memory_limit="1GB", min_count=9).sql("SELECT basket, item FROM transactions").fetchall()
    )
    assert set(found) == {(f"A{at}", f"p{item}x") for at, basket in enumerate(baskets) for item in basket}


def test_a_huge_cell_and_a_loop_of_links_get_a_message(read, write):
    with pytest.raises(InputError, match="limit of 16,000,000"):
        read(write(f"{LONG}3,{'x' * 17_000_000}\n"))
    Path("loop.csv").symlink_to("loop.csv")
    with pytest.raises(InputError, match="no file"):
        read("loop.csv")


def test_lookups_and_their_columns_go_in_pairs(read, write):
    with pytest.raises(UsageError, match="once for each table"):
        read(write(LONG), lookup=["a.csv", "b.csv"], on="product")


def test_a_result_without_baskets_discloses_nothing_private(write):
    lines = "".join(f"KEY{order},store{order % 2},{item},\n" for order in range(9) for item in ("tea", "jam"))
    rare = "KEY1,store0,RAREITEM,\nKEY2,store0,rareitem,\n"
    file = write(f"TITLETEXT of ours\n\norder,store,item,note\n{lines}{rare}", "FOLDERNAME/s.csv")
    options = {"basket": "order", "where": "item <> 'FILTERTEXT'", "without": "rareitem", "min_count": 3}
    with basketsql.mine(file, no_baskets=True, output="r.duckdb", **options) as result:
        tables = result.sql("SELECT table_name FROM duckdb_tables() WHERE database_name = 'result'").fetchall()
        stored = json.dumps([result.sql(f"FROM {name}").fetchall() for (name,) in tables], default=str)
        assert "more than one store" in stored
    with basketsql.mine(file, **options | {"without": None}) as result:
        result.report("r.html")
    for text in (stored, Path("r.duckdb").read_bytes().decode("latin-1"), Path("r.html").read_text(encoding="utf-8")):
        secrets = ("KEY1", "TITLETEXT", "FOLDERNAME", "FILTERTEXT", "RAREITEM", "rareitem")
        assert [secret for secret in secrets if secret in text] == []


def test_a_quantity_may_have_a_unit(write):
    file = write("order_id,product,quantity\n1,tea,1 pcs\n1,jam,2x\n2,bun,-1 pcs\n2,tea,1.5 kg\n")
    assert basketsql.mine(file).sql("SELECT basket, item FROM transactions ORDER BY ALL").fetchall() == [
        ("1", "jam"),
        ("1", "tea"),
        ("2", "tea"),
    ]
