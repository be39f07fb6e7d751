"""The items that rules suggest for baskets: one that is typed, all those of a source, or each item alone."""

from collections.abc import Iterator
from dataclasses import replace

from basketsql.analyses.recommend.baskets import new_baskets, typed_basket
from basketsql.analyses.recommend.history import History, need_customers, typed_customer
from basketsql.analyses.recommend.offers import CAUTIOUS, Offers
from basketsql.analyses.recommend.options import RecommendOptions
from basketsql.analyses.rule_listing import marking, rule_blocks
from basketsql.columns import Column
from basketsql.errors import InputError
from basketsql.output.columns import Values
from basketsql.queries.context import Context
from basketsql.queries.listing import with_codes
from basketsql.queries.question import PassedOn, Question
from basketsql.queries.screen import MORE, ROWS, Block, page_of, shown_rows
from basketsql.sqltext import Query, query
from basketsql.words import counted

MANUAL = """Rank the items that are not yet in a basket, each with the best rule that leads to it.

The rules are every pair in the stored baskets, and the longer stored rules, by a cautious confidence. Best-sellers fill
what is left. With --for, or a customer column in --baskets, what the customer bought before counts too. Fees and items
that no longer sell are never suggested. --sort and --shortlist keep to the stored rules.

\b
Examples:
  basketsql recommend orders.rules.duckdb spaghetti tomatoes
  basketsql recommend orders.rules.duckdb spaghetti --for 17850
  basketsql recommend orders.rules.duckdb --each-item -o bought-together.csv
  basketsql recommend orders.rules.duckdb --baskets carts.csv --limit 3 -o offers.csv
"""
COLUMNS = {
    "suggestion": Column("The item to show beside it.", codes="suggestion_code"),
    CAUTIOUS: Column("The confidence, discounted for few baskets and for large ones.", "percent", heading="cautious"),
    "popular_anyway": Column("Whether it is a best-seller, or no likelier here than in any other basket."),
    "times_bought": Column("The customer's stored baskets that hold it.", "whole"),
    "customer_baskets": Column("All of the customer's stored baskets.", "whole"),
    "customer_confidence": Column("The cautious confidence that the customer buys it.", "percent", heading="own"),
}


def rows(context: Context, options: RecommendOptions, passed_on: PassedOn | None = None) -> Query:
    if options.for_ is not None or options.customer:
        need_customers(context.run, "--customer" if options.customer else "--for")
    offers = Offers(context, options, passed_on)
    if options.each_item:
        offers.beside_each(offers.pairs.each_item)
        table = offers.shown("for_each_item")
        if not passed_on and (fillers := offers.sql.row("fillers")[0]):
            context.note(
                f"Best-sellers fill {counted(fillers, 'row')}, for items with too few pairs. Those rows have no "
                "antecedent, and their counts are of all baskets."
            )
        return table
    found = (_for_one_basket if options.baskets is None else _for_many)(context, options, offers)
    return with_codes(context, found, list(context.types(found))) if options.codes else found


def _for_one_basket(context: Context, options: RecommendOptions, offers: Offers) -> Query:
    history = None if options.for_ is None else History(context, offers.pairs, typed_customer(options.for_))
    for why in history.strangers() if history else ():
        if not options.items:
            raise InputError(f"{why} There is no history to go by, so give the items of a basket.")
        context.warn(f"{why} The suggestions are for the basket alone.")
    offers.offers(*typed_basket(context, options.items))
    if history:
        offers.with_history(history)
    return offers.shown("for_one_basket", is_personal=bool(history))


def _for_many(context: Context, options: RecommendOptions, offers: Offers) -> Query:
    held, customers = new_baskets(context, options)
    offers.offers(held)
    if customers:
        history = History(context, offers.pairs, customers)
        context.note(
            f"The customer's own purchases count too in {history.regulars.rows:,} of "
            f"{counted(customers.rows, 'basket')}; --no-customer leaves them out."
        )
        for why in history.strangers():
            context.warn(f"{why} Those baskets' suggestions come from their items alone.")
        offers.with_history(history)
    return offers.shown("for_baskets", is_personal=bool(customers))


def screen(context: Context, options: RecommendOptions) -> Iterator[Block]:
    """One basket's list of stored rules is cut here, so that the table can say how many more there are."""
    is_one = options.baskets is None and not options.each_item
    is_cut_here = is_one and not options.is_cautious
    also = marking(context.run) if options.sort and not options.shortlist else ()
    statement = rows(context, replace(options, limit=None if is_cut_here else options.limit, also=also))
    first = page_of(context, statement, shown_rows(options.limit) if is_one else ROWS)
    for name in ("consequent", "consequent_codes", *(["antecedent"] if options.each_item else [])):
        first.values.pop(name, None)
    is_personal = "times_bought" in first.values
    if is_personal:
        _tell_history(first.values)
    yield from rule_blocks(
        first, options, ["rank"], MORE if is_cut_here else "-o FILE writes them all", "recommendation"
    )
    if is_personal and first.total:
        yield "The order is by the rule's cautious confidence plus the customer's own."
    if context.run.rules and not first.total and options.limit != 0:
        context.note("No rule with one item on the right leads to anything new. Mining at lower thresholds gives more.")


def _tell_history(values: Values) -> None:
    """Where the customer is the only reason, the figures of all baskets would pass for a rule's."""
    counts = list(zip(values.pop("times_bought"), values.pop("customer_baskets"), strict=True))
    values["bought in"] = [f"{times:,} of {counted(of, 'basket')}" if times else None for times, of in counts]
    has_rule = [bool(left) or not times for left, (times, _) in zip(values["antecedent"], counts, strict=True)]
    for name in ("antecedent", "support_count", "confidence", "lift"):
        values[name] = [cell if is_kept else None for cell, is_kept in zip(values[name], has_rule, strict=True)]


def published(context: Context, passed_on: PassedOn, limit: int | None) -> dict[str, Query]:
    offers = rows(context, RecommendOptions(each_item=True, limit=limit), passed_on)
    return {"recommendations": query("analyses/recommend/offers:published", offers=offers)}


QUESTION = Question(
    "recommend",
    "Suggest items for a basket, or for a file of baskets.",
    MANUAL,
    RecommendOptions,
    rows,
    COLUMNS,
    screen=screen,
    published=published,
)
