"""The items that rules suggest for baskets: one that is typed, all those of a source, or each item alone."""

from collections.abc import Iterator
from dataclasses import replace

from basketsql.analyses.recommend.baskets import new_baskets, typed_basket
from basketsql.analyses.recommend.offers import CAUTIOUS, Offers
from basketsql.analyses.recommend.options import RecommendOptions
from basketsql.analyses.rule_listing import marking, rule_blocks
from basketsql.columns import Column
from basketsql.queries.context import Context
from basketsql.queries.listing import with_codes
from basketsql.queries.question import PassedOn, Question
from basketsql.queries.screen import MORE, ROWS, Block, page_of, shown_rows
from basketsql.sqltext import Query, query

MANUAL = """Rank the items that are not yet in a basket, each with the best rule that leads to it.

The rules are every pair in the stored baskets, and the longer stored rules, by a cautious confidence. Best-sellers fill
what is left. --sort and --shortlist keep to the stored rules.

\b
Examples:
  basketsql recommend orders.rules.duckdb spaghetti tomatoes
  basketsql recommend orders.rules.duckdb --each-item -o bought-together.csv
  basketsql recommend orders.rules.duckdb --baskets carts.csv --limit 3 -o offers.csv
"""
COLUMNS = {
    "suggestion": Column("The item to show beside it.", codes="suggestion_code"),
    CAUTIOUS: Column("The confidence, discounted for few baskets and for large ones.", "percent", heading="cautious"),
    "popular_anyway": Column("Whether it is a best-seller, or no likelier here than in any other basket."),
}


def rows(context: Context, options: RecommendOptions, passed_on: PassedOn | None = None) -> Query:
    offers = Offers(context, options, passed_on)
    if options.each_item:
        return offers.shown("for_each_item", offers.pairs.each_item)
    if options.items:
        held, names = typed_basket(context, options.items)
        found = offers.shown("for_one_basket", held, names)
    else:
        found = offers.shown("for_baskets", new_baskets(context, options))
    return with_codes(context, found, list(context.types(found))) if options.codes else found


def screen(context: Context, options: RecommendOptions) -> Iterator[Block]:
    """One basket's list of stored rules is cut here, so that the table can say how many more there are."""
    is_cut_here = options.items and (options.sort or options.shortlist)
    also = marking(context.run) if options.sort and not options.shortlist else ()
    statement = rows(context, replace(options, limit=None if is_cut_here else options.limit, also=also))
    first = page_of(context, statement, shown_rows(options.limit) if options.items else ROWS)
    for name in ("consequent", "consequent_codes", *(["antecedent"] if options.each_item else [])):
        first.values.pop(name, None)
    yield from rule_blocks(
        first, options, ["rank"], MORE if is_cut_here else "-o FILE writes them all", "recommendation"
    )
    if context.run.rules and not first.total and options.limit != 0:
        context.note("No rule with one item on the right leads to anything new. Mining at lower thresholds gives more.")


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
