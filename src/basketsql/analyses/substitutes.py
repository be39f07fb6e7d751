"""The items that the same customers buy in place of each other: see sql/analyses/substitutes.sql."""

from collections.abc import Iterator
from dataclasses import dataclass

from basketsql.columns import Column
from basketsql.engines.site import Site
from basketsql.engines.sqlfile import SqlFile
from basketsql.errors import BudgetError, UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Names
from basketsql.queries import season
from basketsql.queries.context import Context
from basketsql.queries.customers import Customers
from basketsql.queries.listing import ListingOptions, listed
from basketsql.queries.question import PassedOn, Question
from basketsql.queries.screen import Block, page
from basketsql.sqltext import Query
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.schema import LEAST_CUSTOMERS
from basketsql.words import counted

MANUAL = """List the pairs of items that the same customers buy, but seldom in one basket.

Both must be on sale in the same weeks and stores, and be bought on the same kind of trip. `together` is the baskets
that hold both, and `expected` is what chance would give among the `customers` who bought both. With an ITEM, only its
pairs are tested, rarer ones too.

\b
Examples:
  basketsql substitutes orders.rules.duckdb
  basketsql substitutes orders.rules.duckdb 'whole milk'
"""
COLUMNS = {
    "substitute": Column("The item that is bought in its place.", smallest_first=True, codes="substitute_code"),
    "together": Column("The known customers' baskets that hold both.", "whole", smallest_first=True),
    "expected": Column("The baskets that would hold both by chance, given what each customer buys.", "ratio"),
    "customers": Column("The customers who bought both, at any time.", "whole"),
    "p_adjusted": Column(
        "A bound on the chance of meeting so seldom, corrected for the pairs tested.", "p", smallest_first=True
    ),
}

LEAST_EXPECTED = 10
"""A pair is tested if chance would put it in this many baskets."""

LEAST_BASKETS, ONE_IN = 20, 800
"""An item is tested if it is in this many baskets; and, unless one item is asked about, in one basket in so many."""

MAX_WORK, MAX_WORK_TO_PUBLISH = 1_000_000_000, 100_000_000
"""Rows that pairing may go through."""

FEW = 5
"""With fewer pairs than this, a coarser level is suggested."""


@dataclass(repr=False, eq=False)
class SubstituteOptions(ListingOptions):
    item: Names = kinds.arguments("[ITEM]", "Only what is bought in place of this item.")

    def __post_init__(self) -> None:
        if len(self.item) > 1:
            raise UsageError("`substitutes` takes one item. Put a name that has spaces in quotes.")


def rows(context: Context, options: SubstituteOptions) -> Query:
    asked = context.items(options.item)
    sql = _search(context, next(iter(asked), None), MAX_WORK)
    _note_reach(context, sql, next(iter(asked.values()), None))
    order = {"shortfall": "DESC", "item": "ASC", "substitute": "ASC"}
    return listed(context, sql.query("named"), options, order, hidden=["shortfall"])


def _search(context: Context, asked: int | None, max_work: int) -> SqlFile:
    """Makes the table `found`."""
    run = context.run
    sql = context.file(
        "analyses/substitutes",
        asked=asked,
        fees=run.fees,
        people=Customers(Site(context), BASKET_ITEMS, run.baskets).people,
        least_expected=LEAST_EXPECTED,
        day=season.day_of(bool(run.date_column)),
        store=season.store_of(run.season_stored),
    )
    trips = sql.make("trips")
    sql.let(floor=max(LEAST_BASKETS, trips.rows // ONE_IN) if asked is None else LEAST_BASKETS)
    sql.make("totals", "habits")
    if asked is None:
        _afford(context, sql.row("pairing_work")[0], max_work)
    sql.make("tested", "apart", "sold", "on_sale")
    _afford(context, sql.row("company_work")[0], max_work)
    sql.make("companions", "found")
    return sql


def _afford(context: Context, work: int, most: int) -> None:
    if work > most:
        raise BudgetError(
            f"Finding substitutes would go through {work:,} pairs of purchases, and the limit is {most:,}. "
            f"Ask `substitutes` about one item. {context.coarser_level}"
        )


def _note_reach(context: Context, sql: SqlFile, item: str | None) -> None:
    """Says what was tested, so that an empty answer is not taken for proof that nothing replaces an item."""
    tested, found = sql.table("tested").rows, sql.table("found").rows
    if item in context.run.fees:
        context.note(f"{item!r} is a fee, and fees have no substitutes. Mine with --no-fees if it is a product.")
        return
    if tested:
        among = "" if item else f", among the items in at least {sql.values['floor']:,} baskets of known customers"
        context.note(f"Tested {counted(tested, 'pair')} that enough of the same customers bought{among}.")
    elif item:
        buyers = counted(sql.row("buyers")[0], "known customer")
        context.note(f"{item!r} has too few buyers in common with any other item to tell: {buyers} bought it.")
    else:
        context.note("No two items have enough buyers in common to tell.")
    if found and not context.run.date_column:
        context.note("With no dates, an item that took over from another looks like its substitute. Mine with --date.")
    if found < (1 if item else FEW):
        context.note(context.coarser_level)


def screen(context: Context, options: SubstituteOptions) -> Iterator[Block]:
    first = page(context, rows, options)
    yield from first.blocks("pair")
    if first.total:
        yield "These customers bought both items, but together in far fewer baskets than expected: they pick one."
        yield (
            "That shows what to offer when one is out of stock. It does not show that one can leave the range: "
            "many of its buyers may never take the other, so check its sales and try it on a small scale first."
        )


def to_pass_on(context: Context, passed_on: PassedOn) -> Query:
    """The pairs that others may see, under a lower limit on the work."""
    sql = _search(context, None, MAX_WORK_TO_PUBLISH)
    return sql.query("published", shown=passed_on.items, least_customers=LEAST_CUSTOMERS)


def published(context: Context, passed_on: PassedOn, limit: int | None) -> dict[str, Query]:
    """With nothing found the table is empty, so that an earlier night's pairs do not stay."""
    try:
        return {"substitutes": to_pass_on(context, passed_on)}
    except BudgetError:
        context.warn(
            "The table substitutes was left out, as it would take too long. "
            "`basketsql substitutes` has a higher limit, and can write a file."
        )
        return {}


QUESTION = Question(
    "substitutes",
    "List the items that customers buy in place of each other.",
    MANUAL,
    SubstituteOptions,
    rows,
    COLUMNS,
    needs=("baskets", "customers"),
    screen=screen,
    published=published,
)
