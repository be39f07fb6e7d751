import inspect
import tempfile
from pathlib import Path

import pytest

import basketsql
import oracle
from basketsql.cli import cli

BASKETS = [["tea", "jam"], ["tea", "jam", "jam"], ["tea"], ["egg", "tea"]]


def test_without_output_nothing_is_left_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = basketsql.mine(BASKETS, min_count=2)
    assert list(tmp_path.iterdir()) == []
    assert oracle.stored_itemsets(result) == oracle.itemsets(BASKETS, 2)


def test_mining_again_to_a_file_that_is_open_gives_the_new_result():
    first = basketsql.mine(BASKETS, min_count=2, output="r.duckdb")
    second = basketsql.mine(BASKETS, min_count=1, output="r.duckdb")
    assert oracle.stored_itemsets(first) == oracle.itemsets(BASKETS, 2)
    assert oracle.stored_itemsets(second) == oracle.itemsets(BASKETS, 1)
    assert oracle.stored_itemsets(basketsql.open("r.duckdb")) == oracle.itemsets(BASKETS, 1)
    assert [path.name for path in Path().iterdir()] == ["r.duckdb"]


def test_items_holds_rare_items_and_counts_repeats_once():
    result = basketsql.mine(BASKETS, min_count=3)
    items = result.sql("SELECT item, support_count, support FROM items ORDER BY item").fetchall()
    assert items == [("egg", 1, 0.25), ("jam", 2, 0.5), ("tea", 4, 1.0)]
    assert result.run.lines_repeated == 1
    assert any("In every basket: 'tea'" in note for note in result.run.notes)


def test_no_baskets_leaves_no_key_in_the_file():
    Path("s.csv").write_text("order,item\nSECRET-1,a\nSECRET-1,b\nSECRET-2,a\n")
    basketsql.mine("s.csv", output="r.duckdb", no_baskets=True).close()
    assert b"SECRET" not in Path("r.duckdb").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_suport": 0.1}, "Did you mean 'min_support'"),
        ({"min_support": 0.1, "min_count": 2}, "not both"),
        ({"min_count": 2.5}, "whole number"),
        ({"min_confidence": 50}, "from 0 to 1"),
        ({"plan": "tree", "algorithm": "ais"}, "apriori only"),
        ({"memory_limit": "plenty"}, "such as 500MB"),
        ({"no_rules": True, "then": "tea"}, "--no-rules"),
        ({"if_": "tea", "then": "TEA"}, "both sides"),
        ({"with_": "tea", "without": "tea"}, "left out"),
    ],
)
def test_wrong_usage(options, message):
    with pytest.raises(basketsql.UsageError, match=message):
        basketsql.mine(BASKETS, **options)


VERBS = ["mine", "profile", "rules", "bundles", "itemsets", "score", "baskets", "recommend", "explain", "report"]


@pytest.mark.parametrize("verb", VERBS)
def test_each_option_of_a_command_is_a_typed_and_described_parameter(verb):
    function = getattr(basketsql, verb, None) or getattr(basketsql.Result, verb)
    parameters = {name: each for name, each in inspect.signature(function).parameters.items() if name != "self"}
    options = {option.name for option in cli.commands[verb].params} - {"sources", "path", "format", "output", "quiet"}
    assert options <= parameters.keys() | inspect.signature(basketsql.open).parameters.keys()
    for name, parameter in parameters.items():
        assert parameter.kind != parameter.VAR_KEYWORD
        assert parameter.annotation is not parameter.empty
        assert f"{name}: " in function.__doc__


@pytest.mark.parametrize(
    ("verb", "options", "message"),
    [
        ("rules", {"alpha": 7}, "above 0 and below 1"),
        ("rules", {"alpha": 0.1}, "goes with --shortlist"),
        ("shortlist", {"thn": "tea"}, "Did you mean 'then'"),
        ("itemsets", {"limit": -1}, "0 or more"),
        ("rules", {"also": "lfit"}, "Did you mean 'lift'"),
        ("recommend", {"items": "tea", "sheet": 1}, "go with --baskets"),
    ],
)
def test_wrong_usage_of_a_method(verb, options, message):
    with pytest.raises(basketsql.UsageError, match=message):
        getattr(basketsql.mine(BASKETS), verb)(**options)


def test_what_comes_back_is_of_an_exported_class():
    seen = []
    result, profile = basketsql.mine(BASKETS, on_step=seen.append, on_level=seen.append), basketsql.profile(BASKETS)
    kinds = {type(each) for each in (result, result.run, result.shortlist(), profile, profile.accounting, *seen)}
    assert kinds <= {getattr(basketsql, name) for name in basketsql.__all__}


def test_sql_takes_parameters_and_still_writes_nothing():
    result = basketsql.mine([["o'k", "tea"], ["tea"]])
    assert result.sql("SELECT support_count FROM items WHERE item = ?;", ["o'k"]).fetchall() == [(1,)]
    assert result.sql("SELECT item FROM items WHERE support > $least", {"least": 0.5}).fetchall() == [("tea",)]
    for writing in ("COPY (SELECT ?) TO 'x.csv'", "WITH c AS (COPY (SELECT 1) TO 'x.csv') SELECT ?"):
        with pytest.raises(basketsql.UsageError):
            result.sql(writing, [1])
    assert not Path("x.csv").exists()
