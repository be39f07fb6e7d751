"""A scratch folder that lasts for one run, however the run ends."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

PREFIX = ".basketsql-"
FRAME = "basketsql_frame"
"""The name under which a frame is visible to DuckDB while it is being loaded. It too lasts for one run."""


@contextmanager
def workspace(parent: Path | None = None) -> Iterator[Path]:
    """A private folder under `parent`, or under the system's temporary folder.

    A run holds a lock in its folder, which the system frees if the run is killed. That tells the next
    run which folders are abandoned.
    """
    parent = parent or Path(tempfile.gettempdir())
    for marker in parent.glob(f"{PREFIX}*/locked"):
        with suppress(sqlite3.Error):
            _lock(marker.parent).close()
            shutil.rmtree(marker.parent, ignore_errors=True)
    folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=parent)).absolute()
    try:
        with closing(_lock(folder)):
            (folder / "locked").touch()
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _lock(folder: Path) -> sqlite3.Connection:
    """SQLite is the standard library's one file lock that works on every system."""
    connection = sqlite3.connect(folder / "lock", timeout=0, check_same_thread=False)
    try:
        connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error:
        connection.close()
        raise
    return connection
