"""Publishes a result's findings as flat tables: chooses their rows, and the kind of place that `--to` names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path

from basketsql.analyses import QUESTIONS
from basketsql.analyses.recommend.options import SUGGESTIONS
from basketsql.engines.postgres.address import Address, is_address
from basketsql.errors import EngineError, OutputError, UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Count, Listener, Option, Options
from basketsql.passing_on import passed_on
from basketsql.publishing.targets import opening
from basketsql.publishing.targets.database import Database, write_tables
from basketsql.publishing.targets.duckdb import File
from basketsql.publishing.targets.folder import write_files
from basketsql.queries.context import Context
from basketsql.sqltext import Name, Query, aliased, expression, query, select
from basketsql.store.read import Store
from basketsql.store.replace import EXPORTS

SCHEMA = "basketsql"


@dataclass(repr=False, eq=False)
class PublishOptions(Options):
    to: kinds.File = Option(
        "A DuckDB file, a folder for Parquet files, or a postgresql:// URL.", "FILE|FOLDER/|URL", kinds.path
    )
    _: KW_ONLY
    schema: kinds.Word = Option(f"In a database. Default: {SCHEMA}.", "NAME", kinds.text("", "").check, SCHEMA)
    limit: Count = kinds.count("N", f"Suggestions for each item. Default: {SUGGESTIONS}.")
    on_note: Listener = kinds.python("Called with each remark, in place of a warning.")

    def __post_init__(self) -> None:
        if not self.to:
            raise UsageError("Say where to publish, with --to FILE.duckdb, --to FOLDER/ or --to postgresql://...")
        if len(self.schema.encode()) > 63:
            raise UsageError("--schema is a name of at most 63 bytes.")


def publish(store: Store, options: PublishOptions) -> dict[str, int]:
    assert options.to
    to, folder = os.fspath(options.to), folder_named(options.to)
    if folder:
        options.refuse("a folder, whose files are named after the tables", "schema")
    elif not is_address(to):
        _check_file(to, store)
    with Context(store, on_note=options.on_note) as context, store.working():
        tables = {name: _finite(store, rows) for name, rows in _tables(context, options.limit).items()}
        try:
            if folder:
                return write_files(folder, store, tables)
            with _database(to, options.schema, store) as database:
                counts = write_tables(database, store, tables)
        except EngineError as error:
            raise OutputError(f"Nothing was published: {error.reason.splitlines()[0]}") from None
    for note in database.notes:
        context.warn(note)
    return counts


def folder_named(to: str | PathLike[str]) -> Path | None:
    """A folder exists, or ends in a slash. A `Path` drops its slash, so a new one without an extension is one too."""
    text = os.fspath(to)
    if is_address(text) or "://" in text:
        return None
    path = Path(text).expanduser()
    is_bare_path = isinstance(to, PathLike) and not path.suffix and not path.exists()
    return path if text.endswith(("/", os.sep)) or path.is_dir() or is_bare_path else None


def _tables(context: Context, limit: int | None) -> dict[str, Query]:
    shown = passed_on(context)
    tables: dict[str, Query] = {}
    for question in QUESTIONS:
        if question.published and not question.lack(context.run):
            tables |= question.published(context, shown, limit)
    now = str(datetime.now(UTC).replace(tzinfo=None))
    return tables | {
        "items": query("output/published:items", named=shown.items),
        "run": query("output/published:run", now=now),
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
        from basketsql.publishing.targets import postgres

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
