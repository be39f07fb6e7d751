"""What a question about a result consists of. analyses/__init__.py lists them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from basketsql.columns import Columns
from basketsql.errors import InputError
from basketsql.options.kinds import Options
from basketsql.queries.context import Context
from basketsql.queries.screen import Block, page
from basketsql.sqltext import Query, Table
from basketsql.store.schema import Run

Asked = TypeVar("Asked", bound=Options)


@dataclass(frozen=True)
class PassedOn:
    """What others may see of a result."""

    items: Table
    """The `item_id` of each item that may be named."""

    baskets: Table | None
    """basket, items and buyer, if the result holds the baskets."""


@dataclass(frozen=True)
class Question(Generic[Asked]):
    name: str
    """Of its command, and of its method on `Result`."""

    summary: str
    manual: str
    """For --help. A line with \\b keeps the lines below it as they are."""

    options: type[Asked]
    rows: Callable[[Context, Asked], Query]
    """Makes its scratch tables, and returns the statement that gives the answer."""

    columns: Columns = field(default_factory=dict)
    """Those that no view of the result has."""

    needs: tuple[str, ...] = ()
    """Of baskets, customers and dates."""

    has_script: bool = True
    noun: str = "row"
    screen: Callable[[Context, Asked], Iterable[Block]] | None = None
    """What a terminal shows, if that is more than a table of the first rows."""

    published: Callable[[Context, PassedOn, int | None], dict[str, Query]] | None = None
    """Its flat tables by name, given what may be named and `publish --limit`. None if a need is unmet."""

    def lack(self, run: Run) -> str | None:
        """The first of its needs that a result does not meet, as a message."""
        if self.needs and not run.holds_baskets:
            return f"`{self.name}` needs the baskets, and {run.why_no_baskets}"
        known = {"customers": (run.customer_column, "--customer"), "dates": (run.date_column, "--date")}
        if missing := {need: option for need, (column, option) in known.items() if need in self.needs and not column}:
            options = " and ".join(f"{option} COLUMN" for option in missing.values())
            return f"`{self.name}` needs the baskets' {' and '.join(missing)}. Mine the exports again with {options}."
        return None

    def check(self, run: Run) -> None:
        if message := self.lack(run):
            raise InputError(message)

    def shown(self, context: Context, options: Asked) -> Iterable[Block]:
        if self.screen:
            return self.screen(context, options)
        return page(context, self.rows, options).blocks(self.noun)
