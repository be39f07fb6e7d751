"""Turns frames into ids, and ids into frozensets. Names never reach SQL, so they stay just as they are."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from basketsql.mlxtend.exceptions import ArgumentError, FrameError

Array = NDArray[Any]
Cells = tuple[Array, Array, Array]
"""Rows, columns and values."""

BLOCK_CELLS = 1_000_000
"""A dense frame is read this many cells at a time, so that it is never copied whole."""


def check_frame(frame: object, name: str) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise ArgumentError(f"`{name}` is a pandas DataFrame, not {type(frame).__name__}.")


def column_names(frame: pd.DataFrame) -> list[Hashable]:
    if not frame.columns.is_unique:
        name = frame.columns[frame.columns.duplicated()][0]
        raise FrameError(f"Several columns are named {name!r}, so itemsets could not tell them apart.")
    return list(frame.columns)


def cells(frame: pd.DataFrame, null_values: bool) -> pd.DataFrame:
    """One row per cell that is true or null: basket, spelling (the column's position) and is_null."""
    row_type = np.min_scalar_type(len(frame))
    found = [(np.empty(0, row_type), np.empty(0, np.int32), np.empty(0, np.bool_))]
    for rows, columns, values in _not_zero(frame):
        is_null = pd.isna(values)
        if is_null.any() and not null_values:
            name = frame.columns[columns[is_null][0]]
            raise FrameError(f"NaN values are not permitted in the DataFrame when null_values=False. See {name!r}.")
        if (wrong := np.flatnonzero(values[~is_null] != 1)).size:
            raise FrameError(
                f"The allowed values for a DataFrame are True, False, 0, 1{', NaN' if null_values else ''}. "
                f"Found value {values[~is_null][wrong[0]]} in column {frame.columns[columns[~is_null][wrong[0]]]!r}."
            )
        found.append((rows.astype(row_type), columns.astype(np.int32), is_null))
    basket, spelling, is_null = (np.concatenate(parts) for parts in zip(*found, strict=True))
    return pd.DataFrame({"basket": basket, "spelling": spelling, "is_null": is_null}, copy=False)


def _not_zero(frame: pd.DataFrame) -> Iterator[Cells]:
    kinds: dict[object, list[int]] = {}
    for position, kind in enumerate(frame.dtypes):
        kinds.setdefault(kind, []).append(position)
    width = max(1, BLOCK_CELLS // max(1, len(frame)))
    for kind, positions in kinds.items():
        alike = frame if len(kinds) == 1 else frame.iloc[:, positions]
        if isinstance(kind, pd.SparseDtype) and not pd.isna(kind.fill_value) and kind.fill_value == 0:
            yield _sparse(alike, np.array(positions))
            continue
        for start in range(0, len(positions), width):
            rows, columns, values = _dense(alike.iloc[:, start : start + width].to_numpy())
            yield rows, np.array(positions[start : start + width])[columns], values


def _sparse(frame: pd.DataFrame, positions: Array) -> Cells:
    arrays = [column.array for _, column in frame.items()]
    rows = np.concatenate([array.sp_index.to_int_index().indices for array in arrays])
    columns = np.repeat(positions, [array.npoints for array in arrays])
    values = np.concatenate([array.sp_values for array in arrays])
    kept = _is_set(values)
    return rows[kept], columns[kept], values[kept]


def _dense(block: Array) -> Cells:
    """Scans in the order of memory; numpy is many times faster at that, and in one dimension."""
    if block.flags.f_contiguous:
        columns, rows = np.divmod(np.flatnonzero(_is_set(block.T)), max(1, block.shape[0]))
    else:
        rows, columns = np.divmod(np.flatnonzero(_is_set(block)), block.shape[1])
    return rows, columns, block[rows, columns]


def _is_set(values: Array) -> Array:
    if values.dtype == np.bool_:
        return values
    plain = np.where(pd.isna(values), np.nan, values) if values.dtype == object else values
    return np.asarray(plain != 0)


def id_lists(itemsets: Collection[frozenset[Hashable]], ids: dict[Hashable, int]) -> pa.Array:
    items = np.fromiter(map(ids.__getitem__, chain.from_iterable(itemsets)), np.int32)
    offsets = np.fromiter(chain([0], map(len, itemsets)), np.int64).cumsum()
    return pa.LargeListArray.from_arrays(offsets, items)


def frozensets(lists: pa.ChunkedArray, names: Sequence[Hashable]) -> Array:
    """An array of objects: for each list of ids, the set of their names."""
    named = objects(names)

    def each() -> Iterator[frozenset[Hashable]]:
        for chunk in lists.chunks:
            items = iter(named[chunk.flatten().to_numpy()])
            yield from (frozenset(islice(items, size)) for size in chunk.value_lengths().to_numpy().tolist())

    return np.fromiter(each(), object, len(lists))


def objects(things: Collection[object]) -> Array:
    """`np.array` would take tuples for a second dimension."""
    return np.fromiter(things, object, len(things))
