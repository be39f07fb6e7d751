"""What a page puts into words: the bundles with their trends, and the changes."""

import calendar
import re
from collections import defaultdict
from dataclasses import dataclass, replace

from basketsql import count
from basketsql.analyses.compare.items import changed_items
from basketsql.analyses.compare.options import CompareOptions
from basketsql.analyses.compare.pairs import changed_pairs
from basketsql.analyses.compare.sides import sides_of
from basketsql.errors import UsageError
from basketsql.passing_on import personal
from basketsql.queries.context import Context
from basketsql.queries.customers import COUNTED
from basketsql.queries.listing import listed
from basketsql.queries.question import PassedOn
from basketsql.report.contents import KEY, Row, Selector, fetched, rows_of
from basketsql.sqltext import Name, Raw, Table, aliased, phrase, query, row_count, select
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
    """The first ones, each as its best rule with a `trend` and its `members`; and how many there are."""
    context = selector.context
    if not selector.shortlist:
        return [], 0
    found = context.fetch(select(Table("bundle_ids"), ["rule_id", "items"], order=Name("bundle")))
    members: dict[int, list[str]] = dict(found[:IN_WORDS])
    keys = context.make(select(RULE_KEYS, where=phrase("list_contains($ids, rule_id)", ids=list(members))))
    best = rows_of(replace(selector.all, rows=keys, order={"bundle": "ASC"}).showing("rule_id", *KEY), IN_WORDS)
    trends = _trends(context, keys)
    counts: dict[str, int] = dict(context.fetch(select(Table("items"), ["item", "support_count"])))
    for rule in best:
        named = rule["antecedent"] + rule["consequent"]
        rule["members"] = named + sorted(
            set(members[rule["rule_id"]]) - set(named), key=lambda item: (-counts[item], item)
        )
        rule["trend"] = trends.get(rule["itemset_id"], [])
    return best, len(found)


def _trends(context: Context, keys: Table) -> dict[int, list[Row]]:
    """For each itemset, its share of each month's baskets. One month is no trend."""
    trends: dict[int, list[Row]] = defaultdict(list)
    if context.run.date_column and context.run.holds_baskets:
        wanted = select(keys, [aliased(Name("itemset_id"), "id")])
        held = count.in_parts(BASKET_ITEMS, Raw("coalesce(CAST(date_trunc('month', date) AS DATE), DATE '0001-01-01')"))
        counts = count.totals(context.make, held, context.make(count.ancestors(wanted)), context.store.measures.depth)
        for own, month, baskets, both in context.fetch(
            query("output/report:months", wanted=wanted, counts=counts, most=MONTHS)
        ):
            trends[own].append({"month": f"{month:%b %Y}", "count": both, "baskets": baskets, "share": both / baskets})
    return {own: months for own, months in trends.items() if len(months) > 1}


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
