"""One question's scratch tables, its log of SQL, and its notes."""

import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from traceback import walk_stack
from types import TracebackType
from typing import Self
from warnings import warn

import duckdb

from basketsql.columns import COLUMNS, Columns
from basketsql.engines.sqlfile import SqlFile
from basketsql.engines.steps import Local, Log, Step
from basketsql.errors import EngineError, UsageError
from basketsql.options.kinds import Options
from basketsql.options.spelling import respelled
from basketsql.queries import user_sql
from basketsql.queries.script import script_of
from basketsql.sqltext import Query, Table, query
from basketsql.store.items import Found, ItemFilters, find_items, item_filters
from basketsql.store.read import Store
from basketsql.store.schema import LEAST_CUSTOMERS
from basketsql.words import counted, typed


class Context(Local):
    """As a `with` block, it drops its tables at the end, and blames a failed statement on the user's part of it."""

    def __init__(
        self, store: Store, columns: Columns | None = None, on_note: Callable[[str], None] | None = None
    ) -> None:
        super().__init__(store.engine, Log(is_kept=False))
        self.store, self.run, self.on_note = store, store.run, on_note
        self.measures = store.measures
        self.columns = COLUMNS | (columns or {})
        self.statements: list[Step] = []
        """Those that made its tables, and the settings that they ran under."""

        self.why_no_script: str | None = None
        self._suspect: user_sql.Condition | None = None

    def file(self, path: str, /, **values: object) -> SqlFile:
        return SqlFile(self, path, **values)

    def make(self, query: Query, into: Table | str | None = None) -> Table:
        """A scratch table is on the search path, so that a script can make it as a temporary one."""
        if isinstance(into, Table):
            return super().make(query, into)
        table, sql = Table(f"step_{next(self.store.numbers)}_{into or query.name}"), self.render(query)
        with self.recorded(query.file, f"CREATE TEMP TABLE {table.name} AS\n{sql}") as step:
            step.rows = self.engine.create(f"scratch.{table.name}", sql)
        self.statements.append(step)
        self.live.append(table)
        return replace(table, rows=step.rows)

    def execute(self, name: str, sql: str) -> None:
        super().execute(name, sql)
        self.statements.append(Step(name, None, "duckdb", sql))

    def script(self, last: Query) -> str:
        if self.why_no_script:
            raise UsageError(f"There is no script for this: {self.why_no_script}")
        final = Step(last.file, None, "duckdb", self.render(last))
        return script_of([*self.store.preamble, *self.statements, final])

    def condition(self, text: str | None, known: Sequence[str], option: str = "--where") -> user_sql.Condition:
        condition = user_sql.condition(self.engine.connection, text, known, option)
        if text is not None:
            self._suspect = condition
        return condition

    def note(self, text: str | None) -> None:
        if text and self.on_note:
            self.on_note(respelled(text))

    def warn(self, text: str) -> None:
        """A note that a caller must not miss."""
        if self.on_note:
            self.note(text)
        else:
            warn(respelled(text), stacklevel=_callers_level())

    def items(self, names: Iterable[str]) -> Found:
        return find_items(self, names, self._hint)

    def filters(self, options: Options) -> ItemFilters:
        return item_filters(self, options, self._hint)

    def note_scope(self, noun: str, named: Found) -> None:
        """Whoever reads a listing may not know how the result was narrowed, and may take an empty one for an answer."""
        run = self.run
        if run.item_scope:
            self.note(f"This result was mined only for {noun}s {run.item_scope}.")
        rare = query("queries/listing:rare_items", names=list(named.values()), min_count=run.min_count)
        for item, baskets in self.fetch(rare) if named and self.on_note else ():
            self.note(
                f"{item!r} is in {counted(baskets, 'basket')}, and mining needed {run.min_count:,}. To see what "
                f"goes with it, mine again with {typed('--with', item)} and a lower --min-count."
            )

    @property
    def coarser_level(self) -> str:
        """Advice for when the items are too rare to show anything."""
        command = f"basketsql mine {shlex.quote(str(self.store.file))} --item COL -o OTHER"
        return f"A coarser level, such as a category kept by --keep, has more buyers for each item: `{command}`"

    @contextmanager
    def until_answered(self) -> Iterator[None]:
        """As the `with` block of the context itself, but the tables stay if all goes well."""
        with ExitStack() as failure:
            failure.enter_context(self)
            yield
            failure.pop_all()

    def keep_only_for(self, last: Query) -> None:
        sql = self.render(last)
        self.drop(*(table for table in self.live if table.name not in sql))

    def close(self) -> None:
        """Through a cursor, since the connection may be in the middle of handing out other rows."""
        with suppress(duckdb.Error):
            if self.live:
                self.engine.connection.cursor().execute(
                    ";".join(f"DROP TABLE scratch.{table.name}" for table in self.live)
                )
        self.live = []

    @property
    def _hint(self) -> str:
        if self.run.holds_baskets:
            return ""
        return f" A result without baskets leaves out rare items that fewer than {LEAST_CUSTOMERS} customers bought."

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()
        if self._suspect and isinstance(error, EngineError) and (fault := self._suspect.fault(error)):
            raise fault from error


def _callers_level() -> int:
    """How far up the stack the user's own code is."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe(1)))
    return next((at for at, name in enumerate(modules, 1) if not name.startswith(("basketsql", "contextlib"))), 1)
