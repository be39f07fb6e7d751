"""Publishing to a DuckDB file that others have open, and to a folder."""

import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import basketsql

WRITE = "import duckdb; duckdb.connect('company.duckdb').execute('CREATE TABLE intruder (n INT)')"
HOLD = "import duckdb; held = duckdb.connect('company.duckdb', read_only=True); print('open', flush=True); input()"


@pytest.fixture(scope="module")
def tea():
    return basketsql.mine([["tea", "jam"]] * 6 + [["jam"]] * 2 + [["egg"]] * 4, min_count=5)


@pytest.fixture(scope="module")
def milk():
    return basketsql.mine([["milk", "egg"]] * 7)


def others_are_locked_out():
    return "lock" in subprocess.run([sys.executable, "-c", WRITE], capture_output=True, text=True).stderr


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def rows(statement):
    with duckdb.connect() as connection:
        return connection.execute(statement).fetchall()


def test_the_caller_keeps_its_lock(tea):
    with duckdb.connect("company.duckdb") as connection:
        for _ in range(2):
            tea.publish("company.duckdb")
            assert others_are_locked_out()
        assert connection.execute("SELECT baskets FROM basketsql.run").fetchall() == [(12,)]
    assert not others_are_locked_out()


@pytest.mark.parametrize(
    "opened",
    [
        lambda: duckdb.connect("company.duckdb", read_only=True),
        lambda: duckdb.connect("company.duckdb", config={"threads": 1}),
        lambda: duckdb.connect().execute("ATTACH 'company.duckdb'"),
        lambda: duckdb.connect().execute("ATTACH 'company.duckdb' (READ_ONLY)"),
    ],
    ids=["read-only", "settings", "attached", "attached read-only"],
)
def test_the_caller_keeps_its_lock_where_the_file_cannot_be_shared(tea, opened):
    duckdb.connect("company.duckdb").close()
    with opened():
        with pytest.raises(basketsql.OutputError, match=r"this program has .* open"):
            tea.publish("company.duckdb")
        assert others_are_locked_out()
    assert not others_are_locked_out()


def test_a_file_that_another_program_reads(tea, milk):
    tea.publish("company.duckdb")
    with subprocess.Popen([sys.executable, "-c", HOLD], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as tool:
        tool.stdout.readline()
        with pytest.raises(basketsql.OutputError, match=rf"is open in .*PID {tool.pid}.*to='FOLDER/'") as refused:
            milk.publish("company.duckdb")
        tool.communicate(b"\n")
    assert "readonly" not in str(refused.value)
    assert rows("ATTACH 'company.duckdb'; SELECT baskets FROM company.basketsql.run") == [(12,)]


@pytest.mark.parametrize("name", ["sales.csv.gz", "sales.jsonl", "empty.duckdb"])
def test_another_kind_of_file_is_left_alone(tea, name):
    Path(name).touch()
    with pytest.raises(basketsql.OutputError, match="is not a DuckDB file"):
        tea.publish(name)
    assert contents(".") == {name: b""}


@pytest.mark.parametrize("to", ["it's [1]/", "store=9/", Path("tables/")])
def test_a_folder_holds_the_same_tables(tea, milk, to):
    milk.publish(to)
    counts = tea.publish(to)
    assert counts == tea.publish("company.duckdb")
    assert contents(to).keys() == {f"{name}.parquet" for name in counts}
    Path(to).rename("moved")
    for name in counts.keys() - {"run"}:
        table = rows(f"ATTACH 'company.duckdb'; FROM company.basketsql.{name} ORDER BY ALL")
        assert rows(f"FROM 'moved/{name}.parquet' ORDER BY ALL") == table
    assert rows("SELECT antecedent, conviction FROM 'moved/rules.parquet' ORDER BY 1") == [("jam", 2), ("tea", None)]


def test_a_reader_keeps_the_file_that_it_has_open(tea, milk):
    tea.publish("tables/")
    before = contents("tables")["items.parquet"]
    with Path("tables/items.parquet").open("rb") as reader:
        milk.publish("tables")
        assert reader.read() == before
    assert rows("SELECT item FROM 'tables/items.parquet' ORDER BY 1") == [("egg",), ("milk",)]


def test_a_file_keeps_a_retired_column_and_gains_new_ones(tea):
    Path("tables").mkdir()
    mark = "KV_METADATA {comment: 'Published by basketsql, which replaces its rows.'}"
    rows(f"COPY (SELECT 1 AS retired, 'old' AS item) TO 'tables/items.parquet' ({mark})")
    tea.publish("tables")
    found = rows("SELECT retired, item, support_count FROM 'tables/items.parquet' ORDER BY item")
    assert found == [(None, "jam", 8), (None, "tea", 6)]


@pytest.mark.parametrize("kind", ["parquet", "csv"])
def test_a_file_of_another_stops_all(tea, milk, kind):
    tea.publish("tables/")
    rows(f"COPY (SELECT 7 AS n) TO 'tables/items.parquet' (FORMAT {kind})")
    before = contents("tables")
    with pytest.raises(basketsql.OutputError, match=r"items\.parquet exists and was not published by basketsql"):
        milk.publish("tables/")
    assert contents("tables") == before


def test_what_is_no_folder(tea):
    Path("notes").write_text("mine")
    for to, options, message in [
        ("notes/", {}, "is a file, not a folder"),
        ("absent/tables/", {}, "There is no folder absent"),
        ("s3://bucket/", {}, "`to` is a DuckDB file"),
        ("rules.parquet", {}, "a folder for Parquet files"),
        ("tables/", {"schema": "bi"}, "`schema` does not apply to a folder"),
    ]:
        with pytest.raises(basketsql.BasketsqlError, match=message):
            tea.publish(to, **options)
    assert contents(".") == {"notes": b"mine"}


def test_the_command_names_the_files(run, fixtures):
    run("mine", fixtures / "market.csv")
    assert "Published tables/run.parquet: 1 row\n" in run("publish", "market.rules.duckdb", "--to", "tables/").stderr


@pytest.mark.parametrize("renames", [0, 2])
def test_ctrl_c_tells_which_files_arrived(run, fixtures, monkeypatch, renames):
    run("mine", fixtures / "market.csv")
    replace, arrived = Path.replace, []

    def interrupted(built, target):
        if len(arrived) == renames:
            raise KeyboardInterrupt
        arrived.append(replace(built, target))

    monkeypatch.setattr(Path, "replace", interrupted)
    done = run("publish", "market.rules.duckdb", "--to", "tables/")
    assert done.exit_code == 130
    if renames:
        assert done.stderr.startswith(f"Interrupted. {arrived[0]}, {arrived[1]} w")
        assert contents("tables").keys() == {file.name for file in arrived} - {"run.parquet"}
    else:
        assert done.stderr == "Interrupted. Nothing was changed.\n" and not Path("tables").exists()
