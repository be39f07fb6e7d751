"""The pairs whose strength differs between sets of baskets: see sql/analyses/compare.sql."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace

from basketsql import count
from basketsql.columns import EVIDENCE, RULES, Column
from basketsql.engines.site import Site
from basketsql.engines.sqlfile import SqlFile
from basketsql.errors import InputError, UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Clauses, Names, Share, Switch, Text
from basketsql.queries.context import Context
from basketsql.queries.customers import Customers
from basketsql.queries.groups import grouped_by, valued
from basketsql.queries.listing import ListingOptions, listed
from basketsql.queries.question import Question
from basketsql.queries.screen import Block, page
from basketsql.queries.stratified import Strata
from basketsql.sqltext import Name, Query, Raw, Table, expression
from basketsql.store.dataset import CUSTOMER
from basketsql.thresholds import ALPHA
from basketsql.words import counted

MANUAL = """List the pairs whose strength really differs between sets of baskets, surest first.

A pair is stronger, weaker, only here or only there: here is a, the group, and there is b, the rest. Differences in the
size of baskets, or in how common an item is, are no change. --by, --a and --b take the columns of the view baskets: the
key, size, the customer, the date, and those that `mine --keep` stored.

\b
Examples:
  basketsql compare orders.rules.duckdb --by store
  basketsql compare orders.rules.duckdb --by 'quarter(order_date)'
  basketsql compare orders.rules.duckdb --a 'month(order_date) = 12'
"""
MOST_GROUPS = 200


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
    "rank": Column("The row's place, surest first.", smallest_first=True),
}


@dataclass(repr=False, eq=False)
class CompareOptions(ListingOptions):
    by: Text = kinds.text("COL", "Each value of a kept column against the rest. A date takes a unit: 'month(day)'.")
    _: KW_ONLY
    a: Text = kinds.text("SQL", "One set of baskets, such as \"country = 'France'\".")
    b: Text = kinds.text("SQL", "The set to compare it with. Default: the rest.")
    all: Switch = kinds.switch("List every pair: also those with no change shown, or that can't be compared.")
    alpha: Share = kinds.alpha()
    with_: Names = kinds.names("ITEM", "Only pairs with this item.")
    without: Names = kinds.names("ITEM", "Only pairs without this item. Both repeat.")
    where: Clauses = kinds.conditions("Only rows that pass, such as 'support_count_a >= 20'. Repeats.")

    def __post_init__(self) -> None:
        if bool(self.by) == bool(self.a) or (self.b and not self.a):
            raise UsageError("Say what to compare: either --by COLUMN, or --a CONDITION and perhaps --b CONDITION.")


def rows(context: Context, options: CompareOptions) -> Query:
    filters = context.filters(options)
    context.note_scope("rule", filters.with_)
    sql = sides(context, options)
    changed_pairs(context, sql, options)
    return listed(context, sql.query("chosen", **filters.names), options, {"rank": "ASC"})


def sides(context: Context, options: CompareOptions) -> SqlFile:
    """The file, with its `groups` and the baskets that are `placed` in them."""
    run = context.run
    sql = context.file(
        "analyses/compare",
        basket=context.store.basket_key,
        customer=Name(CUSTOMER) if run.customer_column else None,
        within=Raw(run.within_stored) if run.within_stored else 0,
        alpha=float(options.alpha or ALPHA),
        every=options.all,
        min_count=run.min_count,
    )
    valued_baskets = grouped_by(context, options.by) if options.by else _two_sets(context, sql, options)
    groups = sql.make("groups", valued=valued_baskets)
    if groups.rows > MOST_GROUPS:
        raise UsageError(f"--by gives {groups.rows:,} groups, and the limit is {MOST_GROUPS}. Use a broader one.")
    if sql.row("largest_group")[0] in (None, valued_baskets.rows):
        raise InputError("--by gives every basket the same value, so there is nothing to compare.")
    sql.let(valued=valued_baskets)
    sql.make("placed", "places")
    return sql


def _two_sets(context: Context, sql: SqlFile, options: CompareOptions) -> Table:
    """The baskets of either set. Those of b have no value."""
    in_a = valued(context, options.a, "--a", is_condition=True)
    in_b = valued(context, options.b, "--b", is_condition=True) if options.b else in_a
    sql.let(a=in_a, b=in_b, is_rest=not options.b)
    here, there, both = sql.row("set_sizes")
    if both:
        raise InputError(f"--a and --b both hold {counted(both, 'basket')}. The two sets must not overlap.")
    if not here:
        raise InputError("No basket passes --a.")
    if not there:
        raise InputError("No basket passes --b." if options.b else "No basket is left beside --a.")
    return sql.make("in_either")


def changed_pairs(context: Context, sql: SqlFile, options: CompareOptions) -> Table:
    run, site, placed = context.run, Site(context), sql.table("placed")
    if run.max_size == 1:
        raise InputError("Comparing needs the frequent pairs, and this result was mined with --max-size 1.")
    strata, pairs = Strata(site, placed, Name("place", "baskets"), not run.ignores_size), sql.make("pairs")
    counts = strata.counts(strata.itemsets(pairs))
    tables, cells = strata.tables(pairs, counts)
    sql.let(tables=tables, cells=cells, counts=counts, parts=strata.parts)
    compared = sql.make("scores", "totals", "compared")
    (tests,) = sql.row("comparisons")
    sql.let(
        **{
            f"{name}_p": expression("analyses/compare:p_adjusted", square=Name(name), tests=tests)
            for name in ("square", "fair")
        }
    )

    regulars = sql.make("regulars", people=Customers(site, placed, placed.rows).people)
    hopeful = context.make(count.ancestors(sql.query("hopeful"), "rule_id", "y"))
    sql.make("kish", by_customer=count.totals(context.make, count.in_parts(regulars, Name("part")), hopeful, 2))
    changes = sql.make("changes")

    context.note(
        f"Made {counted(tests, 'comparison')} of pairs that are in {counted(run.min_count, 'basket')} or more, on both "
        f"sides together. a is {'each group, and b the rest' if options.by else 'here, and b there'}."
    )
    if habits := sql.row("habits")[0]:
        context.note(
            f"{counted(habits, 'difference')} could be a few customers' habits; `mine --no-customer` would list them."
        )
    elif not changes.rows:
        context.note(
            "No pair is shown to differ. That an item sells more, or that baskets are larger, is no change in a pair."
        )
    if compared.rows > tests:
        more = "" if options.all else " --all lists them."
        context.note(
            f"Another {compared.rows - tests:,} can't be compared, since an item was not sold on one side.{more}"
        )
    return changes


def screen(context: Context, options: CompareOptions) -> Iterator[Block]:
    first = page(context, rows, options)
    return first.blocks(
        "pair" if options.all else "change", first.columns({"rank"} if options.by else {"rank", "group"})
    )


QUESTION = Question(
    "compare",
    "List the pairs that differ between seasons, stores or other sets of baskets.",
    MANUAL,
    CompareOptions,
    rows,
    COLUMNS,
    needs=("baskets",),
    screen=screen,
)
