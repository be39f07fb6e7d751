"""Which engine a run uses, what that engine refuses, and how it is started."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from basketsql.engines.base import ABILITIES
from basketsql.engines.postgres.address import Address, is_address
from basketsql.engines.site import Warehouse
from basketsql.engines.urls import is_url, spark_url
from basketsql.errors import UsageError
from basketsql.options.running import ProfileOptions
from basketsql.words import flag, needs_extra


def engine_name(options: ProfileOptions) -> str:
    """A mistyped value is not repeated, since it may hold a password."""
    if is_address(options.engine):
        return "postgres"
    if options.engine not in (None, "duckdb", "spark"):
        raise UsageError("--engine is duckdb, spark or a postgresql:// URL.")
    return options.engine or ("spark" if is_spark_frame(options.source) else "duckdb")


def is_spark_frame(source: object) -> bool:
    return type(source).__module__.startswith("pyspark.sql.") and hasattr(type(source), "sparkSession")


def refuse_unhonoured(options: ProfileOptions) -> None:
    can, given = ABILITIES[engine_name(options)], options.given()
    if "algorithm" in given and not can.grows_trees:
        raise UsageError(f"--algorithm {given['algorithm']} runs on DuckDB only, not on {can.title}.")
    if given.get("plan") == "tree" and not can.grows_trees:
        raise UsageError(f"--plan tree runs on DuckDB only. On {can.title}, the plans are lists and bitmaps.")
    for option in given.keys() & can.refused.keys():
        raise UsageError(f"{flag(option)} does not apply to {can.title}. {can.refused[option]}")
    if is_url(options.scratch) and not can.takes_scratch_url:
        raise UsageError("--scratch takes a URL only with --engine spark. Name a folder of this machine.")


def scratch_url(options: ProfileOptions) -> str | None:
    """Spark's scratch space, where that is no folder of this machine."""
    return str(options.scratch) if is_url(options.scratch) else None


def start(options: ProfileOptions, folder: Path) -> Warehouse | None:
    """None for DuckDB. `folder` is the run's local scratch space."""
    name = engine_name(options)
    return None if name == "duckdb" else _WAREHOUSES[name](options, folder)


def _postgres(options: ProfileOptions, folder: Path) -> Warehouse:
    address = Address.parse(str(options.engine))
    from basketsql.engines.postgres.server import Postgres

    return Postgres(address)


def _spark(options: ProfileOptions, folder: Path) -> Warehouse:
    if not all(map(find_spec, ("pyspark", "pyarrow", "pandas"))):
        raise UsageError(needs_extra("Spark", "spark"))
    from basketsql.engines.spark.sessions import engine_for

    frame: Any = options.source
    session = frame.sparkSession if is_spark_frame(frame) else None
    scratch = scratch_url(options) or spark_url(folder.absolute())
    return engine_for(session, scratch, is_shared=bool(options.scratch))


_WAREHOUSES = {"postgres": _postgres, "spark": _spark}
