"""What a page puts into words: the bundles with their trends, and the changes."""

import calendar
import re
from collections import defaultdict
from dataclasses import dataclass, replace

from basketsql import count
from basketsql.analysis.compare import changes, grouped_by
from basketsql.analysis.suggest import CUSTOMERS, PassedOn
from basketsql.errors import UsageError
from basketsql.options.asking import CompareOptions
from basketsql.output.passing_on import personal
from basketsql.output.report.contents import KEY, Row, Selector, rows_of
from basketsql.sqltext import Name, Raw, Table, aliased, phrase, query, row_count, select
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.measures import RULE_ID, RULE_KEYS
from basketsql.store.read import Store
from basketsql.store.schema import LEAST_CUSTOMERS

IN_WORDS = 40
MONTHS = 24


@dataclass(frozen=True)
class Changes:
    by: str
    rows: list[Row]
    total: int
    groups_left_out: int
    left_out: int
    """The changes that too few customers stand behind, in any group."""


def bundles(selector: Selector) -> tuple[list[Row], int]:
    """The first ones, each as its best rule with a `trend` and its `members`; and how many there are."""
    store = selector.store
    if not selector.shortlist:
        return [], 0
    found = store.fetch(select(Table("bundle_ids"), [RULE_ID, "items"], order=Name("bundle")))
    members: dict[int, list[str]] = dict(found[:IN_WORDS])
    keys = store.make(select(RULE_KEYS, where=phrase("list_contains($ids, rule_id)", ids=list(members))))
    best = rows_of(replace(selector.all, rows=keys, order={"bundle": "ASC"}).showing(RULE_ID, *KEY), IN_WORDS)
    trends = _trends(store, keys)
    counts: dict[str, int] = dict(store.fetch(select(Table("items"), ["item", "support_count"])))
    for rule in best:
        named = rule["antecedent"] + rule["consequent"]
        rule["members"] = named + sorted(
            set(members[rule[RULE_ID]]) - set(named), key=lambda item: (-counts[item], item)
        )
        rule["trend"] = trends.get(rule["itemset_id"], [])
    return best, len(found)


def _trends(store: Store, keys: Table) -> dict[int, list[Row]]:
    """For each itemset, its share of each month's baskets. One month is no trend."""
    trends: dict[int, list[Row]] = defaultdict(list)
    if store.run.date_column and store.run.holds_baskets:
        wanted = select(keys, [aliased(Name("itemset_id"), "id")])
        held = count.in_parts(BASKET_ITEMS, Raw("coalesce(CAST(date_trunc('month', date) AS DATE), DATE '0001-01-01')"))
        counts = count.totals(store.make, held, store.make(count.ancestors(wanted)), store.measures.depth)
        for own, month, baskets, both in store.fetch(
            query("output/report:months", wanted=wanted, counts=counts, most=MONTHS)
        ):
            trends[own].append({"month": f"{month:%b %Y}", "count": both, "baskets": baskets, "share": both / baskets})
    return {own: months for own, months in trends.items() if len(months) > 1}


def changes_by(store: Store, by: str, shown: PassedOn) -> Changes:
    """The page is passed on, so it names no key or person, and repeats no SQL but a unit of a date."""
    run = store.run
    run.need_baskets("--by")
    columns = store.columns_of_baskets
    private = [name for name in columns if name not in (*run.basket_columns, run.date_column, "size")]
    private += personal(columns)
    for name in (*private, *filter(None, [run.customer_column])):
        if re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", by):
            raise UsageError(f"--by: a report is passed on, so it can't show {name}. Use `basketsql compare` for that.")
    found = changes(store, CompareOptions(by))
    given = {
        "chosen": grouped_by(store, by),
        "baskets": shown.baskets,
        "customers": CUSTOMERS,
        "least": LEAST_CUSTOMERS,
    }
    groups = store.make(query("output/passing_on:groups", **given))
    backed = store.make(query("output/passing_on:changes", changes=found.rows, groups=groups, **given))
    rows = rows_of(replace(found, rows=backed), IN_WORDS)
    unit = re.fullmatch(r"\s*(\w+)\([^(),']+\)\s*", by.lower())
    label = (
        unit[1] if unit else next((name for name in columns if name.casefold() == by.strip(' "').casefold()), "group")
    )
    for row in rows:
        is_month = unit and label == "month"
        row["group"] = calendar.month_name[int(row["group"])] if is_month else f"{label} {row['group']}"
    (groups_left_out,) = store.row(row_count(select(groups, where=phrase("NOT is_named"))))
    (every,) = store.row(row_count(found.rows))
    return Changes(label, rows, backed.rows, groups_left_out, every - backed.rows)
