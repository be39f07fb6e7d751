"""What holds for every source: the same baskets, a result that stands alone, and steps that can be replayed."""

import csv
import json
import random
from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import basketsql

NAMES = ["tea", "007", "7", "NA", "null", "jam, large", '12" pizza', "thé", "#1", "a;b", "o'k", "茶", "a\\b", "x\ny"]


def every_form(baskets):
    """Each source that holds these baskets, with the options that it needs."""
    lines = [(f"#{number}", item) for number, basket in enumerate(baskets) for item in basket]
    long = pd.DataFrame(lines, columns=["order_id", "product"])
    lists = pd.DataFrame({"items": baskets})
    onehot = pd.DataFrame([{name: name in basket for name in NAMES} for basket in baskets])
    for name, frame in {"long": long, "lists": lists, "onehot": onehot}.items():
        frame.to_parquet(f"{name}.parquet")
        frame.to_json(f"{name}.jsonl", orient="records", lines=True)
        yield from ((source, {}) for source in (frame, f"{name}.parquet", f"{name}.jsonl"))
    yield pa.Table.from_pandas(long), {}
    yield pl.from_pandas(lists).lazy(), {}
    with duckdb.connect("long.duckdb") as other:
        other.from_df(long).create("lines")
        yield other.table("lines"), {}
    yield "long.duckdb", {}
    yield baskets, {}
    Path("lists.json").write_text(json.dumps(baskets))
    yield "lists.json", {}
    tables = {
        "long": ([["order_id", "product"], *lines], {}),
        "basket": (baskets, {"layout": "basket"}),
        "onehot": ([NAMES, *onehot.astype(int).to_numpy().tolist()], {}),
        "joined": ([["items"], *(["+".join(basket)] for basket in baskets)], {"item_separator": "+"}),
    }
    for name, (rows, options) in tables.items():
        for extension, delimiter, encoding in (("csv", ",", "utf-8"), ("txt", "\t", "utf-16")):
            with Path(f"{name}.{extension}").open("w", encoding=encoding, newline="") as file:
                csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
            yield f"{name}.{extension}", options
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(f"{name}.xlsx")
        yield f"{name}.xlsx", options


@pytest.mark.parametrize("seed", range(3))
def test_the_same_baskets_from_every_format_and_layout(read, seed):
    draw = random.Random(seed)
    baskets = [draw.choices(NAMES, k=draw.randint(1, 5)) for _ in range(draw.randint(5, 40))]
    expected = sorted(sorted(set(basket)) for basket in baskets)
    for source, options in every_form(baskets):
        assert read(source, **options).baskets == expected, source


def test_compound_keys_stay_distinct_as_text(read):
    frame = pd.DataFrame({"basket": ["a|b", "a", "a\\"], "size": ["c", "b|c", "b|c"], "item": "tea"})
    found = read(frame, basket=["basket", "size"])
    assert len(found.by_key) == 3
    assert found.sql("SELECT basket_key, size_key, size FROM baskets ORDER BY 1")[0] == ("a", "b|c", 1)


@pytest.mark.parametrize("file", ["returns.csv", "onehot.csv", "one_per_line.csv"])
def test_steps_replay_and_views_work_through_attach(fixtures, tmp_path, file):
    where = "quantity > 2" if file == "returns.csv" else None
    with basketsql.mine(fixtures / "cases" / file, where=where, output="result.duckdb") as result:
        script = result.explain(sql=True)
    with duckdb.connect() as bare:
        bare.execute(script)
        bare.execute("ATTACH 'result.duckdb' AS stored (READ_ONLY)")
        sorted_items = "SELECT key_1, list_sort(items) FROM {}basket_items ORDER BY ALL"
        assert bare.sql(sorted_items.format("")).fetchall() == bare.sql(sorted_items.format("stored.")).fetchall()
        assert bare.sql(
            "SELECT sum(size), (SELECT count(*) FROM stored.transactions) FROM stored.baskets"
        ).fetchall() == [(18, 18)]


def test_without_baskets_only_the_items_are_stored(fixtures):
    result = basketsql.mine(fixtures / "cases" / "onehot.csv", no_baskets=True)
    tables = {name for (name,) in result.sql("SHOW TABLES").fetchall()}
    assert "item_names" in tables
    assert not tables & {"basket_items", "spellings", "files", "baskets", "transactions"}
    assert result.run.baskets == 11


def test_scattered_lines_keep_their_values(monkeypatch):
    monkeypatch.setattr("basketsql.sources.lines.MANY_LINES", 0)
    rows = [(f"b{n % 19_000}", f"i{n % 7}", n) for n in range(40_000)]
    Path("lines.csv").write_text("basket,item,price\n" + "".join("{},{},{}\n".format(*row) for row in rows))
    with basketsql.mine("lines.csv", value="price", no_rules=True) as result:
        assert "ORDER BY (hash(" in result.explain(sql=True)
        assert sorted(result.sql("FROM transactions").fetchall()) == sorted(rows)


def test_a_filter_that_differs_each_time_runs_once():
    Path("lines.csv").write_text("basket,item\n" + "".join(f"b{n // 3},i{n % 3}\n" for n in range(30_000)))
    with basketsql.mine("lines.csv", where="random() < 0.5", no_rules=True) as result:
        assert result.sql("SELECT count(*) FROM transactions").fetchall() == [(result.run.lines_used,)]
