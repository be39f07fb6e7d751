"""DuckDB: the default engine, and the one that always holds the lattice and the result."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb

from basketsql.engines import tuning
from basketsql.engines.base import Row
from basketsql.errors import EngineError
from basketsql.sqltext import DUCKDB, Table, render

ATTACH_SCRATCH = "ATTACH ':memory:' AS scratch"
SETTINGS = {
    "autoinstall_known_extensions": "false",  # Nothing is downloaded at run time.
    "python_enable_replacements": "false",
    "storage_compatibility_version": "v1.4.0",
}


@contextmanager
def translated_errors() -> Iterator[None]:
    """Raise DuckDB's errors as ours, and Ctrl-C as itself."""
    try:
        yield
    except duckdb.Error as error:
        raise EngineError(str(error).split("\n\nLINE ")[0]) from error
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


class DuckDB:
    """Tables without a schema go into `database`; scratch tables live in memory and spill to `folder`."""

    dialect = DUCKDB
    schema: str | None = "scratch"
    prefix = ""

    def __init__(self, database: Path | None, folder: Path, **settings: str | int) -> None:
        self.folder = folder
        config = {**SETTINGS, "temp_directory": str(folder / "spill"), **settings}
        with translated_errors():
            self.connection = duckdb.connect(config=dict(config))
            self.connection.execute(f"SET enable_progress_bar = false; SET TimeZone = 'UTC'; {ATTACH_SCRATCH}")
            if database:
                self.connection.execute(f"ATTACH {render(str(database))} AS result ({tuning.BUILDING}); USE result")
        self.limit(None)

    def limit(self, memory: int | None, scratch: int | None = None, threads: int | None = None) -> None:
        """By default the memory is half of the machine's, or of its container's, which leaves room for what
        DuckDB does not count and for other programs."""
        settings = {
            "memory_limit": f"{memory}B" if memory else "50%",
            "max_temp_directory_size": scratch and f"{scratch}B",
            "threads": threads,
        }
        self.fetch("; ".join(f"SET {name} = {render(value)}" for name, value in settings.items() if value))

    @property
    def memory(self) -> int:
        """The limit, in bytes."""
        return int(self.fetch("SELECT parse_formatted_bytes(current_setting('memory_limit'))")[0][0])

    def create(self, table: str, query: str) -> int:
        return int(self.fetch(f"CREATE TABLE {table} AS {query}")[0][0])

    def upload(self, table: Table, columns: Mapping[str, str], rows: Sequence[Row]) -> None:
        unnested = ", ".join(f"unnest(?::{kind}[]) AS {DUCKDB.identifier(name)}" for name, kind in columns.items())
        values = [[row[index] for row in rows] for index in range(len(columns))]
        with translated_errors():
            self.connection.execute(f"CREATE TABLE {render(table)} AS SELECT {unnested}", values)

    def fetch(self, query: str) -> list[Row]:
        with translated_errors():
            return self.connection.execute(query).fetchall()

    def columns(self, query: str) -> list[tuple[str, str]]:
        return [row[:2] for row in self.fetch(f"DESCRIBE {query}")]

    def drop(self, table: str) -> None:
        self.fetch(f"DROP TABLE {table}")

    def close(self) -> None:
        self.connection.close()
