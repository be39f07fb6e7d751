"""The baskets behind a rule, or those that break it: see sql/analyses/baskets.sql."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace

from basketsql.columns import Column
from basketsql.options import kinds
from basketsql.options.kinds import Clauses, Names
from basketsql.output import table
from basketsql.queries import user_sql
from basketsql.queries.context import Context
from basketsql.queries.listing import TOTAL, ListingOptions, with_codes
from basketsql.queries.question import Question
from basketsql.queries.screen import Block, page
from basketsql.sqltext import Name, Query, aliased, commas
from basketsql.store.dataset import line_values

MANUAL = """List the baskets that hold some items and lack others, with all that is in them.

--where and --sort take the columns of the view baskets, and value.

\b
Examples, for the baskets behind gin ⇒ limes and for those that break it:
  basketsql baskets orders.rules.duckdb --with gin --with limes
  basketsql baskets orders.rules.duckdb --with gin --without limes
"""
COLUMNS = {"basket": Column("The basket's key as text.", smallest_first=True)}


@dataclass(repr=False, eq=False)
class BasketOptions(ListingOptions):
    with_: Names = replace(kinds.names("ITEM", "Only baskets with this item."), aliases=("--if", "--then"))
    without: Names = kinds.names("ITEM", "Only baskets without this item. Both repeat.")
    _: KW_ONLY
    where: Clauses = kinds.conditions("Only baskets that pass, such as 'size > 5'. Repeats.")


def rows(context: Context, options: BasketOptions) -> Query:
    """Naming the items is the costly part, so the baskets are chosen first."""
    store, filters = context.store, context.filters(options)
    own = store.columns_of_baskets
    after_size, values = own.index("size") + 1, ["value"] if context.run.holds_values else []
    order = user_sql.order(options.sort, [*own, *values], context.columns)
    sql = context.file(
        "analyses/baskets",
        basket=store.basket_key,
        line_values=line_values(context.run.holds_values),
        required=list(filters.with_),
        excluded=list(filters.without),
        condition=context.condition(options.where, [*own, *values]).sql,
        sorting=user_sql.order_by(order | {"basketsql_number": "ASC", "basket": order.get("basket", "ASC")}),
        limit=options.limit,
    )
    shown: list[object] = [Name(name, "chosen") for name in own]
    shown[after_size:after_size] = [Name(name, "filled") for name in ("items", *values)]
    if TOTAL in user_sql.checked(options.also, [TOTAL]):
        shown.append(aliased(Name("basketsql_total", "chosen"), TOTAL))
    sql.make("chosen")
    listed = sql.query("named", columns=commas(shown))
    return with_codes(context, listed, list(context.types(listed))) if options.codes else listed


def screen(context: Context, options: BasketOptions) -> Iterator[Block]:
    """`basket` already spells the key's own columns. One of those may have taken the name items or value."""
    first = page(context, rows, options)
    names = ["basket", *list(first.values)[list(first.values).index("size") :]]
    own = [
        "basket",
        "size",
        "items",
        *(["codes"] if options.codes else []),
        *(["value"] if context.run.holds_values else []),
    ]
    columns = [table.column(shown, first.values[name], "ratio") for shown, name in zip(own, names, strict=False)]
    return first.blocks("basket", [*columns, *(table.column(name, first.values[name]) for name in names[len(own) :])])


QUESTION = Question(
    "baskets",
    "List the baskets behind a rule, or those that break it.",
    MANUAL,
    BasketOptions,
    rows,
    COLUMNS,
    needs=("baskets",),
    screen=screen,
)
