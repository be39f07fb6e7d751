"""The sets of baskets to compare: see sql/analyses/compare/sides.sql."""

from dataclasses import dataclass

from basketsql.analyses.compare.options import CompareOptions
from basketsql.engines.site import Site
from basketsql.engines.sqlfile import SqlFile
from basketsql.errors import InputError, UsageError
from basketsql.queries.context import Context
from basketsql.queries.customers import Customers
from basketsql.queries.groups import grouped_by, valued
from basketsql.sqltext import Name, Query, Raw, Table, query
from basketsql.store.dataset import CUSTOMER, DATE
from basketsql.store.schema import Run
from basketsql.thresholds import ALPHA
from basketsql.words import counted

MOST_GROUPS = 200
KNOWS_SEASONS_SINCE = 3
"""A result of an earlier format could not be told to ignore the season."""


@dataclass(frozen=True)
class Sides:
    context: Context
    options: CompareOptions
    valued: Table
    """basket, and the `value` that names its group."""

    groups: Table
    baskets: Table
    people: Query

    def file(self, name: str, /, **values: object) -> SqlFile:
        """One of sql/analyses/compare/, with what its tests share."""
        return self.context.file(
            f"analyses/compare/{name}",
            groups=self.groups,
            baskets=self.baskets,
            people=self.people,
            fees=query("evidence/fees:ids", fees=self.context.run.fees),
            alpha=float(self.options.alpha or ALPHA),
            every=self.options.all,
            **values,
        )


def allows_for_month(run: Run) -> bool:
    return "season" in run.seasons or (bool(run.date_column) and run.format_version < KNOWS_SEASONS_SINCE)


def sides_of(context: Context, options: CompareOptions) -> Sides:
    run = context.run
    sql = context.file(
        "analyses/compare/sides",
        basket=context.store.basket_key,
        customer=Name(CUSTOMER) if run.customer_column else None,
        date=Name(DATE) if allows_for_month(run) else None,
        within=Raw(run.within_stored) if run.within_stored else 0,
    )
    sql.let(valued=grouped_by(context, options.by) if options.by else _two_sets(context, sql, options))
    if options.largest:
        sql.let(valued=sql.make("in_largest", limit=options.largest))
    groups = sql.make("groups")
    if groups.rows > MOST_GROUPS:
        raise UsageError(
            f"--by gives {groups.rows:,} groups, and the limit is {MOST_GROUPS}. "
            "To compare those with most baskets, use --largest 20."
        )
    if sql.row("largest_group")[0] in (None, sql.table("valued").rows):
        raise InputError("--by gives every basket the same value, so there is nothing to compare.")
    baskets = sql.make("placed")
    context.note(
        "a is each group, and b the rest. What stands out in one is not listed again as the opposite in the others."
        if options.by
        else "a is here, and b there."
    )
    if not run.customer_column:
        context.note(
            "No customers are known, so regulars can't be allowed for: a few people's habits may pass for a change. "
            "If the exports name them, mine with --customer COLUMN."
        )
    people = Customers(Site(context), baskets, baskets.rows).people
    return Sides(context, options, sql.table("valued"), groups, baskets, people)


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
