"""The groups of items that sell together: see sql/analyses/bundles.sql."""

from collections.abc import Iterator
from dataclasses import dataclass

from basketsql.analyses.rule_listing import need_evidence
from basketsql.columns import SIDES
from basketsql.options import kinds
from basketsql.options.kinds import Names
from basketsql.output import table
from basketsql.output.text import item_set
from basketsql.queries.context import Context
from basketsql.queries.listing import ListingOptions, listed
from basketsql.queries.question import PassedOn, Question
from basketsql.queries.screen import MORE, Block, page
from basketsql.sqltext import Name, Query, query

MANUAL = """List the groups of items that the shortlist's rules connect, each with its best rule.

They are ranked by that rule's extra baskets: those beyond what chance would give in baskets of that size.

\b
Examples:
  basketsql bundles orders.rules.duckdb --with gin
  basketsql rules orders.rules.duckdb --shortlist --where 'bundle = 1'
"""


@dataclass(kw_only=True, repr=False, eq=False)
class BundleOptions(ListingOptions):
    with_: Names = kinds.names("ITEM", "Only bundles with this item.")
    without: Names = kinds.names("ITEM", "Only bundles without this item. Both repeat.")


def rows(context: Context, options: BundleOptions) -> Query:
    need_evidence(context.store)
    filters = context.filters(options)
    context.note_scope("rule", filters.with_)
    context.note(context.run.why_no_rules)
    return listed(context, query("analyses/bundles:chosen", **filters.names), options, {"bundle": "ASC"})


def screen(
    context: Context, options: BundleOptions, more: str = MORE, most_items: int | None = None
) -> Iterator[Block]:
    def named(items: list[str], *sides: list[str]) -> str:
        """If some are left out, those of the best rule are not."""
        if not most_items or len(items) <= most_items:
            return table.cell(items)
        first = sorted(items, key=lambda item: not any(item in side for side in sides))[:most_items]
        return f"{table.cell(first)} and {len(items) - most_items} more"

    first = page(context, rows, options)
    values, sides = first.values, [first.values[side] for side in SIDES]
    numbers = (name for name in ("support_count", "adjusted_lift", "extra_baskets", "value") if name in values)
    columns = [
        first.column("bundle"),
        table.Column("items", list(map(named, values["items"], *sides))),
        *([first.column("codes")] if options.codes else []),
        table.Column("best rule", [" ⇒ ".join(map(table.cell, rule)) for rule in zip(*sides, strict=True)]),
        *map(first.column, numbers),
    ]
    return first.blocks("bundle", columns, more)


def published(context: Context, passed_on: PassedOn, limit: int | None) -> dict[str, Query]:
    need_evidence(context.store)
    sets = {column: item_set(Name(column, "r")) for column in (*SIDES, "items")}
    sql = context.file("analyses/bundles", **sets, value=Name("value", "r") if context.run.holds_values else None)
    return {"bundles": sql.query("published"), "bundle_items": sql.query("published_items")}


QUESTION = Question(
    "bundles",
    "List the groups of items that sell together.",
    MANUAL,
    BundleOptions,
    rows,
    screen=screen,
    published=published,
)
