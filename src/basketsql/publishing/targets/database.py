"""Publishing into a database of either kind.

Rows are deleted and inserted in one transaction, and a table is never dropped, so the views and grants on it stay.
A job that ran under an earlier release goes on running: a newer column or table that can't be added is left out.
"""

from collections.abc import Mapping
from typing import Protocol

from basketsql.errors import OutputError
from basketsql.publishing.targets import MARK
from basketsql.sqltext import Query, select
from basketsql.store.read import Store

Columns = Mapping[str, str]
"""Names, with DuckDB's types."""

FIRST_TABLES = {"rules", "rule_items", "shortlist", "bundles", "bundle_items", "items", "recommendations", "run"}
"""Those of release 0.2.0. Every job counts on them, so none is ever left out."""


class Database(Protocol):
    """One schema of it, in a transaction."""

    schema: str
    notes: list[str]

    def claim(self) -> dict[str, str | None]:
        """Make the schema if need be, wait for other publishers, and return each relation in it with its comment."""

    def may_create(self) -> bool: ...

    def create(self, name: str, columns: Columns) -> None:
        """Make an empty table that bears the mark."""

    def columns(self, name: str) -> list[str]: ...

    def add_columns(self, missing: Mapping[str, Columns]) -> dict[str, str]:
        """For each table that stays as it was, return why and what to do. It commits, and begins anew."""

    def replace_rows(self, tables: Mapping[str, Query]) -> dict[str, int]:
        """Commit, and return the number of rows in each table."""


def write_tables(database: Database, store: Store, tables: Mapping[str, Query]) -> dict[str, int]:
    found = database.claim()
    wanted = {
        name: dict(store.engine.columns(store.render(rows)))
        for name, rows in tables.items()
        if _has_a_place(database, name, found)
    }
    missing = {name: _missing(database, name, columns) for name, columns in wanted.items() if name in found}
    if missing := {name: columns for name, columns in missing.items() if columns}:
        for name, why in database.add_columns(missing).items():
            left_out = ", ".join(missing[name])
            database.notes.append(f"{database.schema}.{name} was published without {left_out}. {why}")
            wanted[name] = {column: kind for column, kind in wanted[name].items() if column not in missing[name]}
        found = database.claim()
    for name, columns in wanted.items():
        if name not in found:
            database.create(name, columns)
    return database.replace_rows({name: select(tables[name], columns) for name, columns in wanted.items()})


def _has_a_place(database: Database, name: str, found: Mapping[str, str | None]) -> bool:
    table = f"{database.schema}.{name}"
    if name in found and MARK not in (found[name] or ""):
        if name in FIRST_TABLES:
            raise OutputError(
                f"{table} exists and was not made by basketsql, so nothing was published. "
                "Name another schema with --schema."
            )
        database.notes.append(f"{table} was left out, as a table or view of yours has that name. Rename yours.")
        return False
    if name not in found and name not in FIRST_TABLES and not database.may_create():
        database.notes.append(
            f"{table} was left out, as this user may not make tables in the schema. Ask for the right CREATE on it."
        )
        return False
    return True


def _missing(database: Database, name: str, columns: Columns) -> Columns:
    present = database.columns(name)
    return {column: kind for column, kind in columns.items() if column not in present}
