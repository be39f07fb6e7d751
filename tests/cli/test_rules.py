import csv
import io
import json
import subprocess
import sys

import pytest

import basketsql


@pytest.fixture(scope="module")
def shop(fixtures, tmp_path_factory):
    path = tmp_path_factory.mktemp("shop") / "shop.duckdb"
    with basketsql.mine(fixtures / "shop.csv", item="product", min_support=0.01, output=path) as result:
        yield result


def test_a_table_shows_twenty_rules_and_counts_them_all(run, shop):
    lines = run("rules", shop.path).stdout.splitlines()
    assert lines[0].split() == ["if", "then", "baskets", "confidence", "lift"]
    assert lines[22].startswith(f"The first 20 of {shop.run.rules:,} rules")
    assert run("rules", shop.path, "--limit", 30).stdout.splitlines()[32].startswith("The first 30 of")


def test_the_textbook_rules(run, fixtures):
    basketsql.mine(fixtures / "letters.csv", min_support=0.4, output="r.duckdb")
    rows = json.loads(run("rules", "r.duckdb", "--format", "json").stdout)
    found = {(*row["antecedent"], *row["consequent"]): (row["support"], row["confidence"], row["lift"]) for row in rows}
    assert found["A", "D"] == (2 / 5, 2 / 3, 10 / 9)
    assert found["C", "A"] == (2 / 5, 1 / 2, 5 / 6)
    assert found["A", "C"] == (2 / 5, 2 / 3, 5 / 6)


def test_exports_hold_every_rule(run, shop, tmp_path):
    assert len(list(csv.DictReader(io.StringIO(run("rules", shop.path, "--format", "csv").stdout)))) == shop.run.rules
    assert run("rules", shop.path, "-o", "out.json", "--limit", 3, "--tests").stdout == ""
    assert ["p_adjusted" in row for row in json.loads((tmp_path / "out.json").read_text())] == [True] * 3
    assert run("rules", shop.path, "-o", "out.json", "--format", "csv").exit_code == 2


def test_rules_no_better_than_chance_are_marked(run, shop):
    weak = run("rules", shop.path, "--if", "milk", "--then", "sourdough", "--limit", 1, "--sort", "support").stdout
    assert weak.splitlines()[2].endswith("?")
    assert "? Not shown to be more than chance" in weak
    assert "?" not in run("rules", shop.path, "--if", "gin", "--then", "tonic water").stdout


def test_a_column_that_is_used_is_shown(run, shop):
    heading = run("rules", shop.path, "--sort", "leverage", "--where", "not is_redundant").stdout.splitlines()[0]
    assert heading.split()[-2:] == ["leverage", "is_redundant"]


def test_the_shortlist_accounts_for_every_rule(run, shop):
    done = run("rules", shop.path, "--shortlist", "--alpha", "1%", "--format", "json")
    kept = len(json.loads(done.stdout))
    heading, *reasons = done.stderr.splitlines()
    assert heading.startswith(f"Kept {kept} of {shop.run.rules:,} rules at α = 0.01")
    assert kept + sum(int(line.split()[0]) for line in reasons) == shop.run.rules


def test_with_no_rules_it_says_what_to_lower(run):
    result = basketsql.mine([["a", "b"], ["a"], ["b"]], min_count=1, min_confidence=0.9, output="r.duckdb")
    done = run("rules", "r.duckdb")
    assert (done.exit_code, done.stdout) == (0, "0 rules.\n")
    assert result.run.advice in done.stderr


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--then", "mlik"], 1, "Did you mean 'milk'"),
        (["--alpha", "0.1"], 2, "--shortlist"),
        (["--where", "antecedent = 'tea'"], 2, "'milk' IN antecedent"),
        (["-o", "rules.txt"], 2, ".csv"),
    ],
)
def test_mistakes_get_one_message(run, shop, options, status, message):
    done = run("rules", shop.path, *options)
    assert (done.exit_code, done.stdout) == (status, "")
    assert message in done.stderr


def test_an_item_below_the_support_is_pointed_out(run):
    basketsql.mine([["a", "b"], ["a", "b", "caviar"]], min_count=2, output="r.duckdb")
    for command in ("rules", "itemsets"):
        assert "'caviar' is in 1 basket, and mining needed 2" in run(command, "r.duckdb", "--with", "caviar").stderr
        assert run(command, "r.duckdb", "--with", "a").stderr == ""


def test_reading_imports_nothing_heavy(shop):
    commands = [
        ["rules", "--then", "milk", "--shortlist"],
        ["rules", "--where", "lift > 1", "--format", "csv"],
        ["itemsets", "--closed"],
        ["score", "--if", "gin", "--then", "limes"],
        ["baskets", "--with", "gin"],
        ["recommend", "gin", "mlik"],
        ["sql", "FROM rules"],
    ]
    script = (
        "import sys; from basketsql.cli import cli\n"
        f"for name, *rest in {commands}: assert not cli([name, sys.argv[1], *rest], standalone_mode=False)\n"
        "print({'sqlglot', 'pandas', 'numpy'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, shop.path], capture_output=True, encoding="utf-8", check=True)
    assert done.stdout.splitlines()[-1] == "set()"


@pytest.mark.parametrize("command", ["rules", "itemsets", "score", "baskets", "recommend", "sql"])
def test_help_has_an_example(run, command):
    assert f"basketsql {command} orders.rules.duckdb" in run(command, "--help").stdout


@pytest.mark.parametrize("command", [["rules"], ["itemsets"], ["recommend", "Milk", "--sort", "lift"]])
def test_a_result_mined_for_some_items_says_so(run, fixtures, command):
    basketsql.mine(fixtures / "market.csv", then="beer", without="coke", output="r.duckdb").close()
    done = run(command[0], "r.duckdb", *command[1:])
    assert "mined only for rules with Beer under “then” and without Coke." in done.stderr
