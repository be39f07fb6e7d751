import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import basketsql


@pytest.fixture(scope="module")
def letters(fixtures, tmp_path_factory):
    path = tmp_path_factory.mktemp("letters") / "r.duckdb"
    basketsql.mine(fixtures / "letters.csv", min_support=0.4, no_baskets=True, output=path).close()
    return path


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("SELECT item FROM items ORDER BY support_count DESC; -- the commonest", "C"),
        ("WITH pairs AS (FROM itemsets WHERE size = 2) SELECT count(*) FROM pairs", 4),
        ("SELECT 'COPY; $text'", "COPY; $text"),
        ("DESCRIBE rules", "antecedent"),
        ("PIVOT (SELECT size FROM itemsets) ON size USING count(*);", 5),
    ],
)
def test_queries_run(run, letters, query, first):
    rows = json.loads(run("sql", letters, query, "--format", "json").stdout)
    assert next(iter(rows[0].values())) == first
    assert str(first) in run("sql", letters, "-", input=query).stdout.splitlines()[2]


@pytest.mark.parametrize(
    "query",
    [
        "COPY rules TO 'out.csv'",
        "WITH c AS (COPY rules TO 'out.csv') FROM c",
        "EXPLAIN ANALYZE COPY rules TO 'out.csv'",
        "SELECT 1; COPY rules TO 'out.csv'",
        "SELECT 1; SELECT 2",
        "ATTACH 'out.duckdb'",
        "EXPORT DATABASE 'out'",
        "SET threads = 1",
        "CREATE TEMPORARY TABLE t AS SELECT 1",
        "CREATE TEMPORARY TABLE t AS PIVOT itemsets ON size",
        "DELETE FROM run",
        "",
    ],
)
def test_only_queries_run(run, letters, query):
    done = run("sql", letters, query)
    assert (done.exit_code, done.stdout) == (2, "")
    assert "runs one query" in done.stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "call",
    [
        "enable_profiling(format = 'json', save_location = 'mine.json')",
        "enable_profiling(save_location = 'mine.json')",
        "enable_logging(storage = 'file', storage_path = 'mine.csv')",
        "query('FROM enable_logging(storage_path = ''logs'')')",
        "json_execute_serialized_sql(json_serialize_sql('FROM enable_logging(storage_path = ''mine.csv'')'))",
        "json_execute_serialized_sql(json_serialize_sql('WITH c AS (COPY run TO ''mine.csv'') FROM c'))",
    ],
)
def test_no_function_writes_a_file(run, letters, call):
    files = {Path(name): "mine" for name in ("mine.json", "mine.csv")}
    for file, text in files.items():
        file.write_text(text)
    assert run("sql", letters, f"FROM {call}").exit_code != 0
    assert run("rules", letters, "--where", f"(SELECT count(*) FROM {call}) = 0").exit_code != 0
    assert {file: file.read_text() for file in Path().iterdir()} == files


def test_reading_takes_limits(run, letters):
    query = "SELECT current_setting('memory_limit') AS memory, current_setting('threads') AS threads"
    done = run("sql", letters, query, "--memory-limit", "64MiB", "--threads", 3, "--format", "json")
    assert json.loads(done.stdout) == [{"memory": "64.0 MiB", "threads": 3}]
    done = run("sql", letters, "SELECT len(list(range)) FROM range(50000000)", "--memory-limit", "30MB")
    assert (done.exit_code, "--memory-limit" in done.stderr) == (3, True)


def test_a_table_counts_the_rows_and_takes_any_type(run, letters):
    query = "SELECT range AS n, 2026 AS n, TIMESTAMPTZ '2026-06-15' AS t, {'a': [1]} AS s, NULL AS z FROM range(25)"
    lines = run("sql", letters, query).stdout.splitlines()
    assert lines[2].split()[:3] == ["0", "2026", "2026-06-15"]
    assert lines[22].startswith("The first 20 of 25 rows")


@pytest.mark.parametrize(
    ("query", "message"),
    [("SELEC 1", "syntax"), ("FROM ruels", "ruels"), ("FROM transactions", "--no-baskets"), ("SELECT 'x'::INT", "'x'")],
)
def test_a_failing_query_gets_one_message(run, letters, query, message):
    done = run("sql", letters, query)
    assert (done.exit_code, done.stdout) == (1, "")
    assert message in done.stderr


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM])
def test_an_endless_query_can_be_interrupted(letters, sign):
    endless = "WITH RECURSIVE t AS (SELECT 1::BIGINT AS n UNION ALL SELECT n + 1 FROM t) SELECT max(n) FROM t"
    command = [sys.executable, "-m", "basketsql", "sql", letters, endless, "-o", "out.parquet"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            while not list(Path().iterdir()) and process.poll() is None:
                time.sleep(0.02)
            time.sleep(0.5)
            process.send_signal(sign)
            assert process.communicate(timeout=30)[1] == "Interrupted. Nothing was changed.\n"
        finally:
            process.kill()
    assert process.returncode == 130
    assert not list(Path().iterdir())
