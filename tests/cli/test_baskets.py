import json
from dataclasses import replace

import pytest

import basketsql
import oracle

BASKETS = oracle.random_baskets(2, baskets=45, items=5)


@pytest.mark.parametrize(("held", "lacked"), [(["i0", "i4"], []), (["i4"], ["i2", "i3"]), ([], ["i0"]), ([], [])])
def test_the_baskets_behind_and_against_a_rule(run, held, lacked):
    basketsql.mine(BASKETS, min_support=0.5, output="r.duckdb")
    options = [f"--with={item}" for item in held] + [f"--without={item}" for item in lacked]
    rows = json.loads(run("baskets", "r.duckdb", *options, "--format", "json").stdout)
    wanted = [
        (str(number), basket)
        for number, basket in enumerate(BASKETS, 1)
        if set(held) <= set(basket) and not set(lacked) & set(basket)
    ]
    assert [(row["basket"], row["items"]) for row in rows] == wanted != []
    assert f"{len(wanted)} baskets" in run("baskets", "r.duckdb", *options).stdout


def test_a_compound_key_keeps_its_columns_whatever_their_names(run, tmp_path):
    (tmp_path / "t.csv").write_text("items,value,thing,price\n1,x,tea,2\n1,x,jam,3\n1,y,tea,4\n")
    basketsql.mine("t.csv", basket=["items", "value"], item="thing", value="price", min_count=1, output="r.duckdb")
    (row,) = json.loads(run("baskets", "r.duckdb", "--with", "jam", "--format", "json").stdout)
    assert list(row.values()) == ["1|x", "1", "x", 2, ["jam", "tea"], 5]
    assert run("baskets", "r.duckdb", "--with", "jam").stdout.splitlines()[2].split() == [
        "1|x",
        "2",
        "jam,",
        "tea",
        "5.00",
    ]


def test_it_says_where_the_baskets_are(run):
    result = basketsql.mine(BASKETS, min_support=0.5, no_baskets=True, output="r.duckdb")
    done = run("baskets", "r.duckdb", "--with", "i0")
    assert done.exit_code == 1
    assert "--no-baskets" in done.stderr
    assert "stayed in the warehouse" in replace(result.run, engine="postgres").why_no_baskets
