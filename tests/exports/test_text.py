import csv
import io
import json
import random
import subprocess
import sys

import duckdb
import pytest

from basketsql import EngineError
from basketsql.output import pipe
from basketsql.output.text import write_stream
from basketsql.words import item_set_text


class Terminal(io.BytesIO):
    def isatty(self):
        return True


def written(relation, format, stream=None):
    stream = io.BytesIO() if stream is None else stream
    write_stream(duckdb.sql(relation) if isinstance(relation, str) else relation, format, stream)
    return stream.getvalue().decode()


def csv_rows(relation):
    return list(csv.reader(io.StringIO(written(relation, "csv"), newline="")))


def names_in(text):
    return next(csv.reader(io.StringIO(text, newline=""), skipinitialspace=True))


def test_csv_equals_the_view(shop):
    header, *rows = csv_rows(shop.rules())
    assert header == shop.rules().columns
    read = [(names_in(left), names_in(right), *map(float, numbers)) for left, right, *numbers in rows]
    assert read == shop.rules().fetchall()


def test_json_equals_the_view(punctuation):
    rules = punctuation.rules()
    expected = [dict(zip(rules.columns, row, strict=True)) for row in rules.fetchall()]
    certain = [rule for rule in expected if rule["confidence"] == 1]
    assert certain
    for rule in certain:
        rule["conviction"] = None
    assert json.loads(written(rules, "json"), parse_constant=pytest.fail) == expected


def test_item_sets_can_be_split_again():
    chance = random.Random(1)
    sets = [
        ["a" + "".join(chance.choices("b, \";'é", k=chance.randrange(5))) + "z" for _ in range(chance.randint(1, 4))]
        for _ in range(200)
    ]
    cells = [cell for (cell,) in csv_rows(duckdb.sql("SELECT unnest($1) AS items", params=[sets]))[1:]]
    assert cells == [item_set_text(items) for items in sets]
    assert [names_in(cell) for cell in cells] == sets
    assert item_set_text(["tea", "jam, red"]) == 'tea, "jam, red"'


@pytest.mark.parametrize("name", ["=1+1", "+1", "-x", "@SUM(A1)", " =1", "\t=1", "\rx"])
def test_no_text_becomes_a_formula(name):
    relation = duckdb.sql(f'SELECT $1 AS "{name}", [$1] AS items', params=[name])
    assert csv_rows(relation) == [[f"'{name}", "items"], [f"'{name}"] * 2]


def test_negative_numbers_stay_numbers():
    rows = csv_rows("SELECT -1, -2.5, -0.5::DOUBLE, 'inf'::DOUBLE, '-inf'::DOUBLE, 'nan'::DOUBLE, NULL")
    assert rows[1] == ["-1", "-2.5", "-0.5", "inf", "'-inf", "", ""]


def test_any_column_types_and_repeated_names():
    query = """SELECT 1 AS a, 2 AS a, DATE '2026-01-02' AS day, [1, 'nan'::DOUBLE] AS list, 2::HUGEINT << 70 AS huge,
        {'x': '-inf'::DOUBLE, 'name': 'NaN "Infinity"'} AS nested, 'one' || chr(10) || 'two' AS text"""
    expected = {"a": 1, "a_1": 2, "day": "2026-01-02", "list": [1, None], "huge": 2**71}
    expected |= {"nested": {"x": None, "name": 'NaN "Infinity"'}, "text": "one\ntwo"}
    assert json.loads(written(query, "json"), parse_constant=pytest.fail) == [expected]
    header, row = csv_rows(query)
    assert (header, row[:3], row[-1]) == (list(expected), ["1", "2", "2026-01-02"], "one\ntwo")


def test_no_rows():
    assert written("SELECT 1 AS a WHERE false", "json") == "[]\n"
    assert written("SELECT 1 AS a WHERE false", "csv") == "a\n"


@pytest.mark.parametrize("way", [pipe._through_pipe, pipe._through_file])
def test_many_rows_keep_their_order(way, monkeypatch):
    monkeypatch.setattr("basketsql.output.text.pass_lines", way)
    query = "SELECT range AS n FROM range(150000) ORDER BY n DESC"
    assert [row["n"] for row in json.loads(written(query, "json"))] == list(range(150_000))[::-1]
    assert written(query, "csv").split() == ["n", *map(str, range(149_999, -1, -1))]


@pytest.mark.parametrize("format", ["csv", "json"])
def test_a_terminal_gets_escapes_as_text(format):
    name = "\x1b[2J\x9b\u202e"
    text = written(duckdb.sql(f'SELECT $1 AS "{name}"', params=[name]), format, Terminal())
    assert text.lower().count("\\u001b[2j\\u009b\\u202e") == 2
    assert text.isascii()


def test_a_closed_pipe_stops_the_query():
    class Closed(io.BytesIO):
        def write(self, data):
            raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        written("FROM range(1000000000000)", "csv", Closed())


@pytest.mark.parametrize("format", ["csv", "json"])
def test_a_failed_query_writes_nothing(format):
    stream = io.BytesIO()
    with pytest.raises(EngineError, match="no good"):
        written("SELECT error('no good ' || range)::INT FROM range(3)", format, stream)
    assert not stream.getvalue()


def test_importing_is_light():
    code = "import sys, basketsql.output.files; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sqlglot", "pandas", "pyarrow", "xlsxwriter", "jinja2"} & set(modules)
