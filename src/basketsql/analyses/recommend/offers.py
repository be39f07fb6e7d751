"""Finds each basket's first items, with the rules that lead to them: see sql/analyses/recommend/offers.sql."""

from collections.abc import Sequence
from dataclasses import replace

from basketsql import count
from basketsql.analyses.recommend.history import History, popular_anyway
from basketsql.analyses.recommend.options import SUGGESTIONS, RecommendOptions
from basketsql.analyses.recommend.pairs import LARGEST, Pairs
from basketsql.analyses.rule_listing import differing, rule_listing
from basketsql.analyses.shortlist import standing
from basketsql.columns import INTERVAL, MEASURES, RULES
from basketsql.engines import tuning
from basketsql.queries.context import Context
from basketsql.queries.question import PassedOn
from basketsql.queries.user_sql import order_by, then_by
from basketsql.sqltext import Name, Query, Relation, Table, aliased, commas, select, union_all
from basketsql.store.measures import KEYS
from basketsql.words import counted

CAUTIOUS = "cautious_confidence"
NO_BASKETS = "This result holds no baskets, so the suggestions come from its stored rules and its best-sellers alone."
TABLE_BASKETS = 2
"""The fewest that a pair needs in the table for each product. A best-seller is a better guess than one basket."""

OF_THE_CUSTOMER = ("times_bought", "customer_baskets", "customer_confidence")


class Offers:
    def __init__(self, context: Context, options: RecommendOptions, passed_on: PassedOn | None = None) -> None:
        run = context.run
        self.context, self.options = context, options
        usual = SUGGESTIONS if options.is_cautious else run.items
        self.most = min(usual if options.limit is None else options.limit, run.items)
        self.sql = context.file("analyses/recommend/offers", most=self.most)
        listing = rule_listing(context, options, shown=()).showing(*INTERVAL)
        columns = [column for column in listing.columns if column != "rank"]
        self.listing = replace(listing, rows=self.sql.query("one_item", rules=listing.rows), columns=columns)
        self.pairs = Pairs(context, self.listing.rows, passed_on)
        self.sql.let(sides=self.pairs.sides)
        # A pair that is not stored has its counts and what follows from them, but no tests and no value.
        self.is_open = options.is_cautious and set(columns) <= {*RULES, *MEASURES}
        self.others: list[Relation] = []
        """The rules that the last offers were chosen from, but for the pairs that were counted."""

        if options.is_cautious and not run.holds_baskets:
            context.warn(NO_BASKETS)
        if not (options.is_cautious and run.holds_baskets):  # Otherwise the pairs come from the baskets.
            context.note_scope("rule", {})
            context.note(run.why_no_rules)
        context.note(self.pairs.why_dormant())

    def shown(self, section: str, is_personal: bool = False) -> Query:
        """The last offers, with their rules' columns."""
        sql, columns = self.sql, self.listing.columns
        measured = replace(self.context.measures, itemsets=self.pairs.sides).of(sql.make("used"), columns)
        sql.make("reasons", measured=measured)
        shown: list[object] = [Name(column, "reasons") for column in columns]
        if is_personal:
            shown += [Name(CAUTIOUS, "reasons"), aliased(popular_anyway(), "popular_anyway")]
            shown += [Name(column, "offers") for column in OF_THE_CUSTOMER]
        elif self.options.is_cautious:
            shown += [Name(CAUTIOUS, "reasons"), Name("popular_anyway", "reasons")]
        return sql.query(section, columns=commas(shown))

    def offers(self, held: Table, names: list[str] | None = None, fewest: int = 1) -> Table:
        """basket, consequent_id, the `place` of its rule, and rank. `held` has each basket as a part of its own."""
        sql, context = self.sql, self.context
        sql.let(held=held)
        sql.make("sizes")
        (largest,) = sql.row("largest")
        longest = max(1, min(largest, context.measures.depth - 1))
        rules = self._numbered(held, largest, longest, names, fewest)
        # Weeding reads the subsets of the whole lattice, which pays only over many baskets.
        useful = rules if names or longest == 1 else sql.make("useful")
        antecedents = context.make(count.ancestors(useful, "antecedent_id"))
        return self._first(useful, sql.query("hits", longer=count.hits(context.make, held, antecedents, longest)))

    def count_pairs(self, held: Table, fewest: int = 1) -> None:
        """Once, for these baskets and for any later ones that hold no other items."""
        self.pairs.count(held, fewest)
        if self.pairs.huge_baskets:
            self.context.warn(
                f"Left {counted(self.pairs.huge_baskets, 'basket')} of over {LARGEST:,} items out of finding the "
                "pairs to suggest. The counts shown are of all baskets."
            )

    def beside_each(self, held: Table) -> Table:
        """The offers of the table for each product, for baskets of one item."""
        return self.offers(held, fewest=TABLE_BASKETS if self.options.is_cautious else 1)

    def with_history(self, history: History) -> Table:
        """The last offers, ranked anew. Something bought before may now need a pair that was too weak to keep."""
        own, pairs = history.sql, self.pairs
        own.let(most=self.most, hits=self.sql.table("tried"), rules=self.sql.table("numbered"))
        own.let(**{name: self.sql.table(name) for name in ("held", "sizes", "offers")})
        own.let(every_rule=union_all([*self.others, *([self._passing(pairs.rules())] if pairs.are_counted else [])]))
        own.let(is_filtered=bool(self.options.where or self.options.across or self.options.unlike))
        with self.context.tuned(tuning.AS_WRITTEN):
            own.make("offered", "halves", "strong_habits", "bars", "strong_rules", "contenders")
            linked = own.make("linked")
        links = union_all([own.query("links"), own.query("offer_links")])
        offers = own.make("personal_offers", all_links=links, ranked=self._by_caution([own.query("used"), linked]))
        self.sql.let(offers=offers)
        return offers

    def best_sellers(self) -> Table:
        """The offers of a shop that knows no rules, for the same baskets."""
        return self._first(self._by_caution([self.pairs.best_sellers]), self.sql.query("empty_sides"))

    def _numbered(self, held: Table, largest: int, longest: int, names: list[str] | None, fewest: int) -> Table:
        options, pairs = self.options, self.pairs
        counts_pairs = self.is_open and self.context.run.holds_baskets
        bounds = {"shortest": 2 if counts_pairs else 1, "longest": longest, "fewest": fewest}
        listing = replace(self.listing, rows=self.sql.query("within", rules=self.listing.rows, names=names, **bounds))
        if options.shortlist:
            order = then_by({} if options.sort else {"lift_low": "DESC"}, listing.order)
            listing = replace(standing(listing, options.alpha), order=order)
        if not options.is_cautious:
            rules = listing.passing([*KEYS, *listing.order])
            return self.sql.make("numbered", rules=rules, caution=None, sorting=order_by(listing.order))
        self.others = [pairs.stored(self.context.make(listing.passing(KEYS)), longest)]
        if self.is_open and not (options.across or options.unlike):
            self.others.append(self._passing(pairs.best_sellers))
        if not counts_pairs:
            return self._by_caution(self.others)
        if not pairs.are_counted:
            self.count_pairs(held, fewest)
        best = pairs.best(self._passing(pairs.rules(fewest)), self.sql.query("depths"), self.most + largest - 1)
        return self._by_caution([*self.others, best])

    def _passing(self, rules: Query) -> Query:
        """Applies --across, --unlike and --where to rules that are not stored."""
        sides, where = self.pairs.sides, self.listing.where
        kept = differing(self.context, rules, self.options, sides)
        if not where.is_given:
            return select(kept)
        measured = replace(self.context.measures, itemsets=sides).of(kept, where.columns)
        return self.sql.query("passing", measured=measured, condition=where.sql)

    def _by_caution(self, kinds: Sequence[Relation]) -> Table:
        rules = self.sql.query("with_ties", rules=union_all(kinds))
        return self.sql.make(
            "numbered", rules=rules, caution=Name(CAUTIOUS), sorting=order_by({CAUTIOUS: "DESC", "tie": "ASC"})
        )

    def _first(self, rules: Table, hits: Query) -> Table:
        """The first few rules of each side nearly always settle it. A second round goes on where they may not."""
        sql = self.sql
        turns = sql.make("turns", rules=rules)
        tried, early = sql.make("tried", hits=hits), sql.make("early_turns")
        offers = sql.make("offers", reached=sql.query("reached", tried=tried, turns=early))
        deeper = sql.make("deeper")
        if not deeper.rows:
            return offers
        return sql.make("offers", reached=sql.query("merged", reached=sql.query("reached", tried=deeper, turns=turns)))
