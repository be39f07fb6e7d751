"""Each question's --sql gives its rows in a plain DuckDB client, and its scratch tables go with its rows."""

import gc
import gzip
import json
import shlex
from pathlib import Path

import duckdb
import pytest

import basketsql
from basketsql.analyses import QUESTIONS

ASKED = {
    "rules": ["--then 'tonic water' --sort p_value --codes", "--shortlist --across category --where 'lift > 2'"],
    "bundles": ["--without gin"],
    "substitutes": ["--codes"],
    "itemsets": ["--maximal --with milk --limit 7"],
    "score": ["--if spaghetti --if 'pasta sauce' --then parmesan"],
    "baskets": ["--with gin --where \"store = 'north'\" --sort value --limit 9"],
    "recommend": ["spaghetti tomatoes", "--each-item", "gin --for C0306"],
    "compare": ["--by store --all --where \"group = 'north'\"", "--by store --items --all --largest 2"],
    "next": ["--codes", "'coffee grinder' --days 20 --where order_matters"],
}
SCRATCH = "SELECT count(*) FROM duckdb_tables() WHERE database_name = 'scratch'"


@pytest.fixture(scope="module")
def shop(fixtures, tmp_path_factory):
    options = {"item": "sku", "label": "product", "keep": "category", "value": "quantity * unit_price"}
    with basketsql.mine(
        fixtures / "shop.csv", output=tmp_path_factory.mktemp("shop") / "r.duckdb", **options
    ) as result:
        return result.path


def replayed(file, script):
    with duckdb.connect(file, read_only=True) as client:
        done = client.execute(script)
        names = [column[0] for column in done.description]
        return json.loads(json.dumps([dict(zip(names, row, strict=True)) for row in done.fetchall()], default=str))


def finite(rows):
    return [{name: None if cell == float("inf") else cell for name, cell in row.items()} for row in rows]


@pytest.mark.parametrize(
    ("name", "options"),
    [(question.name, each) for question in QUESTIONS if question.has_script for each in ASKED.get(question.name, [""])],
)
def test_a_script_gives_the_rows(run, shop, regulars, name, options):
    shop = regulars.path if name in ("next", "substitutes") else shop
    command = [name, shop, *shlex.split(options)]
    script, rows = run(*command, "--sql").stdout, json.loads(run(*command, "--format", "json").stdout)
    assert finite(replayed(shop, script)) == rows != []
    assert all(statement.startswith("-- ") for statement in script.split(";\n\n"))


def test_a_script_has_what_an_old_or_untested_result_needs(run, fixtures):
    Path("old.duckdb").write_bytes(gzip.decompress((fixtures / "results/format-1-values.duckdb.gz").read_bytes()))
    command = ["rules", "old.duckdb", "--where", "NOT stands_up", "--limit", 5]
    rows = json.loads(run(*command, "--format", "json").stdout)
    assert finite(replayed("old.duckdb", run(*command, "--sql").stdout)) == rows != []


def test_in_python(shop, fixtures):
    with basketsql.open(shop) as result:
        rows = result.compare("store", all=True, limit=3)
        script, expected = result.script(rows), rows.fetchall()
        with pytest.raises(basketsql.UsageError, match="no script"):
            result.script(result.recommend(baskets=[["gin"]]))
    assert "One row per group." in script
    with duckdb.connect(shop, read_only=True) as client:
        assert client.execute(script).fetchall() == expected


def test_scratch_tables_last_as_long_as_the_rows_that_come_from_them(shop):
    with basketsql.open(shop) as result:
        derived = result.recommend(["gin"]).select("item").limit(1)
        with pytest.raises(basketsql.UsageError):
            result.compare("store", where="nonesuch > 1")
        gc.collect()
        assert derived.fetchall() == [("tonic water",)]
        del derived
        gc.collect()
        assert result.sql(SCRATCH).fetchall() == [(0,)]


def test_baskets_take_a_condition_and_an_order(shop):
    with basketsql.open(shop) as result:
        richest = """SELECT basket FROM transactions JOIN baskets USING (basket) WHERE size > 3
            GROUP BY basket HAVING 'gin' IN list(item) ORDER BY round(sum(value), 2) DESC, basket LIMIT 5"""
        found = result.baskets("gin", where="size > 3", sort="value", limit=5).select("basket")
        assert found.fetchall() == result.sql(richest).fetchall()
