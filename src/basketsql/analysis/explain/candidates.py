"""Works out a level's candidates again, since a run keeps only those that were frequent."""

from collections.abc import Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyRelation

from basketsql import count
from basketsql.analysis.explain.missing import smallest_infrequent
from basketsql.errors import BudgetError, InputError, UsageError
from basketsql.sqltext import Name, Query, Raw, Relation, Table, aliased, phrase, query, row_count, select, union_all
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.items import find_items
from basketsql.store.read import Store
from basketsql.store.schema import Totals

MAX_CANDIDATES = 10_000_000
MAX_COST = 2_000_000_000
"""Rows that a recount may go through, as sql/analysis/explain/parents.sql estimates them."""


def candidates(store: Store, size: int, with_: Sequence[str], limit: int | None) -> DuckDBPyRelation:
    """A level's candidates that hold all of `with_`: items, support_count, verdict and infrequent_subset.

    A verdict is frequent, infrequent, pruned, or left out (by `without`). If `with_` names a whole itemset that
    was no candidate, its one row says not generated. Without stored baskets, infrequent ones have no count.
    """
    run, named = store.run, find_items(store, with_)
    if len(named) > size:
        raise UsageError(f"Level {size} has no itemset of {len(named)} items. Give --level {len(named)} or higher.")
    if size not in store.levels and len(named) < size:
        raise UsageError(
            f"There is no level {size}: the search ended at level {max(store.levels)}. "
            "To see why an itemset is missing, name each of its items with --with."
        )
    if size in store.levels:
        if not run.has_candidates(size):
            raise InputError(
                f"What {run.algorithm} counted at level {size} can only be found from the baskets, "
                f"and {run.why_no_baskets}"
            )
        with store.leaving() as kept:
            rows = _Recount(store, store.levels[size], list(named), limit).rows()
            kept.append(rows)
        if rows.rows or len(named) < size:
            return store.relation(select(rows))
    subset = smallest_infrequent(store, named)
    return store.relation(query("analysis/explain/not_generated", names=[*named.values()], subset=subset, limit=limit))


@dataclass
class _Recount:
    store: Store
    level: Totals
    named: list[int]
    limit: int | None

    def rows(self) -> Table:
        """Under a limit, only as many parents are extended as it takes to fill it."""
        store, run = self.store, self.store.run
        if self.level.size == 1:
            return store.make(self._items())
        baskets = store.row(row_count(self._searched(self.named)))[0] if run.holds_baskets else 0
        below = store.make(query("analysis/explain/below", size=self.level.size - 1))
        costs = {"words": min(baskets, run.baskets // 64 + 1), "joins": run.joins}
        parents = store.make(query("analysis/explain/parents", below=below, named=self.named, **costs))
        wanted = self.limit
        while True:
            most, bound, cost = store.row(query("analysis/explain/reach", parents=parents, wanted=wanted))
            self._check(min(bound, self.level.joined or bound), cost)
            rows = store.make(self._extended(below, parents, most))
            if most == parents.rows or self.limit in (None, rows.rows):
                return rows
            wanted = 4 * bound

    def _searched(self, named: list[int]) -> Query:
        """The baskets that the search went through, as far as they hold these items."""
        ids = [*named, *find_items(self.store, self.store.run.required_items)]
        return select(BASKET_ITEMS, [Raw("rowid"), "items"], phrase("list_has_all(items, $ids)", ids=ids))

    def _items(self) -> Query:
        run = self.store.run
        counts = select(Table("item_supports"), [aliased(Name("item_id"), "item"), "support_count"])
        if run.required_items:
            counts = query("apriori/02_item_counts", baskets=self._searched([]))
        chosen = {"excluded": run.without_items, "named": self.named, "limit": self.limit}
        return query("analysis/explain/items", counts=counts, **chosen)

    def _extended(self, below: Table, parents: Table, most: int) -> Query:
        store, run, size = self.store, self.store.run, self.level.size
        tried = query("analysis/explain/extended", parents=parents, most=most)
        if run.joins:
            tried = query("analysis/explain/joined", parents=parents, most=most, below=below, size=size)
        made = store.make(tried)
        found: Relation = select(made, [Raw("*"), aliased(None, "support_count")])
        if run.holds_baskets:
            new = query("analysis/explain/extended:to_count", found=made, size=size)
            itemsets = store.make(union_all([new, count.ancestors(select(made, [aliased(Name("parent"), "id")]))]))
            counts = count.totals(store.make, count.in_parts(self._searched(self.named)), itemsets, size)
            found = query("analysis/explain/extended:counted", found=made, counts=counts, joins=run.joins)
        shown = {"filtered": bool(run.required_items), "limit": self.limit}
        return query("analysis/explain/candidates", found=found, parents=parents, **shown)

    def _check(self, candidates: int, cost: float) -> None:
        if candidates > MAX_CANDIDATES:
            reason = f"list up to {candidates:,} candidates, and the limit is {MAX_CANDIDATES:,}"
        elif cost > MAX_COST:
            reason = f"go through some {cost:,.0f} rows of baskets, and the limit is {MAX_COST:,}"
        else:
            return
        raise BudgetError(
            f"Stopped: recounting level {self.level.size} would {reason}. "
            "Narrow it with --with ITEM, or take the first few with --limit N."
        )
