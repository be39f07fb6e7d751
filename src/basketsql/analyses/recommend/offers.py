"""Finds each basket's first items, with the rules that lead to them: see sql/analyses/recommend/offers.sql."""

from collections.abc import Sequence
from dataclasses import replace

from basketsql import count
from basketsql.analyses.recommend.options import SUGGESTIONS, RecommendOptions
from basketsql.analyses.recommend.pairs import Pairs
from basketsql.analyses.rule_listing import differing, rule_listing
from basketsql.analyses.shortlist import standing
from basketsql.columns import INTERVAL, MEASURES, RULES
from basketsql.queries.context import Context
from basketsql.queries.question import PassedOn
from basketsql.queries.user_sql import order_by, then_by
from basketsql.sqltext import Name, Query, Relation, Table, commas, union_all
from basketsql.store.measures import KEYS

CAUTIOUS = "cautious_confidence"
NO_BASKETS = "This result holds no baskets, so the suggestions come from its stored rules and its best-sellers alone."


class Offers:
    def __init__(self, context: Context, options: RecommendOptions, passed_on: PassedOn | None = None) -> None:
        run = context.run
        self.context, self.options = context, options
        self.is_cautious = not (options.sort or options.shortlist)
        usual = SUGGESTIONS if self.is_cautious else run.items
        self.most = min(usual if options.limit is None else options.limit, run.items)
        self.sql = context.file("analyses/recommend/offers", most=self.most)
        listing = rule_listing(context, options, shown=()).showing(*INTERVAL)
        columns = [column for column in listing.columns if column != "rank"]
        self.listing = replace(listing, rows=self.sql.query("one_item", rules=listing.rows), columns=columns)
        self.pairs = Pairs(context, self.listing.rows, passed_on)
        if self.is_cautious and not run.holds_baskets:
            context.warn(NO_BASKETS)
        if not (
            self.is_cautious and run.holds_baskets
        ):  # Otherwise the pairs come from the baskets, whatever was mined.
            context.note_scope("rule", {})
            context.note(run.why_no_rules)

    def shown(self, section: str, held: Table, names: list[str] | None = None) -> Query:
        """Each basket's offers with their rules' columns. `held` has each basket as a part of its own."""
        sql, columns = self.sql, self.listing.columns
        self.offers(held, names)
        measured = replace(self.context.store.measures, itemsets=self.pairs.sides).of(sql.make("used"), columns)
        sql.make("reasons", measured=measured)
        shown = [*columns, CAUTIOUS, "popular_anyway"] if self.is_cautious else columns
        return sql.query(section, columns=commas(Name(column, "reasons") for column in shown))

    def offers(self, held: Table, names: list[str] | None = None) -> Table:
        """basket, consequent_id, the `place` of its rule, and rank."""
        sql, context = self.sql, self.context
        sql.let(held=held)
        sql.make("sizes")
        (largest,) = sql.row("largest")
        longest = max(1, min(largest, context.store.measures.depth - 1))
        rules = self._numbered(held, largest, longest, names)
        # Weeding reads the subsets of the whole lattice, which pays only over many baskets.
        useful = rules if names or longest == 1 else sql.make("useful")
        antecedents = context.make(count.ancestors(useful, "antecedent_id"))
        return self._first(useful, sql.query("hits", longer=count.hits(context.make, held, antecedents, longest)))

    def best_sellers(self) -> Table:
        """The offers of a shop that knows no rules, for the same baskets."""
        return self._first(self._by_caution([self.pairs.best_sellers]), self.sql.query("empty_sides"))

    def _numbered(self, held: Table, largest: int, longest: int, names: list[str] | None) -> Table:
        options, pairs = self.options, self.pairs
        # A pair that is not stored has its counts and what follows from them, but no tests and no value.
        is_open = self.is_cautious and set(self.listing.columns) <= {*RULES, *MEASURES}
        counts_pairs = is_open and self.context.run.holds_baskets
        sizes = {"shortest": 2 if counts_pairs else 1, "longest": longest}
        listing = replace(self.listing, rows=self.sql.query("within", rules=self.listing.rows, names=names, **sizes))
        if options.shortlist:
            order = then_by({} if options.sort else {"lift_low": "DESC"}, listing.order)
            listing = replace(standing(listing, options.alpha), order=order)
        if not self.is_cautious:
            rules = listing.passing([*KEYS, *listing.order])
            return self.sql.make("numbered", rules=rules, caution=None, sorting=order_by(listing.order))
        kinds: list[Relation] = [pairs.stored(self.context.make(listing.passing(KEYS)), longest)]
        if counts_pairs:
            kinds += pairs.leading(held, lambda rules: pairs.best(self._passing(rules), self.most + largest))
        if is_open and not (options.across or options.unlike):
            kinds.append(self._passing(pairs.best_sellers))
        return self._by_caution(kinds)

    def _passing(self, rules: Relation) -> Relation:
        """Applies --across, --unlike and --where to rules that are not stored."""
        sides, where = self.pairs.sides, self.listing.where
        rules = differing(self.context, rules, self.options, sides)
        if not where.is_given:
            return rules
        measured = replace(self.context.store.measures, itemsets=sides).of(rules, where.columns)
        return self.sql.query("passing", measured=measured, condition=where.sql)

    def _by_caution(self, kinds: Sequence[Relation]) -> Table:
        rules = self.sql.query("with_ties", rules=union_all(kinds), sides=self.pairs.sides)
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
