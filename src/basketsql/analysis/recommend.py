"""The items that rules suggest for baskets: one that is typed, all those of a source, or each item alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from duckdb import DuckDBPyRelation

from basketsql.analysis import typed
from basketsql.analysis.listing import code_of, with_codes
from basketsql.analysis.offers import CAUTIOUS, Offers
from basketsql.errors import InputError
from basketsql.sqltext import Name, Query, Table, aliased, commas, phrase, query, select
from basketsql.store.dataset import Dataset
from basketsql.store.items import Found, find_items
from basketsql.store.measures import KEYS
from basketsql.words import listed

POPULAR = "popular_anyway"


class Recommender(Offers):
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
