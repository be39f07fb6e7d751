"""Connects to the DuckDB file that is published to, and leaves any lock that the caller has on it in place.

Closing any descriptor of a file frees all of a process's locks on it, so the file is not looked into beforehand.
"""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from basketsql.engines.duckdb import SETTINGS, translated_errors
from basketsql.errors import OutputError

_OR_A_FOLDER = "or publish Parquet files with --to FOLDER/, which can be replaced while they are being read."


@contextmanager
def connected(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A file that this makes is removed if the block fails."""
    is_new = not path.exists()
    if is_new and not path.parent.is_dir():
        raise OutputError(f"There is no folder {path.parent}.")
    if not (is_new or path.is_file()):
        raise _no_database(path)
    with translated_errors():
        connection = _connect(path, is_new)
    try:
        with connection:
            yield connection
    except BaseException:
        if is_new:
            path.unlink(missing_ok=True)
        raise


def _connect(path: Path, is_new: bool) -> duckdb.DuckDBPyConnection:
    settings = {name: value for name, value in SETTINGS.items() if is_new or name != "storage_compatibility_version"}
    try:
        with suppress(duckdb.ResourceInUseException):
            # Without the prefix, DuckDB would open and close the file to learn its kind.
            return duckdb.connect(f"duckdb:{path}", config=dict(settings))
        return _shared(path)
    except (duckdb.ConnectionException, duckdb.ResourceInUseException):
        raise OutputError(
            f"Nothing was published: this program has {path} open read-only, with settings of its own or by ATTACH, "
            f"so it can't be written. Close it there first, {_OR_A_FOLDER}"
        ) from None
    except duckdb.IOException as error:
        if "not a valid DuckDB database" in str(error):
            raise _no_database(path) from None
        if re.search("Conflicting lock|Could not set lock|already open|used by another process", str(error)):
            holder = re.search(r"(?:held|open) in\s+(.+? \(PID \d+\))", str(error))
            raise OutputError(
                f"Nothing was published: {path} is open in {holder[1] if holder else 'another program'}, and a DuckDB "
                f"file can't be written while another program has it open, even to read. Close it there, {_OR_A_FOLDER}"
            ) from None
        raise


def _shared(path: Path) -> duckdb.DuckDBPyConnection:
    """A further connection to a file that this process has open.

    If the caller connected to it, nothing is opened. If the caller attached it, DuckDB looks into the file before it
    refuses, and so frees the lock. There is no way to ask it which of the two holds.
    """
    try:
        return duckdb.connect(path)
    except duckdb.ResourceInUseException:
        _lock_again(path)
        raise


def _lock_again(path: Path) -> None:
    """The descriptor is never closed. The lock ends as the caller's would have, when the caller closes the file."""
    if sys.platform != "win32":  # There a lock belongs to its descriptor, and was not freed.
        import fcntl

        try:
            fcntl.lockf(os.open(path, os.O_RDWR), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:  # Others read it too, or we may only read it.
            fcntl.lockf(os.open(path, os.O_RDONLY), fcntl.LOCK_SH | fcntl.LOCK_NB)


def _no_database(path: Path) -> OutputError:
    return OutputError(f"{path} is not a DuckDB file.")
