"""Python's sources: frames, Arrow tables and streams, relations of another connection, and lists of baskets."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import duckdb

from basketsql.engines.duckdb import translated_errors
from basketsql.engines.steps import Local
from basketsql.engines.workspace import FRAME
from basketsql.errors import InputError
from basketsql.sources.fields import Field
from basketsql.sources.parts import Part, describe
from basketsql.sources.readers.cursors import cursor_part
from basketsql.sources.readers.plaintext import temporary
from basketsql.sources.readers.sheets import cell_text
from basketsql.sources.readers.structured import parquet_part
from basketsql.sources.readers.tidy import write_lists
from basketsql.sqltext import Name, Table, query, render


def frame_part(steps: Local, name: str, data: Any) -> Part:
    if isinstance(data, list):
        return _baskets(steps, name, data)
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
            mended[name] = frame[name].map(_cell, na_action="ignore")
    if mended:
        frame = pd.DataFrame({name: mended.get(name, column) for name, column in frame.items()})
    return frame, names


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
