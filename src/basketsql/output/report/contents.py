"""Chooses the rules and items that a page holds."""

from dataclasses import dataclass, replace
from typing import Any

from basketsql.analysis.choosing import rule_listing
from basketsql.analysis.listing import RuleListing
from basketsql.analysis.shortlist import shortlist_of
from basketsql.engines.duckdb import translated_errors
from basketsql.options.asking import ShortlistOptions
from basketsql.sqltext import query, select
from basketsql.store.measures import INTERVAL, RULE_KEYS
from basketsql.store.read import Store

Rule = dict[str, Any]
"""A row of the view `rules`, by column name."""

KEY = ("itemset_id", "antecedent_id")
FEWEST_ITEMS = 15


@dataclass(frozen=True)
class Selection:
    columns: list[str]
    rules: list[Rule]
    """Shortlisted ones first, in the shortlist's order, then the others by lift."""
    items: list[tuple[str, str | None, int]]
    """Name, code and number of baskets, commonest first."""


class Selector:
    """A file of format 1 that holds no baskets has no shortlist."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._all = rule_listing(store).showing(*INTERVAL)
        can_test = store.has_evidence or store.run.holds_baskets
        self.shortlist = shortlist_of(rule_listing(store), ShortlistOptions()) if can_test else None
        self._kept = (
            self.shortlist.listing if self.shortlist else replace(self._all, rows=select(RULE_KEYS, where=False))
        )

    def best(self, limit: int) -> Selection:
        """The top of the shortlist, the best rules of each item, and then the highest lifts."""
        groups = [rows_of(self._kept.showing(*KEY), max(1, limit * 2 // 5))]
        if self.store.run.rules > limit:
            short = self.store.measures.of(query("output/report:short_rules", rules=RULE_KEYS), INTERVAL)
            keys = self.store.make(query("output/report:item_rules", rules=short, most=limit * 2 // 5))
            groups.append(rows_of(replace(self._all, rows=keys).showing(*KEY), limit))
        groups.append(rows_of(self._all.showing(*KEY), limit))
        distinct: dict[tuple[int, ...], Rule] = {}
        for rule in (rule for group in groups for rule in group):
            distinct.setdefault(tuple(rule[column] for column in KEY), rule)
        rules = self._marked(list(distinct.values())[:limit])
        rules.sort(key=_rank)
        named = sorted({item for rule in rules for item in rule["antecedent"] + rule["consequent"]})
        items = self.store.fetch(query("output/report:items", named=named, commonest=max(limit, FEWEST_ITEMS)))
        return Selection(list(self._all.columns), rules, items)

    def _marked(self, rules: list[Rule]) -> list[Rule]:
        """A pair is tested alike in both directions, so it stands up in both, though the shortlist shows one."""
        itemsets = [rule["itemset_id"] for rule in rules]
        shortlisted = query("output/report:shortlisted", shortlist=self._kept.rows, itemsets=itemsets)
        shown: dict[int, int] = dict(self.store.fetch(shortlisted))
        for rule in rules:
            is_pair = len(rule["antecedent"]) + len(rule["consequent"]) == 2
            rule["shortlist"] = shown.get(rule["itemset_id"]) == rule["antecedent_id"]
            rule["stands_up"] = rule["shortlist"] or (is_pair and rule["itemset_id"] in shown)
        return rules


def rows_of(listing: RuleListing, limit: int) -> list[Rule]:
    relation = listing.relation(limit)
    with translated_errors():
        rows, columns = relation.fetchall(), relation.columns
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _rank(rule: Rule) -> tuple[object, ...]:
    numbers = (
        rule["shortlist"] and rule.get("adjusted_low", 0),
        rule["lift"],
        rule["confidence"],
        rule["support_count"],
    )
    return (not rule["shortlist"], *(-number for number in numbers), rule["antecedent"], rule["consequent"])
