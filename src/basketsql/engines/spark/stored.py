"""Refuses Parquet at a URL whose files hold rows that are no part of the data.

It asks only through Spark's reader, which Spark Connect has too. That lists no hidden file, but tells if one exists.
"""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from pyspark.sql import SparkSession

from basketsql.engines.spark.cluster import spark_errors, without_globs
from basketsql.engines.urls import TABLE_FORMATS, without_login
from basketsql.errors import EngineError, InputError


def refuse_stale_rows(session: SparkSession, urls: list[str]) -> None:
    folders, writes = set(), set()
    for file in session.read.load(urls, "binaryFile", recursiveFileLookup=True).inputFiles():
        url = urlsplit(file)
        home, path = f"{url.scheme}://{url.netloc}", PurePosixPath(unquote(url.path))
        above = [home + str(folder).rstrip("/") for folder in path.parents]
        folders.update(above)
        transaction = re.search(r"-tid-(\d+)-", path.name)
        writes.add((above[0], transaction[1] if transaction else "*"))
    for pattern in sorted(set(map(_any_partition, folders))):
        for name, marker in TABLE_FORMATS.items():
            if _exists(session, f"{pattern}/{marker}"):
                raise InputError(
                    f"{without_login(pattern)} is a table of {name}, whose files also hold deleted rows. Give its name "
                    f"with --table, or read it as {name} in Spark and give the DataFrame to basketsql.mine."
                )
    patterns = {_any_partition(folder) for folder, _ in writes}
    marked = {pattern for pattern in patterns if _exists(session, f"{pattern}/_started_*")}
    for folder, number in sorted(writes):
        if _any_partition(folder) in marked and _is_uncommitted(session, without_globs(folder), number):
            raise InputError(
                f"{without_login(folder)} holds parts of a write that Databricks started and never committed. Wait "
                "for that job to end, or remove its parts with VACUUM, or give the table's name with --table."
            )


def _any_partition(folder: str) -> str:
    """One pattern for all the partitions of a table, which may be thousands."""
    return re.sub(r"=[^/]*", "=*", without_globs(folder))


def _is_uncommitted(session: SparkSession, folder: str, number: str) -> bool:
    return not _exists(session, f"{folder}/_committed_{number}") and _exists(session, f"{folder}/_started_{number}")


def _exists(session: SparkSession, pattern: str) -> bool:
    """No too where we may not look, as is usual above the folder that was named."""
    try:
        with spark_errors():
            session.read.load(pattern, "binaryFile", recursiveFileLookup=True).inputFiles()
    except EngineError:
        return False
    return True
