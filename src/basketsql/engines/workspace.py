"""A scratch folder and a lock that last for one run, however the run ends."""

import os
import re
import shutil
import socket
import sqlite3
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from basketsql.errors import OutputError

PREFIX = ".basketsql-"
FRAME = "basketsql_frame"
"""The name under which a frame is visible to DuckDB while it is being loaded. It too lasts for one run."""

_SPILL = f".spill-{zlib.crc32(os.fsencode(socket.gethostname())):08x}-"
_WRITING = ".basketsql-lock"
_OURS = {"lock", "locked", "result.duckdb", "spill"}
_SECONDS_TO_LOCK = 60
MINUTES_TO_WAIT = 60
_HELD: set[tuple[int, Path]] = set()
"""A thread that waited for its own lock would wait in vain."""


@contextmanager
def workspace(parent: Path | None = None) -> Iterator[Path]:
    """A private folder under `parent`, or under the system's temporary folder.

    A run holds a lock in its folder, which the system frees if the run is killed. That tells the next
    run which folders are abandoned.
    """
    folder = Path(tempfile.mkdtemp(prefix=PREFIX, dir=_swept(parent)))
    try:
        with closing(_lock(folder / "lock")):
            (folder / "locked").touch()
            yield folder
    finally:
        _remove(folder)


@contextmanager
def only_writer(file: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Wait until no other run is making the file, and keep them waiting. The system frees a killed run's lock."""
    path, deadline = file.with_name(f".{file.name}{_WRITING}"), time.monotonic() + 60 * MINUTES_TO_WAIT
    holder = (threading.get_ident(), path)
    while not (lock := _lock_if_free(path)):
        if holder in _HELD or time.monotonic() > deadline:
            raise OutputError(f"Another run is still making {file}, so this one changed nothing. Run it again later.")
        on_wait()
        time.sleep(0.2)
    _HELD.add(holder)
    try:
        yield
    finally:
        _HELD.remove(holder)
        _release(path, lock)


def _release(path: Path, lock: sqlite3.Connection) -> None:
    with closing(lock), suppress(OSError):
        path.unlink()


def _lock_if_free(path: Path) -> sqlite3.Connection | None:
    """Its last holder removes the file, so a lock counts only if the same file is there before and after."""

    def identity() -> object:
        with suppress(FileNotFoundError):
            found = path.stat()
            return found.st_ino, found.st_ctime_ns
        return None

    while True:
        before = identity()
        try:
            lock = _lock(path)
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                return None
            raise OutputError(f"Can't write in {path.parent}: {error}.") from error
        if before and before == identity():
            return lock
        lock.close()


def spill_folder(parent: Path | None = None) -> Path:
    """A name for a folder that DuckDB makes only if a query outgrows memory, and removes with the connection.

    It can hold no lock, so its name says which machine and process it belongs to.
    """
    return _swept(parent) / f"{_SPILL}{os.getpid()}-{os.urandom(8).hex()}"


def _swept(parent: Path | None) -> Path:
    """The place for scratch folders, without what killed processes left there."""
    parent = (parent or Path(tempfile.gettempdir())).absolute()
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError, sqlite3.Error):
            if _was_in_use(folder):
                _lock(folder / "lock").close()
                _remove(folder)
    for path in parent.glob(f".*{_WRITING}"):
        with suppress(OutputError):
            if lock := _lock_if_free(path):
                _release(path, lock)
    for folder in parent.glob(f"{_SPILL}*"):
        if (owner := re.match(rf"{_SPILL}(\d{{1,9}})-", folder.name)) and _has_ended(int(owner[1])):
            shutil.rmtree(folder, ignore_errors=True)
    return parent


def _was_in_use(folder: Path) -> bool:
    """Not if it is someone else's folder of a like name, or a new one whose run is about to lock it."""
    names = {path.name for path in folder.iterdir()}
    if folder.is_symlink() or (names and not names & _OURS):
        return False
    return bool(names - {"lock"}) or time.time() - folder.stat().st_mtime > _SECONDS_TO_LOCK


def _has_ended(process: int) -> bool:
    try:
        if os.name == "posix":  # On Windows, this would send Ctrl-C.
            os.kill(process, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def _remove(folder: Path) -> None:
    """The lock goes last, so that a folder that is half removed is still known as ours."""
    with suppress(OSError):
        for path in set(folder.iterdir()) - {folder / "lock"}:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.rmtree(folder, ignore_errors=True)


def _lock(file: Path) -> sqlite3.Connection:
    """SQLite is the standard library's one file lock that works on every system."""
    connection = sqlite3.connect(file, timeout=0, check_same_thread=False)
    try:
        connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error:
        connection.close()
        raise
    return connection
