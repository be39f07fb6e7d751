"""A job goes on running when a release adds columns or tables."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import basketsql
from basketsql import publishing as publish
from basketsql.sqltext import Table, select

RELEASED = {
    "rules": "rule_id BIGINT, antecedent TEXT, consequent TEXT, antecedent_size BIGINT, consequent_size BIGINT, "
    "support_count BIGINT, antecedent_count BIGINT, consequent_count BIGINT, support FLOAT8, confidence FLOAT8, "
    "lift FLOAT8, leverage FLOAT8, conviction FLOAT8",
    "rule_items": "rule_id BIGINT, side TEXT, item TEXT, code TEXT",
    "bundles": "bundle BIGINT, items TEXT, size BIGINT, rules BIGINT, rule_id BIGINT, antecedent TEXT, "
    "consequent TEXT, support_count BIGINT, confidence FLOAT8, adjusted_lift FLOAT8, extra_baskets FLOAT8, "
    "value FLOAT8",
    "bundle_items": "bundle BIGINT, item TEXT, code TEXT",
    "items": "item TEXT, code TEXT, support_count BIGINT, support FLOAT8",
    "recommendations": "item TEXT, code TEXT, rank BIGINT, suggestion TEXT, suggestion_code TEXT, "
    "support_count BIGINT, antecedent_count BIGINT, consequent_count BIGINT, confidence FLOAT8, lift FLOAT8, "
    "cautious_confidence FLOAT8, popular_anyway BOOLEAN, is_best_seller BOOLEAN",
    "run": "finished_at TIMESTAMP, published_at TIMESTAMP, baskets BIGINT, items BIGINT, itemsets BIGINT, "
    "rules BIGINT, lines_read BIGINT, lines_used BIGINT, lines_dropped BIGINT, min_count BIGINT, min_support FLOAT8, "
    "min_confidence FLOAT8, min_lift FLOAT8, max_size BIGINT, max_consequent BIGINT",
}
RELEASED["shortlist"] = RELEASED["rules"] + (
    ", lift_low FLOAT8, expected_count FLOAT8, adjusted_lift FLOAT8, extra_baskets FLOAT8, customers BIGINT, "
    "bundle BIGINT, adjusted_low FLOAT8, rank BIGINT"
)
CLIENT = """
import json, sys, duckdb
assert duckdb.__version__ == "1.4.0"
with duckdb.connect("company.duckdb") as connection:
    print(json.dumps([connection.execute(statement).fetchall() for statement in sys.argv[1:]]))
"""


def released_table(name, columns):
    mark = "Published by basketsql, which replaces its rows."
    return f"CREATE TABLE bi.{name} ({columns}); COMMENT ON TABLE bi.{name} IS '{mark}'"


def published(result, to):
    notes = []
    return result.publish(to, schema="bi", on_note=notes.append), notes


@pytest.fixture
def later_table(monkeypatch):
    """Calling it makes this a release that also publishes the table `later`."""
    tables = publish._tables
    later = {"later": select(Table("run"), ["baskets"])}
    return lambda: monkeypatch.setattr(publish, "_tables", lambda *given: tables(*given) | later)


@pytest.fixture
def old_client(absent):
    """Runs statements in DuckDB 1.4.0, on a file whose `items` and `run` lack columns."""
    folder = Path(sys.prefix) / "duckdb-1.4.0"
    if not folder.is_dir():
        absent(f"DuckDB 1.4.0 is not in {folder}; `make test` puts it there")

    def run(*statements):
        command, environment = [sys.executable, "-c", CLIENT, *statements], os.environ | {"PYTHONPATH": str(folder)}
        return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)

    run("CREATE SCHEMA bi", released_table("items", "item TEXT, code TEXT"), released_table("run", "baskets BIGINT"))
    return run


@pytest.fixture(scope="module")
def tea():
    return basketsql.mine([["tea"]] * 6)


def test_tables_of_the_first_release_are_published_to(company, shop):
    company("; ".join(["CREATE SCHEMA bi", *(released_table(*table) for table in RELEASED.items())]))
    if company.server:
        with company.server.connected(company.name) as admin:
            admin.execute("CREATE PUBLICATION everything FOR ALL TABLES")
    shop.publish(company.to, schema="fresh")
    for _ in range(2):
        published(shop, company.to)
    for name in RELEASED.keys() - {"run"}:
        with company.connected() as connection:
            columns = ", ".join(column[0] for column in connection.execute(f"TABLE fresh.{name}").description)
        rows, expected = (company(f"SELECT {columns} FROM {schema}.{name}") for schema in ("bi", "fresh"))
        assert sorted(rows, key=str) == sorted(expected, key=str) != []


def test_a_missing_column_is_added_and_a_retired_one_stays(company, tea):
    company(f"CREATE SCHEMA bi; {released_table('items', 'retired BIGINT, item TEXT')}")
    company("INSERT INTO bi.items VALUES (1, 'old'); CREATE VIEW mine AS SELECT item FROM bi.items")
    if company.server:
        company("GRANT SELECT ON bi.items TO PUBLIC")
    assert published(tea, company.to)[1] == []
    assert company("SELECT retired, item, support_count, support FROM bi.items") == [(None, "tea", 6, 1.0)]
    assert company("SELECT * FROM mine") == [("tea",)]
    if company.server:
        assert company("SELECT has_table_privilege('public', 'bi.items', 'SELECT')") == [(True,)]


def test_a_later_table_is_added_unless_its_name_is_taken(company, tea, later_table):
    published(tea, company.to)
    company("CREATE TABLE bi.later AS SELECT 7 AS n")
    later_table()
    with pytest.warns(UserWarning, match="bi.later was left out") as warned:
        assert "later" not in tea.publish(company.to, schema="bi")
    assert warned[0].filename == __file__
    assert company("SELECT * FROM bi.later") == [(7,)]
    company("DROP TABLE bi.later")
    assert published(tea, company.to)[1] == []
    assert company("SELECT * FROM bi.later") == [(6,)]


def test_a_user_who_may_only_write_rows_publishes_the_old_columns(warehouse, tea, later_table):
    with warehouse.server.connected(warehouse.name) as admin:
        admin.execute("; ".join(["CREATE SCHEMA bi", *(released_table(*table) for table in RELEASED.items())]))
        admin.execute("ALTER TABLE bi.items DROP COLUMN support")
        admin.execute("GRANT USAGE ON SCHEMA bi TO analyst; GRANT INSERT, DELETE ON ALL TABLES IN SCHEMA bi TO analyst")
        later_table()
        counts, notes = published(tea, warehouse.to)
        assert admin.execute("TABLE bi.items").fetchall() == [("tea", "tea", 6)]
        assert "later" not in counts and notes[0].startswith("bi.later was left out")
        (note,) = [note for note in notes if note.startswith("bi.items was published without support")]
        admin.execute(note.partition("Its owner can run: ")[2])
        published(tea, warehouse.to)
        assert admin.execute("SELECT support FROM bi.items").fetchall() == [(1.0,)]


def test_views_of_every_column_still_work_in_duckdb_1_4(old_client, tea):
    old_client(
        'CREATE SCHEMA "o""dd"',
        'CREATE VIEW "o""dd"."v ""1" (name) AS SELECT * FROM bi.items',
        """COMMENT ON VIEW "o""dd"."v ""1" IS 'it''s mine'""",
        """COMMENT ON COLUMN "o""dd"."v ""1".code IS 'the code'""",
        'CREATE VIEW a_second AS FROM "o""dd"."v ""1"',
        "CREATE VIEW a_third AS FROM A_SECOND",
        "CREATE VIEW bi.beside AS FROM items, (SELECT * FROM run)",
        "CREATE MACRO all_items() AS TABLE FROM company.bi.items; CREATE VIEW by_macro AS FROM all_items()",
        "CREATE VIEW arrow AS SELECT *, list_transform([1], x -> x + 1) AS two FROM bi.items",
        "CREATE TABLE gone (n INT); CREATE VIEW unrelated AS FROM gone",
        "CREATE VIEW named AS SELECT item FROM bi.items, gone; DROP TABLE gone",
    )
    assert published(tea, "company.duckdb")[1] == []
    views = ['"o""dd"."v ""1"', "a_second", "a_third", "bi.beside", "by_macro", "arrow"]
    assert old_client(*(f"SELECT support_count FROM {view}" for view in views)) == [[[6]]] * len(views)
    assert old_client(
        "SELECT name FROM a_third",
        "SELECT comment FROM duckdb_views() WHERE comment IS NOT NULL",
        "SELECT column_name, comment FROM duckdb_columns() WHERE comment IS NOT NULL",
    ) == [[["tea"]], [["it's mine"]], [["code", "the code"]]]


@pytest.mark.parametrize(
    "rows",
    [
        "FROM bi.items UNION ALL SELECT 'x', 'y'",
        "SELECT *, 'mine' AS support FROM bi.items",
        "FROM bi.items, elsewhere.t",
    ],
)
def test_a_column_that_would_break_a_view_is_left_out(old_client, tea, rows):
    elsewhere = "ATTACH ':memory:' AS elsewhere; CREATE TABLE elsewhere.t AS SELECT 1"
    old_client(elsewhere, "CREATE VIEW a_plain AS FROM bi.items", f"CREATE VIEW fragile AS {rows}")
    (note,) = published(tea, "company.duckdb")[1]
    assert note.startswith("bi.items was published without support_count, support") and "main.fragile" in note
    assert old_client(
        elsewhere, "FROM a_plain", "SELECT code FROM fragile WHERE item = 'tea'", "SELECT lines_read FROM bi.run"
    )[1:] == [[["tea", "tea"]], [["tea"]], [[6]]]
