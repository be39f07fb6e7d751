"""Mines a one-hot frame."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import pandas as pd
import pyarrow as pa

from basketsql.engines.site import Site
from basketsql.errors import BudgetError
from basketsql.mining.baskets import with_counts
from basketsql.mining.job import Job
from basketsql.mining.lattice import Lattice, Level
from basketsql.mining.planning.budget import Outgrown
from basketsql.mining.planning.fitting import full_budget
from basketsql.mining.search import new_lattice, search
from basketsql.mlxtend.database import Database
from basketsql.mlxtend.nulls import counted_with_nulls
from basketsql.options.running import MiningOptions
from basketsql.sqltext import Query, Relation, Table, phrase, query, select, union_all
from basketsql.store.dataset import grouped
from basketsql.thresholds import comparison


@dataclass(frozen=True)
class Search:
    database: Database
    baskets: int
    min_support: Fraction
    max_size: int | None
    maximal: bool
    null_values: bool
    on_level: Callable[[Level], None]

    def run(self, rows: pd.DataFrame) -> pa.Table | None:
        """The support and column positions of each itemset in `arrays.cells`; None if no item is frequent."""
        steps, cells = self.database, self.database.put("cells", rows)
        threshold = comparison(self.min_support, max(1, self.baskets))
        if self.null_values:
            # The search takes a null for a yes. What it finds is then counted again without those rows.
            cells = steps.make(query("mlxtend/nulls:cells", cells=cells, baskets=self.baskets, **threshold))
        min_count = math.ceil(self.min_support * self.baskets)
        column_ids = steps.make(query("mlxtend/itemsets:column_ids", cells=cells, min_count=min_count))
        if not column_ids.rows:
            return None
        lattice = self._lattice(cells, column_ids, min_count)
        itemsets = _with_columns(lattice, column_ids)
        found = query("mlxtend/itemsets:supports", itemsets=itemsets, baskets=self.baskets)
        if self.null_values:
            lists = query("mlxtend/nulls:lists", itemsets=itemsets)
            counts = counted_with_nulls(steps, cells, self.baskets, lists)
            found = query("mlxtend/nulls:supports", itemsets=itemsets, counts=counts, **threshold)
        if self.maximal:
            subsets = union_all([lattice.subsets(size) for size in range(1, lattice.depth + 1)])
            most = self.max_size or lattice.depth
            found = query("mlxtend/itemsets:maximal", itemsets=steps.make(found), subsets=subsets, max_size=most)
        return self.database.get(query("mlxtend/itemsets:in_order", itemsets=found))

    @property
    def _depth(self) -> int | None:
        """Only the next level can tell whether an itemset is maximal; with null values, only all of them."""
        if not (self.maximal and self.max_size):
            return self.max_size
        return None if self.null_values else self.max_size + 1

    def _lattice(self, cells: Table, column_ids: Table, min_count: int) -> Lattice:
        site = Site(self.database)
        frequent = select(cells, where=phrase("spelling IN (SELECT spelling FROM $ids)", ids=column_ids))
        baskets = site.local.make(grouped(frequent, column_ids, ["basket"], {}))
        job = Job(
            site,
            with_counts(site, baskets),
            items=column_ids.rows,
            min_count=min_count,
            budget=full_budget(MiningOptions()),
            memory=self.database.engine.memory,
            max_size=self._depth,
            on_level=self.on_level,
        )
        lattice = new_lattice(job)
        try:
            search(job, lattice)
        except Outgrown as error:
            raise BudgetError(
                f"Stopped: at min_support={float(self.min_support):g} ({min_count:,} of {self.baskets:,} rows), the "
                f"search would pass {job.budget.itemsets:,} itemsets, or {job.budget.candidates:,} candidates of one "
                "size. Raise min_support, or set max_len; basketsql.mine takes a larger budget, as max_itemsets."
            ) from error
        return lattice


def _with_columns(lattice: Lattice, column_ids: Table) -> Query:
    levels: list[Relation] = [query("mlxtend/itemsets:empty_set")]
    for level in lattice.levels[: lattice.depth]:
        listed = query("mlxtend/itemsets:level", frequent=level.frequent, parents=levels[-1], column_ids=column_ids)
        levels.append(lattice.steps.make(listed))
    return union_all(levels[1:])
