"""Files that release 0.1.0 wrote open whole. They were mined from onehot.csv or the first 300 lines of shop.csv."""

import csv
import gzip
import json
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import pytest

import basketsql
import oracle

MINED_WITH = {
    "values": {"item": "sku", "label": "product", "value": "quantity * unit_price", "min_count": 3},
    "compound-key": {"basket": ["store", "order_id"], "item": "product", "min_count": 3},
    "onehot": {"min_count": 2},
    "filters": {"item": "product", "with_": "milk", "without": "eggs", "min_count": 2},
    "no-baskets": {"item": "product", "min_count": 3, "no_baskets": True},
}
FILES = ("old.duckdb", "new.duckdb")


@pytest.fixture(params=MINED_WITH)
def kind(request, fixtures):
    """Lays out old.duckdb, and its source as source.csv."""
    stored = fixtures / f"results/format-1-{request.param}.duckdb.gz"
    Path("old.duckdb").write_bytes(gzip.decompress(stored.read_bytes()))
    source = fixtures / ("cases/onehot.csv" if request.param == "onehot" else "shop.csv")
    Path("source.csv").write_text("".join(source.read_text().splitlines(keepends=True)[:301]))
    return request.param


def lines():
    return list(csv.DictReader(Path("source.csv").read_text().splitlines()))


def baskets_of(kind):
    if kind == "onehot":
        return [[name for name, cell in row.items() if cell.lower() in ("1", "true")] for row in lines()]
    baskets = defaultdict(list)
    for line in lines():
        baskets[line["order_id"]].append(line["product"])
    return list(baskets.values())


def test_its_rules_are_the_oracles_and_have_ids_that_join(kind):
    expected = oracle.rules(baskets_of(kind), MINED_WITH[kind]["min_count"], Fraction(1, 10))
    if kind == "filters":
        expected = {rule: n for rule, n in expected.items() if {"milk", "eggs"} & {*rule[0], *rule[1]} == {"milk"}}
    with basketsql.open("old.duckdb") as result:
        assert oracle.stored_rules(result) == expected
        assert (result.run.format_version, result.run.finished_at, result.run.date_column) == (1, None, None)
        joined = "FROM rules r JOIN rule_measures m USING (rule_id) JOIN rule_tests t USING (rule_id)"
        same = "r.antecedent = m.antecedent AND r.consequent = t.consequent"
        assert result.sql(f"SELECT count(*) {joined} WHERE {same}").fetchall() == [(len(expected),)]


@pytest.mark.parametrize("kind", ["values"], indirect=True)
def test_its_values_are_those_of_the_lines(kind):
    worth = defaultdict(lambda: defaultdict(float))
    for line in lines():
        worth[line["order_id"]][line["product"]] += int(line["quantity"]) * float(line["unit_price"])
    with basketsql.open("old.duckdb") as result:
        found = result.sql("SELECT antecedent || consequent, value FROM rule_values").fetchall()
    assert found
    for items, value in found:
        assert value == pytest.approx(sum(b[i] for b in worth.values() if b.keys() >= set(items) for i in items))


def test_every_command_lists_what_it_does_for_a_new_file_and_changes_nothing(kind, run):
    before = Path("old.duckdb").read_bytes()
    with basketsql.mine(
        "source.csv", output="new.duckdb", returns="keep", no_customer=True, ignore_season=True, **MINED_WITH[kind]
    ) as result:
        (left,), (right,) = result.rules(where="len(antecedent || consequent) = 2", limit=1).fetchall()[0][:2]
        rare = result.sql("SELECT item FROM items ORDER BY support_count, item LIMIT 1").fetchall()[0][0]
    commands = [
        ["rules", "--measures", "--tests"],
        ["itemsets", "--generators"],
        ["recommend", left, "--sort", "lift"],
        ["explain", "--level", 2],
        ["sql", "FROM items WHERE support_count >= 3 ORDER BY item"],
    ]
    if kind != "no-baskets":
        commands += [
            ["score", "--if", left, "--then", right],
            ["score", "--if", left, "--if", right, "--then", rare],
            ["baskets", "--with", left],
            ["recommend", "--each-item"],
            ["sql", "FROM transactions ORDER BY ALL"],
        ]
    for verb, *rest in commands:
        old, new = (json.loads(run(verb, file, *rest, "--format", "json").stdout) for file in FILES)
        assert old, (verb, rest)
        names = [name for name in old[0] if name not in ("verdict", "allows_for_search")]  # That format has no tests.
        expected = [{name: rounded(row[name]) for name in names} for row in new]
        assert [{name: row[name] for name in names} for row in old] == expected, (verb, rest)
    assert "CREATE TABLE" in run("explain", "old.duckdb", "--sql").stdout
    assert run("report", "old.duckdb", "-o", "page.html").exit_code == 0
    assert left in Path("page.html").read_text(encoding="utf-8")
    assert Path("old.duckdb").read_bytes() == before


def rounded(value):
    return pytest.approx(value) if isinstance(value, float) else value


@pytest.mark.parametrize("kind", ["values", "filters", "onehot"], indirect=True)
def test_it_can_be_mined_again_but_not_added_to(kind):
    with basketsql.open("old.duckdb") as old:
        assert oracle.stored_rules(basketsql.mine("old.duckdb")) == oracle.stored_rules(old)
        assert old.publish("company.duckdb")["rules"] == old.run.rules
    with pytest.raises(basketsql.InputError, match="Nothing can be added"):
        basketsql.mine(["old.duckdb", "source.csv"])


def test_mine_may_replace_it(kind):
    with basketsql.mine("source.csv", output="old.duckdb", **MINED_WITH[kind]) as result:
        assert result.run.format_version == 3
