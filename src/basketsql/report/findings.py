"""What a page puts into words: the bundles with their trends, and the changes."""

import calendar
import re
from collections import defaultdict
from dataclasses import dataclass, replace

from basketsql import count
from basketsql.analyses.bundles import stored_sets
from basketsql.analyses.compare.items import changed_items
from basketsql.analyses.compare.options import CompareOptions
from basketsql.analyses.compare.pairs import changed_pairs
from basketsql.analyses.compare.sides import sides_of
from basketsql.errors import UsageError
from basketsql.mining.bundles import to_count
from basketsql.passing_on import personal
from basketsql.queries.context import Context
from basketsql.queries.customers import COUNTED
from basketsql.queries.listing import listed
from basketsql.queries.question import PassedOn
from basketsql.report.contents import Row, Selector, fetched, rows_of
from basketsql.sqltext import Name, Raw, Table, phrase, query, row_count, select
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.measures import RULE_KEYS
from basketsql.store.schema import LEAST_CUSTOMERS

IN_WORDS = 40
MONTHS = 24


@dataclass(frozen=True)
class Cases:
    """The first changes of one kind."""

    rows: list[Row]
    total: int
    left_out: int
    """Those that too few customers stand behind, in any group."""


@dataclass(frozen=True)
class Changes:
    by: str
    of_items: Cases
    of_pairs: Cases
    groups_left_out: int


def bundles(selector: Selector) -> tuple[list[Row], int]:
    """The first ones, each with its best `rule` and its `trend`; and how many there are."""
    context = selector.context
    if not selector.shortlist:
        return [], 0
    first = context.make(select(stored_sets(context), order=Name("bundle"), limit=IN_WORDS))
    keys = context.make(select(RULE_KEYS, where=phrase("rule_id IN (SELECT rule_id FROM $first)", first=first)))
    best = rows_of(replace(selector.all, rows=keys, order={"bundle": "ASC"}), IN_WORDS)
    found, trends = fetched(context, select(first, order=Name("bundle"))), _trends(context, first)
    for bundle, rule in zip(found, best, strict=True):
        of_rule = rule["antecedent"] + rule["consequent"]
        bundle["members"] = of_rule + [item for item in bundle["items"] if item not in of_rule]
        bundle |= {"rule": rule, "trend": trends.get(bundle["bundle"], [])}
    return found, context.row(row_count(Table("bundle_ids")))[0]


def _trends(context: Context, bundles: Table) -> dict[int, list[Row]]:
    """For each bundle, its set's share of each month's baskets. One month is no trend."""
    trends: dict[int, list[Row]] = defaultdict(list)
    if context.run.date_column and context.run.holds_baskets and bundles.rows:
        sql = context.file("analyses/bundles", bundles=bundles)
        prefixes, sets = to_count(context, sql.make("set_ids"))
        wanted = sql.make("counted_as", prefixes=prefixes)
        numbers: dict[int, int] = dict(context.fetch(select(wanted, ["id", "bundle"])))
        held = count.in_parts(BASKET_ITEMS, Raw("coalesce(CAST(date_trunc('month', date) AS DATE), DATE '0001-01-01')"))
        counts = count.totals(context.make, held, sets.table, sets.depth)
        for own, month, baskets, both in context.fetch(
            query("output/report:months", wanted=wanted, counts=counts, most=MONTHS)
        ):
            point = {"month": f"{month:%b %Y}", "count": both, "baskets": baskets, "share": both / baskets}
            trends[numbers[own]].append(point)
    return {bundle: months for bundle, months in trends.items() if len(months) > 1}


def changes_by(context: Context, by: str, largest: int | None, shown: PassedOn) -> Changes:
    """The page is passed on, so it names no key or person, and repeats no SQL but a unit of a date."""
    run = context.run
    run.need_baskets("--by")
    columns = context.store.columns_of_baskets
    private = [name for name in columns if name not in (*run.basket_columns, run.date_column, "size")]
    private += personal(columns)
    for name in (*private, *filter(None, [run.customer_column])):
        if re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", by):
            raise UsageError(f"--by: a report is passed on, so it can't show {name}. Use `basketsql compare` for that.")
    options = CompareOptions(by, largest=largest, limit=IN_WORDS)
    sides = sides_of(context, options)
    items, pairs = changed_items(sides), changed_pairs(sides)
    sql = context.file(
        "output/passing_on",
        chosen=sides.valued,
        named=shown.items,
        baskets=shown.baskets,
        customers=COUNTED,
        least=LEAST_CUSTOMERS,
    )
    groups = sql.make("groups")

    def cases(found: Table, bought: str) -> Cases:
        backed = sql.make("changes", found=found, bought=sql.query(bought, found=found))
        rows = fetched(context, listed(context, backed, options, {"rank": "ASC"}))
        return Cases(rows, backed.rows, found.rows - backed.rows)

    of_items, of_pairs = cases(items, "changed_items"), cases(pairs, "changed_pairs")
    unit = re.fullmatch(r"\s*(\w+)\([^(),']+\)\s*", by.lower())
    label = (
        unit[1] if unit else next((name for name in columns if name.casefold() == by.strip(' "').casefold()), "group")
    )
    for row in of_items.rows + of_pairs.rows:
        is_month = unit and label == "month"
        row["group"] = calendar.month_name[int(row["group"])] if is_month else f"{label} {row['group']}"
    (groups_left_out,) = context.row(row_count(select(groups, where=phrase("NOT is_named"))))
    return Changes(label, of_items, of_pairs, groups_left_out)
