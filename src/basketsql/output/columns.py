"""A relation's columns, and how their values are fetched or turned into text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from duckdb import DuckDBPyRelation
from duckdb.sqltypes import DuckDBPyType

from basketsql.engines.duckdb import translated_errors
from basketsql.sqltext import Raw, Sql, commas, expression, phrase, render

BATCH = 8192
SIGNED = ("tinyint", "smallint", "integer", "bigint", "hugeint")
INTEGERS = (*SIGNED, *(f"u{kind}" for kind in SIGNED))
FLOATS = ("float", "double")

Values = dict[str, Sequence[Any]]
"""Each column's values, by name."""


@dataclass(frozen=True)
class Column:
    name: str
    type: DuckDBPyType
    value: Sql
    """A reference by position, since a query may give two columns one name."""

    @property
    def is_item_set(self) -> bool:
        return str(self.type) == "VARCHAR[]"

    @property
    def is_number(self) -> bool:
        return self.type.id in (*INTEGERS, *FLOATS, "decimal")

    @property
    def text(self) -> Sql:
        if self.is_item_set:
            return expression("output/text:item_set", value=self.value)
        return phrase("CAST($value AS VARCHAR)", value=self.value)


def columns_of(relation: DuckDBPyRelation) -> list[Column]:
    """A name that repeats gets a number, as JSON keys must differ."""
    columns: dict[str, Column] = {}
    for position, (given, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1):
        name, repeats = given, 0
        while name in columns or (repeats and name in relation.columns):
            repeats += 1
            name = f"{given}_{repeats}"
        columns[name] = Column(name, kind, Raw(f"#{position}"))
    return list(columns.values())


def batches(relation: DuckDBPyRelation, expressions: Iterable[Sql]) -> Iterator[list[tuple[Any, ...]]]:
    """The expressions' values for each row, in the relation's order, a few thousand rows at a time."""
    rows = relation.project(render(commas(expressions))).iter_rows()
    while batch := list(islice(rows, BATCH)):
        yield batch


def first_rows(relation: DuckDBPyRelation, rows: int) -> tuple[Values, int]:
    """The first rows, and how many there are in all. DuckDB spells whatever is not a number, a flag or items."""
    columns = columns_of(relation)
    plain = [c.value if c.is_number or c.is_item_set or c.type.id == "boolean" else c.text for c in columns]
    with translated_errors():
        found = relation.project(render(commas(plain))).limit(min(rows, 2**61) + 1).fetchall()
        total = len(found) if len(found) <= rows else relation.count("*").fetchall()[0][0]
    return {each.name: [row[index] for row in found[:rows]] for index, each in enumerate(columns)}, total
