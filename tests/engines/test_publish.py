import math
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pyarrow as pa
import pytest

import basketsql
import oracle
from basketsql.words import item_set_text

AWKWARD = ["it's", 'say "when", now', "back\\slash\\", "x'); DROP TABLE t; --", "two\n\\.\nlines", "NULL", "%s 🍵"]


def flat(cell):
    if isinstance(cell, list):
        return item_set_text(cell)
    return None if cell == math.inf else cell


def test_the_numbers_equal_the_views(company, shop):
    counts = shop.publish(company.to, schema="bi")
    assert counts == {name: company(f"SELECT count(*) FROM bi.{name}")[0][0] for name in counts}
    for name in ("rules", "shortlist", "bundles"):
        view = shop.sql(f"FROM {name} ORDER BY rule_id")
        expected = [tuple(map(flat, row)) for row in view.fetchall()]
        assert company(f"SELECT {', '.join(view.columns)} FROM bi.{name} ORDER BY rule_id") == expected != []
    columns = "item, code, rank, suggestion, suggestion_code, support_count, lift"
    assert sorted(company(f"SELECT {columns} FROM bi.recommendations")) == sorted(
        shop.recommend(each_item=True).select(columns).fetchall()
    )
    members = (
        "SELECT rule_id, item, code FROM (SELECT rule_id, unnest(consequent) item FROM rules) JOIN items USING (item)"
    )
    published = company("SELECT rule_id, item, code FROM bi.rule_items WHERE side = 'consequent'")
    assert sorted(published) == sorted(shop.sql(members).fetchall())
    types = company("SELECT DISTINCT data_type FROM information_schema.columns WHERE table_schema = 'bi'")
    assert not [kind for (kind,) in types if kind == "ARRAY" or "[" in kind]


def test_an_infinite_conviction_is_null(company):
    basketsql.mine([["a", "b"]] * 6 + [["b"]] * 2 + [["c"]] * 4, min_count=5).publish(company.to, schema="bi")
    assert company("SELECT antecedent, conviction FROM bi.rules ORDER BY 1") == [("a", None), ("b", pytest.approx(2))]


def test_views_stay_and_names_stay_text_and_rare_items_stay_out(company, shop):
    schema = 'Odd "one"; --'
    quoted = '"Odd ""one""; --"'
    shop.publish(company.to, schema=schema)
    company(f"CREATE VIEW mine AS SELECT suggestion FROM {quoted}.recommendations")
    if company.server:
        company(f"GRANT SELECT ON {quoted}.rules TO PUBLIC")
    basketsql.mine([AWKWARD] * 5 + [["secret", AWKWARD[0]]], min_count=5, max_size=2, no_fees=True).publish(
        company.to, schema=schema, limit=9
    )
    assert {name for (name,) in company("SELECT * FROM mine")} == set(AWKWARD)
    assert {name for (name,) in company(f"SELECT item FROM {quoted}.items")} == set(AWKWARD)
    if company.server:
        assert company(f"SELECT has_table_privilege('public', '{quoted}.rules', 'SELECT')") == [(True,)]


def test_a_failure_half_way_leaves_the_earlier_tables(company, shop):
    shop.publish(company.to, schema="bi")
    company("ALTER TABLE bi.recommendations ALTER COLUMN suggestion TYPE integer USING 0")
    with pytest.raises(basketsql.OutputError, match="Nothing was published"):
        basketsql.mine([["a", "b"]] * 9).publish(company.to, schema="bi")
    assert company("SELECT count(*), (SELECT baskets FROM bi.run) FROM bi.rules") == [
        (shop.run.rules, shop.run.baskets)
    ]


def test_it_touches_no_table_of_another(company, shop):
    company("CREATE SCHEMA bi; CREATE TABLE bi.Bundles AS SELECT 7 AS n")
    with pytest.raises(basketsql.OutputError, match="not made by basketsql"):
        shop.publish(company.to, schema="bi")
    assert company("SELECT count(*) FROM information_schema.tables WHERE table_schema = 'bi'") == [(1,)]
    assert company("SELECT n FROM bi.bundles") == [(7,)]


def test_the_command(run, fixtures, server):
    run("mine", fixtures / "market.csv")
    Path("notes.txt").write_text("mine")
    assert "Published basketsql.run: 1 row" in run("publish", "market.rules.duckdb", "--to", "basketsql.duckdb").stderr
    for to in ("market.rules.duckdb", "notes.txt", "absent/c.duckdb", server.url):
        done = run("publish", "market.rules.duckdb", "--to", to)
        assert done.exit_code == 1 and server.password not in done.stderr
    assert Path("notes.txt").read_text() == "mine"


def test_cursors_and_streams_are_sources(server, long, monkeypatch):
    monkeypatch.setattr("basketsql.sources.readers.cursors.BATCH", 7)
    baskets = [[AWKWARD[int(item[1:])] for item in basket] for basket in oracle.random_baskets(1, 50, 7)]
    table = pa.table(long(baskets))
    lines = f"SELECT basket::numeric(9, 2) AS basket, item FROM {server.store(table)}"
    with closing(sqlite3.connect(":memory:")) as lite, psycopg.connect(server.url) as remote:
        lite.execute("CREATE TABLE lines (basket, item)").executemany(
            "INSERT INTO lines VALUES (?, ?)", zip(*long(baskets).values(), strict=True)
        )
        for source in (
            lite.execute("SELECT * FROM lines"),
            remote.cursor("on_the_server").execute(lines),
            remote.cursor(row_factory=psycopg.rows.dict_row).execute(lines),
            table.to_reader(7),
        ):
            result = basketsql.mine(source, min_count=3)
            assert oracle.stored_itemsets(result) == oracle.itemsets(baskets, 3)
            assert result.sql("SELECT min(basket) FROM baskets").fetchall() == [("0",)]
        with pytest.raises(basketsql.InputError, match="Execute a query"):
            basketsql.mine(lite.cursor())
