"""The functions of `mlxtend.frequent_patterns`, with its signatures and defaults."""

import math
import os
from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np
import pandas as pd

from basketsql.errors import UsageError, nearest
from basketsql.mining.lattice import Level
from basketsql.mlxtend import arrays
from basketsql.mlxtend.database import database
from basketsql.mlxtend.exceptions import ArgumentError, FrameError, MissingError
from basketsql.mlxtend.itemsets import Search
from basketsql.mlxtend.splitting import Splitter
from basketsql.thresholds import Number, exact

__all__ = ["apriori", "association_rules", "fpgrowth", "fpmax"]

METRICS = [
    "antecedent support",
    "consequent support",
    "support",
    "confidence",
    "lift",
    "representativity",
    "leverage",
    "conviction",
    "zhangs_metric",
    "jaccard",
    "certainty",
    "kulczynski",
]


class _Unset(int):
    """Equal to mlxtend's default, yet told apart from the same number when a user gives it."""


_UNSET = _Unset(1)


def apriori(
    df: pd.DataFrame,
    min_support: Number = 0.5,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
    low_memory: bool = False,
    n_jobs: int = _UNSET,
) -> pd.DataFrame:
    """The frequent itemsets of a one-hot frame, dense or sparse, as the columns `support` and `itemsets`.

    Itemsets hold column positions, or names with `use_colnames`. `verbose` prints a line for each size.
    `low_memory` halves the memory that DuckDB may use before it spills to disk. `n_jobs` sets its threads;
    left out or -1, it uses every core.
    """
    return _mine(df, min_support, use_colnames, max_len, verbose, threads=_threads(n_jobs), low_memory=low_memory)


def fpgrowth(
    df: pd.DataFrame,
    min_support: Number = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """As `apriori`. With `null_values`, a support is taken among the rows where none of its items is null."""
    return _mine(df, min_support, use_colnames, max_len, verbose, null_values=null_values)


def fpmax(
    df: pd.DataFrame,
    min_support: Number = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """As `fpgrowth`, but only the maximal itemsets; with `max_len`, those of them that are no longer than that."""
    return _mine(df, min_support, use_colnames, max_len, verbose, null_values=null_values, maximal=True)


def association_rules(
    df: pd.DataFrame,
    num_itemsets: int | None = 1,
    df_orig: pd.DataFrame | None = None,
    null_values: bool = False,
    metric: str = "confidence",
    min_threshold: Number = 0.8,
    support_only: bool = False,
    return_metrics: Sequence[str] = METRICS,
) -> pd.DataFrame:
    """The rules in a frame of `support` and `itemsets` whose `metric` is at least `min_threshold`.

    The frame must hold every subset of each itemset, except with `support_only`, which filters by support and
    leaves the other metrics NaN. `null_values` needs the one-hot frame as `df_orig`, and its number of rows
    as `num_itemsets`; no metric depends on them otherwise.
    """
    wanted = [return_metrics] if isinstance(return_metrics, str) else list(return_metrics)
    baskets = _rows_with_nulls(df_orig, num_itemsets) if null_values else None
    _check_itemsets(df)
    if not support_only:
        _check_metrics(metric, wanted)
    unbounded = isinstance(min_threshold, float) and math.isinf(min_threshold)
    threshold = float(min_threshold if unbounded else exact(min_threshold, "min_threshold"))
    with database() as opened:
        splitter = Splitter(opened, df)
        if support_only:
            found = splitter.bare_rules(threshold)
        else:
            sides = splitter.known_sides(df_orig, baskets) if baskets else splitter.sides()
            found = splitter.rules(sides, metric, threshold, wanted)
    columns = ["antecedents", "consequents", *wanted]
    if not len(found["antecedents"]):
        return pd.DataFrame(columns=columns)
    return pd.DataFrame(dict.fromkeys(columns, np.nan) | found, copy=False)


def _mine(
    df: pd.DataFrame,
    min_support: Number,
    use_colnames: bool,
    max_len: int | None,
    verbose: int,
    null_values: bool = False,
    maximal: bool = False,
    threads: int | None = None,
    low_memory: bool = False,
) -> pd.DataFrame:
    def on_level(level: Level) -> None:
        if verbose:
            print(f"Itemset size {level.size}: {level.counted:,} counted, {level.frequent.rows:,} frequent")

    arrays.check_frame(df, "df")
    share, max_size = exact(min_support, "min_support"), _max_size(max_len)
    if not 0 < share <= 1:
        raise UsageError(f"`min_support` must be a positive number within the interval `(0, 1]`. Got {min_support}.")
    names = arrays.column_names(df) if use_colnames else range(df.shape[1])
    cells = arrays.cells(df, null_values)
    with database(threads, low_memory) as opened:
        found = Search(opened, len(df), share, max_size, maximal, null_values, on_level).run(cells)
    if found is None:
        return pd.DataFrame({"support": np.empty(0), "itemsets": np.empty(0, object)})
    return pd.DataFrame({"support": found["support"].to_numpy(), "itemsets": arrays.frozensets(found["items"], names)})


def _max_size(max_len: object) -> int | None:
    if max_len in (None, 0, math.inf):
        return None
    if not isinstance(max_len, Real) or max_len < 0 or not float(max_len).is_integer():
        raise UsageError(f"`max_len` is a whole number of items, or None; not {max_len!r}.")
    return int(float(max_len))


def _threads(n_jobs: object) -> int | None:
    if n_jobs is _UNSET or n_jobs is None:
        return None
    if not isinstance(n_jobs, Integral) or not n_jobs:
        raise UsageError(f"`n_jobs` is a number of threads, or -1 for all; not {n_jobs!r}.")
    return int(n_jobs) if int(n_jobs) > 0 else max(1, (os.cpu_count() or 1) + 1 + int(n_jobs))


def _rows_with_nulls(df_orig: pd.DataFrame | None, num_itemsets: int | None) -> int:
    if df_orig is None:
        raise ArgumentError("If null values exist, df_orig must be provided.")
    arrays.check_frame(df_orig, "df_orig")
    if num_itemsets != len(df_orig) or not len(df_orig):
        raise ArgumentError(
            f"If null values exist, num_itemsets must be provided: the {len(df_orig):,} rows of df_orig, "
            f"not {num_itemsets}."
        )
    return len(df_orig)


def _check_itemsets(df: pd.DataFrame) -> None:
    arrays.check_frame(df, "df")
    if not len(df):
        raise FrameError("The input DataFrame `df` containing the frequent itemsets is empty.")
    if not {"support", "itemsets"} <= set(df.columns):
        raise FrameError("The DataFrame needs to contain the columns 'support' and 'itemsets'.")


def _check_metrics(metric: str, wanted: list[str]) -> None:
    if metric not in METRICS:
        raise UsageError(f"Metric must be one of {', '.join(METRICS)}; got {metric!r}.")
    for name in wanted:
        if name not in METRICS:
            raise MissingError(f"`return_metrics` has no metric {name!r}.{nearest(str(name), METRICS)}")
