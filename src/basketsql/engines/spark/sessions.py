"""Finds the session to work in: the given one, or else the active one, or else one of our own."""

import os
from contextlib import ExitStack

import pyspark
from pyspark.sql import SparkSession

from basketsql.engines.spark.classic import Classic
from basketsql.engines.spark.cluster import Spark, spark_errors
from basketsql.engines.spark.connect import Connect


def engine_for(session: SparkSession | None, scratch: str, is_shared: bool) -> Spark:
    undo = ExitStack()
    with ExitStack() as on_failure, spark_errors():
        on_failure.push(undo)
        session = session or SparkSession.getActiveSession() or _start(undo)
        engine = Classic(session, undo, scratch, is_shared) if _is_classic(session) else Connect(session, undo)
        on_failure.pop_all()
    return engine


def _is_classic(session: SparkSession) -> bool:
    return ".connect." not in type(session).__module__


def _start(undo: ExitStack) -> SparkSession:
    """The master, or SPARK_REMOTE, and all else come from Spark's own configuration."""
    builder = SparkSession.builder
    if getattr(getattr(pyspark, "SparkContext", None), "_active_spark_context", None):  # Another thread's.
        return builder.getOrCreate()
    if "SPARK_REMOTE" not in os.environ:
        builder = builder.appName("basketsql").config("spark.ui.showConsoleProgress", "false")
    session = builder.getOrCreate()
    undo.callback(session.stop)
    if _is_classic(session):
        session.sparkContext.setLogLevel("OFF")
    return session
