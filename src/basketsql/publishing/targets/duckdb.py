"""A schema of a DuckDB file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from glob import escape

import duckdb

from basketsql.engines.base import Row
from basketsql.engines.duckdb import translated_errors
from basketsql.errors import EngineError
from basketsql.publishing.targets import MARK
from basketsql.publishing.targets.database import Columns
from basketsql.sqltext import DUCKDB, Name, Query, Table, query, render
from basketsql.store.read import Store


@dataclass
class View:
    """A user's view, as it was before any table was altered."""

    schema: str
    name: str
    sql: str
    comment: str | None
    column_comments: dict[str, str] | None
    columns: Columns | None = None
    """None if it can't be read here."""


class File:
    def __init__(self, connection: duckdb.DuckDBPyConnection, schema: str, store: Store) -> None:
        self.connection, self.schema, self.store = connection, schema, store
        self.notes: list[str] = []
        self.database = self._execute("SELECT current_database()")[0][0]
        self._execute("SET lambda_syntax = 'ENABLE_SINGLE_ARROW'")  # As in views that DuckDB 1.4 made.
        self._execute("BEGIN")

    def is_result(self) -> bool:
        return bool(self._execute(render(query("output/targets/duckdb:is_result"))))

    def claim(self) -> dict[str, str | None]:
        self._execute(f"CREATE SCHEMA IF NOT EXISTS {render(Name(self.database))}.{render(Name(self.schema))}")
        return dict(self._execute(render(query("output/published:relations", schema=self.schema))))

    def may_create(self) -> bool:
        return True

    def create(self, name: str, columns: Columns) -> None:
        self._execute(f"CREATE TABLE {self._qualified(name)} ({', '.join(_definitions(columns))})")
        self._execute(f"COMMENT ON TABLE {self._qualified(name)} IS {render(MARK)}")

    def columns(self, name: str) -> list[str]:
        return [column.lower() for column in self._described(self._qualified(name))]

    def add_columns(self, missing: Mapping[str, Columns]) -> dict[str, str]:
        """Any error ends a transaction, and there are no savepoints. So each table is altered in one of its own."""
        self._execute("ROLLBACK")
        views, refused = {name: self._views_on(name) for name in missing}, {}
        for name, columns in missing.items():
            try:
                self._alter(name, columns, views[name])
            except EngineError as error:
                refused[name] = error.reason.splitlines()[0]
        self._execute("BEGIN")
        return refused

    def replace_rows(self, tables: Mapping[str, Query]) -> dict[str, int]:
        file, counts = str(self.store.engine.folder / "sent.parquet"), {}
        sent = f"read_parquet({render(escape(file))}, hive_partitioning = false)"
        for name, rows in tables.items():
            ((counts[name],),) = self.store.engine.fetch(f"COPY {render(rows)} TO {render(file)}")
            self._execute(f"DELETE FROM {self._qualified(name)}")
            self._execute(f"INSERT INTO {self._qualified(name)} BY NAME FROM {sent}")
        self._execute("COMMIT")
        return counts

    def _views_on(self, name: str) -> list[View]:
        found = self._execute(render(query("output/targets/duckdb:views_on", schema=self.schema, table=name)))
        views = []
        for view in (View(*row) for row in found):
            try:
                view.columns = self._described(self._qualified(view.name, view.schema))
            except EngineError:
                # It may work where other databases are attached. If it names its columns, a new one won't change it.
                if "*" not in view.sql:
                    continue
            views.append(view)
        return views

    def _alter(self, name: str, columns: Columns, views: list[View]) -> None:
        self._execute("BEGIN")
        try:
            for definition in _definitions(columns):
                self._execute(f"ALTER TABLE {self._qualified(name)} ADD COLUMN {definition}")
            for view in views:
                with _blamed_on(view):
                    self._make_again(view, columns)
        except BaseException:
            self._execute("ROLLBACK")
            self._views_on(name)  # A view keeps the columns that it had when last read, even after a rollback.
            raise
        self._execute("COMMIT")

    def _make_again(self, view: View, added: Columns) -> None:
        """DuckDB 1.4 refuses to read a view whose columns are no longer those that it was made with."""
        qualified = self._qualified(view.name, view.schema)
        if self._described(qualified) == view.columns:
            return
        for column in view.columns or ():
            if column.lower() in added:
                raise EngineError(f"it has a column {column} already")
        self._execute(view.sql.replace("CREATE", "CREATE OR REPLACE", 1))
        self._execute(f"COMMENT ON VIEW {qualified} IS {render(view.comment)}")
        for column, comment in (view.column_comments or {}).items():
            self._execute(f"COMMENT ON COLUMN {qualified}.{render(Name(column))} IS {render(comment)}")

    def _described(self, relation: str) -> Columns:
        return {column: kind for column, kind, *_ in self._execute(f"DESCRIBE {relation}")}

    def _qualified(self, name: str, schema: str | None = None) -> str:
        return render(Table(name, schema or self.schema, catalog=self.database, quoted=True))

    def _execute(self, statement: str) -> list[Row]:
        with translated_errors():
            return self.connection.execute(statement).fetchall()


def _definitions(columns: Columns) -> list[str]:
    return [f"{DUCKDB.identifier(column)} {kind}" for column, kind in columns.items()]


@contextmanager
def _blamed_on(view: View) -> Iterator[None]:
    try:
        yield
    except EngineError as error:
        raise EngineError(
            f"A new column could break your view {view.schema}.{view.name} ({error.reason.splitlines()[0]}). "
            "Name the view's columns in place of *, and publish again."
        ) from error
