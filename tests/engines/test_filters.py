"""A filter means on every engine what it does in DuckDB, or is refused by name."""

from datetime import date, datetime
from decimal import Decimal

import duckdb
import pyarrow as pa
import pytest

import basketsql
from basketsql.engines.spark.dialect import SPARK
from basketsql.sources.parsing import parse_typed

ROWS = {
    "n": [5, -7, 0, 2, None, 3, 1, 40],
    "m": [2, 2, 0, 0, 1, -2, 3, 7],
    "x": [2.5, -2.5, 3.5, 0.0, None, 1.005, 1e9, 0.00001],
    "f": pa.array([0.1, 2.5, 0.3, 0, None, -1.5, 7, 0.7], pa.float32()),
    "d": pa.array(
        [None if d is None else Decimal(d) for d in ("2.5", "-2.5", "3.49", "0", None, "1.5", "0.05", "-9.95")],
        pa.decimal128(9, 2),
    ),
    "t": ["tea bag", "steam-Tea", "é tea\nx", "Straße ΟΔΟΣ", None, "a\\b_1.٣ teaé", "ﬁ\u00a0İ 😀%x", "xx😀 ǅ"],
    "day": [
        date(2024, 12, 29),
        date(2024, 12, 30),
        date(2024, 2, 29),
        date(2023, 1, 1),
        None,
        date(2024, 3, 31),
        date(2021, 1, 3),
        date(1969, 12, 31),
    ],
    "ts": [datetime(2024, month, 3, 2 * month + 9, month) for month in range(1, 8)]
    + [datetime(1969, 12, 31, 23, 59, 59, 999999)],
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
t < 'a'
length(t) = 7
contains(t, 'ea b') OR starts_with(t, 'é') OR ends_with(t, 'Tea')
left(t, 2) = 'te' OR right(t, 1) = 'x' OR substring(t, 2, 2) = 'tr'
split_part(t, ' ', 2) = 'bag' OR replace(t, '-', '') = 'steamTea'
concat(t, 'z') = 'z' OR t || 'z' = 'tea bagz'
strpos(t, 'tea') = 3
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
count(n) OVER (PARTITION BY k ORDER BY m) > 3
row_number() OVER (PARTITION BY k ORDER BY n DESC) < 3
sum(n) OVER (PARTITION BY k, m) < 0 OR sum(d) OVER (PARTITION BY k, m) = 3.49 OR sum(x) OVER (PARTITION BY k, m) > 9
avg(n) OVER (PARTITION BY k, m) = -1 OR avg(x) OVER (PARTITION BY k, m) = 1.75
min(f) OVER (PARTITION BY k, m) = 0.1 OR max(day) OVER (PARTITION BY k, m) = '2024-02-29'
trim(t, 'xt') LIKE '_a bag' OR ltrim(t, 'x') LIKE '_ _' OR rtrim(t, 'x') LIKE '%!%' ESCAPE '!'
trim(t, '') = t AND replace(t, '', 'z') = t AND left(t, 0) || right(t, 0) || substring(t, 99) = ''
contains(t, '') AND starts_with(t, '') AND ends_with(t, '') AND strpos(t, '') = 1
substring(t, 3, 1) = '😀' OR strpos(t, '%') = 6 OR substring(t, 5) = 'bag'
split_part(t, '.', 2) = '' AND split_part(t, 'ea', 1) <> 't'
t ILIKE '%i _!%_' ESCAPE '!' OR t LIKE '%\_%' ESCAPE '\' OR lower(t) LIKE '%ǆ'
left(t, 1) BETWEEN 'T' AND 'x' AND greatest(t, 'Z') = t
CAST(t AS VARCHAR(3)) = 'tea bag' OR CAST(day AS VARCHAR) || '' = '1969-12-31'
CAST(CAST(n AS VARCHAR) || '.5' AS INT) IN (6, -8) OR CAST(CAST(n AS VARCHAR) || '.5' AS DOUBLE) = 0.5
CAST(d AS DECIMAL(5, 1)) IN (0.1, -10) OR CAST(d AS DECIMAL) = 3.49
CAST(d AS FLOAT) = 3.49 OR CAST(f AS DOUBLE) = 0.1 OR CAST(n > 3 AS INT) = 1
floor(n) = 5 OR round(n, 1) = 2 OR round(d, 1) = -10 OR x > 1e8
CASE n WHEN 5 THEN 'a' WHEN 0 THEN NULL ELSE t END = 'a' OR if(n < 0, d, 1) = -2.5
(n > 2) IS NOT TRUE AND (m = 2) = FALSE
n NOT IN (5, NULL) OR coalesce(t, 'z') = 'z'
day >= '2024-12-29 10:00'
ts > '1969-12-31T23:59:59.5' AND ts < '2024-2-3 9:30'
day < ts AND coalesce(day, ts) > TIMESTAMP '2021-01-03 00:00:01'
date_trunc('year', ts) = '1969-01-01' OR date_trunc('quarter', day) = '2024-10-01'
date_trunc('day', ts) = '1969-12-31' OR date_trunc('hour', ts) = '2024-01-03 11:00'
date_trunc('minute', ts) = '1969-12-31 23:59' OR week(day) = 53 OR extract(doy FROM ts) = 34
day - INTERVAL 1 YEAR = '2023-02-28' OR day + INTERVAL 2 WEEK = '2023-01-15' OR day - 1 = '2021-01-02'
day + INTERVAL 25 HOUR = '2024-03-01 01:00' OR ts - INTERVAL '2 days' + INTERVAL 1 MINUTE = '2024-01-01 11:02'
""".strip().splitlines()


def test_every_filter_keeps_the_rows_that_duckdb_keeps(mine):
    plain = duckdb.connect().register("rows", pa.table(ROWS | {"r": range(8)}))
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
    columns = {"basket": [1], "item": ["a"], "x": [2.5], "day": [date(2024, 1, 1)]}
    for where, named in (
        ("levenshtein(item, 'a') < 2", r"levenshtein\(\)"),
        (r"regexp_matches(item, '\pL')", r"\\p in a regular expression"),
        ("x % 2 = 1", "% on DOUBLE"),
        ("CAST(x * 2 AS VARCHAR) = '5.0'", "a cast from DOUBLE to VARCHAR"),
        ("substring(item, 0, 3) = 'a'", "substring"),
        ("(x * 2) || '' = '5.0'", r"\|\| on DOUBLE"),
        ("x || '' = '2.5'", r"\|\| on DOUBLE"),
        ("trim(item) = 'a'", "trim"),
        ("split_part(item, '', 1) = 'a'", "split_part"),
        ("date_trunc('doy', day) = day", "date_trunc"),
    ):
        with pytest.raises(basketsql.UsageError, match=f"{named}.*`query`"):
            mine(columns, where=where)


@pytest.mark.parametrize(
    "where",
    [
        "substring('abc', -1) = 'a'",
        "split_part('a b', ' ', 0) = ''",
        "upper('ﬁ') = 'FI'",
        "length(1.50) = 4",
        "concat('a', 1.5) = 'a1.5'",
        "'a' < 'B'",
        "'ab' LIKE 'a!b' ESCAPE '!'",
        "3 > '2.5'",
        "3 * 1e-1 = 0.3",
        "nullif(0.1::FLOAT, 0.1) IS NULL",
        "(1, NULL) = (1, 2)",
        "1 IN (SELECT n FROM other)",
        "TIMESTAMP '2024-01-01 10:00+02' > DATE '2024-01-01'",
        "DATE '2024-01-01' < 'today'",
        "DATE '2024-01-01' + INTERVAL '1.5' DAY > DATE '2024-01-02'",
        "day(TIMESTAMP '2024-03-01' - TIMESTAMP '2024-01-01') = 60",
        "extract(second FROM TIMESTAMP '2024-01-01') = 0",
        "avg(1.5) OVER () > 1",
        "row_number() OVER () = 1",
        "'10:00'::TIME > '9:00'",
    ],
)
def test_a_form_that_is_not_shown_to_agree_is_refused(where):
    with pytest.raises(basketsql.UsageError, match=r"might not mean on Spark.*--query"):
        SPARK.generated(parse_typed(f"({where})", "--where"))


def test_a_text_column_of_times(mine, engine):
    columns = {"basket": [1, 2], "item": ["tea", "jam"], "clock": ["9:30", "10:30"]}
    for where in ("clock < '10:00'", "clock::TIME < TIME '10:00'"):
        if engine == "spark":
            with pytest.raises(basketsql.UsageError, match=r"times of day.*`query`"):
                mine(columns, where=where)
        else:
            assert mine(columns, where=where, min_count=1).sql("SELECT item FROM items").fetchall() == [("tea",)]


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
