"""The rules that suggestions come from, with their cautious confidence: see sql/analyses/recommend/pairs.sql."""

from functools import cached_property

from basketsql import count
from basketsql.engines import tuning
from basketsql.errors import BudgetError
from basketsql.queries.context import Context
from basketsql.queries.question import PassedOn
from basketsql.sqltext import Name, Query, Relation, Table, union_all
from basketsql.store.dataset import ITEM_NAMES
from basketsql.store.schema import LEAST_CUSTOMERS
from basketsql.words import counted, typed

DOUBT = 10
"""The usual baskets that are added to an antecedent's, for each of its items."""

SMALL_BATCH = 500_000
"""Distinct pairs. Each batch costs a scan of the baskets, so many lines make for larger ones."""

BYTES_PER_PAIR = 150
AT_ONCE = 4
"""Batches in one statement. DuckDB would give one of few baskets to a single core."""

MOST_PAIRS = 500_000_000
LARGEST = 1_000
"""A basket of more items brings no pairs of its own, since their number grows as the square of its size."""


class Pairs:
    def __init__(self, context: Context, rules: Relation, passed_on: PassedOn | None = None) -> None:
        """`rules` are the stored ones that may be used. For the result's owner, nothing is `passed_on`."""
        run = context.run
        self.context, self.passed_on = context, passed_on
        self.are_counted, self.huge_baskets = False, 0
        self.sql = context.file(
            "analyses/recommend/pairs",
            total=run.baskets,
            items=run.last_item,
            largest=LARGEST,
            barred=[*run.without_items, *run.fees],
            min_count=run.min_count,
            named=passed_on.items if passed_on else ITEM_NAMES,
            room=max(SMALL_BATCH, min(run.lines_used, context.engine.memory // (AT_ONCE * BYTES_PER_PAIR))),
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

    def count(self, held: Relation, fewest: int = 1) -> None:
        """The held items' pairs that are in `fewest` baskets or more."""
        sql, context = self.sql, self.context
        sql.make("weights", held=held)
        once, rarest = sql.row("wanted")
        sql.let(once=bool(once), rarest=rarest)
        sql.make("paired_baskets", "firsts")
        batches = sql.fetch("batches")
        if (most := sum(pairs for _, _, pairs in batches)) > MOST_PAIRS:
            raise BudgetError(
                f"These items may be in up to {most:,} pairs, and the limit is {MOST_PAIRS:,}. Leave out the largest "
                "baskets with `mine RESULT --where 'size < 200'`, "
                f"or keep to the stored rules with {typed('--sort', 'confidence')}."
            )
        ranges = [{"low": low, "high": high} for low, high, _ in batches] or [{"low": 1, "high": 0}]

        def in_batches(section: str, **values: object) -> Query:
            each = [sql.query(section, **bounds, **values) for bounds in ranges]
            return union_all([context.make(union_all(each[at : at + AT_ONCE])) for at in range(0, len(each), AT_ONCE)])

        if self.passed_on:
            sql.let(possible=in_batches("possible", fewest=fewest))
            sql.let(confirmed=in_batches("confirmed", firsts=sql.make("unsure")))
            sql.let(counts=sql.query("backed"))
        else:
            sql.let(counts=in_batches("counts", fewest=fewest))
        self.huge_baskets = sql.make("huge_baskets").rows
        if self.huge_baskets:
            with context.tuned(tuning.AS_WRITTEN):
                sql.let(counts=sql.make("with_huge_baskets"))
        self.are_counted = True

    def rules(self, fewest: int = 1) -> Query:
        """The pairs that were counted, each as a rule from a held item."""
        return self.sql.query("pairs", doubt=self.doubt, fewest=fewest)

    def best(self, pairs: Relation, depths: Relation, deepest: int) -> Table:
        return self.context.make(self.sql.query("best", pairs=pairs, depths=depths, deepest=max(deepest, 1)))

    def stored(self, rules: Table, longest: int) -> Relation:
        """`longest` is the size of their largest antecedent."""
        context, sql = self.context, self.sql
        if not (context.run.holds_baskets and rules.rows):
            return sql.query("counted_rules", rules=rules, doubt=DOUBT)
        itemsets = context.make(count.ancestors(rules, "itemset_id", "antecedent_id"))
        held = count.in_parts(sql.make("by_weight"), Name("weight", "baskets"))
        counts = count.totals(context.make, held, itemsets, longest + 1)
        return context.make(sql.query("weighed_rules", rules=rules, counts=counts, doubt=self.doubt))
