import math
import subprocess
import sys

import duckdb
import pytest

from basketsql.sqltext import DUCKDB, SQL_FOLDER, Name, Table, aliased, phrase, query, render, select, union_all


@pytest.mark.parametrize("values", [{}, {"baskets": Table("t"), "other": 1}])
def test_a_missing_or_extra_name_is_rejected(values):
    with pytest.raises(TypeError, match="missing or extra"):
        render(query("apriori/02_item_counts", **values))


def test_values_and_names_stay_text():
    text = "x'); DROP TABLE t; -- \\ $item \" /* \n\0"
    connection = duckdb.connect()
    connection.execute('CREATE TABLE "a""; b" AS SELECT ? AS "$item\n"', [text])
    rows = select(Table('a"; b'), ["$item\n"], phrase("$column = $item", column=Name("$item\n"), item=text))
    assert connection.execute(select(rows).statement(DUCKDB)).fetchall() == [(text,)]


def test_a_hole_in_a_string_or_a_comment_is_none():
    assert duckdb.sql(f"""SELECT {render(phrase("'$a' || $b", b="$a"))}""").fetchall() == [("$a$a",)]


@pytest.mark.parametrize("number", [-1, 2**70, -0.5, 1e-300, 0.1, 3.0, math.inf, -math.inf])
def test_numbers_keep_their_value_and_kind(number):
    ((found,),) = duckdb.sql(f"SELECT {render(phrase('0-$n', n=number))}").fetchall()
    assert (found, type(found)) == (-number, type(number))


def test_nan_and_nested_values():
    (found,) = duckdb.sql(f"SELECT {render({'a': [1, None], 'b': math.nan})}").fetchall()[0]
    assert found["a"] == [1, None] and math.isnan(found["b"])


def test_thousands_of_relations_can_be_united():
    parts = [select(phrase("SELECT 1"), [aliased(number, "n")]) for number in range(2000)]
    assert duckdb.sql(f"SELECT sum(n) FROM {render(union_all(parts))}").fetchall() == [(sum(range(2000)),)]


def test_every_file_opens_with_a_comment():
    files = list(SQL_FOLDER.rglob("*.sql"))
    assert files
    assert [file for file in files if not file.read_text(encoding="utf-8").startswith("-- ")] == []


def test_a_plain_run_imports_nothing_heavy(fixtures):
    for arguments in (["mine", fixtures / "shop.csv", "--item", "product"], ["rules", "shop.rules.duckdb"]):
        command = [sys.executable, "-X", "importtime", "-m", "basketsql", *arguments]
        imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
        assert "duckdb" in imported
        assert not {"sqlglot", "pandas", "pyarrow", "numpy", "python_calamine", "jinja2"} & set(imported)
