"""A schema of a PostgreSQL database.

Replacing rows never makes a reader wait. Altering a table does, from the moment that it asks for its lock until it
commits, so that is a short transaction of its own, which soon gives up.
"""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from graphlib import CycleError, TopologicalSorter

from psycopg.errors import CharacterNotInRepertoire, LockNotAvailable

from basketsql.engines.base import Row
from basketsql.engines.postgres.address import Address
from basketsql.engines.postgres.dialect import POSTGRES
from basketsql.engines.postgres.server import Postgres, definitions
from basketsql.errors import EngineError, OutputError
from basketsql.publishing.targets import MARK
from basketsql.publishing.targets.database import Columns
from basketsql.sqltext import Query, Table, query, render, select, union_all
from basketsql.store.read import Store
from basketsql.words import listed

WAIT_TO_ALTER = "2s"
WAIT_TO_WRITE = "5min"


@contextmanager
def connected(address: Address, schema: str, store: Store) -> Iterator["Server"]:
    with closing(Postgres(address)) as server:
        try:
            yield Server(server, schema, store)
        except EngineError as error:
            if not isinstance(error.__cause__, LockNotAvailable):
                raise
            raise OutputError(
                f"Nothing was published: another session kept the tables in {schema} locked for too long. It may be "
                "another job that publishes, or a transaction that was left open. Publish again when it has ended."
            ) from None


class Server:
    def __init__(self, server: Postgres, schema: str, store: Store) -> None:
        self.server, self.schema, self.store = server, schema, store
        self.notes: list[str] = []

    def claim(self) -> dict[str, str | None]:
        """Making a schema takes a right that using one does not, even with IF NOT EXISTS."""
        self.server.execute(query("output/targets/postgres:limit_waiting", longest=WAIT_TO_WRITE).statement(POSTGRES))
        name = POSTGRES.string(self.schema)
        self.server.execute(f"SELECT pg_advisory_xact_lock(hashtext('basketsql'), hashtext({name}))")
        if not self._catalog("may_create"):
            self.server.execute(f"CREATE SCHEMA {POSTGRES.identifier(self.schema)}")
        found: dict[str, str | None] = dict(self._catalog("relations"))
        if lacking := [name for name, needs in self._catalog("replicated") if needs and MARK in (found[name] or "")]:
            for name in lacking:
                self._identify_rows(name)
            return self.claim()
        return found

    def may_create(self) -> bool:
        return bool(self._catalog("may_create")[0][0])

    def create(self, name: str, columns: Columns) -> None:
        table = self._qualified(name)
        self.server.execute(f"CREATE TABLE {table} ({', '.join(definitions(columns))})")
        self.server.execute(f"ALTER TABLE {table} REPLICA IDENTITY FULL")
        self.server.execute(f"COMMENT ON TABLE {table} IS {POSTGRES.string(MARK)}")

    def columns(self, name: str) -> list[str]:
        """From the catalog, since the right to write a table does not include that to read it."""
        return [column for (column,) in self._catalog("columns", table=name)]

    def add_columns(self, missing: Mapping[str, Columns]) -> dict[str, str]:
        replicated, refused = {name for name, _ in self._catalog("replicated")}, {}
        for name, columns in missing.items():
            additions = ", ".join(f"ADD COLUMN IF NOT EXISTS {definition}" for definition in definitions(columns))
            if why := self._alter(name, additions):
                refused[name] = why
            elif name in replicated:
                self.notes.append(
                    f"{self.schema}.{name} has gained {', '.join(columns)}. The table is replicated, "
                    "and a subscriber waits until its own copy has the same columns."
                )
        return refused

    def replace_rows(self, tables: Mapping[str, Query]) -> dict[str, int]:
        for parent, child, shown in self._catalog("cascades"):
            if parent in tables and child not in tables:
                raise OutputError(
                    f"Nothing was published: replacing the rows of {self.schema}.{parent} would delete or change those "
                    f"of {shown}, by its foreign key. Make that key ON DELETE NO ACTION DEFERRABLE."
                )
        for name, columns in self._catalog("unindexed_keys"):
            if name in tables:
                self._index(name, columns)
        self.server.execute("SET CONSTRAINTS ALL DEFERRED")
        self._at_once([f"DELETE FROM {self._qualified(name)}" for name in tables])
        try:
            counts = self._fill(tables)
        except EngineError as error:
            if isinstance(error.__cause__, CharacterNotInRepertoire):
                self._refuse_nul(tables)
            raise
        self.server.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(map(self._qualified, tables))}")
        self.server.execute("COMMIT")
        return {name: counts[name] for name in tables}

    def _index(self, name: str, columns: str) -> None:
        """Otherwise the foreign key has the whole table read for each row that is deleted from the other one."""
        statement = f"CREATE INDEX ON {self._qualified(name)} ({columns})"
        try:
            with self.server.savepoint():
                self.server.execute(statement)
        except EngineError as error:
            self.notes.append(
                f"A foreign key of {self.schema}.{name} has no index, which makes publishing slow, and none could be "
                f"made ({error.reason}). The table's owner can run: {statement}"
            )

    def _fill(self, tables: Mapping[str, Query]) -> dict[str, int]:
        """A table comes after those that its foreign keys point to."""
        parents_first = TopologicalSorter[str](dict.fromkeys(tables, ()))
        for child, parent in self._catalog("foreign_keys"):
            parents_first.add(child, parent)
        try:
            order = [name for name in parents_first.static_order() if name in tables]
        except CycleError:
            return self._fill_at_once(tables)
        return {name: self._copy(self._qualified(name), tables[name]) for name in order}

    def _fill_at_once(self, tables: Mapping[str, Query]) -> dict[str, int]:
        """For keys that form a circle. It takes the right to make temporary tables."""
        counts, inserts = {}, []
        for name, rows in tables.items():
            columns = dict(self.store.engine.columns(self.store.render(rows)))
            staged = render(Table(self.server.prefix + name, self.server.schema), POSTGRES)
            self.server.execute(f"CREATE TABLE {staged} ({', '.join(definitions(columns))}) ON COMMIT DROP")
            counts[name] = self._copy(staged, rows)
            names = ", ".join(map(POSTGRES.identifier, columns))
            inserts.append(f"INSERT INTO {self._qualified(name)} ({names}) TABLE {staged}")
        self._at_once(inserts)
        return counts

    def _at_once(self, changes: list[str]) -> None:
        """As one statement, at whose end the foreign keys are checked."""
        parts = ", ".join(f"change_{at} AS ({change})" for at, change in enumerate(changes))
        self.server.execute(f"WITH {parts} SELECT 1")

    def _copy(self, table: str, rows: Query) -> int:
        return self.server.fill(table, self.store.engine, self.store.render(rows))

    def _identify_rows(self, name: str) -> None:
        """Release 0.2.0 made its tables without a replica identity."""
        if why := self._alter(name, "REPLICA IDENTITY FULL"):
            raise OutputError(
                f"Nothing was published: {self.schema}.{name} is replicated, so its rows can't be replaced "
                f"until it has a replica identity. {why}"
            )

    def _alter(self, name: str, change: str) -> str | None:
        """Ends the transaction and begins another. Returns why the table stays as it was, if it does."""
        statement, why = f"ALTER TABLE {self._qualified(name)} {change}", None
        try:
            self.server.execute(f"SET LOCAL lock_timeout = {POSTGRES.string(WAIT_TO_ALTER)}")
            self.server.execute(statement)
            self.server.execute("COMMIT")
        except EngineError as error:
            if isinstance(error.__cause__, LockNotAvailable):
                why = "The table was in use, so it could not be altered. Publishing tries again each time."
            else:
                why = f"The table could not be altered ({error.reason}). Its owner can run: {statement}"
            self.server.execute("ROLLBACK")
        self.server.begin()
        return why

    def _refuse_nul(self, tables: Mapping[str, Query]) -> None:
        naming = [rows for rows in tables.values() if {"item", "code"} <= set(self.store.relation(rows).columns)]
        named = union_all([select(rows, ["item", "code"]) for rows in naming])
        if found := self.store.fetch(query("output/targets/postgres:items_with_nul", named=named)):
            items = listed([item if "\0" in item else f"{item} ({code})" for item, code in found], 5)
            raise OutputError(
                "Nothing was published: PostgreSQL can't store the character NUL, shown here as \\x00, "
                f"which is in the name or code of {items}. Correct that in the source and mine again, "
                "or publish to a DuckDB file or a folder."
            ) from None

    def _catalog(self, section: str, **values: object) -> list[Row]:
        asked = query(f"output/targets/postgres:{section}", schema=self.schema, **values)
        return self.server.execute(asked.statement(POSTGRES)).fetchall()

    def _qualified(self, name: str) -> str:
        return render(Table(name, self.schema, quoted=True), POSTGRES)
