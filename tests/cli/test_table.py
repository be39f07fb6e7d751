import pytest

import basketsql
from basketsql.output import table


def laid_out(width, **columns):
    return list(table.lines([table.column(name, values) for name, values in columns.items()], width))


def test_wide_and_combining_characters_line_up():
    assert laid_out(None, item=["緑茶", "e\u0301", "tea"], n=[1, 22, None]) == [
        "item   n",
        "----  --",
        "緑茶   1",
        "e\u0301     22",
        "tea",
    ]


def test_text_wraps_and_nothing_is_lost():
    lines = laid_out(20, items=[["green tea", "dark chocolate"], ["x" * 30]], n=[1, 2])
    assert max(map(len, lines)) <= 20
    assert "".join("".join(lines[2:]).split()) == "greentea,dark1chocolate" + "x" * 17 + "2" + "x" * 13


def test_too_many_columns_turn_the_rows_on_their_side():
    lines = laid_out(20, first=[1, 4], second=[2, 5], the_third=[3, 6])
    assert lines == ["first      1", "second     2", "the_third  3", "", "first      4", "second     5", "the_third  6"]


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (0.00001234, "share", "0.0012%"),
        (0.99999, "percent", "99.9%"),
        (1.0, "percent", "100.0%"),
        (float("inf"), "ratio", "inf"),
        (1234567, "whole", "1,234,567"),
        (1.5e-30, "p", "1.5e-30"),
        (1234567.891, None, "1234567.891"),
        (["a, b", "c"], None, '"a, b", c'),
    ],
)
def test_cells(value, style, text):
    assert table.cell(value, style) == text


@pytest.mark.parametrize(
    "command",
    [["rules"], ["itemsets"], ["baskets"], ["recommend", "it's $x"], ["sql", "FROM items"]],
)
def test_names_stay_text_and_fit_eighty_columns(run, command):
    names = ["[red]x[/]", "a\x1b[2Jb\nc", "it's $x", "a very long name " * 6 + "end"]
    basketsql.mine([names, names[:3], ["other"]], min_count=1, output="r.duckdb")
    shown = run(command[0], "r.duckdb", *command[1:], env={"COLUMNS": "80"}, color=True).stdout
    assert "[red]x[/]" in shown
    assert "a\\x1b[2Jb\\nc" in shown
    assert "\x1b" not in shown
    assert max(map(len, shown.splitlines())) <= 80
