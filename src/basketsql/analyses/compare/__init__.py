"""The items and the pairs that differ between sets of baskets."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from basketsql.analyses.compare.items import changed_items
from basketsql.analyses.compare.options import CompareOptions
from basketsql.analyses.compare.pairs import changed_pairs
from basketsql.analyses.compare.sides import sides_of
from basketsql.columns import EVIDENCE, RULES, Column
from basketsql.errors import UsageError
from basketsql.output import table
from basketsql.queries.context import Context
from basketsql.queries.listing import listed
from basketsql.queries.question import Question
from basketsql.queries.screen import MORE, Block, Page, page
from basketsql.sqltext import Query, Table, query

MANUAL = """List the items that sell more or less in a set of baskets, and the pairs whose strength really differs.

Here is a, the group, and there is b, the rest. An item is more, less, only here or only there. A pair is stronger,
weaker, only here or only there; the size of baskets, the month, and how common an item is make no change in a pair.
A table shows both. Other formats give the pairs, or with --items the items. --by, --a and --b take the columns of the
view baskets: the key, size, the customer, the date, and those that `mine --keep` stored.

\b
Examples:
  basketsql compare orders.rules.duckdb --by store
  basketsql compare orders.rules.duckdb --by 'quarter(order_date)'
  basketsql compare orders.rules.duckdb --a 'month(order_date) = 12' --items
"""
ITEMS_ABOVE_PAIRS = 10


def _sided(name: str, column: Column, heading: str) -> dict[str, Column]:
    return {
        f"{name}_{side}": replace(
            column, meaning=f"Among the baskets of {side}. {column.meaning}", heading=f"{heading} {side}"
        )
        for side in "ab"
    }


COLUMNS = {
    "group": Column("The set of baskets that is a.", smallest_first=True),
    "change": Column("How a differs from b.", smallest_first=True),
    "p_adjusted": Column("The p-value, times the number of comparisons.", "p", smallest_first=True),
    **_sided("support_count", RULES["support_count"], "baskets"),
    **_sided("lift", RULES["lift"], "lift"),
    **_sided("adjusted_lift", EVIDENCE["adjusted_lift"], "adjusted"),
    **_sided("support", Column("The share that hold the item.", "share"), "share"),
    "ratio": Column("support_a over support_b; null if b has none.", "ratio"),
    "rank": Column("The row's place, surest first.", smallest_first=True),
}


def rows(context: Context, options: CompareOptions) -> Query:
    if not options.items:
        context.note_scope("rule", context.filters(options).with_)
    sides = sides_of(context, options)
    return _listed(changed_items(sides) if options.items else changed_pairs(sides), context, options)


def _listed(changes: Table, context: Context, options: CompareOptions) -> Query:
    file, hidden = ("items", ["rank"]) if options.items else ("pairs", [])
    chosen = query(f"analyses/compare/{file}:chosen", changes=changes, **context.filters(options).names)
    return listed(context, chosen, options, {"rank": "ASC"}, hidden)


def screen(context: Context, options: CompareOptions) -> Iterator[Block]:
    hidden = {"rank"} if options.by else {"rank", "group"}
    if options.items:
        items = page(context, rows, options)
        yield from _item_blocks(context, items, hidden, "item" if options.all else "change", MORE)
        return
    context.note_scope("rule", context.filters(options).with_)
    sides = sides_of(context, options)
    items_found = changed_items(replace(sides, options=replace(options, all=False)))
    pairs = page(context, partial(_listed, changed_pairs(sides)), options)
    named = set(context.condition(options.where, list(pairs.values)).columns)
    yield "Items that sell more or less"
    if "rank" in named or named - context.types(items_found).keys():
        yield "Not shown, since --where names a column that only pairs have."
    else:
        items = _items_above(items_found, context, options)
        yield from _item_blocks(context, items, hidden, "change", "--items lists them alone")
    yield ""
    yield "Pairs that go together differently"
    yield from pairs.blocks("pair" if options.all else "change", pairs.columns(hidden))


def _item_blocks(context: Context, items: Page, hidden: set[str], noun: str, more: str) -> Iterator[Block]:
    """An item that was launched or dropped differs between any two periods, so say which those are."""
    names, columns = list(items.values["item"]), items.columns(hidden)
    found = context.fetch(query("analyses/compare/items:on_sale", names=names)) if context.run.date_column else []
    spans = {
        item: " ".join(f"{word} {day}" for word, day in (("from", first), ("until", last)) if day)
        for item, first, last in found
    }
    if any(spans.values()):
        columns.append(table.column("sold only", [spans[name] for name in names]))
    yield from items.blocks(noun, columns, more)
    if any(spans.values()):
        yield "An item that sold only from or until a date may differ because it was launched or dropped then."


def _items_above(changes: Table, context: Context, options: CompareOptions) -> Page:
    """--sort was written for the pairs, and holds for the items if those have its columns."""
    options = replace(options, items=True, limit=ITEMS_ABOVE_PAIRS if options.limit is None else options.limit)
    with suppress(UsageError):
        return page(context, partial(_listed, changes), options)
    return page(context, partial(_listed, changes), replace(options, sort=None))


QUESTION = Question(
    "compare",
    "List the items and pairs that differ between seasons, stores or other baskets.",
    MANUAL,
    CompareOptions,
    rows,
    COLUMNS,
    needs=("baskets",),
    screen=screen,
)
