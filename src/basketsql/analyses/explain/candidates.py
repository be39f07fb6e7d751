"""Works out a level's candidates again, since a run keeps only those that were frequent."""

from collections.abc import Sequence
from dataclasses import dataclass

from basketsql import count
from basketsql.analyses.explain.missing import smallest_infrequent
from basketsql.errors import BudgetError, InputError, UsageError
from basketsql.queries.context import Context
from basketsql.sqltext import Query, Relation, Table, query, row_count, union_all
from basketsql.store.schema import Totals

MAX_CANDIDATES = 10_000_000
MAX_COST = 2_000_000_000
"""Rows that a recount may go through, as sql/analyses/explain/parents.sql estimates them."""


def candidates(context: Context, size: int, with_: Sequence[str], limit: int | None) -> Query:
    """A level's candidates that hold all of `with_`: items, support_count, verdict and infrequent_subset.

    A verdict is frequent, infrequent, pruned, or left out (by `without`). If `with_` names a whole itemset that
    was no candidate, its one row says not generated. Without stored baskets, infrequent ones have no count.
    """
    run, named = context.run, context.items(with_)
    if len(named) > size:
        raise UsageError(f"Level {size} has no itemset of {len(named)} items. Give --level {len(named)} or higher.")
    if size not in context.store.levels and len(named) < size:
        raise UsageError(
            f"There is no level {size}: the search ended at level {max(context.store.levels)}. "
            "To see why an itemset is missing, name each of its items with --with."
        )
    if size in context.store.levels:
        if not run.has_candidates(size):
            raise InputError(
                f"What {run.algorithm} counted at level {size} can only be found from the baskets, "
                f"and {run.why_no_baskets}"
            )
        rows = _Recount(context, context.store.levels[size], list(named), limit).rows()
        if rows.rows or len(named) < size:
            return query("analyses/explain/run:recounted", candidates=rows)
    subset = smallest_infrequent(context, named)
    return query("analyses/explain/not_generated", names=[*named.values()], subset=subset, limit=limit)


@dataclass
class _Recount:
    context: Context
    level: Totals
    named: list[int]
    limit: int | None

    def rows(self) -> Table:
        """Under a limit, only as many parents are extended as it takes to fill it."""
        context, run = self.context, self.context.run
        if self.level.size == 1:
            return context.make(self._items())
        baskets = context.row(row_count(self._searched(self.named)))[0] if run.holds_baskets else 0
        below = context.make(query("analyses/explain/below", size=self.level.size - 1))
        costs = {"words": min(baskets, run.baskets // 64 + 1), "joins": run.joins}
        parents = context.make(query("analyses/explain/parents", below=below, named=self.named, **costs))
        wanted = self.limit
        while True:
            most, bound, cost = context.row(query("analyses/explain/reach", parents=parents, wanted=wanted))
            self._check(min(bound, self.level.joined or bound), cost)
            rows = context.make(self._extended(below, parents, most))
            if most == parents.rows or self.limit in (None, rows.rows):
                return rows
            wanted = 4 * bound

    def _searched(self, named: list[int]) -> Query:
        """The baskets that the search went through, as far as they hold these items."""
        ids = [*named, *self.context.items(self.context.run.required_items)]
        return query("analyses/explain/run:searched", items=ids)

    def _items(self) -> Query:
        run = self.context.run
        counts = query("analyses/explain/run:item_counts")
        if run.required_items:
            counts = query("apriori/02_item_counts", baskets=self._searched([]))
        chosen = {"excluded": run.without_items, "named": self.named, "limit": self.limit}
        return query("analyses/explain/items", counts=counts, **chosen)

    def _extended(self, below: Table, parents: Table, most: int) -> Query:
        context, run, size = self.context, self.context.run, self.level.size
        tried = query("analyses/explain/extended", parents=parents, most=most)
        if run.joins:
            tried = query("analyses/explain/joined", parents=parents, most=most, below=below, size=size)
        made = context.make(tried)
        found: Relation = query("analyses/explain/extended:uncounted", found=made)
        if run.holds_baskets:
            new = query("analyses/explain/extended:to_count", found=made, size=size)
            itemsets = context.make(union_all([new, count.ancestors(made, "parent")]))
            counts = count.totals(context.make, count.in_parts(self._searched(self.named)), itemsets, size)
            found = query("analyses/explain/extended:counted", found=made, counts=counts, joins=run.joins)
        shown = {"filtered": bool(run.required_items), "limit": self.limit}
        return query("analyses/explain/candidates", found=found, parents=parents, **shown)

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
