import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psycopg
import pyarrow as pa
import pytest

import basketsql
import oracle
from basketsql.engines.base import ABILITIES
from basketsql.errors import InputError, UsageError

BASKETS = ["abc", "acd", "bcd", "ade", "bce"]
SESSIONS = "SELECT pid FROM pg_stat_activity WHERE usename = 'analyst'"
LEFT_BEHIND = f"SELECT oid::int FROM pg_class WHERE relowner = 'analyst'::regrole UNION ALL {SESSIONS}"
ROLES = pytest.mark.parametrize("role", [["--engine"], []], ids=["engine", "source"])


@pytest.fixture(scope="module")
def table(server, long):
    return server.store(pa.table(long(BASKETS)))


def wait_for(server, query, rows=True):
    deadline = time.monotonic() + 30
    while bool(found := server.admin.execute(query).fetchall()) != rows:
        assert time.monotonic() < deadline, found
        time.sleep(0.05)
    return found


@ROLES
@pytest.mark.parametrize("form", ["url", "keywords"])
def test_the_command_line_and_the_password(server, table, run, role, form):
    mined = run("mine", *role, getattr(server, form), "--table", table.upper(), "--min-count", 2)
    assert mined.exit_code == 0, mined.stderr
    (file,) = Path().iterdir()
    assert file.name.lower() == f"{table.partition('.')[2]}.rules.duckdb"
    shown = [mined.output, run("explain", file, "--sql").output, run("sql", file, "FROM run", "--format", "csv").output]
    with basketsql.open(file) as result:
        assert oracle.stored_itemsets(result) == oracle.itemsets(BASKETS, 2)
        shown.append(str(result.sql("FROM steps").fetchall()))
    assert role or f"127.0.0.1:{server.port}/postgres" in shown[2]
    assert server.password not in "".join(shown)
    assert server.password.encode() not in file.read_bytes()
    wait_for(server, LEFT_BEHIND, rows=False)


def test_commands_that_need_baskets_say_where_they_are(server, table, run):
    mined = run("mine", "--engine", server.url, "--table", table, "--min-count", 2, "-o", "r.duckdb")
    assert "The baskets stayed in PostgreSQL" in mined.stderr
    for command in (["rules"], ["itemsets", "--closed"], ["recommend", "a"], ["explain"], ["report", "-o", "r.html"]):
        assert run(command[0], "r.duckdb", *command[1:]).exit_code == 0
    assert run("score", "r.duckdb", "--if", "a", "--then", "c").exit_code == 0
    for command in (["baskets", "--with", "a"], ["score", "--if", "b", "--then", "e"], ["sql", "FROM transactions"]):
        refused = run(command[0], "r.duckdb", *command[1:])
        assert (refused.exit_code, "stayed in the warehouse" in refused.stderr) == (1, True), refused.stderr


def test_a_streamed_source_keeps_its_baskets_and_values(server, table):
    query = f"SELECT basket, item, 1.50::numeric AS price, ARRAY[now()] AS unused FROM {table}"
    result = basketsql.mine(server.url, query=query, basket="basket", item="item", value="price * 2", min_count=2)
    assert result.sql("SELECT count(*), sum(value) FROM transactions").fetchall() == [(15, 45)]


@pytest.mark.parametrize("role", ["engine", "source"])
def test_a_query_is_in_the_servers_own_sql(server, table, role):
    columns = "md5(basket::text)::uuid AS basket, item::char(4)"
    query = f"SELECT {columns} FROM {table} WHERE item COLLATE \"C\" !~ 'e|%' -- e\n;"
    result = basketsql.mine(**{role: server.url}, query=query, min_count=2)
    assert oracle.stored_itemsets(result) == oracle.itemsets([basket.replace("e", "") for basket in BASKETS], 2)


def test_a_table_with_an_awkward_name(server, long):
    server.store(pa.table(long(BASKETS)), 'Order "lines". %s')
    assert basketsql.mine(engine=server.url, table='Sales."Order ""lines"". %s"', min_count=2).run.baskets == 5


def test_libpq_variables_and_the_password_file(server, table, monkeypatch, tmp_path):
    file = tmp_path / "pgpass"
    file.write_text(f"127.0.0.1:{server.port}:*:analyst:{server.password}\n")
    file.chmod(0o600)
    variables = {"HOST": "127.0.0.1", "PORT": server.port, "USER": "analyst", "DATABASE": "postgres", "PASSFILE": file}
    for name, value in variables.items():
        monkeypatch.setenv(f"PG{name}", str(value))
    assert basketsql.mine(engine="postgresql://", table=table, min_count=2).run.itemsets == 9


@ROLES
@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("postgresql://analyst:hunter2@{}/postgres", "password authentication failed"),
        ("postgresql://analyst@{}/postgres?password=hunter2", "password authentication failed"),
        ("postgresql://analyst:a@hunter2@{}/postgres", "malformed"),
        ("postgresql://analyst:a/hunter2@{}/postgres", "malformed"),
        ("postgresql://analyst:hunter2%zz@{}/postgres", "malformed"),
        ("postgresql+psycopg://analyst:hunter2@{}/postgres", "malformed"),
    ],
)
def test_a_wrong_url_is_not_repeated(server, table, run, role, url, message):
    refused = run("mine", *role, url.format(f"127.0.0.1:{server.port}"), "--table", table)
    assert refused.exit_code in (1, 2)
    assert message in refused.stderr
    assert "hunter2" not in refused.output


@ROLES
@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ("password=hunter2", "password authentication failed"),
        ("password = 'a hunter2'", "password authentication failed"),
        ("password=a hunter2", "malformed"),
        ("password='hunter2", "malformed"),
        ("pwd=hunter2", "malformed"),
        ("dbname= password=hunter2", "malformed"),
        ("dbname=postgres;Password=hunter2", "malformed"),
        ("dbname=analyst:hunter2@postgres", "malformed"),
    ],
)
def test_wrong_keywords_are_not_repeated(server, table, run, role, keywords, message):
    refused = run("mine", *role, f"host=127.0.0.1 port={server.port} user=analyst {keywords}", "--table", table)
    assert refused.exit_code in (1, 2)
    assert message in refused.stderr
    assert "hunter2" not in refused.output


@pytest.mark.parametrize("role", ["engine", "source"])
@pytest.mark.parametrize("fails", [False, True])
def test_a_pooled_connection_is_handed_on_as_it_was(pooled, table, role, fails):
    state = """SELECT pg_backend_pid(), array_agg(name || setting ORDER BY name),
        (SELECT count(*) FROM pg_class WHERE relpersistence = 't') FROM pg_settings"""
    with psycopg.connect(pooled, autocommit=True, application_name="other") as other:
        before = other.execute(state).fetchall()
        if fails:
            with pytest.raises(basketsql.BasketsqlError, match="division by zero"):
                basketsql.mine(**{role: pooled}, query=f"SELECT 1 / basket AS basket, item FROM {table}")
        else:
            result = basketsql.mine(**{role: pooled}, table=table, min_count=2)
            assert oracle.stored_itemsets(result) == oracle.itemsets(BASKETS, 2)
        assert other.execute(state).fetchall() == before
        assert other.execute("CREATE TEMPORARY TABLE theirs ON COMMIT DROP AS SELECT 1").rowcount == 1


@pytest.mark.parametrize(("role", "is_read_only"), [("engine", "off"), ("source", "on")])
def test_a_source_is_read_only_and_both_are_in_utc(server, monkeypatch, role, is_read_only):
    monkeypatch.setenv("PGTZ", "Asia/Tokyo")
    query = "SELECT 1 AS basket, current_setting('transaction_read_only') || current_setting('timezone') AS item"
    assert oracle.stored_itemsets(basketsql.mine(**{role: server.url}, query=query)) == {(f"{is_read_only}UTC",): 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"table": "sales.absent"}, "`table` failed: .* does not exist"),
        ({"table": "pg_authid"}, "permission denied"),
        ({"query": "DELETE FROM sales.absent"}, "`query` failed"),
        ({"query": "SELECT 1 AS basket, 'a' AS item WHERE false"}, "no baskets"),
        ({"query": "SELECT 1 AS basket, 'a' AS item", "where": "nonsense(item)"}, "`where` failed on PostgreSQL"),
    ],
)
def test_an_error_names_its_cause_and_leaves_nothing(server, options, message):
    with pytest.raises(InputError, match=message):
        basketsql.mine(engine=server.url, output="r.duckdb", **options)
    wait_for(server, LEFT_BEHIND, rows=False)
    assert list(Path().iterdir()) == []


def test_where_refuses_to_bring_back_a_text_for_every_line(server, table, monkeypatch):
    monkeypatch.setitem(ABILITIES, "postgres", replace(ABILITIES["postgres"], most_texts=4))
    with pytest.raises(InputError, match="'price' has over 4 different texts"):
        basketsql.mine(engine=server.url, query=f"SELECT *, basket::text AS price FROM {table}", where="price > 1")


def test_a_database_that_is_not_in_utf8_can_only_be_streamed(server):
    server.admin.execute("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
    url, query = server.url.replace("/postgres", "/latin"), "SELECT 1 AS basket, 'café' AS item"
    with pytest.raises(basketsql.BasketsqlError, match="is in LATIN1"):
        basketsql.mine(engine=url, query=query)
    assert oracle.stored_itemsets(basketsql.mine(url, query=query)) == {("café",): 1}


def test_one_hot_columns_are_refused(server):
    with pytest.raises(UsageError, match="layout='onehot' is read on DuckDB only"):
        basketsql.mine(engine=server.url, query="SELECT true AS tea, false AS jam")


@pytest.mark.parametrize(("ending", "status"), [("ctrl-c", 130), ("killed", -9), ("disconnected", 1)])
def test_a_run_that_is_cut_short_leaves_nothing(server, table, ending, status):
    """The filter sleeps, after the first temporary table has been made."""
    server.admin.execute("CREATE OR REPLACE FUNCTION nap() RETURNS text RETURN pg_sleep(600)::text")
    slow = ["--where", "nap() = item"]
    command = [sys.executable, "-m", "basketsql", "mine", "--engine", server.url, "--table", table, *slow]

    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c) as process:
        try:
            ((backend,),) = wait_for(server, f"{SESSIONS} AND wait_event = 'PgSleep'")
            wait_for(server, f"SELECT 1 FROM pg_locks WHERE pid = {backend} AND mode = 'AccessExclusiveLock'")
            if ending == "disconnected":
                server.admin.execute("SELECT pg_terminate_backend(%s)", [backend])
            else:
                process.send_signal(signal.SIGINT if ending == "ctrl-c" else signal.SIGKILL)
            said = process.communicate(timeout=30)[1]
        finally:
            process.kill()
    assert process.returncode == status
    assert "Traceback" not in said
    wait_for(server, LEFT_BEHIND, rows=False)
    assert not list(Path().glob("*.duckdb"))
