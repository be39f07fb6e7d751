import json
import subprocess
import sys

import duckdb
import pytest

import basketsql


@pytest.fixture(scope="module")
def letters(fixtures, tmp_path_factory):
    def mined(**options):
        file = tmp_path_factory.mktemp("explain") / "letters.rules.duckdb"
        basketsql.mine(fixtures / "letters.csv", min_support=0.4, output=file, **options).close()
        return file

    return mined


@pytest.fixture(scope="module")
def result(letters):
    return letters()


def words(done):
    assert done.exit_code == 0, done.stderr
    return " ".join(done.stdout.split())


def test_levels(run, result):
    text = words(run("explain", result))
    assert text.startswith("Apriori (Agrawal and Srikant, 1994) on 5 baskets")
    assert "level joined pruned counted frequent stored plan seconds" in text
    assert " 2 10 0 10 4 " in text
    assert " all 16 0 16 9 " in text
    assert "ended at level 3, where nothing is frequent" in text
    rows = json.loads(run("explain", result, "--format", "json").stdout)
    assert [(row["size"], row["counted"], row["frequent"]) for row in rows] == [(1, 5, 5), (2, 10, 4), (3, 1, 0)]


@pytest.mark.parametrize(
    ("algorithm", "name"), [("apriori-tid", "AprioriTid"), ("ais", "AIS"), ("setm", "SETM"), ("fp-growth", "FP-growth")]
)
def test_each_algorithm_is_named(run, letters, algorithm, name):
    result = letters(algorithm=algorithm)
    assert words(run("explain", result)).startswith(f"{name} (")
    text = words(run("explain", result, "--level", 3))
    assert text.startswith(f"{name}, level 3")
    assert "A, C, D 1 infrequent" in text


def test_candidates(run, result):
    text = words(run("explain", result, "--level", 2))
    assert "10 joined, 0 pruned, 10 counted, 4 frequent" in text
    assert "A, D 2 frequent A, E 1 infrequent B, C 3 frequent" in text
    assert text.endswith("10 candidates.")
    assert "The first 3 of 10 candidates" in words(run("explain", result, "--level", 2, "--limit", 3))
    assert words(run("explain", result, "--level", 2, "--with", "e")).endswith("4 candidates with {E}.")
    assert json.loads(run("explain", result, "--level", 3, "--format", "json").stdout) == [
        {"items": ["A", "C", "D"], "support_count": 1, "verdict": "infrequent", "infrequent_subset": None}
    ]
    assert run("explain", result, "--level", 2, "-o", "pairs.parquet").exit_code == 0
    assert len(duckdb.connect().sql("FROM 'pairs.parquet'").fetchall()) == 10


@pytest.mark.parametrize(
    ("items", "answer"),
    [
        ("ABC", "{A, B, C} is missing because its subset {A, B} is in 1 of the baskets, and the minimum is 2."),
        ("ACD", "{A, C, D} is missing because it is in 1 of the baskets, and the minimum is 2."),
        ("ABCDE", "its subset {A, B} is in 1 of the baskets, and the minimum is 2."),
        ("CBb", "{B, C} is frequent: it is in 3 of the 5 baskets."),
    ],
)
def test_why_an_itemset_is_missing(run, result, items, answer):
    assert words(run("explain", result, *(f"--with={item}" for item in items))).endswith(answer)


def test_without_baskets(run, letters):
    assert "--no-baskets left them out" in words(run("explain", letters(no_baskets=True), "--level", 2))
    result = letters(no_baskets=True, algorithm="ais")
    refused = run("explain", result, "--level", 2)
    assert (refused.exit_code, "--no-baskets" in refused.stderr) == (1, True)
    assert "fewer than the minimum of 2" in words(run("explain", result, "--with=A", "--with=B"))


def test_item_filters_are_pointed_out(run, letters):
    assert "only the baskets that hold {C}" in words(run("explain", letters(with_="C")))


def test_sql(run, result):
    connection = duckdb.connect()
    connection.execute(run("explain", result, "--sql").stdout)
    assert connection.sql("SELECT count(*) FROM lattice").fetchall() == [(9,)]


def test_sql_of_one_level(run, result):
    whole, part = (run("explain", result, "--sql", *options).stdout for options in ([], ["--level", 3]))
    assert "apriori/06_join: level 3, 1 row" in part
    assert part.split("\n\n", 1)[1] in whole
    assert "level 2" not in part


def test_the_reason_for_the_support_and_for_the_end(run, letters, fixtures):
    assert "stopped at size 2 (--max-size)" in words(run("explain", letters(max_size=2)))
    basketsql.mine([["a", "b"]] * 2, min_count=2, output="pair.duckdb").close()
    text = words(run("explain", "pair.duckdb"))
    assert "no candidate of 3 items" in text
    assert "automatically" not in text
    basketsql.mine(fixtures / "shop.csv", item="product", output="shop.duckdb").close()
    assert "chosen automatically" in words(run("explain", "shop.duckdb"))


def test_names_cannot_drive_the_terminal(run):
    basketsql.mine([["a\x1b[2J", "b"]], min_count=1, with_="a\x1b[2J", output="odd.duckdb").close()
    for options in ([], ["--level", 2], ["--with", "b"], ["--sql"]):
        text = run("explain", "odd.duckdb", *options, color=True).stdout
        assert "a\\x1b[2J" in text
        assert "\x1b" not in text


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--level", 4], 2, "the search ended at level 3"),
        (["--level", 1, "--with", "A", "--with", "B"], 2, "Give --level 2 or higher"),
        (["--sql", "--with", "A"], 2, "no other option"),
        (["--sql", "--level", 4], 2, "the search ended at level 3"),
        (["--limit", 2], 2, "goes with --level"),
        (["--with", "Z"], 1, "no item 'Z'"),
    ],
)
def test_bad_options(run, result, options, status, message):
    done = run("explain", result, *options)
    assert (done.exit_code, done.stdout) == (status, "")
    assert message in done.stderr


def test_reading_does_not_import_sqlglot(result):
    command = [sys.executable, "-X", "importtime", "-m", "basketsql", "explain", result, "--level", "3"]
    assert "sqlglot" not in subprocess.run(command, capture_output=True, text=True, check=True).stderr
