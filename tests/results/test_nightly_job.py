"""The job around the adding: its lock, where it writes, and a way on from whatever stops it."""

import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import duckdb
import pytest

import basketsql

HEADER = "order_id,order_date,customer_id,product,price,channel"
HOLDING = """
import basketsql, time
basketsql.mine("r.duckdb", output=True, on_level=lambda level: (print("holding", flush=True), time.sleep(60)))
"""


def write(name, *rows, header=HEADER, encoding="utf-8"):
    Path(name).write_text("\n".join([header, *rows]) + "\n", encoding=encoding)
    return name


def night(number, day=None, price="2"):
    return write(f"{number}.csv", *(f"{number},{day or f'2026-01-{number:02}'},c1,{item},{price},web" for item in "ab"))


def rows(query):
    with basketsql.open("r.duckdb") as result:
        return result.sql(query).fetchall()


def started(*arguments):
    return subprocess.Popen([sys.executable, "-m", "basketsql", *arguments, "--quiet"])


def test_jobs_that_add_at_once_lose_no_night(run):
    run("mine", night(1), "-o", "r.duckdb")
    jobs = [started("mine", "r.duckdb", night(number)) for number in (2, 3, 4)]
    assert [job.wait(120) for job in jobs] == [0, 0, 0]
    assert rows("SELECT list(basket ORDER BY basket) FROM baskets") == [(["1", "2", "3", "4"],)]
    assert not list(Path().glob(".*"))


def test_a_killed_job_frees_the_result(run, monkeypatch):
    run("mine", night(1), "-o", "r.duckdb")
    with subprocess.Popen([sys.executable, "-c", HOLDING], stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        monkeypatch.setattr("basketsql.engines.workspace.MINUTES_TO_WAIT", 0)
        refused = run("mine", "r.duckdb", night(2))
        holder.kill()
    assert refused.exit_code == 1 and "Another run is still making" in refused.stderr
    assert run("mine", "r.duckdb", night(2)).exit_code == 0
    assert rows("SELECT count(*) FROM baskets") == [(2,)]


def test_a_result_is_replaced_where_it_lies(run):
    Path("srv").mkdir()
    run("mine", night(1), "-o", "srv/shop.rules.duckdb")
    run("mine", "srv/shop.rules.duckdb", night(2))
    assert basketsql.open("srv/shop.rules.duckdb").run.baskets == 2
    assert not list(Path().glob("*.duckdb"))


def test_an_order_with_two_customers_or_kept_values_stops_no_night(run):
    run(
        "mine",
        write("1.csv", "1,2026-01-01,c1,a,2,web", "2,2026-01-01,c2,a,2,till"),
        "--keep",
        "channel",
        "-o",
        "r.duckdb",
    )
    said = run("mine", "r.duckdb", write("2.csv", "3,2026-01-02,c3,a,2,web", "3,2026-01-02,c4,b,2,app")).stderr
    assert "customer_id has several values in 1 new basket" in said
    assert rows("SELECT customer_id, channel FROM baskets ORDER BY 1") == [("c1", "web"), ("c2", "till"), ("c3", "app")]


@pytest.mark.parametrize(
    ("tonight", "advised", "expected"),
    [
        (lambda: night(2, day="02/01/2026"), "--date-order dmy", ("2026-01-02", "a", 2)),
        (lambda: night(2, price='"1,250"'), "--decimal ,", ("2026-01-02", "a", 1.25)),
        (
            lambda: write("2.csv", "2,2026-01-02,c1,绿茶,2,web", encoding="gbk"),
            "--encoding gbk",
            ("2026-01-02", "绿茶", 2),
        ),
        (
            lambda: write("2.csv", "2,2026-01-02,c1,a,2,", "2,2026-01-02,c1,#N/A,2,"),
            "--null '#N/A'",
            ("2026-01-02", "a", 2),
        ),
        (
            lambda: write("2.csv", "2,2026-01-02,c1,a,2,", "2,2026-01-03,c1,b,2,"),
            "--basket order_id",
            ("2026-01-02", "a", 2),
        ),
    ],
)
def test_advice_works_when_it_is_pasted(run, tonight, advised, expected):
    run("mine", night(1), "--value", "price", "-o", "r.duckdb")
    assert advised in run("mine", "r.duckdb", tonight()).stderr
    assert run("mine", "r.duckdb", "2.csv", *shlex.split(advised)).exit_code == 0
    lines = "SELECT order_date::VARCHAR, item, value FROM baskets JOIN transactions USING (basket) WHERE basket = '2'"
    assert min(rows(lines)) == expected


@pytest.mark.parametrize("settled_by", ["a later export", "the option", "the option alone"])
def test_ambiguous_dates_are_kept_until_they_are_settled(run, settled_by):
    assert "--date-order mdy" in run("mine", night(1, day="02/01/2026"), "-o", "r.duckdb").stderr
    for number in (2, 3):
        assert run("mine", "r.duckdb", night(number, day=f"02/{number:02}/2026")).exit_code == 0
    settling = {"a later export": [night(13, day="02/13/2026")], "the option": [night(4, day="02/04/2026")]}
    run("mine", "r.duckdb", *settling.get(settled_by, []), *(["--date-order", "mdy"] if "option" in settled_by else []))
    dates = rows("SELECT basket::INT, month(order_date), day(order_date) FROM baskets ORDER BY 1")
    assert dates[:3] == [(1, 2, 1), (2, 2, 2), (3, 2, 3)]


def test_a_carried_item_filter_can_be_cleared(run):
    run("mine", night(1), "--without", "a", "--min-count", 1, "-o", "r.duckdb")
    said = run("mine", "r.duckdb", night(2)).stderr
    assert rows("SELECT count(*) FROM itemsets") == [(1,)]
    run("mine", "r.duckdb", *shlex.split(re.search("; (--without .*) clears it", said)[1]))
    assert "carried" not in run("mine", "r.duckdb", night(3)).stderr
    assert rows("SELECT count(*) FROM itemsets") == [(3,)]


def test_a_night_with_no_orders_changes_nothing(run):
    run("mine", night(1), "--value", "price", "-o", "r.duckdb")
    assert run("mine", "r.duckdb", write("2.csv")).exit_code == 0
    assert rows("SELECT count(*), sum(value) FROM transactions") == [(2, 4)]


def is_locked(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True).returncode != 0


@pytest.mark.parametrize("name", ["company.duckdb", "company"])
def test_a_duckdb_file_that_the_caller_has_open_stays_locked(name):
    with duckdb.connect(name) as own:
        own.sql("CREATE TABLE lines AS SELECT 1 AS basket, 'a' AS item")
        with suppress(basketsql.InputError):
            basketsql.mine(name)
        with pytest.raises(basketsql.OutputError):
            basketsql.mine([["a"]], output=name)
        assert is_locked(f"import duckdb; duckdb.connect({name!r})")


def test_a_sqlite_file_that_the_caller_is_writing_stays_locked():
    with closing(sqlite3.connect("till")) as own:
        own.executescript("CREATE TABLE lines AS SELECT 1 AS basket, 'a' AS item; BEGIN IMMEDIATE")
        assert basketsql.mine("till").run.baskets == 1
        assert is_locked("import sqlite3; sqlite3.connect('till', timeout=0).execute('BEGIN IMMEDIATE')")
