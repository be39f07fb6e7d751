"""The rules that suggestions come from, with their cautious confidence: see sql/analyses/recommend/pairs.sql."""

from collections.abc import Callable
from functools import cached_property

from basketsql import count
from basketsql.errors import BudgetError
from basketsql.queries.context import Context
from basketsql.queries.customers import COUNTED
from basketsql.queries.question import PassedOn
from basketsql.sqltext import Name, Query, Relation, Table, union_all
from basketsql.store.dataset import ITEM_NAMES
from basketsql.store.schema import LEAST_CUSTOMERS
from basketsql.words import counted, typed

DOUBT = 10
"""The usual baskets that are added to an antecedent's, for each of its items."""

BATCH = 500_000
AT_ONCE = 4
"""Batches in one statement. DuckDB would give one of few baskets to a single core."""

MOST_PAIRS = 500_000_000


class Pairs:
    def __init__(self, context: Context, rules: Relation, passed_on: PassedOn | None = None) -> None:
        """`rules` are the stored ones that may be used. For the result's owner, nothing is `passed_on`."""
        run = context.run
        self.context, self.passed_on = context, passed_on
        self.sql = context.file(
            "analyses/recommend/pairs",
            total=run.baskets,
            items=run.items,
            barred=[*run.without_items, *run.fees],
            min_count=run.min_count,
            named=passed_on.items if passed_on else ITEM_NAMES,
            room=max(BATCH, 2 * run.baskets),
            customers=COUNTED,
            least=LEAST_CUSTOMERS,
        )
        if passed_on and passed_on.baskets:
            self.sql.let(baskets=passed_on.baskets)
        self.is_dated = run.holds_baskets and bool(run.date_column)
        if self.is_dated:
            self.sql.make("lately")
        else:
            self.sql.let(selling=ITEM_NAMES)
        self.sides = self.sql.make("sides", rules=rules)

    def why_dormant(self) -> str | None:
        """A note on the products that are left out since they no longer sell."""
        products, day = self.sql.row("dormant") if self.is_dated else (0, None)
        return f"Not suggested: {counted(products, 'item')} with no sale from {day} on." if products else None

    @cached_property
    def doubt(self) -> float:
        return float(DOUBT * self.sql.row("usual_weight")[0])

    @property
    def best_sellers(self) -> Query:
        return self.sql.query("best_sellers")

    @cached_property
    def each_item(self) -> Table:
        return self.sql.make("each_item")

    def best(self, pairs: Relation, deepest: int) -> Query:
        return self.sql.query("best", pairs=pairs, deepest=deepest)

    def leading(self, held: Table, picked: Callable[[Query], Query], fewest: int = 1) -> list[Table]:
        """The held items' pairs that are in `fewest` baskets or more, as they are `picked` from each batch."""
        sql = self.sql
        sql.make("firsts", held=held)
        batches = sql.fetch("batches")
        if (most := sum(partners for _, partners in batches)) > MOST_PAIRS:
            raise BudgetError(
                f"These items may be in up to {most:,} pairs, and the limit is {MOST_PAIRS:,}. Leave out the largest "
                "baskets with `mine RESULT --where 'size < 1000'`, "
                f"or keep to the stored rules with {typed('--sort', 'confidence')}."
            )
        counts = [sql.query("counts", wanted=sql.query("batch", number=number)) for number, _ in batches]
        if self.passed_on and counts:
            sql.let(possible=union_all(self._made([sql.query("possible", counts=each) for each in counts])))
            sql.make("confirmed", wanted=sql.make("unsure"))
            counts = [sql.query("backed")]
        return self._made([picked(sql.query("pairs", counts=each, doubt=self.doubt, fewest=fewest)) for each in counts])

    def linked(self, links: Table, picked: Callable[[Query], Query]) -> list[Table]:
        """Of the pairs that were last counted, those among `links`, however weak."""
        sql = self.sql
        counts = [
            sql.query("linked", links=links, wanted=sql.query("batch", number=n)) for n, _ in sql.fetch("batches")
        ]
        return self._made([picked(sql.query("pairs", counts=each, doubt=self.doubt, fewest=1)) for each in counts])

    def _made(self, batches: list[Query]) -> list[Table]:
        return [self.context.make(union_all(batches[at : at + AT_ONCE])) for at in range(0, len(batches), AT_ONCE)]

    def stored(self, rules: Table, longest: int) -> Query:
        """`longest` is the size of their largest antecedent."""
        context, sql = self.context, self.sql
        if not (context.run.holds_baskets and rules.rows):
            return sql.query("counted_rules", rules=rules, doubt=DOUBT)
        itemsets = context.make(count.ancestors(rules, "itemset_id", "antecedent_id"))
        held = count.in_parts(sql.make("by_weight"), Name("weight", "baskets"))
        counts = count.totals(context.make, held, itemsets, longest + 1)
        return sql.query("weighed_rules", rules=rules, counts=counts, doubt=self.doubt)
