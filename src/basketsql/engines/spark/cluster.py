"""What classic Spark and Spark Connect share. Scratch tables are written out, so that no plan grows with the levels."""

import re
import secrets
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession, types

from basketsql.engines.base import Row
from basketsql.engines.duckdb import DuckDB, translated_errors
from basketsql.engines.spark.dialect import SPARK
from basketsql.errors import EngineError, UsageError
from basketsql.sqltext import Dialect

REQUIRED = {
    "spark.sql.variable.substitute": "false",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.timeType.enabled": "true",
    "spark.sql.legacy.parquet.nanosAsLong": "true",
    "spark.sql.session.timeZone": "UTC",
}
"""Text stays text, no file is skipped, and no answer depends on a zone."""

TYPES = {"tinyint": "TINYINT", "smallint": "SMALLINT", "int": "INTEGER", "bigint": "BIGINT", "float": "FLOAT"}
TYPES |= {name: name.upper() for name in ("double", "decimal", "boolean", "date", "struct", "map")} | {"binary": "BLOB"}
TYPES |= {"timestamp_ntz": "TIMESTAMP", "timestamp": "TIMESTAMP WITH TIME ZONE"}
"""Any other type is read as text."""


class Spark(ABC):
    """Works in a session, and leaves it as it was."""

    dialect: Dialect = SPARK
    schema: str | None = None

    def __init__(self, session: SparkSession, undo: ExitStack) -> None:
        """`undo` is closed with the engine."""
        self.session, self._undo = session, undo
        self._name = f"basketsql_{secrets.token_hex(4)}"
        self.prefix = f"{self._name}_"
        self._views: set[str] = set()
        self._own = session.conf.getAll
        for name, value in REQUIRED.items():
            self._change(name, value)

    @abstractmethod
    def create(self, table: str, query: str) -> int: ...

    @abstractmethod
    def drop(self, table: str) -> None: ...

    @abstractmethod
    def expect(self, rows: int) -> None: ...

    @abstractmethod
    def _tidy(self) -> None:
        """Stop what is running, and remove every scratch table and view."""

    def view(self, rows: DataFrame, name: str | None = None) -> str:
        """Give a DataFrame a name that lasts until it is dropped or the engine is closed."""
        name = name or f"basketsql_{secrets.token_hex(4)}_source"
        rows.createTempView(name)
        self._views.add(name)
        return name

    def fetch(self, query: str) -> list[Row]:
        with spark_errors():
            return [tuple(row) for row in self.session.sql(query).collect()]

    def columns(self, query: str) -> list[tuple[str, str]]:
        with spark_errors():
            return columns_of(self.session.sql(query))

    def copy_in(self, table: str, local: DuckDB, local_query: str) -> None:
        """What is sent is always the small side of its joins."""
        with translated_errors():
            rows = local.connection.sql(local_query).to_arrow_table()
        if any(str(kind).startswith("time64") for kind in rows.schema.types):  # Spark 4.0 has no such type.
            raise UsageError(
                "--where: a column of times of day can't be compared as times on Spark. "
                "Filter in --query instead, in the engine's own SQL."
            )
        with spark_errors():
            self.view(self.session.createDataFrame(rows.combine_chunks()).hint("broadcast"), table)

    def copy_out(self, query: str, local: DuckDB, local_table: str) -> int:
        with spark_errors():
            rows = self.session.sql(query).toArrow()
        with translated_errors():
            local.connection.from_arrow(rows).create(local_table)
        return int(rows.num_rows)

    def close(self) -> None:
        with suppress(EngineError), spark_errors(), self._undo:
            self._tidy()

    def _change(self, name: str, value: str) -> None:
        """Until the engine is closed."""
        self.session.conf.set(name, value)
        before = self._own.get(name)
        self._undo.callback(
            lambda: self.session.conf.unset(name) if before is None else self.session.conf.set(name, before)
        )


def columns_of(rows: DataFrame) -> list[tuple[str, str]]:
    return [(column.name, _type_name(column.dataType)) for column in rows.schema]


def without_globs(path: str) -> str:
    """Spark takes every path that it reads for a pattern."""
    return re.sub(r"([\\*?\[\]{}])", r"\\\1", path)


@contextmanager
def spark_errors() -> Iterator[None]:
    """Raise Spark's errors as ours, without their plans and Java stacks."""
    try:
        with warnings.catch_warnings():
            # No row passes through pandas, although PySpark checks its version.
            warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas", FutureWarning)
            warnings.filterwarnings("ignore", "The SQL config .* has been deprecated")
            yield
    except Exception as error:
        is_java = type(error).__module__.startswith("py4j")  # A client for Connect alone does not have py4j.
        if not (is_java or isinstance(error, PySparkException)):
            raise
        if isinstance(error.__context__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        lines = [line for line in str(error).splitlines() if line.strip()] or [type(error).__name__]
        reason = lines[1].lstrip(": ") if is_java and len(lines) > 1 else lines[0]
        if "JAVA_GATEWAY_EXITED" in reason:
            reason = "Spark did not start. It needs Java 17 or later, on PATH or in JAVA_HOME."
        reason = re.sub(r"(?<=://)[^\s/:]*:\S*@", "", reason)  # A URL may hold a password.
        raise EngineError(reason.split(" SQLSTATE")[0]) from error


def _type_name(kind: types.DataType) -> str:
    if isinstance(kind, types.ArrayType):
        return _type_name(kind.elementType) + "[]"
    return TYPES.get(re.split(r"\W", kind.simpleString())[0], "VARCHAR")
