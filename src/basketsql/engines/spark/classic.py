"""A classic session, on the driver. A scratch table is a folder of Parquet under a temporary view."""

import time
from contextlib import ExitStack
from typing import Any

from pyspark.sql import Observation, SparkSession, functions

from basketsql.engines.spark.cluster import Spark, spark_errors, without_globs
from basketsql.errors import UsageError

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


class Classic(Spark):
    def __init__(self, session: SparkSession, undo: ExitStack, scratch: str, is_shared: bool) -> None:
        self._context = session.sparkContext
        if not is_shared and not str(self._context.master).startswith("local"):
            raise UsageError("On a cluster, add --scratch with a folder or URL that every executor can write to.")
        super().__init__(session, undo)
        self._folder, self._rows = f"{scratch.rstrip('/')}/{self._name}", 0
        for name, value in {**PREFERRED, PARTITIONS: str(self._context.defaultParallelism)}.items():
            if name not in self._own:
                self._change(name, value)
        self._context.addJobTag(self._name)
        undo.callback(self._context.removeJobTag, self._name)

    def create(self, table: str, query: str) -> int:
        written, folder = Observation(), f"{self._folder}/{table}"
        with spark_errors():
            rows = self.session.sql(query)
            rows.observe(written, functions.count("*").alias("rows")).write.options(**WRITING).parquet(folder)
            self.view(self.session.read.schema(rows.schema).parquet(without_globs(folder)), table)
            count = int(written.get["rows"])
        self.expect(count)
        return count

    def expect(self, rows: int) -> None:
        """Size the shuffles for the largest table so far. Spark's 200 partitions suit few jobs."""
        if PARTITIONS not in self._own and rows > self._rows:
            self._rows, cores = rows, self._context.defaultParallelism
            self.session.conf.set(PARTITIONS, str(cores * (1 + rows // (cores * ROWS_PER_PARTITION))))

    def drop(self, table: str) -> None:
        with spark_errors():
            self._forget(table)
            self._delete(f"{self._folder}/{table}")

    def _tidy(self) -> None:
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
