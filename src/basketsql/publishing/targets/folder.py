"""A folder with a Parquet file for each table. All are written before any takes the place of an earlier one."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from glob import escape
from pathlib import Path

from basketsql.errors import EngineError, OutputError
from basketsql.publishing.targets import MARK
from basketsql.sqltext import Query, query, render
from basketsql.store.read import Store
from basketsql.store.replace import replacing

MARK_KEY = "comment"


def file_of(folder: Path, name: str) -> Path:
    return folder / f"{name}.parquet"


def write_files(folder: Path, store: Store, tables: Mapping[str, Query]) -> dict[str, int]:
    counts = {}
    with _made(folder), ExitStack() as renames:
        # The first to be written is the last to be renamed, so a new run.parquet shows that all the others are new.
        for name in sorted(tables, key=lambda name: name != "run"):
            file, rows = file_of(folder, name), tables[name]
            built = renames.enter_context(replacing(file, store))
            if file.exists():
                _check_is_ours(file, store)
                rows = query("output/targets/folder:with_earlier_columns", file=_as_pattern(file), rows=rows)
            settings = f"FORMAT parquet, KV_METADATA {render({MARK_KEY: MARK})}"
            ((counts[name],),) = store.engine.fetch(f"COPY {render(rows)} TO {render(str(built))} ({settings})")
    return {name: counts[name] for name in tables}


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """A folder that this makes is removed if nothing arrives in it."""
    if folder.is_dir():
        yield
        return
    if folder.exists():
        raise OutputError(f"{folder} is a file, not a folder. To publish into a DuckDB file, leave out the last /.")
    if not folder.parent.is_dir():
        raise OutputError(f"There is no folder {folder.parent} to make {folder.name} in.")
    try:
        folder.mkdir()
    except OSError as error:
        raise OutputError(f"Can't make the folder {folder}: {str(error.strerror).lower()}.") from error
    try:
        yield
    finally:
        with suppress(OSError):
            folder.rmdir()


def _check_is_ours(file: Path, store: Store) -> None:
    with suppress(EngineError):
        if store.fetch(query("output/targets/folder:is_marked", file=_as_pattern(file), key=MARK_KEY, mark=MARK)):
            return
    raise OutputError(
        f"{file} exists and was not published by basketsql, so nothing was published. Name another folder."
    )


def _as_pattern(file: Path) -> str:
    return escape(str(file.absolute()))
