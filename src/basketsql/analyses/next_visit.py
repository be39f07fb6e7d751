"""What customers try for the first time after buying an item: see sql/analyses/next_visit.sql."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

from basketsql.columns import Column
from basketsql.engines import tuning
from basketsql.engines.site import Site
from basketsql.engines.sqlfile import SqlFile
from basketsql.errors import BudgetError, UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Count, Names
from basketsql.queries import season
from basketsql.queries.context import Context
from basketsql.queries.customers import Customers
from basketsql.queries.listing import ListingOptions, listed
from basketsql.queries.question import PassedOn, Question
from basketsql.queries.screen import Block, page
from basketsql.queries.stratified import log_p
from basketsql.sqltext import Query, union_all
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.schema import LEAST_CUSTOMERS
from basketsql.thresholds import ALPHA
from basketsql.words import counted

MANUAL = """List what customers try for the first time on the visit after buying an item, more often than chance.

A visit is a customer's day, so the result needs customers and dates. Where order_matters, the one purchase follows the
other; the rest may be taste alone, and still say who is likely to try the next item.

\b
Examples:
  basketsql next orders.rules.duckdb --where order_matters
  basketsql next orders.rules.duckdb 'coffee grinder' --days 30
"""

LEAST_TRIALS, LEAST_FOLLOWERS = 20, 8
"""The visits with something new that an item needs to be tested, and the customers that a pair needs."""

MOST_PAIRS, MOST_PAIRS_TO_PUBLISH = 500_000_000, 50_000_000
"""Of an earlier item and a new one, over all visits."""

LARGEST_BATCH, BYTES_PER_PAIR = 20_000_000, 100
"""Those pairs are counted in batches."""

LEAST_TESTS = 1_000
"""`order_matters` is corrected for at least so many findings, since luck in their order helps pairs to be found."""

FEW = 3
"""Fewer findings than this prompt the advice to try a coarser level."""

_FILE = "analyses/next_visit"

COLUMNS = {
    "item": Column("What the customers bought first.", smallest_first=True, codes="code"),
    "next_item": Column("What they then bought for the first time.", smallest_first=True, codes="next_code"),
    "customers": Column("The customers who did so.", "whole"),
    "expected": Column("The customers that chance would give, allowing for weeks, stores and new items.", "ratio"),
    "confidence": Column("Their share of those who came back after the item, and had not had the next.", "percent"),
    "adjusted_lift": Column("customers over expected; 1 is chance.", "ratio", heading="adj_lift"),
    "order_matters": Column("Whether the next item follows the item more than these customers' tastes explain."),
    "median_days": Column("The median of the days between the two.", "whole", smallest_first=True, heading="days"),
    "p_adjusted": Column("A bound on the risk of a fluke, corrected for all pairs tested.", "p", smallest_first=True),
}


@dataclass(repr=False, eq=False)
class NextOptions(ListingOptions):
    item: Names = kinds.arguments("[ITEM]", "Only what follows this item.")
    _: KW_ONLY
    days: Count = kinds.count("N", "Look back on all of the N days before, in place of the last visit.", most=36_500)

    def __post_init__(self) -> None:
        if len(self.item) > 1:
            raise UsageError("Give one item, or none for all. Put a name with spaces in quotes.")


def rows(context: Context, options: NextOptions) -> Query:
    item, name = next(iter(context.items(options.item).items()), (None, None))
    sql = _trials(context, item, options.days)
    if item is None:
        _check_work(sql, MOST_PAIRS, options.days)
    _find(context, sql)
    if name in context.run.fees:
        context.note(f"{name!r} is a fee, and fees are left out.")
    elif name in context.run.without_items:
        context.note(f"{name!r} was left out when this result was mined.")
    else:
        if name:
            context.note(_too_few_buyers(sql, name))
        if (sql.table("findings").rows or 0) < (1 if name else FEW):
            context.note(context.coarser_level)
            if options.days:
                context.note("Customers who come back seldom need more --days, or none to look back on the last visit.")
    order = {"order_matters": "DESC", "extra": "DESC", "item": "ASC", "next_item": "ASC"}
    return listed(context, sql.query("listed"), options, order, hidden=["extra"])


def _trials(context: Context, item: int | None, days: int | None) -> SqlFile:
    run = context.run
    sql = context.file(
        _FILE,
        log_p=log_p("customers"),
        store=season.store_of(run.season_stored),
        has_stores="store" in run.seasons,
        people=Customers(Site(context), BASKET_ITEMS, run.baskets).people,
        barred=[*run.without_items, *run.fees],
        item=item,
        by_days=days is not None,
        days=days or 1,
        least_trials=LEAST_TRIALS,
        least_customers=LEAST_FOLLOWERS,
        alpha=float(ALPHA),
    )
    sql.make("lines", "visits", "held", "firsts", "trials")
    return sql


def _check_work(sql: SqlFile, most: int, days: int | None) -> None:
    (pairs,) = sql.row("work")
    if pairs > most:
        fewer = "look back on fewer days, " if days else ""
        raise BudgetError(
            f"`next` would count up to {pairs:,} pairs of items, and its limit is {most:,}. "
            f"Ask about one item, {fewer}or mine a shorter period or a coarser level."
        )


def _find(context: Context, sql: SqlFile) -> None:
    sql.make("earlier", "had", "tried")
    room = min(LARGEST_BATCH, context.engine.memory // BYTES_PER_PAIR)
    batches = 1 + int(sql.row("pair_count")[0]) // room
    pairs = [sql.make("pairs", batches=batches, batch=batch) for batch in range(batches)]
    sql.make("candidates", pairs=union_all(pairs))
    with context.tuned(tuning.AS_WRITTEN):
        sql.make("next_firsts", "bought_both", "placed", "rights", "lefts", "too_late", "rechecks", "sequels")
        sql.make("followers", "gaps", "came_back", "audiences")
        order = context.file(
            "analyses/next_order", **sql.values, order_tests=max(sql.table("sequels").rows, LEAST_TESTS)
        )
        order.make("in_order", buyers=order.make("met", "all_visits"))
        order.make("in_order", buyers=order.make("on_sale", "calendars", "spans", "with_either", "visits_on_sale"))
    sql.make("findings", in_order=order.table("in_order"))


def _too_few_buyers(sql: SqlFile, name: str) -> str | None:
    trials, customers = sql.row("followed")
    if trials >= LEAST_TRIALS and customers >= LEAST_FOLLOWERS:
        return None
    return (
        f"{name!r} has too few buyers to tell: {counted(customers, 'customer')} came back after it and tried "
        f"something new, on {counted(trials, 'visit')}. It takes {LEAST_FOLLOWERS} customers and {LEAST_TRIALS} visits."
    )


def screen(context: Context, options: NextOptions) -> Iterator[Block]:
    first = page(context, rows, options)
    yield from first.blocks("sequel", first.columns(hidden=["p_adjusted"]))
    if first.values["item"]:
        when = f"within {counted(options.days, 'day')} of" if options.days else "on the visit after"
        yield f"These customers bought the next item for the first time {when} buying the item."
    if any(first.values["order_matters"]):
        yield "Where order matters, it is a sequence: time the offer by the days that usually lie between."
    if not all(first.values["order_matters"]):
        yield "Where order_matters is no, it may be taste alone: the same people like both, so the days say little."


def to_pass_on(context: Context, passed_on: PassedOn) -> Query:
    """The sequels that others may see, under a lower limit on the work."""
    sql = _trials(context, None, None)
    _check_work(sql, MOST_PAIRS_TO_PUBLISH, None)
    _find(context, sql)
    return sql.query("published", named=passed_on.items, least_people=LEAST_CUSTOMERS)


def published(context: Context, passed_on: PassedOn, limit: int | None) -> dict[str, Query]:
    try:
        return {"next": to_pass_on(context, passed_on)}
    except BudgetError:
        context.warn("The table `next` was not published, as it would take too long. `basketsql next` may list it.")
        return {}


QUESTION = Question(
    "next",
    "List what customers try after buying an item.",
    MANUAL,
    NextOptions,
    rows,
    columns=COLUMNS,
    needs=("baskets", "customers", "dates"),
    noun="sequel",
    screen=screen,
    published=published,
)
