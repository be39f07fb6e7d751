"""Decides what a run reads when an engine or a URL is involved, and what the result calls it."""

import hashlib
import re
from dataclasses import dataclass

from basketsql.engines.choice import engine_name, is_spark_frame
from basketsql.engines.postgres.address import Address
from basketsql.engines.urls import without_login
from basketsql.errors import UsageError
from basketsql.options.reading import SourceOptions
from basketsql.options.running import ProfileOptions
from basketsql.sources.earlier import Earlier
from basketsql.sources.locate import Sources, beyond, resolve


@dataclass(frozen=True)
class InWarehouse:
    """The engine's own table or query, as --table or --query gives it."""


@dataclass(frozen=True)
class Stored:
    """Parquet at URLs that only Spark can open."""

    urls: list[str]


def sources_for(reading: ProfileOptions, earlier: Earlier | None) -> Sources:
    if not earlier:
        return _named(reading)
    is_alone = isinstance(reading.source, list) and not reading.source
    return beyond(earlier, Sources([], [], "") if is_alone else _named(reading))


def _named(reading: ProfileOptions) -> Sources:
    source, engine, url = reading.source, engine_name(reading), str(reading.engine)
    typed = [source] if isinstance(source, str) else source if isinstance(source, list) else []
    if source is None or (isinstance(source, list) and not source):
        if engine == "duckdb":
            raise UsageError("Name a source: a file, a folder, a postgresql:// URL, or a list that has baskets in it.")
        return _relation(str(Address.parse(url)) if engine == "postgres" else f"{engine}:", reading, InWarehouse())
    if engine == "postgres":
        raise UsageError("With --engine postgresql://..., give --table or --query in place of a source.")
    if engine == "spark" and typed and all(_is_stored(each) for each in typed):
        names = [without_login(each) for each in typed]
        return Sources([], names, _stem(names[0].rstrip("/").rpartition("/")[2].partition(".")[0]), Stored(typed))
    if any(_is_stored(each) and "://" not in str(each) for each in typed):
        raise UsageError("Parquet at a URL is read with --engine spark, and not together with local files.")
    sources = resolve(source)
    if engine == "spark" and not sources.files and not is_spark_frame(sources.data):
        raise UsageError("--engine spark reads Parquet or CSV files, --table, --query or a Spark DataFrame.")
    if engine == "duckdb" and is_spark_frame(sources.data):
        raise UsageError("A Spark DataFrame is mined on Spark: leave out engine='duckdb'.")
    return _relation(sources.names[0], reading, sources.data) if isinstance(sources.data, Address) else sources


def _is_stored(source: object) -> bool:
    return isinstance(source, str) and re.match(r"(file|hdfs|viewfs|s3a?|gs|abfss?|wasbs?|dbfs):/", source) is not None


def _relation(home: str, reading: SourceOptions, data: object) -> Sources:
    if reading.table:
        return Sources([], [f"{home}/{reading.table}"], _stem(reading.table.rpartition(".")[2]), data)
    if not reading.query:
        raise UsageError("Say what to read, with --table NAME or --query SQL.")
    digest = hashlib.sha256(reading.query.encode(errors="replace")).hexdigest()[:8]
    return Sources([], [f"{home}/query {digest}"], "query", data)


def _stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name).strip("_") or "baskets"
