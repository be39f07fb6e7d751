"""The rules that suggestions come from by default, with their cautious confidence: see sql/analysis/suggest.sql."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from basketsql import count
from basketsql.errors import BudgetError
from basketsql.sqltext import Name, Query, Raw, Relation, Table, aliased, expression, phrase, query, select, union_all
from basketsql.store.dataset import BASKET_ITEMS, ITEM_NAMES
from basketsql.store.read import Store
from basketsql.store.schema import LEAST_CUSTOMERS

DOUBT = 10
"""The usual baskets that are added to an antecedent's, for each of its items."""

BATCH = 500_000
AT_ONCE = 4
"""Batches in one statement. DuckDB would give one of few baskets to a single core."""

MOST_PAIRS = 500_000_000
CUSTOMERS = expression("evidence/3_customers:customers")


@dataclass(frozen=True)
class PassedOn:
    """Keeps suggestions to the items and pairs that others may see."""

    items: Table
    """The `item_id` of each that may be named."""

    baskets: Table | None
    """basket, items and buyer, if the result holds the baskets."""


@dataclass
class Suggester:
    store: Store
    rules: Relation
    """The stored ones that may be used."""

    passed_on: PassedOn | None = None
    """None for the result's owner."""

    @property
    def weighed(self) -> Query:
        baskets = self.passed_on and self.passed_on.baskets
        return query(
            "analysis/suggest:weighed", baskets=baskets or select(BASKET_ITEMS, ["items", aliased(None, "buyer")])
        )

    @cached_property
    def sides(self) -> Table:
        run = self.store.run
        named = self.passed_on.items if self.passed_on else ITEM_NAMES
        given = {"baskets": run.baskets, "without": run.without_items, "named": named}
        return self.store.make(query("analysis/suggest:sides", rules=self.rules, **given))

    @cached_property
    def doubt(self) -> float:
        return float(DOUBT * self.store.row(query("analysis/suggest:usual_weight", baskets=self.weighed))[0])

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
        firsts = store.make(query("analysis/suggest:firsts", held=held, baskets=self.weighed, **given))
        if (most := store.row(select(firsts, [Raw("coalesce(sum(partners), 0)")]))[0]) > MOST_PAIRS:
            raise BudgetError(
                f"These items may be in up to {most:,} pairs, and the limit is {MOST_PAIRS:,}. Leave out the largest "
                "baskets with `mine RESULT --where 'size < 1000'`, or keep to the stored rules with --sort confidence."
            )

        def picked(counts: Query) -> Query:
            return leading(query("analysis/suggest:pairs", counts=counts, firsts=firsts, doubt=self.doubt), firsts)

        batches = [
            query(
                "analysis/suggest:counts", together=self._together(select(firsts, where=phrase("batch = $at", at=at)))
            )
            for (at,) in store.fetch(select(firsts, [Raw("DISTINCT batch")]))
        ]
        if self.passed_on and batches:
            return [store.make(picked(self._backed(batches)))]
        return self._made([picked(counts) for counts in batches])

    def _together(self, wanted: Relation) -> Query:
        return query("analysis/suggest:together", baskets=self.weighed, wanted=wanted)

    def _made(self, batches: list[Query]) -> list[Table]:
        return [self.store.make(union_all(batches[at : at + AT_ONCE])) for at in range(0, len(batches), AT_ONCE)]

    def _backed(self, batches: list[Query]) -> Query:
        """The counts of the pairs that are frequent or have enough customers."""
        store = self.store
        bars = {"least": LEAST_CUSTOMERS, "min_count": store.run.min_count}
        possible = union_all(self._made([query("analysis/suggest:possible", counts=each, **bars) for each in batches]))
        unsure = store.make(query("analysis/suggest:unsure", possible=possible))
        enough = {"customers": CUSTOMERS, "least": LEAST_CUSTOMERS}
        confirmed = store.make(
            query("analysis/suggest:confirmed", together=self._together(unsure), unsure=unsure, **enough)
        )
        return query("analysis/suggest:backed", possible=possible, confirmed=confirmed)

    def stored(self, rules: Table, longest: int) -> Query:
        """`longest` is the size of their largest antecedent."""
        store = self.store
        if not (store.run.holds_baskets and rules.rows):
            return query("analysis/suggest:counted_rules", rules=rules, doubt=DOUBT)
        itemsets = store.make(count.ancestors(select(rules, [Raw("unnest([itemset_id, antecedent_id]) AS id")])))
        held = count.in_parts(
            store.make(select(self.weighed, ["weight", "items"], order=Name("weight"))), Name("weight", "baskets")
        )
        counts = count.totals(store.make, held, itemsets, longest + 1)
        return query("analysis/suggest:weighed_rules", rules=rules, counts=counts, doubt=self.doubt)
