"""Chooses the rules and items that a page holds."""

from dataclasses import replace
from typing import Any

from basketsql.analyses.rule_listing import ORDER, RuleListing, RuleListingOptions, rule_listing
from basketsql.analyses.shortlist import shortlisted
from basketsql.columns import FINDINGS, INTERVAL, SIDES, VALUE
from basketsql.engines.duckdb import translated_errors
from basketsql.queries.context import Context
from basketsql.queries.listing import Listing
from basketsql.queries.question import PassedOn
from basketsql.queries.user_sql import then_by
from basketsql.report.companions import Companions
from basketsql.sqltext import Query, query, select
from basketsql.store.measures import RULE_KEYS
from basketsql.store.sharing import without_rare_names

Row = dict[str, Any]
"""A row of a listing, by column name."""

KEY = ("itemset_id", "antecedent_id")
ORDERS = ("support_count", "confidence", "lift", "lift_low")
IN_WORDS = 40
"""The most bundles, rules or changes in a list."""

DRAWN_BUNDLES = 12
ITEMS_PER_RULE = 3


class Selector:
    """A file of format 1 that holds no baskets has no shortlist."""

    def __init__(self, context: Context, shown: PassedOn) -> None:
        self.context, self.shortlist = context, None
        self._fetched: dict[str, list[Row]] = {}
        if context.run.holds_values:  # Several listings show them.
            context.measures = replace(context.measures, earned=context.make(context.measures.values_of(RULE_KEYS)))
        every = rule_listing(context, RuleListingOptions())
        self.all = every.showing(*INTERVAL)
        self.kept = self.all.of(select(RULE_KEYS, where=False))
        if context.store.has_evidence or context.run.holds_baskets:
            self.kept, self.shortlist = shortlisted(every, None, is_sorted=False)
            self.all, self.kept = (each.showing(*FINDINGS, "anonymous_baskets") for each in (self.all, self.kept))
        self._shortlisted = set(context.fetch(select(self.kept.rows, KEY)))
        self._items = context.fetch(query("output/report:items", named=shown.items))
        self.run = without_rare_names(context.run, {name for _, name, _, _ in self._items})

    def rules(self, limit: int) -> tuple[list[Row], int]:
        """The shortlist first, then the others by lift; and how many of the true top in each order are among them."""
        orders = [*ORDERS, *(VALUE if self.run.holds_values else ())]
        listings, top = [(self.all, limit)], limit // 20
        if self.run.rules > limit:
            listings = [(replace(self.all, order=then_by({by: "DESC"}, ORDER)), top) for by in orders]
            listings += [(self.kept, top)]
            if self.shortlist:
                drawn = replace(
                    self.kept,
                    where=self.context.condition(f"bundle <= {DRAWN_BUNDLES}", ["bundle"]),
                    order={"extra_baskets": "DESC"} | ORDER,
                )
                listings += [(drawn, top)]
            listings += [(self.kept, limit), (self.all, limit)]
        distinct: dict[tuple[int, ...], Row] = {}
        for listing, most in listings:
            for rule in self._first(listing, most) if len(distinct) < limit else ():
                key = tuple(rule[column] for column in KEY)
                distinct.setdefault(key, rule | {"shortlist": key in self._shortlisted})
        return sorted(list(distinct.values())[:limit], key=_rank), top

    def _first(self, listing: RuleListing, limit: int) -> list[Row]:
        """A page that is too large is made again with fewer, which need no second query."""
        name = self.context.render(listing.statement())
        if len(self._fetched.get(name, ())) < limit:
            self._fetched[name] = rows_of(listing.showing(*KEY), limit)
        return self._fetched[name][:limit]

    def items(self, rules: list[Row], found: Companions, limit: int) -> list[list[Any]]:
        """Name, code, baskets, and companions by their position here; commonest first.

        They are the commonest items, those of the rules, and last those that are only someone's companion.
        """
        names = {name for rule in rules for side in SIDES for name in rule[side]}
        most = answered_items(limit)
        answered = {own for at, (own, name, _, _) in enumerate(self._items) if at < most or name in names}
        others = {other for own in answered for answers in found.of(own) for other, *_ in answers}
        held = [row for row in self._items if row[0] in answered or row[0] in others]
        position = {row[0]: at for at, row in enumerate(held)}

        def placed(own: int) -> list[list[list[Any]]]:
            return [[[position[other], *figures] for other, *figures in answers] for answers in found.of(own)]

        return [[*row, *(placed(own) if own in answered else ())] for own, *row in held]


def answered_items(limit: int) -> int:
    """How many of the commonest items have their companions on a page of so many rules."""
    return max(ITEMS_PER_RULE * limit, 15)


def rows_of(listing: Listing, limit: int) -> list[Row]:
    return fetched(listing.context, listing.statement(limit))


def fetched(context: Context, statement: Query) -> list[Row]:
    relation = context.relation(statement)
    with translated_errors():
        rows, columns = relation.fetchall(), relation.columns
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _rank(rule: Row) -> tuple[object, ...]:
    numbers = (rule["shortlist"] and rule["adjusted_low"], rule["lift"], rule["confidence"], rule["support_count"])
    return (not rule["shortlist"], *(-number for number in numbers), rule["antecedent"], rule["consequent"])
