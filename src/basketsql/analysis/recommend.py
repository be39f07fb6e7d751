"""The items that rules suggest for baskets: one that is typed, or all those of a source."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace

from duckdb import DuckDBPyRelation

from basketsql import count
from basketsql.analysis import typed
from basketsql.analysis.choosing import rule_listing
from basketsql.analysis.listing import among, with_codes
from basketsql.analysis.shortlist import standing
from basketsql.errors import InputError
from basketsql.options.asking import RecommendOptions
from basketsql.sqltext import Name, Relation, Table, With, aliased, commas, phrase, query, select
from basketsql.store.dataset import Dataset
from basketsql.store.items import Found, find_items
from basketsql.store.measures import INTERVAL, KEYS
from basketsql.store.read import Store
from basketsql.words import listed


class Recommender:
    def __init__(self, store: Store, options: RecommendOptions) -> None:
        self.store, self.options = store, options
        self.report = options.on_note or (lambda note: warnings.warn(note, stacklevel=5))
        listing = rule_listing(store, options, value=False).showing(*INTERVAL)
        listing = replace(listing, columns=[column for column in listing.columns if column != "rank"])
        singles = select(Table("lattice"), ["id"], phrase("size = 1"))
        self.listing = replace(listing, rows=among(listing.rows, "consequent_id", singles))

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
        within = query("analysis/recommend:within", names=list(known.values()))
        rules = among(self.listing.rows, "antecedent_id", within)
        found = self._offers(rules, query("analysis/new_baskets:typed", items=list(known)), len(known))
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
        return self._offers(self.listing.rows, held, store.measures.depth)

    def _offers(self, keys: Relation, held: Relation, longest: int) -> DuckDBPyRelation:
        """`keys` are the rules to choose from. `held` has each basket as a part of its own."""
        listing, options, steps = replace(self.listing, rows=keys), self.options, With()
        if options.shortlist:
            order = typed.then_by({} if options.sort else {"lift_low": "DESC"}, listing.order)
            listing = replace(listing, rows=standing(listing, options.alpha), where=None, order=order)
        rules = listing.passing([*KEYS, *listing.columns, *listing.order])
        numbered = steps.make(query("analysis/recommend:numbered", rules=rules, sorting=typed.order_by(listing.order)))
        # Weeding reads the subsets of the whole lattice, which pays only over many baskets.
        useful = numbered if options.items else steps.make(query("analysis/recommend:useful", numbered=numbered))
        antecedents = steps.make(count.ancestors(select(useful, [aliased(Name("antecedent_id"), "id")])))
        offers = query(
            "analysis/recommend:offers",
            hits=count.hits(steps.make, held, antecedents, min(longest, self.store.measures.depth - 1)),
            useful=useful,
            numbered=numbered,
            held=held,
            columns=commas(map(Name, listing.columns)),
            most=options.limit,
        )
        in_order = phrase("try_cast(basket AS DOUBLE)"), Name("basket"), Name("rank")
        rows = select(steps.around(offers), order=commas(in_order))
        return listing.bound(with_codes(rows, ["basket", "rank", "item", *listing.columns]) if options.codes else rows)
