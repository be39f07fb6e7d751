"""Finds each basket's first items, with the rules that lead to them: see sql/analysis/recommend.sql."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

from basketsql import count
from basketsql.analysis import typed
from basketsql.analysis.choosing import across, rule_listing
from basketsql.analysis.listing import among
from basketsql.analysis.shortlist import standing
from basketsql.analysis.suggest import PassedOn, Suggester
from basketsql.options.asking import SUGGESTIONS, RecommendOptions
from basketsql.sqltext import Name, Query, Relation, Table, aliased, phrase, query, select, union_all
from basketsql.store.measures import INTERVAL, KEYS, MEASURES, RULES
from basketsql.store.read import Store

CAUTIOUS = "cautious_confidence"
CAUTIOUS_ORDER = {CAUTIOUS: "DESC", "tie": "ASC"}
NO_BASKETS = "This result holds no baskets, so the suggestions come from its stored rules and its best-sellers alone."


class Offers:
    def __init__(self, store: Store, options: RecommendOptions, passed_on: PassedOn | None = None) -> None:
        self.store, self.options = store, options
        self.report = options.on_note or (lambda note: warnings.warn(note, stacklevel=5))
        self.is_cautious = not (options.sort or options.shortlist)
        # Remarks on what was mined would mislead, where the pairs come from the baskets.
        quiet = replace(options, on_note=None) if self.is_cautious and store.run.holds_baskets else options
        listing = rule_listing(store, quiet, value=False).showing(*INTERVAL)
        listing = replace(listing, columns=[column for column in listing.columns if column != "rank"])
        singles = select(Table("lattice"), ["id"], phrase("size = 1"))
        self.listing = replace(listing, rows=among(listing.rows, "consequent_id", singles))
        usual = SUGGESTIONS if self.is_cautious else store.run.items
        self.most = min(usual if options.limit is None else options.limit, store.run.items)
        self.suggester = Suggester(store, self.listing.rows, passed_on)
        if self.is_cautious and not store.run.holds_baskets:
            self.report(NO_BASKETS)

    def offers(self, held: Table, names: list[str] | None = None) -> tuple[Table, Table]:
        """The rules by `place`, and each basket's first items with theirs."""
        store = self.store
        sizes = store.make(query("analysis/recommend:sizes", held=held))
        (largest,) = store.row(select(sizes, [phrase("coalesce(max(size), 1)")]))
        longest = max(1, min(largest, store.measures.depth - 1))
        rules = self._numbered(held, largest, longest, names)
        # Weeding reads the subsets of the whole lattice, which pays only over many baskets.
        useful = rules if names or longest == 1 else store.make(query("analysis/recommend:useful", numbered=rules))
        antecedents = store.make(count.ancestors(select(useful, [aliased(Name("antecedent_id"), "id")])))
        longer = count.hits(store.make, held, antecedents, longest)
        hits = query("analysis/recommend:hits", sizes=sizes, held=held, longer=longer)
        return rules, self._first(useful, hits, held, sizes)

    def best_sellers(self, held: Table) -> Table:
        """The offers of a shop that knows no rules."""
        sizes = self.store.make(query("analysis/recommend:sizes", held=held))
        hits = select(sizes, ["part", aliased(0, "id")])
        return self._first(self._placed([self.suggester.best_sellers]), hits, held, sizes)

    def _numbered(self, held: Table, largest: int, longest: int, names: list[str] | None) -> Table:
        store, options, suggester = self.store, self.options, self.suggester
        # A pair that is not stored has its counts and what follows from them, but no tests and no value.
        is_open = self.is_cautious and set(self.listing.columns) <= {*RULES, *MEASURES}
        counts_pairs = is_open and store.run.holds_baskets
        within = query("analysis/recommend:within", names=names, shortest=1 + counts_pairs, longest=longest)
        listing = replace(self.listing, rows=among(self.listing.rows, "antecedent_id", within))
        if options.shortlist:
            order = typed.then_by({} if options.sort else {"lift_low": "DESC"}, listing.order)
            listing = replace(listing, rows=standing(listing, options.alpha), where=None, order=order)
        if not self.is_cautious:
            return store.make(_in_order(listing.passing([*KEYS, *listing.order]), listing.order))
        kinds: list[Relation] = [suggester.stored(store.make(listing.passing(KEYS)), longest)]
        if counts_pairs:
            given = {"sides": suggester.sides, "deepest": self.most + largest}
            kinds += suggester.pairs(
                held, lambda pairs, _: query("analysis/suggest:leading_pairs", pairs=self._passing(pairs), **given)
            )
        if is_open and not options.across:
            kinds.append(self._passing(suggester.best_sellers))
        return self._placed(kinds)

    def _passing(self, rules: Relation) -> Relation:
        """Applies --across and --where to rules that are not stored."""
        sides, condition = self.suggester.sides, self.listing.condition
        rules = across(self.store, rules, self.options.across, sides) if self.options.across else rules
        measured = replace(self.store.measures, itemsets=sides).of(rules, condition.columns)
        return select(measured, [*KEYS, CAUTIOUS], condition.sql) if self.options.where else rules

    def _placed(self, kinds: Sequence[Relation]) -> Table:
        placed = query("analysis/suggest:placed", rules=union_all(kinds), sides=self.suggester.sides)
        return self.store.make(_in_order(placed, CAUTIOUS_ORDER))

    def _first(self, rules: Table, hits: Query, held: Table, sizes: Table) -> Table:
        """The first few rules of each side nearly always settle it. A second round goes on where they may not."""
        store, most = self.store, self.most
        turns = store.make(query("analysis/recommend:turns", rules=rules))

        def reached(tried: Table, rules: Relation) -> Query:
            return query("analysis/recommend:reached", hits=tried, turns=rules, held=held)

        tried = store.make(select(hits, ["part", "id", aliased(2 * most, "depth")]))
        first = store.make(select(turns, where=phrase("turn <= $depth", depth=2 * most)))
        offers = store.make(query("analysis/recommend:offers", reached=reached(tried, first), most=most))
        deeper = store.make(
            query("analysis/recommend:deeper", hits=tried, offers=offers, turns=turns, sizes=sizes, most=most)
        )
        rounds = union_all([select(offers, ["basket", "consequent_id", "place"]), reached(deeper, turns)])
        merged = query("analysis/recommend:merged", rounds=rounds)
        return store.make(query("analysis/recommend:offers", reached=merged, most=most)) if deeper.rows else offers


def _in_order(rules: Relation, order: typed.Order) -> Query:
    return query("analysis/recommend:numbered", rules=rules, sorting=typed.order_by(order))
