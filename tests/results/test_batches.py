"""Work that is done in batches gives the same rows however small they are. Other tests check them by an oracle."""

import pytest

import basketsql
from basketsql.analyses import next_visit
from basketsql.queries import stratified


def assert_same(rows, expected):
    assert len(rows) == len(expected) > 0
    for row, wanted in zip(rows, expected, strict=True):
        assert list(row) == [pytest.approx(cell) if isinstance(cell, float) else cell for cell in wanted]


def test_the_shortlist(fixtures, monkeypatch):
    expected = basketsql.mine(fixtures / "shop.csv", item="product").sql("FROM shortlist").fetchall()
    monkeypatch.setattr(stratified, "MOST_TABLES", 80)
    result = basketsql.mine(fixtures / "shop.csv", item="product")
    assert len(result.sql("FROM steps WHERE name = 'queries/stratified:sums'").fetchall()) > 1
    assert_same(result.sql("FROM shortlist").fetchall(), expected)


def test_a_comparison(fixtures, monkeypatch):
    result = basketsql.mine(fixtures / "shop.csv", item="product", keep="store")
    expected = result.compare("store", all=True).fetchall()
    monkeypatch.setattr(stratified, "MOST_TABLES", 2_000)
    rows = result.compare("store", all=True)
    assert "queries/stratified:batched" in result.script(rows)
    assert_same(rows.fetchall(), expected)


def test_what_comes_next(regulars, monkeypatch):
    expected = regulars.next().fetchall()
    monkeypatch.setattr(next_visit, "LARGEST_BATCH", 5_000)
    assert_same(regulars.next().fetchall(), expected)
