"""A Spark Connect session. The client sees no folder of the server's, so scratch tables go into the current schema."""

from contextlib import ExitStack, suppress

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession

from basketsql.engines.spark.cluster import Spark, spark_errors


class Connect(Spark):
    def __init__(self, session: SparkSession, undo: ExitStack) -> None:
        super().__init__(session, undo)
        self._tables: set[str] = set()
        session.addTag(self._name)
        undo.callback(session.removeTag, self._name)

    def create(self, table: str, query: str) -> int:
        with spark_errors():
            self._tables.add(table)
            self.session.sql(query).write.saveAsTable(table)
            return self.session.table(table).count()

    def view(self, rows: DataFrame, name: str | None = None) -> str:
        """Dropping a view would uncache a DataFrame with the very same plan."""
        return super().view(rows.where("TRUE"), name)

    def expect(self, rows: int) -> None:
        """The server sizes its own shuffles."""

    def drop(self, table: str) -> None:
        with spark_errors():
            self.session.sql(f"DROP {'VIEW' if table in self._views else 'TABLE'} IF EXISTS {table}")
        self._views.discard(table)
        self._tables.discard(table)

    def _tidy(self) -> None:
        self.session.interruptTag(self._name)
        for table in [*self._views, *self._tables]:
            self.drop(table)

    def _change(self, name: str, value: str) -> None:
        """A serverless service refuses most settings."""
        with suppress(PySparkException):
            super()._change(name, value)
