"""What exports come in: records, footers, chunks, zips, and the parts that warehouses write."""

import gzip
import io
import json
import sys
import zipfile
from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import basketsql
from basketsql.errors import InputError

CSV = "order_id,product\n1,tea\n1,jam\n2,tea\n"
BOTH = {"1": ["jam", "tea"], "2": ["tea"]}
DEEP = {"b": {"c": {"d": {"e": 2}}}}
EVENTS = [
    {"ecommerce": {}, "a": DEEP, "items": [{"item_name": "egg", "price": {"net": 1}}]},
    {"ecommerce": {"transaction_id": "T1"}, "a": DEEP, "items": [{"item_name": "tea", "price": {"net": 3}}]},
]


def zipped(name, members):
    with zipfile.ZipFile(name, "w") as archive:
        for member, contents in members.items():
            archive.writestr(member, contents)
    return name


def by_text(found):
    return {str(key): items for key, items in found.by_key.items()}


@pytest.mark.parametrize("form", ["json", "parquet", "pandas", "arrow"])
def test_every_option_names_a_field_of_a_record(read, write, form):
    path = write("\n".join(map(json.dumps, EVENTS)), "events.jsonl")
    duckdb.execute("COPY (FROM read_json('events.jsonl', field_appearance_threshold = 0)) TO 'events.parquet'")
    source = {"json": path, "parquet": "events.parquet", "pandas": pd.DataFrame(EVENTS)}
    found = read(
        source.get(form, pa.Table.from_pylist(EVENTS)),
        basket=["ecommerce.transaction_id"],
        where="ecommerce.transaction_id LIKE 'T%' AND a.b.c.d.e = 2",
        value="items.price.net * a.b.c.d.e",
    )
    assert found.sql("SELECT basket, item, value FROM transactions") == [("T1", "tea", 6)]


@pytest.mark.parametrize(
    ("item", "expected"),
    [("title", "tea"), ("line_items.title", "tea"), ("tax_lines.title", "VAT"), ("line_items.name", "tea, large")],
)
def test_the_lines_are_found_among_other_lists(read, write, item, expected):
    lists = {"tax_lines": [{"title": "VAT"}], "line_items": [{"title": "tea", "name": "tea, large"}]}
    orders = {"orders": [{"order_number": 1, "name": "#1", **lists}]}
    assert read(write(json.dumps(orders), "orders.json"), item=item).baskets == [[expected]]


def test_lists_that_are_equally_likely_are_named(read, write):
    order = {"order_id": 1, "sold": [{"title": "tea"}], "taxes": [{"title": "VAT"}]}
    with pytest.raises(InputError, match=r"item='sold\.title' or item='taxes\.title'"):
        read(write(json.dumps(order), "orders.json"), item="title")


@pytest.mark.parametrize("footer", ["\n2,record(s) downloaded,\nSeller ID : pantry\n", "2,records exported\nPantry\n"])
def test_a_count_over_several_cells_is_a_footer(read, write, footer):
    found = read(write("order_id,product,price\n1,tea,2\n1,jam,2\n2,tea,2\n" + footer))
    assert (found.by_key, found.dropped["skipped"]) == (BOTH, 2)


@pytest.mark.parametrize("end", ["2,records", "\n2,te", "2,record(s) downloaded\n3,tea,2\n"])
def test_a_cut_line_is_no_footer(read, write, end):
    with pytest.raises(InputError, match="cut off"):
        read(write("order_id,product,price\n1,tea,2\n1,jam,2\n2,tea,2\n" + end))


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch])
def test_chunks_of_differing_types_are_one_table(read, make):
    chunks = [
        {"order_id": [None], "product": [None]},
        {"order_id": [1], "product": ["tea"]},
        {"product": ["jam", "egg"], "order_id": [1.0, float("nan")]},
        {"order_id": ["2"], "product": ["tea"]},
    ]
    found = read(map(make, chunks))
    assert (found.by_key, found.dropped["no key"]) == (BOTH, 2)


def test_a_file_read_in_chunks_and_a_list_of_frames(read, write):
    with pd.read_csv(write(CSV), chunksize=1) as chunks:
        assert by_text(read(chunks)) == BOTH
    frame = pd.read_csv("data.csv")
    assert basketsql.mine([frame[:1], frame[:0], frame[1:]], min_count=1).sql(
        "SELECT size FROM baskets ORDER BY basket"
    ).fetchall() == [(2,), (1,)]


def test_a_sqlalchemy_result(read):
    sqlalchemy = pytest.importorskip("sqlalchemy")
    lines = sqlalchemy.text("SELECT 1 AS order_id, 'tea' AS product UNION ALL VALUES (1, 'jam'), (2, 'tea')")
    with sqlalchemy.create_engine("sqlite://", poolclass=sqlalchemy.NullPool).connect() as connection:
        assert read(connection.execute(lines)).by_key == BOTH
        assert read(connection.execute(lines).mappings()).by_key == BOTH


@pytest.mark.parametrize("source", ["in/all.zip", "in", "in/*.zip", "-"])
def test_the_members_of_a_zip_are_exports(read, monkeypatch, source):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["order_id", "product"])
    book.active.append([3, "bun"])
    book.save(saved)
    Path("in").mkdir()
    members = {"../may/a.csv": CSV, "b.xlsx": saved.getvalue(), "__MACOSX/._a.csv": "x", "terms.pdf": "x"}
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(zipped("in/all.zip", members)).read_bytes())))
    found = read(source, where="source_file IN ('may/a.csv', 'b.xlsx')")
    assert found.by_key == BOTH | {"3": ["bun"]}
    assert "terms.pdf" in found.notes


def test_a_later_zip_adds_only_its_new_members():
    first = zipped("1.zip", {"a.dat": "1 2\n1 3 4\n"})
    second = zipped("2.zip", {"a.dat": "1 2\n1 3 4\n", "b.dat": "2 3\n"})
    for sources, baskets in (([first], 2), (["r.duckdb", second], 3), (["r.duckdb", second], 3)):
        with basketsql.mine(sources, layout="basket", min_count=1, output="r.duckdb") as result:
            assert result.sql("SELECT count(*) FROM baskets").fetchall() == [(baskets,)]


def test_a_member_can_be_named(read):
    zipped("all.zip", {"lines.csv": CSV, "aisles.csv": "product,aisle\ntea,drinks\njam,spreads\n"})
    found = read("all.zip/lines.csv", lookup=["all.zip/aisles.csv"], on=["product"], item="aisle")
    assert found.baskets == [["drinks"], ["drinks", "spreads"]]


def test_zips_that_cannot_be_read(read):
    whole = Path(zipped("a.zip", {"a.csv": CSV})).read_bytes()
    encrypted = bytearray(whole)
    encrypted[whole.index(b"PK\x01\x02") + 8] |= 1
    for contents, why in ((whole[:-30], "damaged"), (whole.replace(b"jam", b"ham"), "damaged"), (encrypted, "encrypt")):
        Path("a.zip").write_bytes(contents)
        with pytest.raises(InputError, match=why):
            read("a.zip")
    with pytest.raises(InputError, match="Delta"):
        read(zipped("t.zip", {"t/a.csv": CSV, "t/_delta_log/0.crc": ""}))


@pytest.mark.parametrize("name", ["orders", "orders.gz", "orders.json", "orders.json.gz", "orders.txt.gz"])
def test_gzipped_json_under_any_name(read, name):
    Path(name).write_bytes(gzip.compress(b'{"orders": [{"order_id": 1, "items": [{"sku": "tea"}, {"sku": "jam"}]}]}'))
    assert read(name).baskets == [["jam", "tea"]]


@pytest.mark.parametrize("header", ["order_id|product|price\n", ""])
@pytest.mark.parametrize("name", ["s.csv000{}_part_00", "s.csv000{}_part_00.gz", "s.csv00{}", "s1_000{}_part_00"])
def test_the_parts_of_an_unload_are_one_export(read, write, name, header):
    write('{"entries": [{"url": "s3://bucket/s"}]}', f"in/{name.split('00')[0]}manifest")
    for at, lines in enumerate(["", "1|tea|2\n2|tea|2\n", "1|tea|2\n2|tea|2\n", "1|jam|3\n"]):
        contents = (header + lines).encode()
        Path("in", name.format(at)).write_bytes(gzip.compress(contents) if name.endswith("gz") else contents)
    for source in ("in", "in/s*"):
        found = read(source, value="price", **({} if header else {"columns": ["order_id", "product", "price"]}))
        assert (found.by_key, found.sql("SELECT sum(value) FROM transactions")) == (BOTH, [(11,)])


@pytest.mark.parametrize("source", ["in", "in/*"])
def test_only_what_databricks_committed_is_read(read, write, source):
    write(CSV, "in/part-00000-tid-1-a.csv")
    write("", "in/_started_1")
    write('{"added":["part-00000-tid-1-a.csv"],"removed":[]}', "in/_committed_1")
    assert read(source).by_key == BOTH
    write("order_id,product\n1,egg\n", "in/part-00000-tid-2-b.csv")
    write("", "in/_started_2")
    with pytest.raises(InputError, match=r"never committed.*tid-2"):
        read(source)
    write('{"added":["part-00000-tid-2-b.csv"],"removed":["part-00000-tid-1-a.csv"]}', "in/_committed_2")
    with pytest.raises(InputError, match="replaced, such as part-00000-tid-1-a"):
        read(source)
    Path("in/part-00000-tid-1-a.csv").unlink()
    assert read(source).baskets == [["egg"]]
