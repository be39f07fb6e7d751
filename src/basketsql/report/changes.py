"""The changes between groups of baskets that a page may show, and what it calls the groups."""

import calendar
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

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
from basketsql.report.contents import IN_WORDS, Row, fetched
from basketsql.sqltext import Table, phrase, row_count, select
from basketsql.store.schema import LEAST_CUSTOMERS

_UNIT = re.compile(r"\s*(?:date_?trunc\(\s*'(\w+)'\s*,|(\w+)\()[^(),']+\)\s*(?:::\s*date\s*)?")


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
    label = _label(by, columns)
    for row in of_items.rows + of_pairs.rows:
        row["group"] = _group_name(label, row["group"])
    (groups_left_out,) = context.row(row_count(select(groups, where=phrase("NOT is_named"))))
    return Changes(label, of_items, of_pairs, groups_left_out)


def _label(by: str, columns: Sequence[str]) -> str:
    """A unit of a date, a column's name, or else "group"."""
    if unit := _UNIT.fullmatch(by.lower()):
        return {"monthname": "month", "dayname": "day"}.get(unit[2], unit[1] or unit[2])
    return next((name for name in columns if name.casefold() == by.strip(' "').casefold()), "group")


def _group_name(label: str, value: str) -> str:
    """Such as "store 12", "December", "December 2025" or "the week of 1 December 2025"."""
    if label == "month" and value in map(str, range(1, 13)):
        return calendar.month_name[int(value)]
    if value in (*calendar.month_name, *calendar.day_name):
        return value
    if start := re.fullmatch(r"(\d{4}-\d\d-\d\d)( 00:00:00(\+00)?)?", value):
        with suppress(ValueError):
            day = date.fromisoformat(start[1])
            periods = {"month": f"{day:%B %Y}", "year": f"{day:%Y}", "quarter": f"Q{(day.month + 2) // 3} {day:%Y}"}
            return periods.get(label, f"the {label} of {day.day} {day:%B %Y}")
    return f"{label} {value}"
