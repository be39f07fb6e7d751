"""PostgreSQL. A run is one transaction, which only publishing commits.

So its settings and its scratch tables end with it, even where a pooler hands the connection on to someone else.
"""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from glob import escape
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus

from basketsql.engines.base import Row
from basketsql.engines.duckdb import DuckDB
from basketsql.engines.postgres.address import Address
from basketsql.engines.postgres.dialect import POSTGRES
from basketsql.errors import EngineError
from basketsql.sqltext import Dialect, render

OLDEST = 14
SETTINGS = """
    SET LOCAL standard_conforming_strings = on; SET LOCAL datestyle = 'ISO'; SET LOCAL timezone = 'UTC';
    SET LOCAL extra_float_digits = 1; SET LOCAL jit = off;
    SELECT set_config(name, '64MB', true) FROM pg_settings WHERE name = 'work_mem' AND source = 'default'
"""
# Otherwise a statement runs on after its client is killed. A server on Windows refuses it.
WATCH_CLIENT = "SET LOCAL client_connection_check_interval = '1s'"
TYPE_NAMES = """
    SELECT kind.oid, coalesce(element.typname, kind.typname), element.oid IS NOT NULL
    FROM pg_type AS kind LEFT JOIN pg_type AS element ON element.oid = kind.typelem AND kind.typcategory = 'A'
    WHERE kind.oid = ANY(%s)
"""
TYPES = {
    "int2": "SMALLINT",
    "int4": "INTEGER",
    "int8": "BIGINT",
    "float4": "FLOAT",
    "float8": "DOUBLE",
    "numeric": "DECIMAL",
    "bool": "BOOLEAN",
    "date": "DATE",
    "time": "TIME",
    "timestamp": "TIMESTAMP",
    "timestamptz": "TIMESTAMP WITH TIME ZONE",
}
"""Any other type is read as text."""

CSV = "delim = ',', quote = '\"', escape = '\"', new_line = '\\n', header = false"
STRICTLY = "auto_detect = false, comment = '', allow_quoted_nulls = false, hive_partitioning = false"
LONGEST_ROW = 16_000_000


class Postgres:
    dialect: Dialect = POSTGRES
    schema: str | None = "pg_temp"

    def __init__(self, address: Address, read_only: bool = False) -> None:
        self.prefix = f"basketsql_{secrets.token_hex(3)}_"
        self.connection = _connect(address)
        if self.connection.info.server_version < OLDEST * 10_000:
            self.connection.close()
            raise EngineError(f"{address} is older than PostgreSQL {OLDEST}, which basketsql needs.")
        if not read_only and (encoding := self.connection.info.parameter_status("server_encoding")) != "UTF8":
            self.connection.close()
            raise EngineError(f"{address} is in {encoding}, and this needs UTF8. It can still be a source.")
        self.begin(read_only)

    def begin(self, read_only: bool = False) -> None:
        with _translated_errors():
            self.connection.execute("BEGIN READ ONLY" if read_only else "BEGIN")
            self.connection.execute(SETTINGS)
        with suppress(psycopg.Error), self.connection.transaction():  # A savepoint, so that a refusal aborts nothing.
            self.connection.execute(WATCH_CLIENT)

    def create(self, table: str, query: str) -> int:
        rows = self.execute(f"CREATE TEMPORARY TABLE {table} AS {query}").rowcount
        self.execute(f"ANALYZE {table}")
        return rows

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """If the block fails, the transaction can go on."""
        with _translated_errors(), self.connection.transaction():
            yield

    def fetch(self, query: str) -> list[Row]:
        """A savepoint lets a run go on after a failed read. Writes get none, as many would slow the server."""
        with self.savepoint():
            return self.execute(query).fetchall()

    def columns(self, query: str) -> list[tuple[str, str]]:
        with self.savepoint():
            described = self.execute(f"SELECT * FROM ({query}) AS described LIMIT 0").description or []
            found = self.connection.execute(TYPE_NAMES, [[column.type_code for column in described]]).fetchall()
        types = {oid: TYPES.get(name, "VARCHAR") + ("[]" if is_array else "") for oid, name, is_array in found}
        return [(column.name, _sized(types[column.type_code], column)) for column in described]

    def expect(self, rows: int) -> None:
        """The planner learns that from ANALYZE."""

    def copy_in(self, table: str, local: DuckDB, local_query: str) -> None:
        self.execute(f"CREATE TABLE {table} ({', '.join(definitions(dict(local.columns(local_query))))})")
        self.fill(table, local, local_query)
        self.execute(f"ANALYZE {table}")

    def fill(self, table: str, local: DuckDB, local_query: str) -> int:
        """Add the rows of a local query to the columns of the same names, and return their number."""
        described = [POSTGRES.identifier(name) for name, _ in local.columns(local_query)]
        file = local.folder / "sent.csv"
        ((count,),) = local.fetch(f"COPY ({local_query}) TO {render(str(file))} (FORMAT csv, HEADER false)")
        statement = f"COPY {table} ({', '.join(described)}) FROM STDIN (FORMAT csv)".encode()
        with _translated_errors(), file.open("rb") as rows, self.connection.cursor().copy(statement) as copy:
            while block := rows.read(2**20):
                copy.write(block)
        file.unlink()
        return int(count)

    def copy_out(self, query: str, local: DuckDB, local_table: str) -> int:
        file, columns = local.folder / "brought.csv", {"basketsql_zero": "INTEGER", **dict(self.columns(query))}
        # The first column keeps a row that is one null from being a blank line.
        statement = f"COPY (SELECT 0, * FROM ({query}) AS brought) TO STDOUT (FORMAT csv)".encode()
        with _translated_errors(), file.open("wb") as rows, self.connection.cursor().copy(statement) as copy:
            rows.writelines(copy)
        sizes = f"max_line_size = {LONGEST_ROW}, buffer_size = {LONGEST_ROW}"
        reader = f"read_csv({render(escape(str(file)))}, columns = {render(columns)}, {CSV}, {STRICTLY}, {sizes})"
        count = local.create(local_table, f"SELECT * EXCLUDE (basketsql_zero) FROM {reader}")
        file.unlink()
        return count

    def drop(self, table: str) -> None:
        """After a failure the transaction takes no statement, and its end drops everything."""
        if self.connection.info.transaction_status == TransactionStatus.INTRANS:
            self.execute(f"TRUNCATE {table}")  # DROP alone would free the disk only when the transaction ends.
            self.execute(f"DROP TABLE {table}")

    def close(self) -> None:
        with suppress(psycopg.Error):
            self.connection.rollback()  # The server would too, but only after we have gone.
        self.connection.close()

    def execute(self, statement: str) -> psycopg.Cursor[Any]:
        """The binary protocol takes one statement only. On Ctrl-C, psycopg cancels it."""
        with _translated_errors():
            return self.connection.execute(statement.encode(), binary=True)


def definitions(columns: Mapping[str, str]) -> list[str]:
    """Columns with DuckDB's types, as CREATE TABLE takes them."""
    return [f"{POSTGRES.identifier(name)} {kind.replace('DOUBLE', 'FLOAT8')}" for name, kind in columns.items()]


def _sized(kind: str, column: psycopg.Column) -> str:
    """A numeric keeps its digits where DuckDB has a type for them."""
    fits = kind == "DECIMAL" and column.precision and 0 <= (column.scale or 0) <= column.precision <= 38
    return f"DECIMAL({column.precision},{column.scale or 0})" if fits else kind


def _connect(address: Address) -> psycopg.Connection[Any]:
    parameters: dict[str, Any] = {"fallback_application_name": "basketsql", **address.parameters}
    parameters["client_encoding"] = "UTF8"
    try:
        return psycopg.connect(autocommit=True, prepare_threshold=None, **parameters)
    except (psycopg.Error, UnicodeError) as error:
        reason = str(error).splitlines()[0]
    # Raised out here, since psycopg's error holds the connection and its password.
    raise EngineError(f"Can't connect to {address}: {reason}")


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise EngineError(error.diag.message_primary or str(error).splitlines()[0]) from error
