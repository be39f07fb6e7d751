"""The items that rules suggest for baskets: one that is typed, all those of a source, or each item alone."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace

from duckdb import DuckDBPyRelation

from basketsql import count
from basketsql.analysis import typed
from basketsql.analysis.choosing import across, rule_listing
from basketsql.analysis.listing import among, code_of, with_codes
from basketsql.analysis.shortlist import standing
from basketsql.analysis.suggest import Suggester
from basketsql.errors import InputError
from basketsql.options.asking import SUGGESTIONS, RecommendOptions
from basketsql.sqltext import Name, Query, Relation, Table, aliased, commas, phrase, query, select, union_all
from basketsql.store.dataset import Dataset
from basketsql.store.items import Found, find_items
from basketsql.store.measures import INTERVAL, KEYS, MEASURES, RULES
from basketsql.store.read import Store
from basketsql.words import listed

CAUTIOUS, POPULAR = "cautious_confidence", "popular_anyway"
CAUTIOUS_ORDER = {CAUTIOUS: "DESC", "tie": "ASC"}
NO_BASKETS = "This result holds no baskets, so the suggestions come from its stored rules and its best-sellers alone."


class Recommender:
    def __init__(self, store: Store, options: RecommendOptions, least: int = 0) -> None:
        """Only items in `least` baskets or more are offered."""
        self.store, self.options = store, options
        self.report = options.on_note or (lambda note: warnings.warn(note, stacklevel=5))
        listing = rule_listing(store, options, value=False).showing(*INTERVAL)
        listing = replace(listing, columns=[column for column in listing.columns if column != "rank"])
        singles = select(Table("lattice"), ["id"], phrase("size = 1"))
        self.listing = replace(listing, rows=among(listing.rows, "consequent_id", singles))
        self.is_cautious = not (options.sort or options.shortlist)
        usual = SUGGESTIONS if self.is_cautious else store.run.items
        self.most = min(usual if options.limit is None else options.limit, store.run.items)
        self.suggester = Suggester(store, self.listing.rows, least)
        if self.is_cautious and not store.run.holds_baskets:
            self.report(NO_BASKETS)

    def for_each_item(self) -> Query:
        rows, columns = self._shown(self.suggester.each_item)
        names = {"item": Name("basket"), "code": code_of("basket"), "rank": Name("rank"), "suggestion": Name("item")}
        named = [aliased(value, name) for name, value in (names | {"suggestion_code": code_of("item")}).items()]
        return select(rows, [*named, *columns], order=commas([Name("basket", "source"), Name("rank")]))

    def for_items(self, names: Sequence[str]) -> DuckDBPyRelation:
        known: Found = {}
        unknown = []
        for name in names:
            try:
                known |= find_items(self.store, [name])
            except InputError as error:
                unknown.append(str(error))
        if not known:
            raise InputError("\n".join(unknown))
        for message in unknown:
            self.report(f"{message} It is left out of the basket.")
        held = self.store.make(query("analysis/new_baskets:typed", items=list(known)))
        found = self._listed(held, list(known.values()))
        return found.select(*found.columns[1:])

    def for_baskets(self, new: Dataset, chosen: str, notes: list[str], dropped: Mapping[str, int]) -> DuckDBPyRelation:
        store = self.store
        held = store.make(query("analysis/new_baskets", names=new.items, transactions=new.transactions(new.items)))
        store.drop(new.baskets, new.items, new.spellings)
        if dropped:
            notes = [*notes, "Lines dropped: " + ", ".join(f"{lines:,} {why}" for why, lines in dropped.items()) + "."]
        if unknown := store.fetch(query("analysis/new_baskets:unknown_items", held=held)):
            names = listed([name for name, _ in unknown], 10)
            if not unknown[0][1]:
                raise InputError(
                    f"The result has none of these baskets' items: {names}. They were read as {chosen}; "
                    f"the result was mined as {store.run.columns_chosen}."
                )
            notes = [*notes, f"Items that the result does not have are left out of their baskets: {names}."]
        for note in notes:
            self.report(note)
        return self._listed(held)

    def _listed(self, held: Table, names: list[str] | None = None) -> DuckDBPyRelation:
        rows, columns = self._shown(held, names)
        return self.listing.bound(
            with_codes(rows, ["basket", "rank", "item", *columns]) if self.options.codes else rows
        )

    def _shown(self, held: Table, names: list[str] | None = None) -> tuple[Query, list[str]]:
        """Each basket's offers with their rules' columns. `held` has each basket as a part of its own."""
        store, columns = self.store, list(self.listing.columns)
        measures = replace(store.measures, itemsets=self.suggester.sides)
        with store.leaving() as kept, typed.blamed_on_where(self.listing.where, self.listing.known):
            rules, offers = self.offers(held, names)
            used = phrase("place IN (SELECT place FROM $offers)", offers=offers)
            own = [*KEYS, "place", *[CAUTIOUS] * self.is_cautious]
            rules = store.make(select(measures.of(store.make(select(rules, own, used)), columns)))
            kept += rules, offers
        shown: list[object] = [Name(column, "rules") for column in columns]
        if self.is_cautious:
            shown += Name(CAUTIOUS), aliased(phrase("rules.lift <= 1"), POPULAR)
            columns += CAUTIOUS, POPULAR
        return query("analysis/recommend:shown", offers=offers, rules=rules, columns=commas(shown)), columns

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
