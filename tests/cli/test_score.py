import json

import pytest

import basketsql


def scored(run, *options):
    rows = json.loads(run("score", "r.duckdb", *options, "--format", "json").stdout)
    return [(row["antecedent"], row["support"], row["confidence"], row["lift"]) for row in rows]


def test_a_rule_below_the_minimum_and_its_reverse(run, fixtures):
    basketsql.mine(fixtures / "letters.csv", min_support=0.4, output="r.duckdb")
    rule = ["--if", "C", "--if", "B", "--then", "D"]
    assert scored(run, *rule) == [(["B", "C"], 1 / 5, 1 / 3, 5 / 9), (["D"], 1 / 5, 1 / 3, 5 / 9)]
    lines = run("score", "r.duckdb", *rule).stdout.splitlines()
    assert lines[0] == "Of the 3 baskets with B and C, 1 (33.3%) also holds D, against 60.0% of all baskets."
    assert [line.split()[-3:] for line in lines[8:11]] == [["1", "2", "3"], ["2", "0", "2"], ["3", "2", "5"]]


def test_without_baskets_it_answers_what_was_counted(run, fixtures):
    basketsql.mine(fixtures / "market.csv", min_support=0.4, min_confidence=1, no_baskets=True, output="r.duckdb")
    rule, _ = scored(run, "--if", "Milk", "--if", "Diaper", "--then", "Beer")
    assert rule == (["Diaper", "Milk"], 2 / 5, 2 / 3, 10 / 9)
    done = run("score", "r.duckdb", "--if", "Coke", "--then", "Beer")
    assert done.exit_code == 1
    assert "--no-baskets" in done.stderr


def test_a_side_that_never_occurs(run, fixtures):
    basketsql.mine(fixtures / "market.csv", min_support=0.4, output="r.duckdb")
    shown = run("score", "r.duckdb", "--if", "Eggs", "--if", "Coke", "--then", "Beer").stdout
    assert shown.startswith("No basket holds Coke and Eggs")
    assert "undefined" in shown


@pytest.mark.parametrize("options", [["--if", "A"], ["--if", "A", "--then", "a"]])
def test_a_rule_needs_two_different_sides(run, fixtures, options):
    basketsql.mine(fixtures / "letters.csv", min_support=0.4, output="r.duckdb")
    assert run("score", "r.duckdb", *options).exit_code == 2
