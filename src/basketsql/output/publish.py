"""Publishes a result's findings as flat tables: chooses their rows, and the kind of place that `--to` names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from warnings import warn

from basketsql.analysis.recommend import Recommender
from basketsql.analysis.testing import need_evidence
from basketsql.engines.postgres.address import Address, is_address
from basketsql.errors import EngineError, OutputError, UsageError
from basketsql.options.asking import PublishOptions, RecommendOptions
from basketsql.output.passing_on import passed_on
from basketsql.output.targets import opening
from basketsql.output.targets.database import Database, write_tables
from basketsql.output.targets.duckdb import File
from basketsql.output.targets.folder import write_files
from basketsql.sqltext import Name, Query, Table, aliased, expression, query, select
from basketsql.store.measures import SIDES
from basketsql.store.read import Store
from basketsql.store.replace import EXPORTS


def publish(store: Store, options: PublishOptions) -> dict[str, int]:
    assert options.to
    to, folder = os.fspath(options.to), folder_named(options.to)
    if folder:
        options.refuse("a folder, whose files are named after the tables", "schema")
    elif not is_address(to):
        _check_file(to, store)
    with store.leaving(), store.working():
        tables = {name: _finite(store, rows) for name, rows in _tables(store, options).items()}
        try:
            if folder:
                return write_files(folder, store, tables)
            with _database(to, options.schema, store) as database:
                counts = write_tables(database, store, tables)
        except EngineError as error:
            raise OutputError(f"Nothing was published: {error.reason.splitlines()[0]}") from None
    for note in database.notes:
        if options.on_note:
            options.on_note(note)
        else:
            warn(note, stacklevel=4)
    return counts


def folder_named(to: str | PathLike[str]) -> Path | None:
    """A folder exists, or ends in a slash. A `Path` drops its slash, so a new one without an extension is one too."""
    text = os.fspath(to)
    if is_address(text) or "://" in text:
        return None
    path = Path(text).expanduser()
    is_bare_path = isinstance(to, PathLike) and not path.suffix and not path.exists()
    return path if text.endswith(("/", os.sep)) or path.is_dir() or is_bare_path else None


def _tables(store: Store, options: PublishOptions) -> dict[str, Query]:
    need_evidence(store)
    shown = passed_on(store)
    sides = {side: expression("output/text:item_set", value=Name(side, "r")) for side in (*SIDES, "items")}
    items, value = sides.pop("items"), Name("value", "r") if store.run.holds_values else None
    asked = RecommendOptions(each_item=True, limit=options.limit, on_note=options.on_note)
    return {
        "rules": query("output/published:rules", rules=Table("rules"), **sides),
        "rule_items": query("output/published:rule_items"),
        "shortlist": query("output/published:rules", rules=Table("shortlist"), **sides),
        "bundles": query("output/published:bundles", items=items, value=value, **sides),
        "bundle_items": query("output/published:bundle_items"),
        "items": query("output/published:items", named=shown.items),
        "recommendations": query(
            "output/published:recommendations", offers=Recommender(store, asked, shown).for_each_item()
        ),
        "run": query("output/published:run", now=str(datetime.now(UTC).replace(tzinfo=None))),
    }


def _finite(store: Store, rows: Query) -> Query:
    """With null for a number that is infinite or undefined, which BI tools can't read or average."""
    columns = [
        aliased(expression("output/text:finite", value=Name(name)), name) if kind in ("FLOAT", "DOUBLE") else name
        for name, kind in store.engine.columns(store.render(rows))
    ]
    return select(rows, columns)


def _check_file(to: str, store: Store) -> None:
    path = Path(to).expanduser()
    if "://" in to or path.suffix.lower() in EXPORTS:
        raise UsageError(
            "--to is a DuckDB file such as company.duckdb, a folder for Parquet files such as tables/, "
            "or a postgresql:// URL."
        )
    if path.exists() and os.path.samestat(path.stat(), store.opened_as):
        raise _a_result(to)


@contextmanager
def _database(to: str, schema: str, store: Store) -> Iterator[Database]:
    if is_address(to):
        address = Address.parse(to)
        from basketsql.output.targets import postgres

        with postgres.connected(address, schema, store) as server:
            yield server
        return
    with opening.connected(Path(to).expanduser().absolute()) as connection:
        file = File(connection, schema, store)
        if file.is_result():
            raise _a_result(to)
        yield file


def _a_result(to: str) -> OutputError:
    return OutputError(f"{to} is a result, which `mine` may replace. Publish to a database of your own.")
