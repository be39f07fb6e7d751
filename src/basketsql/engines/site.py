"""Where the baskets are. Counting runs there; the lattice always lives in the local DuckDB."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol

from basketsql.engines.base import Engine
from basketsql.engines.duckdb import DuckDB
from basketsql.engines.steps import Local, Steps
from basketsql.sqltext import Query, Table, select


class Warehouse(Engine, Protocol):
    """An engine outside this process, which trades small tables with the local DuckDB."""

    def expect(self, rows: int) -> None:
        """Be ready for tables of this many rows."""

    def copy_in(self, table: str, local: DuckDB, local_query: str) -> None:
        """Make a table from the rows of a local query."""

    def copy_out(self, query: str, local: DuckDB, local_table: str) -> int:
        """Make a local table from the rows of a query, and return their number."""


class Site:
    """Baskets in the local DuckDB itself, so that nothing has to travel."""

    def __init__(self, local: Local) -> None:
        self.local = local
        self.steps: Steps = local

    def send(self, table: Table) -> Table:
        """A local table, as the site's statements can name it until `end_level`."""
        return table

    def bring(self, query: Query, stem: str | None = None) -> Table:
        """A local scratch table, from a query over the site's tables."""
        return self.local.make(query, stem)

    def expect(self, rows: int) -> None:
        """Be ready for tables of this many rows."""

    def end_level(self) -> None:
        """Drop the copies that `send` made."""

    @contextmanager
    def undone_on(self, error: type[Exception]) -> Iterator[None]:
        """If the block raises `error`, drop the scratch tables that it made."""
        with self.local.undone_on(error), self.steps.undone_on(error):
            yield


class WarehouseSite(Site):
    """Each level's candidates are sent there, and their counts are brought back."""

    def __init__(self, local: Local, engine: Warehouse) -> None:
        super().__init__(local)
        self.engine, self.steps = engine, Steps(engine, local.log)
        self._copies: dict[Table, Table] = {}

    def send(self, table: Table) -> Table:
        if table not in self._copies:
            copy, sql = self.steps.scratch("sent"), self.local.render(select(table))
            with self.local.recorded("send", sql) as step:
                self.engine.copy_in(self.steps.render(copy), self.local.engine, sql)
                step.rows = table.rows
            self.steps.live.append(copy)
            self._copies[table] = replace(copy, rows=table.rows)
        return self._copies[table]

    def bring(self, query: Query, stem: str | None = None) -> Table:
        table, sql = self.local.scratch(stem or query.name), self.steps.render(query)
        with self.steps.recorded(query.file, sql) as step:
            step.rows = self.engine.copy_out(sql, self.local.engine, self.local.render(table))
        self.local.live.append(table)
        return replace(table, rows=step.rows)

    def expect(self, rows: int) -> None:
        self.engine.expect(rows)

    def end_level(self) -> None:
        self.steps.drop(*self._copies.values())
        self._copies = {}

    @contextmanager
    def undone_on(self, error: type[Exception]) -> Iterator[None]:
        try:
            with super().undone_on(error):
                yield
        finally:
            self._copies = {table: copy for table, copy in self._copies.items() if copy in self.steps.live}
