"""A basket keeps its customer, date and kept columns, and an item its kept columns."""

import hashlib
import random
from collections import Counter
from datetime import UTC, date, datetime, timedelta

import pandas as pd
import pytest

import basketsql
from basketsql import InputError

SHOP = """order_id,CustomerID,order_date,store,product,aisle,price
1,ann,13/02/2024 23:59,north,tea,drinks,2
1,ann,14/02/2024 00:01,north,jam,spreads,3
2,,01/03/2024 09:00,south,tea,drinks,4
2,,01/03/2024 09:00,south,bun,,5
3,bob,02/03/2024 10:30,north,bun,bakery,6
"""


def rows(result, query):
    return result.sql(query).fetchall()


def test_facts_stand_under_the_sources_own_names(write, run):
    said = run(
        "mine", write(SHOP), "--basket", "order_id", "--keep", "store", "--keep", "aisle", "-o", "r.duckdb"
    ).stderr
    assert "customer = CustomerID; date = order_date; of each basket: store; of each item: aisle" in said
    result = basketsql.open("r.duckdb")
    assert result.sql("FROM baskets").columns == ["basket", "order_id", "size", "CustomerID", "order_date", "store"]
    assert rows(result, "SELECT CustomerID, order_date, store FROM baskets ORDER BY basket") == [
        ("ann", datetime(2024, 2, 13, 23, 59), "north"),
        (None, datetime(2024, 3, 1, 9), "south"),
        ("bob", datetime(2024, 3, 2, 10, 30), "north"),
    ]
    assert dict(rows(result, "SELECT item, aisle FROM items")) == {"tea": "drinks", "jam": "spreads", "bun": "bakery"}
    assert (result.run.customer_column, result.run.date_column) == ("CustomerID", "order_date")
    assert abs(result.run.finished_at - datetime.now(UTC).replace(tzinfo=None)) < timedelta(minutes=10)
    assert result.baskets("jam").columns[-4:] == ["items", "CustomerID", "order_date", "store"]


def test_no_customer_stores_none(write):
    with basketsql.mine(
        write(SHOP.replace("ann", "SECRET")), basket="order_id", no_customer=True, output="r.duckdb"
    ) as result:
        assert result.run.customer_column is None
    assert b"SECRET" not in result.path.read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "fact", "column", "reason"),
    [
        ("1,ann,14", "1,eve,14", "customer", "CustomerID", "several values in 1 basket"),
        ("02/03/2024 10:30", "soon", "date", "order_date", "'soon', which is not a date"),
    ],
)
def test_a_bad_fact_is_left_out_if_recognised_and_refused_if_named(write, old, new, fact, column, reason):
    file = write(SHOP.replace(old, new))
    result = basketsql.mine(file, basket="order_id")
    assert column not in result.sql("FROM baskets").columns
    assert any(reason in note and column in note for note in result.run.notes)
    with pytest.raises(InputError, match=f"`{fact}`: .*{reason}"):
        basketsql.mine(file, basket="order_id", **{fact: column})


def test_a_column_that_is_a_fact_about_neither_is_refused(write):
    with pytest.raises(InputError, match="`keep`: 'price' has several values in 2 baskets and for 2 items"):
        basketsql.mine(write(SHOP), basket="order_id", keep="price")


def test_an_ambiguous_date_needs_its_order(write):
    file = write("order,date,item\n1,01/02/2024,a\n2,03/02/2024,a\n")
    assert "--date-order dmy or --date-order mdy" in " ".join(basketsql.mine(file).run.notes)
    assert rows(basketsql.mine(file, date_order="dmy"), "SELECT max(date) FROM baskets") == [(date(2024, 2, 3),)]


def test_item_facts_come_from_a_lookup_and_need_no_baskets(write):
    aisles = write("product,dept\ntea,drinks\njam,food\nbun,food\n", "aisles.csv")
    result = basketsql.mine(
        write(SHOP), basket="order_id", lookup=aisles, on="product", keep="dept", no_baskets=True, min_count=1
    )
    assert dict(rows(result, "SELECT item, dept FROM items")) == {"tea": "drinks", "jam": "food", "bun": "food"}


def test_a_fact_in_the_key_is_shown_once_and_a_kept_column_is_no_item():
    visits = pd.DataFrame({"Member_number": [7, 7], "Date": ["2024-01-01", "2024-01-02"], "item": ["a", "b"]})
    result = basketsql.mine(visits, basket=["Member_number", "Date"])
    assert result.sql("FROM baskets").columns == ["basket", "Member_number", "Date", "size"]
    assert result.run.customer_column == "Member_number"
    onehot = pd.DataFrame({"member": [True, False, True], "tea": [1, 0, 0], "jam": [1, 1, 0]})
    result = basketsql.mine(onehot, keep="member")
    assert rows(result, "SELECT member, size FROM baskets ORDER BY basket") == [(True, 2), (False, 1), (True, 0)]


def test_the_file_keeps_what_adding_lines_needs(write):
    """Each basket's lists stay in step, for short and long baskets, with and without repeats."""
    rng, lines = random.Random(1), []
    for order in range(40):
        size = rng.choice([1, 5, 300])
        items = rng.sample(range(400), size) if order % 2 else rng.choices(range(400), k=size)
        lines += [(rng.randint(1, 2), order, f"P{item}", rng.randint(1, 9), rng.randint(1, 99)) for item in items]
    rng.shuffle(lines)
    files = [
        write("order,sku,qty,price\n" + "".join("{1},{2},{3},{4}\n".format(*x) for x in lines if x[0] == n), f"{n}.csv")
        for n in (1, 2)
    ]
    result = basketsql.mine(files, basket="order", value="price", overlap="add", no_rules=True, min_count=40)
    unnested = "key_1::INT, unnest(coalesce(line_items, items)) item_id, "
    unnested += "unnest(line_quantities), unnest(line_values)"
    found = rows(
        result,
        f"SELECT b.* REPLACE (code AS item_id) FROM (SELECT {unnested} FROM basket_items) b NATURAL JOIN item_names",
    )
    assert Counter(found) == Counter(line[1:] for line in lines)
    assert dict(rows(result, "SELECT spelling, lines FROM spellings")) == Counter(line[2] for line in lines)
    digests = [(n, hashlib.sha256(file.read_bytes()).hexdigest()) for n, file in enumerate(files, 1)]
    assert rows(result, "SELECT file, sha256 FROM files ORDER BY file") == digests
