"""Splits a frame of itemsets into rules. The frame may be filtered or made by hand, so it is no lattice."""

import math
from collections.abc import Hashable, Sequence
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa

from basketsql.errors import BudgetError
from basketsql.mining.planning.budget import splits
from basketsql.mlxtend import arrays
from basketsql.mlxtend.arrays import Array
from basketsql.mlxtend.database import Database
from basketsql.mlxtend.exceptions import FrameError, MissingError
from basketsql.mlxtend.nulls import counted_with_nulls
from basketsql.options.running import MAX_RULES
from basketsql.sqltext import Name, Query, Table, commas, query
from basketsql.thresholds import exact

MAX_SPLITS = 10 * MAX_RULES
"""Rules that are tried, whether or not they pass."""

MAX_SCALE = 2**26
"""Up to here, the product of two counts is exact as a double."""


class Splitter:
    def __init__(self, database: Database, frame: pd.DataFrame) -> None:
        self.steps = database
        supports = _supports(frame)
        self.sets = arrays.objects(supports)
        self.names = sorted(set(chain.from_iterable(supports)), key=repr)
        self.ids = {name: number for number, name in enumerate(self.names)}
        weights, self.scale = _as_counts(np.fromiter(supports.values(), float))
        given = {"id": np.arange(len(supports)), "weight": weights, "items": arrays.id_lists(supports, self.ids)}
        self.itemsets = self.steps.make(query("mlxtend/rules:given", given=database.put("frame", pa.table(given))))

    def bare_rules(self, threshold: float) -> dict[str, Array]:
        """The sides and support of each rule."""
        enough = query("mlxtend/rules:supported", itemsets=self.itemsets, scale=self.scale, threshold=threshold)
        every = self._splits(self.steps.make(enough), MAX_RULES)
        found = self.steps.get(query("mlxtend/rules:bare_rules", splits=every, scale=self.scale))
        return {
            "antecedents": arrays.frozensets(found["antecedent"], self.names),
            "consequents": arrays.frozensets(found["consequent"], self.names),
            "support": found["support"].to_numpy().copy(),
        }

    def sides(self) -> Query:
        self._check_subsets()
        every = self._splits(self.itemsets, MAX_SPLITS)
        return query("mlxtend/rules:sides", splits=every, itemsets=self.itemsets, scale=self.scale)

    def known_sides(self, original: pd.DataFrame, baskets: int) -> Query:
        """As `sides`, given a one-hot frame with null values."""
        cells = self.steps.put("cells", arrays.cells(original.iloc[:, self._positions(original)], True))
        sides = self.steps.make(query("mlxtend/nulls:rule_lists", sides=self.sides(), itemsets=self.itemsets))
        counts = counted_with_nulls(self.steps, cells, baskets, query("mlxtend/nulls:lists_of_rules", sides=sides))
        return query("mlxtend/nulls:sides", sides=sides, counts=counts, baskets=baskets)

    def rules(self, sides: Query, metric: str, threshold: float, wanted: Sequence[str]) -> dict[str, Array]:
        """The sides and wanted metrics of each rule that passes."""
        columns = {name: name.replace(" ", "_") for name in (metric, *wanted)}
        passing = self.steps.make(
            query(
                "mlxtend/rules:passing",
                metrics=query("mlxtend/rules:metrics", sides=sides),
                columns=commas([Name(column) for column in columns.values()]),
                metric=Name(columns[metric]),
                threshold=threshold,
                most=MAX_RULES + 1,
            )
        )
        if passing.rows > MAX_RULES:
            raise BudgetError(f"Stopped: there are over {MAX_RULES:,} rules. Raise min_threshold or min_support.")
        found = self.steps.get(query("mlxtend/rules:rules", passing=passing))
        return {
            "antecedents": self.sets[found["antecedent"].to_numpy()],
            "consequents": self.sets[found["consequent"].to_numpy()],
            **{name: found[columns[name]].to_numpy().copy() for name in wanted},
        }

    def _splits(self, itemsets: Table, most: int) -> Query:
        sizes = self.steps.fetch(query("mlxtend/rules:sizes", itemsets=itemsets))
        if sum(count * splits(min(size, 64), None) for size, count in sizes) > most:
            raise BudgetError(
                f"Stopped: these itemsets, of up to {max(sizes)[0]} items, can be split into over {most:,} rules. "
                "Mine them with max_len or a higher min_support."
            )
        return query("mlxtend/rules:splits", itemsets=itemsets, cuts=query("mlxtend/rules:cuts", itemsets=itemsets))

    def _check_subsets(self) -> None:
        for itemset, item in self.steps.fetch(query("mlxtend/rules:missing_subset", itemsets=self.itemsets)):
            whole = self.sets[itemset]
            raise MissingError(
                f"The DataFrame is missing antecedent and/or consequent information: it has {set(whole)} but not "
                f"{set(whole - {self.names[item]})}. Filter the rules, not the itemsets, or use `support_only=True`."
            )

    def _positions(self, original: pd.DataFrame) -> list[int]:
        """Where the items are in a one-hot frame: under their names, or else they are positions already."""
        by_name = {name: position for position, name in enumerate(arrays.column_names(original))}
        by_position: dict[Hashable, int] = {position: position for position in by_name.values()}
        for positions in (by_name, by_position):
            if positions.keys() >= self.ids.keys():
                return [positions[name] for name in self.names]
        raise MissingError(f"df_orig has no column {next(name for name in self.names if name not in by_name)!r}.")


def _supports(frame: pd.DataFrame) -> dict[frozenset[Hashable], float]:
    if texts := [itemset for itemset in frame["itemsets"].tolist() if isinstance(itemset, str)]:
        raise FrameError(
            f"'itemsets' holds strings, such as {texts[0]!r}, where it needs sets. A CSV file turns sets into strings: "
            "save the frame with to_pickle, or turn each string back into a frozenset."
        )
    try:
        supports = frame["support"].to_numpy(float, na_value=np.nan)
        by_itemset = dict(zip(map(frozenset, frame["itemsets"].tolist()), supports.tolist(), strict=True))
    except (TypeError, ValueError) as error:
        raise FrameError(f"Each row needs a number in 'support' and a set in 'itemsets': {error}.") from error
    if not np.isfinite(supports).all():
        raise FrameError(f"Each row needs a number in 'support', not {supports[~np.isfinite(supports)][0]}.")
    return by_itemset


def _as_counts(supports: Array) -> tuple[Array, int]:
    """Supports as whole numbers over their common denominator; as they are, over 1, if they have none."""
    scale = 1
    while (inexact := supports[np.rint(supports * scale) / scale != supports]).size:
        scale, before = math.lcm(scale, exact(float(inexact[0]), "support").denominator), scale
        if not before < scale <= MAX_SCALE:
            return supports, 1
    return np.rint(supports * scale), scale
