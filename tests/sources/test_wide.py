"""Layouts in which a row is a basket."""

import numpy as np
import pandas as pd
import pytest

from basketsql.errors import InputError


def test_thousands_of_columns(read):
    cells = np.random.default_rng(1).random((30, 3000)) < 0.01
    found = read(pd.DataFrame(cells, columns=[f"p{number}" for number in range(3000)]))
    assert found.by_key == {str(n): sorted(f"p{at}" for at in row.nonzero()[0]) for n, row in enumerate(cells, 1)}


def test_onehot_items_may_have_any_name(read, write):
    found = read(write("ticket,date,product,101,squid\n1,0,1,1,0\n0,1,0,0,1\n0,0,0,0,0\n"))
    assert found.baskets == [[], ["101", "product", "ticket"], ["date", "squid"]]


def test_onehot_filter_sees_the_row(read, write):
    file = write("order_id,store,tea,jam\n1,York,2,-1\n2,Hull,1,1\n3,York,0,0\n")
    found = read(file, layout="onehot", where="store = 'York'")
    assert (found.by_key, found.dropped) == ({"1": ["tea"], "3": []}, {"filtered": 1})


def test_a_late_word_in_a_onehot_column_is_refused(read, write):
    with pytest.raises(InputError, match=r"'jam' holds 'maybe'.*ignore='jam'"):
        read(write("tea,jam\n" + "1,0\n" * 2000 + "1,maybe\n"))


def test_filter_on_the_items_of_a_line(read, write):
    found = read(write("tea,bag\nbag\ntea\n"), where="item <> 'bag'")
    assert (found.by_key, found.dropped) == ({"1": ["tea"], "3": ["tea"]}, {"filtered": 1})


def test_an_empty_list_is_a_basket_and_a_missing_one_is_not(read):
    found = read(pd.DataFrame({"order_id": [1, 2, 3], "items": [[7, 8], [], None]}))
    assert (found.by_key, found.dropped) == ({"1": ["7", "8"], "2": []}, {"no item": 1})


def test_table(read, write):
    rows = [
        f"{n},{20 + n},{'Yes' if n else 'YES'},{n % 3},0{1000 + n},{max(n - 8, 0) * 1.5},{'' if n else 'x'}\n"
        for n in range(20)
    ]
    found = read(write("id,age,q1,score,zip,spend,note\n" + "".join(rows)), layout="table")
    assert found.by_key["1"] == ["age=20..24", "note=x", "q1=Yes", "score=0", "spend=0.0", "zip=01000"]
    assert found.by_key["20"] == ["age=35..39", "q1=Yes", "score=1", "spend=10.5..16.5", "zip=01019"]


def test_table_without_a_header(read, write):
    found = read(write("1, a\n2, b\n3, a\n4, ?\n"), layout="table", bins=2)
    assert found.by_key["1"] == ["column1=1..2", "column2=a"]
    assert found.by_key["4"] == ["column1=3..4", "column2=?"]
