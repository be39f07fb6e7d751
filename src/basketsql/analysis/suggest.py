"""The rules that suggestions come from by default, with their cautious confidence: see sql/analysis/suggest.sql."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from basketsql import count
from basketsql.errors import BudgetError
from basketsql.sqltext import Name, Query, Raw, Relation, Table, query, select, union_all
from basketsql.store.read import Store

DOUBT = 10
"""The usual baskets that are added to an antecedent's, for each of its items."""

BATCH = 500_000
AT_ONCE = 4
"""Batches in one statement. DuckDB would give one of few baskets to a single core."""

WEIGHED = query("analysis/suggest:weighed")
MOST_PAIRS = 500_000_000


@dataclass
class Suggester:
    store: Store
    rules: Relation
    """The stored ones that may be used."""

    least: int = 0
    """The fewest baskets that an offered item is in."""

    @cached_property
    def sides(self) -> Table:
        run = self.store.run
        given = {"baskets": run.baskets, "without": run.without_items, "least": self.least}
        return self.store.make(query("analysis/suggest:sides", rules=self.rules, **given))

    @cached_property
    def doubt(self) -> float:
        return float(DOUBT * self.store.row(query("analysis/suggest:usual_weight", baskets=WEIGHED))[0])

    @property
    def best_sellers(self) -> Query:
        return query("analysis/suggest:best_sellers", sides=self.sides)

    @cached_property
    def each_item(self) -> Table:
        return self.store.make(query("analysis/new_baskets:each_item", sides=self.sides))

    def pairs(self, held: Table, leading: Callable[[Query, Table], Query]) -> list[Table]:
        """The held items' pairs, frequent or not. `leading` picks among a batch of them, given the items' weights."""
        store, run = self.store, self.store.run
        given = {"items": run.items, "room": max(BATCH, 2 * run.baskets)}
        firsts = store.make(query("analysis/suggest:firsts", held=held, baskets=WEIGHED, **given))
        if (most := store.row(select(firsts, [Raw("coalesce(sum(partners), 0)")]))[0]) > MOST_PAIRS:
            raise BudgetError(
                f"These items may be in up to {most:,} pairs, and the limit is {MOST_PAIRS:,}. Leave out the largest "
                "baskets with `mine RESULT --where 'size < 1000'`, or keep to the stored rules with --sort confidence."
            )

        batches = [
            leading(
                query("analysis/suggest:pairs", firsts=firsts, batch=batch, baskets=WEIGHED, doubt=self.doubt), firsts
            )
            for (batch,) in store.fetch(select(firsts, [Raw("DISTINCT batch")]))
        ]
        return [store.make(union_all(batches[at : at + AT_ONCE])) for at in range(0, len(batches), AT_ONCE)]

    def stored(self, rules: Table, longest: int) -> Query:
        """`longest` is the size of their largest antecedent."""
        store = self.store
        if not (store.run.holds_baskets and rules.rows):
            return query("analysis/suggest:counted_rules", rules=rules, doubt=DOUBT)
        itemsets = store.make(count.ancestors(select(rules, [Raw("unnest([itemset_id, antecedent_id]) AS id")])))
        held = count.in_parts(store.make(select(WEIGHED, order=Name("weight"))), Name("weight", "baskets"))
        counts = count.totals(store.make, held, itemsets, longest + 1)
        return query("analysis/suggest:weighed_rules", rules=rules, counts=counts, doubt=self.doubt)
