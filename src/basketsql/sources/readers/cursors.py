"""Any DB-API cursor, or a SQLAlchemy result. Its rows are copied out as text, a batch at a time."""

import csv
from collections.abc import Mapping
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from basketsql.engines.steps import Local
from basketsql.errors import InputError
from basketsql.sources.parts import Part
from basketsql.sources.readers.delimited import copy_part
from basketsql.sources.readers.plaintext import temporary
from basketsql.sources.readers.sheets import cell_text

BATCH = 20_000


def cursor_part(steps: Local, name: str, cursor: Any) -> Part:
    if hasattr(cursor, "description"):
        names = [str(column[0]) for column in cursor.description or ()]
    else:
        names = list(cursor.keys()) if hasattr(cursor, "keys") and getattr(cursor, "returns_rows", True) else []
    if not names:
        raise InputError(f"{name} has no rows to read. Execute a query on it first, and give its whole result.")
    copy = temporary(steps, ".csv")
    with copy.open("w", encoding="utf-8", newline="") as target:
        writer = csv.writer(target)
        writer.writerow(["DuckDB takes its line ends from this first line"])
        while rows := cursor.fetchmany(BATCH):
            rows = [row.values() for row in rows] if isinstance(rows[0], Mapping) else rows
            writer.writerows([cell if type(cell) in (str, int) else _text(cell) for cell in row] for row in rows)
    return copy_part(name, names, copy)


def _text(cell: object) -> str:
    """A number's zeros after the point are no part of a key, and a zoned time is read in UTC."""
    if isinstance(cell, Decimal):
        return "" if cell.is_nan() else str(int(cell)) if cell.is_finite() and cell == int(cell) else f"{cell:f}"
    if isinstance(cell, datetime) and cell.tzinfo:
        cell = cell.astimezone(UTC).replace(tzinfo=None)
    return cell_text(bytes(cell) if isinstance(cell, memoryview | bytearray) else cell)
