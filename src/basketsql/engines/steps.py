"""Runs statements on an engine, and keeps the record that `explain --sql` prints."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Annotated

from duckdb import DuckDBPyRelation

from basketsql.engines.base import ABILITIES, Engine, Row
from basketsql.engines.duckdb import DuckDB, translated_errors
from basketsql.engines.tuning import Tuning
from basketsql.errors import EngineError
from basketsql.sqltext import Query, Relation, Table, render, select


@dataclass
class Step:
    """One row per statement, in the order in which they ran."""

    name: Annotated[str, "The file under sql/ that the statement came from."]
    level: Annotated[int | None, "The size of itemset that it worked on; null for reading, rules and storing."]
    engine: Annotated[str, "Where it ran: duckdb, spark or postgres."]
    sql: Annotated[str, "The statement as it ran."]
    rows: Annotated[int | None, "The rows that it made or returned."] = None
    seconds: Annotated[float, "Elapsed time."] = 0.0

    is_shareable: bool = field(default=False, repr=False)
    """Whether a result without baskets may store its SQL. This is no column."""


@dataclass
class Log:
    """The steps of one run, across its engines."""

    on_step: Callable[[Step], None] | None = None
    """Told of each step as it begins."""

    is_kept: bool = True
    steps: list[Step] = field(default_factory=list)
    level: int | None = None
    names: Counter[str] = field(default_factory=Counter)
    is_shareable: bool = False

    @contextmanager
    def shareable(self, wanted: bool = True) -> Iterator[None]:
        """For a block whose statements quote no path, heading, SQL of the user's, key or item's name.

        Every other statement is withheld from a result without baskets.
        """
        before, self.is_shareable = self.is_shareable, wanted
        try:
            yield
        finally:
            self.is_shareable = before

    def fresh_name(self, stem: str) -> str:
        """`frequent_3` at level 3, then `frequent_3_again_2`: a replay then needs no DROP."""
        name = stem if self.level is None else f"{stem}_{self.level}"
        self.names[name] += 1
        return name if self.names[name] == 1 else f"{name}_again_{self.names[name]}"


class Steps:
    def __init__(self, engine: Engine, log: Log | None = None) -> None:
        self.engine = engine
        self.can = ABILITIES[engine.dialect.name]
        self.log = log or Log()
        self.live: list[Table] = []
        """The scratch tables that have not been dropped."""

    def make(self, query: Query, into: Table | str | None = None) -> Table:
        """Make a table from a query: `into`, or else a scratch table named after it or after the file."""
        table = into if isinstance(into, Table) else self.scratch(into or query.name)
        name, sql = self.render(table), self.render(query)
        with self.recorded(query.file, f"CREATE TABLE {name} AS\n{sql}") as step:
            step.rows = self.engine.create(name, sql)
        if not isinstance(into, Table):
            self.live.append(table)
        return replace(table, rows=step.rows)

    def fetch(self, query: Query) -> list[Row]:
        """Rows for the driver to decide by. They change nothing, so a replay does without them."""
        sql = self.render(query)
        with self.recorded(query.file, sql) as step:
            rows = self.engine.fetch(sql)
            step.rows = len(rows)
        return rows

    def row(self, query: Query) -> Row:
        return self.fetch(query)[0]

    def types(self, rows: Relation) -> dict[str, str]:
        """Of each column, as DuckDB names them."""
        return dict(self.engine.columns(self.render(select(rows))))

    def drop(self, *tables: object) -> None:
        """Those that are scratch tables, and still there."""
        for table in [table for table in self.live if table in tables]:
            self.engine.drop(self.render(table))
            self.live.remove(table)

    @contextmanager
    def leaving(self) -> Iterator[list[object]]:
        """Drop the scratch tables that the block makes, but for those that it adds to the list."""
        kept: list[object] = list(self.live)
        yield kept
        self.drop(*(table for table in self.live if table not in kept))

    @contextmanager
    def undone_on(self, error: type[Exception]) -> Iterator[None]:
        """If the block raises `error`, drop the scratch tables that it made and forget its steps."""
        before, recorded, names = set(self.live), len(self.log.steps), self.log.names.copy()
        try:
            yield
        except error:
            self.drop(*(table for table in self.live if table not in before))
            del self.log.steps[recorded:]
            self.log.names = names
            raise

    def scratch(self, stem: str) -> Table:
        return Table(self.engine.prefix + self.log.fresh_name(stem), self.engine.schema)

    def render(self, relation: Relation) -> str:
        dialect = self.engine.dialect
        return relation.statement(dialect) if isinstance(relation, Query) else render(relation, dialect)

    @contextmanager
    def recorded(self, name: str, sql: str) -> Iterator[Step]:
        step = Step(name, self.log.level, self.engine.dialect.name, sql, is_shareable=self.log.is_shareable)
        if self.log.on_step:
            self.log.on_step(step)
        began = time.perf_counter()
        try:
            yield step
        except EngineError as error:
            raise EngineError(error.reason, name, sql) from error.__cause__
        step.seconds = time.perf_counter() - began
        if self.log.is_kept:
            self.log.steps.append(step)


class Local(Steps):
    """Steps in the DuckDB of this process."""

    engine: DuckDB

    def append(self, table: Table, query: Query) -> Table:
        sql = f"INSERT INTO {self.render(table)}\n{self.render(query)}"
        with self.recorded(query.file, sql) as step:
            step.rows = self.engine.fetch(sql)[0][0]
        return replace(table, rows=table.rows + (step.rows or 0))

    def execute(self, name: str, sql: str) -> None:
        with self.recorded(name, sql):
            self.engine.fetch(sql)

    def relation(self, query: Query) -> DuckDBPyRelation:
        """Its rows are computed when they are read."""
        sql = self.render(query)
        with self.recorded(query.file, sql), translated_errors():
            return self.engine.connection.sql(sql)

    @contextmanager
    def tuned(self, tuning: Tuning, wanted: bool = True) -> Iterator[None]:
        """A DuckDB that lacks the switch runs without it."""

        def switch(statement: str) -> None:
            with suppress(EngineError):
                if wanted:
                    self.execute("tuning", statement)

        switch(tuning[0])
        try:
            yield
        finally:
            switch(tuning[1])
