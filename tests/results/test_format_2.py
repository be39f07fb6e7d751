"""Files that release 0.2.0 wrote, from the first 300 lines of shop.csv or from the nights of credit_note_twice."""

import gzip
from collections import Counter
from fractions import Fraction
from pathlib import Path

import duckdb
import pytest

import basketsql
import oracle

OPTIONS = {"item": "sku", "label": "product", "value": "quantity * unit_price", "keep": "category", "min_count": 3}


@pytest.fixture
def stored(fixtures):
    def stored(kind):
        Path(f"{kind}.duckdb").write_bytes(
            gzip.decompress((fixtures / f"results/format-2-{kind}.duckdb.gz").read_bytes())
        )
        return f"{kind}.duckdb"

    header, *lines = (fixtures / "shop.csv").read_text().splitlines(keepends=True)
    Path("shop.csv").write_text("".join([header, *lines[:300]]))
    Path("today.csv").write_text("".join([header, *lines[300:600]]))
    return stored


@pytest.mark.parametrize("kind", ["values", "no-baskets"])
def test_it_opens_whole(stored, kind):
    net = {}
    for order, item, quantity in duckdb.sql("SELECT order_id, product, quantity FROM 'shop.csv'").fetchall():
        net.setdefault(order, Counter())[item] += quantity
    with basketsql.open(stored(kind)) as result:
        assert (result.run.format_version, result.run.lines_replaced) == (2, 0)
        assert oracle.stored_rules(result) == oracle.rules(
            [list(+basket) for basket in net.values() if +basket], 3, Fraction(1, 10)
        )
        relations = result.sql("SELECT table_name FROM information_schema.tables WHERE table_catalog = 'result'")
        sizes = {name: len(result.sql(f"FROM {name}").fetchall()) for (name,) in relations.fetchall()}
        assert sizes["rule_tests"] == result.run.rules


def test_it_takes_another_night_and_is_published_again(stored):
    added = basketsql.mine([stored("values"), "today.csv"], output=True)
    whole = basketsql.mine(["shop.csv", "today.csv"], **OPTIONS)
    for view in ("transactions", "items", "itemsets", "(SELECT * EXCLUDE (store) FROM baskets)"):
        assert added.sql(f"FROM {view} ORDER BY ALL").fetchall() == whole.sql(f"FROM {view} ORDER BY ALL").fetchall()
    added.publish(stored("published"))
    with duckdb.connect("published.duckdb") as company:
        assert company.sql("SELECT count(*) FROM basketsql.rules").fetchall() == [(whole.run.rules,)]


@pytest.mark.parametrize("tonight", [[], ["2,2026-01-21,c2,jam,-1,5"]])
def test_the_copies_that_it_stored_count_once(stored, tonight):
    Path("today.csv").write_text("\n".join(["order_id,order_date,customer_id,product,quantity,price", *tonight]))
    result = basketsql.mine([stored("copies"), *(["today.csv"] if tonight else [])])
    jam = dict(result.sql("SELECT basket, value FROM transactions WHERE item = 'jam'").fetchall())
    assert jam == ({"1": 5, "3": 5} if tonight else {"1": 5, "2": 5, "3": 5})
    assert result.run.lines_replaced == 5
