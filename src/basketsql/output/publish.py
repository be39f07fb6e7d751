"""Writes a result's findings as flat tables into a DuckDB file or a PostgreSQL database, in one transaction.

Rows are deleted and inserted, and a table is never dropped, so the views and grants on it stay.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from glob import escape
from pathlib import Path
from typing import Protocol

import duckdb

from basketsql.analysis.recommend import Recommender
from basketsql.analysis.testing import need_evidence
from basketsql.engines.base import Row
from basketsql.engines.duckdb import SETTINGS, DuckDB, translated_errors
from basketsql.engines.postgres.address import Address, is_address
from basketsql.errors import EngineError, OutputError, UsageError
from basketsql.options.asking import PublishOptions, RecommendOptions
from basketsql.output.passing_on import passed_on
from basketsql.sqltext import Name, Query, Table, expression, query, render
from basketsql.store.measures import SIDES
from basketsql.store.read import Store, is_database
from basketsql.store.replace import EXPORTS

MARK = "Published by basketsql, which replaces its rows."
"""The comment by which it knows its own tables."""


class Target(Protocol):
    def claim(self, schema: str) -> dict[str, str | None]:
        """Make the schema if need be, wait for other publishers, and return each relation in it with its comment."""

    def qualified(self, schema: str, name: str) -> str: ...

    def execute(self, statement: str) -> object: ...

    def fill(self, table: str, local: DuckDB, local_query: str, is_new: bool) -> int:
        """Add the rows of a local query, and return their number."""


def publish(store: Store, options: PublishOptions) -> dict[str, int]:
    to, schema = str(options.to), options.schema
    if not is_address(to) and Path(to).expanduser().resolve() == store.file.resolve():
        raise _a_result(to)
    with store.leaving(), store.working():
        tables = _tables(store, options)
        try:
            with _transaction(to) as target:
                found = target.claim(schema)
                if others := [name for name in tables if name in found and MARK not in (found[name] or "")]:
                    raise OutputError(
                        f"{schema}.{others[0]} exists and was not made by basketsql, so nothing was published. "
                        "Name another schema with --schema."
                    )
                return {
                    name: _replace(target, target.qualified(schema, name), store, rows, name not in found)
                    for name, rows in tables.items()
                }
        except EngineError as error:
            raise OutputError(f"Nothing was published: {error.reason.splitlines()[0]}") from None


def _replace(target: Target, table: str, store: Store, rows: Query, is_new: bool) -> int:
    if not is_new:
        target.execute(f"DELETE FROM {table}")
    count = target.fill(table, store.engine, store.render(rows), is_new)
    if is_new:
        target.execute(f"COMMENT ON TABLE {table} IS {render(MARK)}")
    return count


def _tables(store: Store, options: PublishOptions) -> dict[str, Query]:
    need_evidence(store)
    shown = passed_on(store)
    sides = {side: expression("output/text:item_set", value=Name(side, "r")) for side in (*SIDES, "items")}
    items, value = sides.pop("items"), Name("value", "r") if store.run.holds_values else None
    asked = RecommendOptions(each_item=True, limit=options.limit, on_note=options.on_note)
    return {
        "rules": query("output/published:rules", rules=Table("rules"), **sides),
        "rule_items": query("output/published:rule_items"),
        "shortlist": query("output/published:rules", rules=Table("shortlist"), **sides),
        "bundles": query("output/published:bundles", items=items, value=value, **sides),
        "bundle_items": query("output/published:bundle_items"),
        "items": query("output/published:items", named=shown.items),
        "recommendations": query(
            "output/published:recommendations", offers=Recommender(store, asked, shown).for_each_item()
        ),
        "run": query("output/published:run", now=str(datetime.now(UTC).replace(tzinfo=None))),
    }


@contextmanager
def _transaction(to: str) -> Iterator[Target]:
    """It is committed if the block ends well."""
    if is_address(to):
        address = Address.parse(to)
        from basketsql.engines.postgres.server import Postgres

        with closing(Postgres(address)) as server:
            yield server
            server.execute("COMMIT")
        return
    path = Path(to).expanduser().absolute()
    if "://" in to or path.suffix.lower() in EXPORTS:
        raise UsageError("--to is a DuckDB file, such as company.duckdb, or a postgresql:// URL.")
    is_new = not path.exists()
    if not (path.parent.is_dir() if is_new else path.is_file() and is_database(path)):
        raise OutputError(f"There is no folder {path.parent}." if is_new else f"{to} is not a DuckDB file.")
    try:
        # Unlike ATTACH, this shares the database with any connection that the caller has to it.
        with translated_errors(), duckdb.connect(path, config=dict(SETTINGS) if is_new else {}) as connection:
            file = File(connection)
            if file.execute("FROM duckdb_columns() WHERE table_name = 'run' AND column_name = 'format_version'"):
                raise _a_result(to)
            file.execute("BEGIN")
            yield file
            file.execute("COMMIT")
    except BaseException:
        if is_new:
            path.unlink(missing_ok=True)
        raise


def _a_result(to: str) -> OutputError:
    return OutputError(f"{to} is a result, which `mine` may replace. Publish to a database of your own.")


class File:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection
        self.database = render(Name(self.execute("SELECT current_database()")[0][0]))

    def claim(self, schema: str) -> dict[str, str | None]:
        self.execute(f"CREATE SCHEMA IF NOT EXISTS {self.database}.{render(Name(schema))}")
        return dict(self.execute(render(query("output/published:relations", schema=schema))))

    def qualified(self, schema: str, name: str) -> str:
        return f"{self.database}.{render(Table(name, schema, quoted=True))}"

    def execute(self, statement: str) -> list[Row]:
        return self.connection.execute(statement).fetchall()

    def fill(self, table: str, local: DuckDB, local_query: str, is_new: bool) -> int:
        file = str(local.folder / "sent.parquet")
        local.fetch(f"COPY ({local_query}) TO {render(file)}")
        into = f"CREATE TABLE {table} AS" if is_new else f"INSERT INTO {table} BY NAME"
        return int(self.execute(f"{into} FROM read_parquet({render(escape(file))}, hive_partitioning = false)")[0][0])
