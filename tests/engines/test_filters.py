"""A filter means on every engine what it does in DuckDB, or is refused by name."""

from datetime import date, datetime
from decimal import Decimal

import duckdb
import pyarrow as pa
import pytest

import basketsql

ROWS = {
    "n": [5, -7, 0, 2, None, 3],
    "m": [2, 2, 0, 0, 1, -2],
    "x": [2.5, -2.5, 3.5, 0.0, None, 1.005],
    "f": pa.array([0.1, 2.5, 0.3, 0, None, -1.5], pa.float32()),
    "d": pa.array(
        [None if d is None else Decimal(d) for d in ("2.5", "-2.5", "3.49", "0", None, "1.5")], pa.decimal128(9, 2)
    ),
    "t": ["tea bag", "steam-Tea", "é tea\nx", "Straße ΟΔΟΣ", None, "a\\b_1.٣ teaé"],
    "day": [date(2024, 12, 29), date(2024, 12, 30), date(2024, 2, 29), date(2023, 1, 1), None, date(2024, 3, 31)],
    "ts": [datetime(2024, month, 3, 2 * month + 9, month) for month in range(1, 7)],
}
FILTERS = r"""
regexp_matches(t, '\btea\b')
regexp_matches(t, '\Bea')
regexp_matches(t, '(?i)^[s-t]\w+[- ]T')
regexp_matches(t, 'É', 'i')
regexp_matches(t, 'tea.x|\d\.\d')
regexp_matches(t, 'tea$')
regexp_matches(t, '[^\w\s\\.-]{2,}')
regexp_full_match(t, '(?:tea|steam)\S?.*?g')
t ~ 'tea'
t !~ 't.*'
t SIMILAR TO 's.+'
t LIKE 'a\b%'
t NOT LIKE '%tea%'
t LIKE '%!_1%' ESCAPE '!'
t ILIKE '%TEA'
t NOT ILIKE 'É%'
lower(t) = 'straße οδοσ'
upper(t) LIKE '%ẞ%'
t < 'a'
length(t) = 7
contains(t, 'ea b') OR starts_with(t, 'é') OR ends_with(t, 'Tea')
left(t, 2) = 'te' OR right(t, 1) = 'x' OR substring(t, 2, 2) = 'tr'
split_part(t, ' ', 2) = 'bag' OR replace(t, '-', '') = 'steamTea'
concat(t, 'z') = 'z' OR t || 'z' = 'tea bagz'
strpos(trim(t), 'tea') = 2
CAST(x AS INTEGER) IN (2, -2, 4)
CAST(d AS INTEGER) IN (3, -3, 2)
CAST(n / 2 AS BIGINT) = -4
CAST(2.5 AS INT) = n
CAST(n AS VARCHAR) || '' = '-7'
CAST(n AS DOUBLE) > 2.5
round(x) IN (3, -3)
round(2.5) = n
round(d) = 3
round(x, 2) = 1
round(f) = 3
floor(x) = -3 OR ceil(x) = 3
floor(d) = 3 OR ceil(d) = -2
n / m > 2
n / m < 0
x / 0 > 1
x / m IS NULL
d / 3 > 0.8333
n % 2 = -1
n // 2 = -3
f = 0.1
f > 0.3
f * 2 BETWEEN 0.2 AND 0.6
x * n + d - 1 > 10
abs(-x) = 2.5
greatest(n, m) = 1 OR least(x, n) = -7
coalesce(n, 9) > 4 AND nullif(m, 2) IS NULL
n IS DISTINCT FROM 5
n NOT IN (5, 0)
CASE WHEN n > 2 THEN x ELSE m END >= 2
year(day) = 2024 AND month(day) = 12 AND day(day) = 30
dayofweek(day) = 0
isodow(day) = 7
week(day) = 1
quarter(day) = 1 AND dayofyear(day) > 59
extract(dow FROM day) = 1
hour(ts) >= 15 AND minute(ts) < 5
date_trunc('month', day) = DATE '2024-12-01'
date_trunc('week', ts) = '2024-01-29'
day + 1 = DATE '2024-03-01'
day - DATE '2024-12-01' = 28
day + INTERVAL 1 MONTH = DATE '2024-04-30'
CAST(ts AS DATE) = '2024-02-03'
ts >= '2024-03-03 15:03'
count(*) OVER (PARTITION BY k, m) > 1
""".strip().splitlines()


def test_every_filter_keeps_the_rows_that_duckdb_keeps(mine):
    plain = duckdb.connect().register("rows", pa.table(ROWS | {"r": range(6)}))
    numbered = f"SELECT *, k AS basket, k || ':' || r AS item FROM rows, range({len(FILTERS)}) AS ks (k)"
    table = plain.sql(numbered).to_arrow_table()
    verdicts = {text: plain.sql(f"SELECT r, {text} FROM (SELECT *, 0 AS k FROM rows) ORDER BY r") for text in FILTERS}
    expected = {text: [r for r, passes in rows.fetchall() if passes] for text, rows in verdicts.items()}
    where = "CASE " + " ".join(f"WHEN k = {at} THEN {text}" for at, text in enumerate(FILTERS)) + " END"
    result = mine(
        dict(zip(table.column_names, table.columns, strict=True)),
        basket="basket",
        item="item",
        where=where,
        min_count=1,
        max_size=1,
    )
    kept = [item.split(":") for (item,) in result.sql("SELECT item FROM items ORDER BY item").fetchall()]
    assert {text: [int(r) for k, r in kept if int(k) == at] for at, text in enumerate(FILTERS)} == expected


@pytest.mark.parametrize("engine", ["postgres", "spark"])
def test_what_would_differ_is_refused_by_name(mine):
    for where, named in (
        ("levenshtein(item, 'a') < 2", r"levenshtein\(\)"),
        (r"regexp_matches(item, '\pL')", r"\\p in a regular expression"),
        ("x % 2 = 1", "% on fractional numbers"),
        ("CAST(x * 2 AS VARCHAR) = '5.0'", "a cast from DOUBLE to VARCHAR"),
        ("substring(item, -1) = 'a'", "substring"),
    ):
        with pytest.raises(basketsql.UsageError, match=f"{named}.*--query"):
            mine({"basket": [1], "item": ["a"], "x": [2.5]}, where=where)


@pytest.mark.parametrize("way", ["engine", "source"])
def test_a_numeric_nan_is_missing(server, way):
    query = "SELECT 1 AS basket, item, price::numeric FROM (VALUES ('a', 'NaN'), ('b', '2')) AS v (item, price)"
    url = f"postgresql://127.0.0.1:{server.port}/postgres?user=analyst&password={server.password}"
    result = basketsql.mine(**{way: url}, query=query, item="item", where="price > 1", min_count=1)
    assert result.sql("SELECT item FROM items").fetchall() == [("b",)]


def test_a_user_may_be_named_by_an_email_address(server):
    server.admin.execute(f"CREATE ROLE \"me@corp.com\" LOGIN PASSWORD '{server.password}'")
    url = f"postgresql://127.0.0.1:{server.port}/postgres?user=me@corp.com&password={server.password}"
    result = basketsql.mine(url, query="SELECT 1 AS basket, current_user::text AS item", min_count=1)
    assert result.sql("SELECT item FROM items").fetchall() == [("me@corp.com",)]


def test_returns_customers_and_dates(mine):
    columns = {
        "order_id": [1, 1, 1, 2, 2],
        "customer_id": [7, 7, 7, 8, 8],
        "order_date": [date(2026, 1, 1)] * 5,
        "item": ["tea", "jam", "jam", "tea", "bun"],
        "aisle": ["drinks", "food", "food", "drinks", "food"],
        "quantity": [1, 2, -2, 1, 1],
    }
    result = mine(columns, keep="aisle", min_count=1, no_shortlist=True)
    assert (result.run.lines_returned, result.run.customer_column, result.run.date_column) == (
        2,
        "customer_id",
        "order_date",
    )
    assert result.sql("SELECT item, aisle FROM items ORDER BY 1").fetchall() == [("bun", "food"), ("tea", "drinks")]
