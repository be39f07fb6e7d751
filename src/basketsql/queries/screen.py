"""What a question shows in a terminal: paragraphs and tables."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from duckdb import DuckDBPyRelation

from basketsql.columns import Column, Columns
from basketsql.output import table
from basketsql.output.columns import Values, first_rows
from basketsql.queries.context import Context
from basketsql.queries.listing import TOTAL
from basketsql.sqltext import Query
from basketsql.words import counted

ROWS = 20
MORE = "--limit N shows more"
ANONYMOUS = "The customers are the known ones. The anonymous baskets have none, and are among the baskets too."

Block = str | bytes | list[table.Column]
"""A paragraph, which is wrapped; text to print as it is; or a table."""


@dataclass(frozen=True)
class Page:
    """The first rows of an answer."""

    values: Values
    total: int
    declared: Columns

    def column(self, name: str, heading: str | None = None) -> table.Column:
        declared = self.declared.get(name, Column(""))
        return table.column(heading or declared.heading or name, self.values[name], declared.style)

    def columns(self, hidden: Collection[str] = ()) -> list[table.Column]:
        return [self.column(name) for name in self.values if name not in hidden]

    def blocks(self, noun: str, columns: Sequence[table.Column] | None = None, more: str = MORE) -> Iterator[Block]:
        """The table, and a line that says how many rows there are."""
        columns = list(columns or self.columns())
        shown = len(columns[0].cells)
        if shown:
            yield columns
        every = counted(self.total, noun)
        yield f"{every}." if shown == self.total else f"The first {shown:,} of {every}; {more}."


def shown_rows(limit: int | None) -> int:
    return ROWS if limit is None else limit


def page(context: Context, rows: Callable[[Context, Any], Query], options: Any, also: Sequence[str] = ()) -> Page:
    """Asks a listing for its first rows and its length, in one pass."""
    shown = shown_rows(options.limit)
    statement = rows(context, replace(options, limit=shown or 1, also=[*also, TOTAL]))
    values, _ = first_rows(context.relation(statement), shown or 1)
    totals = values.pop(TOTAL)
    return Page({name: cells[:shown] for name, cells in values.items()}, totals[0] if totals else 0, context.columns)


def only_known_customers(first: Page) -> bool:
    """Take the baskets with no customer out of a page's `customers`. Returns whether there were any."""
    anonymous = [baskets or 0 for baskets in first.values["anonymous_baskets"]]
    counts = zip(first.values["customers"], anonymous, strict=True)
    first.values["customers"] = [every and every - baskets for every, baskets in counts]
    return any(anonymous)


def plain_table(rows: DuckDBPyRelation, limit: int | None, declared: Columns, more: str) -> Iterator[Block]:
    """For rows that no question gave. Numbers stand as they are, but in the `declared` columns."""
    first = Page(*first_rows(rows, shown_rows(limit)), declared)
    columns = [
        first.column(name, name) if name in declared else table.column(name, first.values[name])
        for name in first.values
    ]
    return first.blocks("row", columns, more)


def page_of(context: Context, statement: Query, rows: int) -> Page:
    """The same for an answer that is no listing."""
    return Page(*first_rows(context.relation(statement), rows), context.columns)
