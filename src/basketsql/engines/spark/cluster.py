"""Spark. A scratch table is a folder of Parquet under a temporary view, so that no plan grows with the levels."""

import re
import secrets
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from py4j.protocol import Py4JError  # type: ignore[import-untyped]
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, Observation, SparkSession, functions, types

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
    "spark.sql.session.timeZone": "UTC",
}
"""Text stays text, no file is skipped, and no answer depends on a zone."""

PARTITIONS = "spark.sql.shuffle.partitions"
PREFERRED = {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.execution.arrow.localRelationThreshold": "0",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "200000",
    "spark.sql.requireAllClusterKeysForCoPartition": "false",
    "spark.sql.files.openCostInBytes": "262144",
}
"""For speed, where the user has not set them."""

ROWS_PER_PARTITION = 2_000_000
WRITING = {
    "mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
    "parquet.enable.dictionary": "false",
    "parquet.block.size": str(2**25),
}
TYPES = {"tinyint": "TINYINT", "smallint": "SMALLINT", "int": "INTEGER", "bigint": "BIGINT", "float": "FLOAT"}
TYPES |= {name: name.upper() for name in ("double", "decimal", "boolean", "date", "struct", "map")}
TYPES |= {"timestamp_ntz": "TIMESTAMP", "timestamp": "TIMESTAMP WITH TIME ZONE"}
"""Any other type is read as text."""


class Spark:
    """Works in the given or the active session and leaves it as it was; failing those, in one of its own."""

    dialect: Dialect = SPARK
    schema: str | None = None

    def __init__(self, session: SparkSession | None, scratch: str, is_shared: bool) -> None:
        self._undo = ExitStack()
        self._name = f"basketsql_{secrets.token_hex(4)}"
        self.prefix = f"{self._name}_"
        self._folder = f"{scratch.rstrip('/')}/{self._name}"
        self._views: set[str] = set()
        self._rows = 0
        with ExitStack() as undo, spark_errors():
            self.session = session or SparkSession.getActiveSession() or _start(undo)
            if not hasattr(self.session, "_jsc"):
                raise UsageError("Spark Connect is not supported. Run basketsql on the driver, in a classic session.")
            self._context = self.session.sparkContext
            if not is_shared and not str(self._context.master).startswith("local"):
                raise UsageError("On a cluster, add --scratch with a folder or URL that every executor can write to.")
            own = self.session.conf.getAll
            self._sizes_shuffles = PARTITIONS not in own
            preferred = {**PREFERRED, PARTITIONS: str(self._context.defaultParallelism)}
            for name, value in {**{n: v for n, v in preferred.items() if n not in own}, **REQUIRED}.items():
                undo.callback(self._set, name, own.get(name))
                self._set(name, value)
            self._context.addJobTag(self._name)
            undo.callback(self._context.removeJobTag, self._name)
            self._undo = undo.pop_all()

    def create(self, table: str, query: str) -> int:
        written, folder = Observation(), f"{self._folder}/{table}"
        with spark_errors():
            rows = self.session.sql(query)
            rows.observe(written, functions.count("*").alias("rows")).write.options(**WRITING).parquet(folder)
            self.view(self.session.read.schema(rows.schema).parquet(without_globs(folder)), table)
            count = int(written.get["rows"])
        self.expect(count)
        return count

    def view(self, rows: DataFrame, name: str | None = None) -> str:
        """Give a DataFrame a name that lasts until it is dropped or the engine is closed."""
        name = name or f"basketsql_{secrets.token_hex(4)}_source"
        rows.createTempView(name)
        self._views.add(name)
        return name

    def expect(self, rows: int) -> None:
        """Size the shuffles for the largest table so far. Spark's 200 partitions suit few jobs."""
        if self._sizes_shuffles and rows > self._rows:
            self._rows, cores = rows, self._context.defaultParallelism
            self._set(PARTITIONS, str(cores * (1 + rows // (cores * ROWS_PER_PARTITION))))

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
        with spark_errors():
            self.view(self.session.createDataFrame(rows.combine_chunks()).hint("broadcast"), table)

    def copy_out(self, query: str, local: DuckDB, local_table: str) -> int:
        with spark_errors():
            rows = self.session.sql(query).toArrow()
        with translated_errors():
            local.connection.from_arrow(rows).create(local_table)
        return int(rows.num_rows)

    def drop(self, table: str) -> None:
        with spark_errors():
            self._forget(table)
            self._delete(f"{self._folder}/{table}")

    def close(self) -> None:
        with suppress(EngineError), spark_errors(), self._undo:
            self._cancel()
            for view in list(self._views):
                self._forget(view)
            self._delete(self._folder)

    def _cancel(self) -> None:
        """A cancelled task runs on for a moment, and would make its folder again after that was deleted."""
        context: Any = self._context
        context.cancelJobsWithTag(self._name)
        tracker, jobs = context.statusTracker(), context._jsc.sc().statusTracker().getJobIdsForTag(self._name)
        last = tracker.getJobInfo(max(jobs)) if len(jobs) else None
        if last is None or last.status == "SUCCEEDED":
            return
        for _ in range(20):
            time.sleep(0.5)  # The tracker lags behind the tasks.
            if not any(stage and stage.numActiveTasks for stage in map(tracker.getStageInfo, last.stageIds)):
                break

    def _forget(self, view: str) -> None:
        """The public dropTempView would also uncache a DataFrame that its owner had cached."""
        self._views.discard(view)
        self.session._jsparkSession.sessionState().catalog().dropTempView(view)

    def _delete(self, folder: str) -> None:
        context: Any = self._context
        path = context._jvm.org.apache.hadoop.fs.Path(folder)
        path.getFileSystem(context._jsc.hadoopConfiguration()).delete(path, True)

    def _set(self, name: str, value: str | None) -> None:
        if value is None:
            self.session.conf.unset(name)
        else:
            self.session.conf.set(name, value)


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
            yield
    except (PySparkException, Py4JError) as error:
        if isinstance(error.__context__, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        lines = [line for line in str(error).splitlines() if line.strip()] or [type(error).__name__]
        reason = lines[1].lstrip(": ") if isinstance(error, Py4JError) and len(lines) > 1 else lines[0]
        if "JAVA_GATEWAY_EXITED" in reason:
            reason = "Spark did not start. It needs Java 17 or later, on PATH or in JAVA_HOME."
        raise EngineError(reason.split(" SQLSTATE")[0]) from error


def _start(undo: ExitStack) -> SparkSession:
    """The master and all else come from Spark's own configuration."""
    from pyspark import SparkContext

    if SparkContext._active_spark_context:  # Another thread's.
        return SparkSession.builder.getOrCreate()
    session = SparkSession.builder.appName("basketsql").config("spark.ui.showConsoleProgress", "false").getOrCreate()
    undo.callback(session.stop)
    if hasattr(session, "_jsc"):
        session.sparkContext.setLogLevel("OFF")
    return session


def _type_name(kind: types.DataType) -> str:
    if isinstance(kind, types.ArrayType):
        return _type_name(kind.elementType) + "[]"
    return TYPES.get(re.split(r"\W", kind.simpleString())[0], "VARCHAR")
