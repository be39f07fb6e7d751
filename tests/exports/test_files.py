import json
import os
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pyarrow.parquet
import pytest
from python_calamine import CalamineWorkbook

import basketsql
from basketsql import OutputError, UsageError


def workbook(relation, result):
    result.export(relation, "out.xlsx")
    return openpyxl.load_workbook("out.xlsx")


def test_csv_tells_excel_that_it_is_utf8(shop):
    shop.export(shop.sql("SELECT 'crème' AS item"), "OUT.CSV")
    assert Path("OUT.CSV").read_bytes() == b"\xef\xbb\xbfitem\ncr\xc3\xa8me\n"


def test_json_and_parquet_equal_the_view(shop):
    expected = [dict(zip(shop.rules().columns, row, strict=True)) for row in shop.rules().fetchall()]
    shop.export(shop.rules(), "out.parquet")
    shop.export(shop.rules(where="confidence < 1"), "out.json")
    assert pyarrow.parquet.read_table("out.parquet").to_pylist() == expected
    assert json.loads(Path("out.json").read_bytes()) == [rule for rule in expected if rule["confidence"] < 1]
    assert sorted(os.listdir()) == ["out.json", "out.parquet"]  # noqa: PTH208


def test_workbook_equals_the_view(shop):
    sheet = workbook(shop.rules(), shop)["Rules"]
    header, *rows = sheet.values
    assert list(header) == shop.rules().columns
    for row, (left, right, *numbers) in zip(rows, shop.rules().fetchall(), strict=True):
        assert row[:2] == (", ".join(left), ", ".join(right))
        assert [float("inf") if cell == "∞" else cell for cell in row[2:]] == pytest.approx(numbers, rel=1e-15)
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", f"A1:J{len(rows) + 1}")
    assert sheet["F2"].number_format.endswith("%") and sheet["G2"].number_format.endswith("%")
    assert sheet.column_dimensions["A"].width > max(len(row[0]) for row in rows)


def test_workbook_describes_the_run_without_paths_or_queries(shop, fixtures):
    facts = dict(workbook(shop.rules(), shop)["About"].values)
    returns = (fixtures / "shop.csv").read_text().count(",-1,")
    assert (facts["Source"], facts["Lines dropped"]) == ("shop.csv", f"{returns} left out by a filter")
    assert facts["Minimum support"].endswith("(2%)")
    assert "quantity" not in str(facts)


@pytest.mark.parametrize("name", ["=1+1", "{=1+1}", "-1", "007", "mailto:x", "<r>a & b</r>", "<b>é</b>"])
def test_workbook_keeps_text_as_text(shop, name):
    sheet = workbook(shop.connection.sql(f'SELECT $1 AS "{name}", [$1] AS items', params=[name]), shop).active
    for cell in (sheet["A1"], sheet["A2"], sheet["B2"]):
        assert (cell.value, cell.data_type, cell.hyperlink) == (name, "s", None)


def test_workbook_takes_any_column_types(shop):
    query = """SELECT -1.5, true, DATE '2026-01-02', DATE '1850-01-01', 1234567890123456789, 'nan'::DOUBLE, [1, 2],
        TIMESTAMPTZ '2026-06-15 12:00:00+00', 'x' || chr(27)"""
    row = list(workbook(shop.sql(query), shop).active.values)[1]
    assert row[:7] == (-1.5, True, datetime(2026, 1, 2), "1850-01-01", "1234567890123456789", None, "[1, 2]")
    assert row[7].startswith("2026-06-1")


def test_workbook_gives_another_reader_the_same_values(shop):
    texts = [" a & b ", "x\x1b\r\ny\t", "_x0041_", "_x0041_x0042_", "a_b <c> é_x", "]]>"]
    times = [datetime(1900, 2, 28, 6), datetime(1900, 3, 1, 6), datetime(2026, 6, 15, 12, 30, 45)]
    row = [*texts, None, *times, 1e-300, -(10**15) + 1]
    shop.export(shop.sql("SELECT " + ", ".join("?" * len(row)), row), "out.xlsx")
    (_, found) = CalamineWorkbook.from_path("out.xlsx").get_sheet_by_index(0, load_merged_cells=True).to_python()
    assert found == ["" if cell is None else cell for cell in row]


def test_workbook_of_no_rows_has_its_header(shop):
    assert list(workbook(shop.sql("SELECT 1 AS a WHERE false"), shop).active.values) == [("a",)]


@pytest.mark.parametrize(
    ("query", "message"), [("FROM range(1048576)", "`limit`"), ("SELECT repeat('x', 32768)", "32,767 characters")]
)
def test_what_excel_cannot_hold_is_refused(shop, query, message):
    Path("out.xlsx").write_text("earlier")
    with pytest.raises(OutputError, match=message):
        shop.export(shop.sql(query), "out.xlsx")
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("out.xlsx", "earlier")]


def test_graphml_equals_the_view(punctuation):
    punctuation.export(punctuation.rules(), "out.graphml")
    root = ElementTree.parse("out.graphml").getroot()
    keys = {key.get("id"): key.get("attr.name") for key in root.findall("{*}key")}
    nodes = {node.get("id"): {keys[data.get("key")]: data.text for data in node} for node in root.findall("*/{*}node")}
    edges = [(edge.get("source"), edge.get("target")) for edge in root.findall("*/{*}edge")]
    found = [
        (
            [nodes[source]["label"] for source, target in edges if target == rule],
            [nodes[target]["label"] for source, target in edges if source == rule],
            *(float(node.get(column, "inf")) for column in punctuation.rules().columns[2:]),
        )
        for rule, node in nodes.items()
        if node["kind"] == "rule"
    ]
    assert found == punctuation.rules().fetchall()


def test_graphml_spells_out_what_xml_cannot_hold(shop):
    shop.export(shop.sql("SELECT ['a' || chr(27)] AS antecedent, ['b'] AS consequent"), "out.graphml")
    assert "a\\u001b" in ElementTree.parse("out.graphml").getroot().itertext()


@pytest.mark.parametrize(("name", "message"), [("x.txt", ".parquet"), ("x", ".csv"), ("x.graphml", "Only rules")])
def test_formats_that_do_not_apply(shop, name, message):
    with pytest.raises(UsageError, match=message):
        shop.export(shop.itemsets(), name)
    assert not list(Path().iterdir())


def test_inputs_and_results_are_never_replaced(fixtures):
    shutil.copy(fixtures / "market.csv", "market.csv")
    Path("products.csv").write_text(
        "item,aisle\n" + "".join(f"{item},{item[0]}\n" for item in ("Bread", "Milk", "Diaper", "Beer", "Eggs", "Coke"))
    )
    with basketsql.mine("market.csv", lookup="products.csv", on="item", item="aisle", output="m.duckdb") as result:
        shutil.copy("m.duckdb", "copy.parquet")
        Path("soft.csv").symlink_to("market.csv")
        Path("hard.csv").hardlink_to("market.csv")
        Path("result.csv").symlink_to("m.duckdb")
        Path("new.csv").write_text("order,item\n1," + result.rules().fetchall()[0][0][0])
        before = {file: file.read_bytes() for file in Path().iterdir()}
        for file in before.keys() - {Path("m.duckdb")}:
            with pytest.raises(OutputError, match="left as it is"):
                result.export(result.recommend(baskets="new.csv"), file)
        assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_a_source_is_still_known_after_its_folder_is_renamed(fixtures):
    Path("old").mkdir()
    shutil.copy(fixtures / "market.csv", "old")
    with basketsql.mine("old/market.csv") as result, pytest.raises(OutputError, match="source"):
        result.export(result.rules(), Path("old").rename("new") / "market.csv")


def test_an_earlier_export_is_replaced_through_a_link_and_keeps_its_mode(shop):
    Path("real.csv").touch(0o600)
    Path("link.csv").symlink_to("real.csv")
    shop.export(shop.sql("SELECT 1 AS a"), "link.csv")
    assert Path("real.csv").read_text("utf-8-sig") == "a\n1\n"
    assert Path("real.csv").stat().st_mode & 0o777 == 0o600


def test_a_folder_is_no_file(shop):
    Path("folder.csv").mkdir()
    for name, message in (("folder.csv", "not a plain file"), ("missing/out.csv", "no folder")):
        with pytest.raises(OutputError, match=message):
            shop.export(shop.rules(), name)


@pytest.mark.parametrize("name", ["out.csv", "out.json", "out.parquet", "out.xlsx", "out.graphml"])
def test_no_room_gives_one_error_and_keeps_the_earlier_file(fixtures, name):
    resource = pytest.importorskip("resource")
    basketsql.mine(fixtures / "shop.csv", item="product", output="shop.duckdb").close()
    Path(name).write_text("earlier")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "basketsql", "rules", "shop.duckdb", "-o", name],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert done.stderr == f"Error: Can't write {name}: file too large. Any earlier file of that name is as it was.\n"
    assert Path(name).read_text() == "earlier"
    assert {file.name for file in Path().iterdir()} == {name, "shop.duckdb"}
