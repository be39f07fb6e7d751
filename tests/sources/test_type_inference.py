"""--where and --value over text."""

import pandas as pd
import pytest

from basketsql.errors import InputError


@pytest.fixture
def column(write):
    """A file whose basket n holds the nth cell in its column x."""
    return lambda *cells: write("order;item;x\n" + "".join(f"{n};tea;{x}\n" for n, x in enumerate(cells, 1)))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["10", "9", "-1", "1e3", ".5"], [10, 9, -1, 1000, 0.5]),
        (["1,50", "1.234,5", "2.000"], [1.5, 1234.5, 2000]),
        (["1,234.50", "1,000", "1,00,000"], [1234.5, 1000, 100000]),
        (["$1,234.50", "-$2", "(3.25)", "4-", "−5", "£ 6"], [1234.5, -2, -3.25, -4, -5, 6]),
        (["1\u00a0234,5 €", "3 EUR", "1'000"], [1234.5, 3, 1000]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["2", "", "n/a", "NaN"], [2, None, None, None]),
    ],
)
def test_numbers(read, column, cells, values):
    found = read(column(*cells), value="x", encoding="utf-8")
    assert [value for (value,) in found.sql("SELECT value FROM transactions ORDER BY basket")] == values


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-13", "2024-02-03", "2024-03-01"],
        ["2024-01-13T23:00:00-05:00", "2024-02-03 09:00:00 +0100", "2024/3/1"],
        ["13/01/2024", "03/02/2024", "01/03/2024"],
        ["1/13/24 9:05 PM", "2/3/24 12:00 AM", "3/1/24 0:00"],
        ["13.01.2024", "3.2.2024 10:00:01", "01.03.2024"],
        ["13 Jan 2024", "February 3, 2024", "01-MAR-24"],
        ["20240113", "20240203", "20240301"],
        ["45304", "45325.5", "45352"],
    ],
)
def test_dates(read, column, cells):
    assert list(read(column(*cells), where="x >= '2024-02-01' AND x < '2024-03-01'").by_key) == ["2"]


@pytest.mark.parametrize(
    ("cells", "where", "message"),
    [
        (["01/02/2024", "03/04/2024"], "x > '2024-01-15'", "'01/02/2024'.*'x'.*date_order='dmy'"),
        (["01/02/2024", "03/04/2024"], "month(x) = 2", "date_order='mdy'"),
        (["13/02/2024", "02/13/2024"], "x > '2024-01-15'", "not a date"),
        (["1.234", "2"], "x > 2", "decimal=','"),
        (["1,5", "2.5"], "x > 2", "not a number"),
        (["1", "about 2"], "x > 0", "'about 2'"),
        (["1"], "y > 0", "no column 'y'"),
        (["1"], 'item = "tea"', "single quotes"),
        (["1"], "nonsense(x)", "`where` failed"),
        (["1"], "x > 5", "no baskets.*1 filtered"),
    ],
)
def test_refused(read, column, cells, where, message):
    with pytest.raises(InputError, match=message):
        read(column(*cells), where=where)


def test_options_settle_doubt(read, column):
    dates = column("01/02/2024", "02/01/2024")
    assert list(read(dates, where="month(x) = 2", date_order="dmy").by_key) == ["1"]
    assert list(read(dates, where="month(x) = 2", date_order="mdy").by_key) == ["2"]
    assert list(read(column("1.234", "2"), where="x > 2", decimal=",").by_key) == ["1"]


@pytest.mark.parametrize(
    ("cells", "where"),
    [
        (["007", "7"], "x = '007'"),
        (["10", "9"], "x LIKE '1%'"),
        (["10", "9"], "x > '9'"),
        (["10", "9"], "x > 9 AND x NOT LIKE 'C%'"),
        (["10", "9"], '"order" < 2'),
        ([" UK ", "France"], "X IN ('UK')"),
        (["10:00", "9:05"], "x >= '09:30'"),
        (["FALSE", "TRUE"], "NOT x"),
        (["yes", "no"], "x"),
        (["", "a"], "x IS NULL"),
        (["3", "a"], "try_cast(x AS INTEGER) > 0"),
        (["3", "1"], "x = max(x) OVER ()"),
    ],
)
def test_a_column_is_read_as_it_is_used(read, column, cells, where):
    assert list(read(column(*cells), where=where).by_key) == ["1"]


def test_nan_passes_no_filter(read):
    frame = pd.DataFrame({"order": [1, 2], "item": "tea", "x": [1.0, float("nan")]})
    import pyarrow as pa

    table = pa.table({name: pa.array(values, from_pandas=False) for name, values in frame.to_dict("list").items()})
    assert read(table, where="x > 0").dropped == {"filtered": 1}


def test_value_sums_a_basket_s_lines_of_an_item(read, write):
    file = write("order,item,qty,Unit Price\n1,tea,2,1.5\n1,Tea,1,2\n1,jam,-1,9\n,,Total:,12\n")
    found = read(file, value='qty * "unit price"', where="qty > 0")
    assert found.sql("FROM transactions") == [("1", "tea", 5.0)]
    assert found.sql("SELECT len(line_items) FROM basket_items") == [(2,)]
