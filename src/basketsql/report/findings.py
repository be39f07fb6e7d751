"""The bundles that a page puts into words, with their best rules and their trends."""

from collections import defaultdict
from dataclasses import dataclass, replace

from basketsql import count
from basketsql.analyses.bundles import BundleOptions, formed_anew, stored_sets
from basketsql.mining.bundles import to_count
from basketsql.queries.context import Context
from basketsql.report.contents import IN_WORDS, Row, Selector, fetched, rows_of
from basketsql.sqltext import Name, Relation, expression, phrase, select, union_all
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.measures import RULE_KEYS

MONTHS = 24
DAYS_CLOSED = 3
"""The data may begin or end so many days inside a month that still counts as whole."""


@dataclass(frozen=True)
class Bundles:
    first: list[Row]
    """Each with its `members` in order, its best `rule` and its `trend`."""

    total: int


def bundles(selector: Selector) -> tuple[Bundles, Bundles | None]:
    """Those of any items; and those of unlike items, if the first of them are others."""
    context = selector.context
    if not (selector.shortlist and selector.shortlist.kept):
        return Bundles([], 0), None
    kinds = [
        context.make(select(rows)) for rows in (stored_sets(context), formed_anew(context, BundleOptions(unlike=True)))
    ]
    firsts = [select(kind, order=Name("bundle"), limit=IN_WORDS) for kind in kinds]
    sets = context.make(union_all([select(first, ["items", "rule_id"]) for first in firsts]))
    keys = context.make(select(RULE_KEYS, where=phrase("rule_id IN (SELECT rule_id FROM $sets)", sets=sets)))
    rules = {rule["rule_id"]: rule for rule in rows_of(replace(selector.all, rows=keys).showing("rule_id"), sets.rows)}
    trends = _trends(context, sets)

    def described(bundle: Row) -> Row:
        rule = rules[bundle["rule_id"]]
        of_rule = rule["antecedent"] + rule["consequent"]
        members = of_rule + [item for item in bundle["items"] if item not in of_rule]
        return bundle | {"members": members, "rule": rule, "trend": trends.get(tuple(bundle["items"]), [])}

    every, unlike = (
        Bundles([*map(described, fetched(context, first))], kind.rows)
        for first, kind in zip(firsts, kinds, strict=True)
    )
    is_same = [each["items"] for each in every.first] == [each["items"] for each in unlike.first]
    return every, None if is_same else unlike


def _trends(context: Context, sets: Relation) -> dict[tuple[str, ...], list[Row]]:
    """For each set of `items`, its share of each month's baskets. One month is no trend."""
    trends: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    if context.run.date_column and context.run.holds_baskets:
        sql = context.file("output/trends", sets=sets, most=MONTHS, closed=DAYS_CLOSED)
        prefixes, itemsets = to_count(context, sql.make("set_ids"))
        held = count.in_parts(BASKET_ITEMS, expression("output/trends:month"))
        counts = count.totals(context.make, held, itemsets.table, itemsets.depth)
        for items, month, baskets, is_part, both in sql.fetch("trends", prefixes=prefixes, counts=counts):
            point = {"month": f"{month:%b %Y}", "count": both, "baskets": baskets, "is_part": is_part}
            trends[tuple(items)].append(point | {"share": both / baskets if baskets else 0})
    return {items: months for items, months in trends.items() if len(months) > 1}
