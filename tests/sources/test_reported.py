"""Each file under fixtures/cases/reported stands for a kind of export that is easily misread."""

import json
import re
import shlex
from pathlib import Path

import pytest

import basketsql

FOLDER = Path(__file__).parents[2] / "fixtures/cases/reported"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))
BASKETS = "SELECT list_sort(list(item)) FROM transactions GROUP BY basket ORDER BY 1"


@pytest.fixture
def mine(run, tmp_path, monkeypatch):
    """The baskets, or the error's message."""

    def mine(file, *arguments):
        done = run("mine", file, *arguments, "--no-rules", "-o", tmp_path / "r.duckdb")
        if done.exit_code:
            return done.stderr
        with basketsql.open(tmp_path / "r.duckdb") as result:
            return [items for (items,) in result.sql(BASKETS).fetchall()]

    monkeypatch.chdir(FOLDER)
    return mine


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(mine, case):
    found = mine(case["file"], *case["args"])
    if isinstance(found, str):
        assert re.search(case.get("error", "no error is expected"), found, re.IGNORECASE), found
    else:
        assert found == sorted(case.get("baskets", ["an error"]))


def advice(message):
    """Each run of options with their values that the message offers, but for those with a value to fill in."""
    option = r"--[a-z-]+(?: (?!or\b|if\b|to\b|for\b)(?:'[^']*'|[^\s-][^\s,;]*?)(?=[,;.]?(?:\s|$)))?"
    runs = re.findall(rf"(?i:add|or|as in) ({option}(?: {option})*)", message)
    return [shlex.split(each) for each in runs if not re.search("COL|NAME", each)]


SHARED = FOLDER.parent
ADVISED = [(case["file"], case["args"]) for case in CASES if re.search("--(?!item$)", case.get("error", ""))]
ADVISED += [("mysql_outfile.tsv", []), (SHARED / "two_column_key.csv", []), (SHARED / "two_item_columns.csv", [])]


@pytest.mark.parametrize(("file", "arguments"), ADVISED, ids=str)
def test_advice_succeeds_when_pasted(mine, file, arguments):
    found = mine(file, *arguments)
    if isinstance(found, list):
        assert found == sorted(
            next(case["baskets"] for case in CASES if (case["file"], case["args"]) == (file, arguments))
        )
        return
    offers = advice(found)
    assert offers, found
    for offer in offers:
        assert isinstance(again := mine(file, *arguments, *offer), list), (offer, again)
