"""Ctrl-C: the first stops the work, which then tidies up. The second ends the process, whatever it is doing.

Python sees a signal only between DuckDB's tasks, and some queries are one task. So a thread listens too.
"""

import os
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

import duckdb

OUTCOME = "basketsql.outcome"
"""In click's `meta`: what a command that writes to a database can say of its work."""

STATUS = 130

asked = Event()
"""Set by a signal to stop. A library may turn the KeyboardInterrupt into an error of its own."""

_connections: list[duckdb.DuckDBPyConnection] = []


@contextmanager
def heeded() -> Iterator[None]:
    """For the life of the process: afterwards a signal ends it at once, with no traceback."""
    signals = [each for each in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(each) != signal.SIG_IGN]
    listening, waking = socket.socketpair()
    waking.setblocking(False)
    signal.set_wakeup_fd(waking.detach())
    Thread(target=_watch, args=[listening], daemon=True).start()
    try:
        try:
            for each in signals:
                signal.signal(each, _raise)
            yield
        finally:
            for each in signals:
                signal.signal(each, signal.SIG_DFL)
    except KeyboardInterrupt:
        raise SystemExit(STATUS) from None


@contextmanager
def stopping(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """A signal stops any query on it."""
    _connections.append(connection)
    try:
        yield
    finally:
        _connections.remove(connection)


def _raise(number: int, frame: object) -> None:
    asked.set()
    raise KeyboardInterrupt


def _watch(listening: socket.socket) -> None:
    listening.recv(1)
    listening.settimeout(0.1)
    while True:  # Again and again, since DuckDB forgets an interruption when a query begins.
        for connection in list(_connections):
            with suppress(duckdb.Error):
                connection.interrupt()
        with suppress(TimeoutError):
            if signal.SIGINT in listening.recv(1):
                os._exit(STATUS)
