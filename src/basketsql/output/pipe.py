"""Takes lines of text from DuckDB as it makes them. Fetching rows would first gather all of them in memory."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from duckdb import DuckDBPyRelation

from basketsql.engines.workspace import workspace

BLOCK = 1 << 18


def pass_lines(lines: DuckDBPyRelation, receive: Callable[[bytes], None]) -> None:
    """Call `receive` with the texts of a one-column relation, in order, in blocks of whole lines."""
    if Path("/dev/fd").is_dir():
        _through_pipe(lines, receive)
    else:
        _through_file(lines, receive)


def _through_pipe(lines: DuckDBPyRelation, receive: Callable[[bytes], None]) -> None:
    from concurrent.futures import ThreadPoolExecutor

    reading, writing = os.pipe()
    # DuckDB stays on the main thread, where Ctrl-C reaches it.
    with ThreadPoolExecutor(1) as pool:
        pump = pool.submit(_pump, os.fdopen(reading, "rb"), receive)
        try:
            _copy(lines, f"/dev/fd/{writing}")
        finally:
            os.close(writing)
            pump.result()  # If the receiver failed, that is the cause of DuckDB's failure too.


def _through_file(lines: DuckDBPyRelation, receive: Callable[[bytes], None]) -> None:
    with workspace() as folder:
        _copy(lines, str(folder / "lines"))
        _pump((folder / "lines").open("rb"), receive)


def _copy(lines: DuckDBPyRelation, path: str) -> None:
    lines.write_csv(path, header=False, quotechar="", escapechar="", use_tmp_file=False)


def _pump(source: BinaryIO, receive: Callable[[bytes], None]) -> None:
    with source:
        while block := source.read(BLOCK):
            receive(block + source.readline())
