"""Python's sources: frames, Arrow tables and streams, relations of another connection, and lists of baskets."""

import glob
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import duckdb

from basketsql.engines.duckdb import translated_errors
from basketsql.engines.steps import Local
from basketsql.engines.workspace import FRAME
from basketsql.errors import InputError
from basketsql.sources.fields import TEXT, Field, value
from basketsql.sources.locate import is_table
from basketsql.sources.parts import Part, describe
from basketsql.sources.readers.cursors import cursor_part
from basketsql.sources.readers.plaintext import temporary
from basketsql.sources.readers.sheets import cell_text
from basketsql.sources.readers.structured import parquet_part
from basketsql.sources.readers.tidy import write_lists
from basketsql.sqltext import Name, Table, aliased, expression, phrase, query, render, select

MOST_FIELDS = 200
"""Dictionaries with more keys than this among them are no records."""


def frame_part(steps: Local, name: str, data: Any) -> Part:
    if isinstance(data, list):
        return _baskets(steps, name, data)
    if isinstance(data, chain):
        return _chunks(steps, name, data)
    if isinstance(data, duckdb.DuckDBPyRelation):  # It can run only on its own connection.
        copy = temporary(steps, ".parquet")
        with translated_errors():
            huge = [
                own for own, kind in zip(data.columns, data.types, strict=True) if str(kind).lstrip("U") == "HUGEINT"
            ]
            exact = ", ".join(f"CAST({render(Name(own))} AS VARCHAR) AS {render(Name(own))}" for own in huge)
            (data.project(f"* REPLACE ({exact})") if huge else data).write_parquet(str(copy))
        return parquet_part(steps, name, copy)
    if hasattr(data, "fetchmany"):
        return cursor_part(steps, name, data)
    names: list[str] = []
    if hasattr(data, "iloc"):
        data, names = _from_pandas(data)
    elif hasattr(data, "__arrow_c_stream__") and not hasattr(data, "__len__"):
        return _stream(steps, name, data)
    elif hasattr(data, "collect_schema"):
        data = data.lazy().collect()
    if not names and hasattr(data, "rename_columns"):
        names = data.column_names
        data = data.rename_columns([f"column{at}" for at in range(len(names))])
    with translated_errors():
        steps.engine.connection.register(FRAME, data)
    fields = describe(steps, name, Table(FRAME))
    if names:  # DuckDB would rename one of Tea and tea.
        fields = [replace(field, name=own.strip()) for field, own in zip(fields, names, strict=True)]
    return Part(name, Table(FRAME), fields)


def _chunks(steps: Local, name: str, chunks: Iterable[Any]) -> Part:
    """Frames as one table, matched by column name. Each goes to a file before the next is fetched."""
    columns: dict[tuple[str, int], str] = {}
    files = []
    for number, chunk in enumerate(chunks, 1):
        if not is_table(chunk):
            raise InputError(f"Part {number} of the source is {chunk!r:.60}, where a frame is expected.")
        part = frame_part(steps, name, chunk)
        seen, selected = Counter[str](), [aliased(number, "chunk")]
        for field, sql in zip(part.fields, _telling(steps, part), strict=True):
            seen[field.name] += 1
            column = columns.setdefault((field.name, seen[field.name]), f"column{len(columns)}")
            if sql is not None:
                selected.append(aliased(sql, column))
        copy = temporary(steps, ".parquet")
        steps.engine.fetch(f"COPY ({steps.render(select(part.relation(), selected))}) TO {render(str(copy))}")
        files.append(glob.escape(str(copy)))
    reader = query("load/files:chunks", files=files)
    found = {field.name: field for field in describe(steps, name, reader)}
    empty = Field("", TEXT, value("text", value=None))
    return Part(name, reader, [replace(found.get(column, empty), name=own) for (own, _), column in columns.items()])


def _telling(steps: Local, part: Part) -> list[object]:
    """Each column without what gaps do to its type: None if it is empty, and integers where NaN made them floats."""
    tests: list[object] = []
    for field in part.fields:
        exact = 2**24 if field.type == "FLOAT" else 10**15
        is_whole = expression("load/files:is_whole", value=field.sql, exact=exact) if field.is_float else False
        tests += [phrase("count($value) > 0", value=field.comparable()), is_whole]
    row = steps.engine.fetch(steps.render(select(part.relation(), tests)))[0]
    columns: list[object] = []
    for field, is_filled, are_whole in zip(part.fields, row[::2], row[1::2], strict=True):
        sql = phrase("CAST($value AS BIGINT)", value=field.comparable()) if are_whole else field.sql
        if field.type.endswith("HUGEINT"):  # Parquet would round it.
            sql = field.text()
        columns.append(sql if is_filled else None)
    return columns


def _stream(steps: Local, name: str, data: Any) -> Part:
    """It can be read only once, so its batches go to a file."""
    import pyarrow
    import pyarrow.parquet

    batches, copy = pyarrow.RecordBatchReader.from_stream(data), temporary(steps, ".parquet")
    numbered = pyarrow.schema(field.with_name(f"column{at}") for at, field in enumerate(batches.schema))
    with pyarrow.parquet.ParquetWriter(copy, numbered) as writer:
        for batch in batches:
            writer.write_batch(batch.rename_columns(numbered.names))
    part = parquet_part(steps, name, copy)
    named = zip(part.fields, batches.schema.names, strict=True)
    return replace(part, fields=[replace(field, name=own.strip()) for field, own in named])


def _from_pandas(frame: Any) -> tuple[Any, list[str]]:
    """DuckDB reads neither an index, such as a crosstab's, nor sparse columns, sets or mixed types."""
    import pandas as pd

    if levels := [level for level in frame.index.names if level is not None and level not in frame.columns]:
        frame = frame.reset_index(levels)
    parts = [name if isinstance(name, tuple) else (name,) for name in frame.columns]
    names = [next(filter(None, map(cell_text, reversed(name))), "") for name in parts]
    frame = frame.set_axis([f"column{at}" for at in range(len(names))], axis=1)
    mended = {}
    for name, dtype in frame.dtypes.items():
        if isinstance(dtype, pd.SparseDtype):
            mended[name] = frame[name].sparse.to_dense()
        elif isinstance(dtype, pd.PeriodDtype | pd.IntervalDtype):
            mended[name] = frame[name].map(str, na_action="ignore")
        elif dtype.kind == "O" and pd.api.types.infer_dtype(frame[name]).startswith(("mixed", "unknown")):
            mended[name] = pd.Series(_alike(list(frame[name].map(_cell, na_action="ignore"))), frame.index, object)
    if mended:
        frame = pd.DataFrame({name: mended.get(name, column) for name, column in frame.items()})
    return frame, names


def _alike(cells: list[Any]) -> list[Any]:
    """Dictionaries with the same keys at every depth, since only those are records to DuckDB."""
    if lists := [cell for cell in cells if isinstance(cell, list)]:
        entries = iter(_alike(list(chain.from_iterable(lists))))
        return [list(islice(entries, len(cell))) if isinstance(cell, list) else cell for cell in cells]
    records = [cell for cell in cells if isinstance(cell, dict)]
    keys = dict.fromkeys(chain.from_iterable(records))
    if not 0 < len(keys) <= MOST_FIELDS:
        return cells
    rows = zip(*(_alike([record.get(key) for record in records]) for key in keys), strict=True)
    return [dict(zip(keys, next(rows), strict=True)) if isinstance(cell, dict) else cell for cell in cells]


def _is_collection(cell: object) -> bool:
    return isinstance(cell, Iterable) and not isinstance(cell, str | bytes | Mapping)


def _cell(cell: Any) -> object:
    if _is_collection(cell):
        return [each if isinstance(each, Mapping) else _item(each) for each in cell]
    return cell if isinstance(cell, Mapping) else cell_text(cell)


def _item(item: object) -> str:
    return "" if type(item).__name__ in ("NAType", "NaTType") else cell_text(item)


def _baskets(steps: Local, name: str, baskets: list[Any]) -> Part:
    def texts(number: int, basket: Any) -> list[str]:
        if not _is_collection(basket):
            raise InputError(f"Basket {number} is {basket!r:.60}, where a list of items is expected.")
        return [item if type(item) is str else _item(item) for item in basket]

    copy = temporary(steps, ".jsonl")
    with copy.open("w", encoding="utf-8") as target:
        write_lists((texts(*each) for each in enumerate(baskets, 1)), target, keep_empty=True)
    fields = [Field("items", "VARCHAR[]", Name("cells"))]
    return Part(name, query("load/files:json_lists"), fields, copy, is_slow=True, sample=[])
