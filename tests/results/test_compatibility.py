"""Result files outlive the version that wrote them, and need no basketsql."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import basketsql
import oracle

PUBLIC = "transactions baskets items itemsets rules rule_measures rule_tests shortlist bundles levels steps run".split()  # noqa: SIM905
LETTERS = ["ABC", "ACD", "BCD", "ADE", "BCE"]

READ = """
import duckdb, json, sys
way, *relations = sys.argv[1:]
connection = duckdb.connect("r.duckdb" if way == "direct" else ":memory:", read_only=way == "direct")
if way == "attach":
    connection.execute("ATTACH 'r.duckdb' AS other (READ_ONLY)")
prefix = "other." if way == "attach" else ""
rows = {name: connection.execute(f"FROM {prefix}{name} ORDER BY ALL").fetchall() for name in relations}
print(json.dumps([duckdb.__version__, rows], default=str))
"""


def read(way, **environment):
    command = [sys.executable, "-c", READ, way, *PUBLIC, "rule_values"]
    output = subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE, check=True).stdout
    return json.loads(output, parse_float=lambda text: round(float(text), 9))


@pytest.fixture
def shop(fixtures):
    options = {"basket": ["store", "order_id"], "item": "sku", "label": "product", "value": "quantity * unit_price"}
    basketsql.mine(fixtures / "shop.csv", output="r.duckdb", min_count=30, **options).close()


@pytest.mark.parametrize("way", ["direct", "attach"])
def test_duckdb_1_4_0_reads_every_relation(shop, absent, way):
    folder = Path(sys.prefix) / "duckdb-1.4.0"
    if not folder.is_dir():
        absent(f"DuckDB 1.4.0 is not in {folder}; `make test` puts it there")
    version, rows = read(way, PYTHONPATH=str(folder))
    assert version == "1.4.0"
    assert all(rows.values())
    assert rows == read("direct")[1]


def test_every_relation_and_column_has_a_comment(shop):
    with duckdb.connect("r.duckdb") as connection:
        comments = connection.execute(
            """SELECT table_name, comment FROM duckdb_tables() UNION ALL SELECT view_name, comment FROM duckdb_views()
            UNION ALL SELECT table_name, comment FROM duckdb_columns()"""
        ).fetchall()
    assert {name for name, comment in comments if comment} >= set(PUBLIC)
    assert not {name for name, comment in comments if not comment} & set(PUBLIC)


def test_the_textbook_example_of_format_1_opens_whole(fixtures, run):
    Path("r.duckdb").write_bytes(gzip.decompress((fixtures / "results/format-1-letters.duckdb.gz").read_bytes()))
    with basketsql.open("r.duckdb") as result:
        assert oracle.stored_rules(result) == oracle.rules(LETTERS, 2)
        assert [name for name in PUBLIC if not result.sql(f"FROM {name}").fetchall()] == ["shortlist", "bundles"]

    def listed(column, *arguments):
        return [
            row[column] for row in json.loads(run(arguments[0], "r.duckdb", *arguments[1:], "--format", "json").stdout)
        ]

    assert listed("items", "itemsets", "--maximal") == [["B", "C"], ["E"], ["A", "C"], ["A", "D"], ["C", "D"]]
    assert listed("item", "recommend", "A", "--sort", "lift") == ["D", "C"]
    assert listed("items", "explain", "--level", 3) == [["A", "C", "D"]]
    assert listed("basket", "baskets", "--with", "E") == ["4", "5"]
    assert listed("lift", "rules", "--shortlist") == []


def test_a_later_format_asks_for_an_upgrade(shop):
    duckdb.connect("r.duckdb").execute("UPDATE run SET format_version = 99").close()
    with pytest.raises(basketsql.InputError, match="later basketsql"):
        basketsql.open("r.duckdb")
