"""SQLite files. DuckDB would download an extension for them, so the rows are copied out as text."""

import sqlite3
from contextlib import closing
from pathlib import Path

from basketsql.engines.steps import Local
from basketsql.engines.urls import sqlite_url
from basketsql.errors import InputError
from basketsql.options.reading import SourceOptions
from basketsql.sources.parts import Part
from basketsql.sources.readers.cursors import cursor_part
from basketsql.sources.readers.structured import chosen_table
from basketsql.sqltext import Name, render

TABLES = "SELECT 'main', name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%' ORDER BY 2"


def sqlite_part(steps: Local, name: str, path: Path, options: SourceOptions) -> Part:
    try:
        with closing(sqlite3.connect(f"{sqlite_url(path)}?mode=ro", uri=True)) as connection:
            connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
            connection.execute("PRAGMA query_only = on")
            table = options.query or render(Name(chosen_table(name, connection.execute(TABLES), options.table)[1]))
            return cursor_part(steps, name, connection.execute(options.query or f"SELECT * FROM {table}"))
    except sqlite3.Error as error:
        raise InputError(f"{'--query failed' if options.query else f'{name} cannot be read'}: {error}") from error
