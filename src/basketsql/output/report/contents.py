"""Chooses the rules and items that a page holds."""

from dataclasses import replace
from typing import Any

from basketsql.analysis import typed
from basketsql.analysis.choosing import RULE_ORDER, rule_listing
from basketsql.analysis.listing import Listing
from basketsql.analysis.shortlist import shortlist_of
from basketsql.analysis.suggest import PassedOn
from basketsql.engines.duckdb import translated_errors
from basketsql.options.asking import ShortlistOptions
from basketsql.output.report.companions import Companions, Pairs
from basketsql.sqltext import query, select
from basketsql.store.measures import FINDINGS, INTERVAL, RULE_KEYS, SIDES, VALUE
from basketsql.store.read import Store
from basketsql.store.sharing import without_rare_names

Row = dict[str, Any]
"""A row of a listing, by column name."""

KEY = ("itemset_id", "antecedent_id")
ORDERS = ("support_count", "confidence", "lift", "lift_low")
DRAWN_BUNDLES = 12
ITEMS_PER_RULE = 3


class Selector:
    """A file of format 1 that holds no baskets has no shortlist."""

    def __init__(self, store: Store, shown: PassedOn) -> None:
        self.store = store
        can_test = store.has_evidence or store.run.holds_baskets
        self.shortlist = shortlist_of(rule_listing(store), ShortlistOptions()) if can_test else None
        self.all = rule_listing(store).showing(*INTERVAL, *FINDINGS * can_test)
        self.kept = self.shortlist.listing if self.shortlist else replace(self.all, rows=select(RULE_KEYS, where=False))
        self._shortlisted = set(store.fetch(select(self.kept.rows, KEY)))
        self._items = store.fetch(query("output/report:items", named=shown.items))
        self.run = without_rare_names(store.run, {name for _, name, _, _ in self._items})

    def rules(self, limit: int) -> tuple[list[Row], int]:
        """The shortlist first, then the others by lift; and how many of the true top in each order are among them."""
        orders = [*ORDERS, *VALUE * self.store.run.holds_values]
        listings, top = [(self.all, limit)], limit // 20
        if self.store.run.rules > limit:
            listings = [(replace(self.all, order=typed.then_by({by: "DESC"}, RULE_ORDER)), top) for by in orders]
            listings += [(self.kept, top)]
            if self.shortlist:
                drawn = replace(
                    self.kept, where=f"bundle <= {DRAWN_BUNDLES}", order={"extra_baskets": "DESC"} | RULE_ORDER
                )
                listings += [(drawn, top)]
            listings += [(self.kept, limit), (self.all, limit)]
        distinct: dict[tuple[int, ...], Row] = {}
        for listing, most in listings:
            for rule in rows_of(listing.showing(*KEY), most) if len(distinct) < limit else ():
                key = tuple(rule[column] for column in KEY)
                distinct.setdefault(key, rule | {"shortlist": key in self._shortlisted})
        return sorted(list(distinct.values())[:limit], key=_rank), top

    def items(self, rules: list[Row], found: Companions, limit: int) -> list[list[Any]]:
        """Name, code, baskets, and companions by their position here; commonest first.

        They are the commonest items, those of the rules, and last those that are only someone's companion.
        """
        names = {name for rule in rules for side in SIDES for name in rule[side]}
        most = max(ITEMS_PER_RULE * limit, 15)
        answered = {own for at, (own, name, _, _) in enumerate(self._items) if at < most or name in names}
        others = {other for own in answered for pairs in found.of.get(own, ()) for other, _, _ in pairs}
        held = [row for row in self._items if row[0] in answered or row[0] in others]
        position = {row[0]: at for at, row in enumerate(held)}

        def placed(pairs: Pairs) -> Pairs:
            return [[position[other], *rest] for other, *rest in pairs]

        return [
            [*row, *(placed(pairs) for pairs in found.of.get(own, ([], [])) if own in answered)] for own, *row in held
        ]


def rows_of(listing: Listing, limit: int) -> list[Row]:
    relation = listing.relation(limit)
    with translated_errors():
        rows, columns = relation.fetchall(), relation.columns
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _rank(rule: Row) -> tuple[object, ...]:
    numbers = (rule["shortlist"] and rule["adjusted_low"], rule["lift"], rule["confidence"], rule["support_count"])
    return (not rule["shortlist"], *(-number for number in numbers), rule["antecedent"], rule["consequent"])
