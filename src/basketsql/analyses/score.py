"""The evidence for one rule and its reverse, stored or not: see sql/analyses/score.sql."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from basketsql import count
from basketsql.columns import MEASURES, RULES, SIDES, Column
from basketsql.engines.site import Site
from basketsql.engines.sqlfile import SqlFile
from basketsql.errors import UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Names
from basketsql.output import table
from basketsql.queries.context import Context
from basketsql.queries.customers import Customers, weighed
from basketsql.queries.listing import CodeOptions, with_codes
from basketsql.queries.question import Question
from basketsql.queries.screen import Block, page_of
from basketsql.queries.stratified import Itemsets, Strata
from basketsql.sqltext import Name, Query, commas, query
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.schema import Run
from basketsql.words import counted

MANUAL = """Show the evidence for a rule: what it says in words, its 2×2 table, and its measures in both directions.

The rule need not be among those stored.

\b
Example:
  basketsql score orders.rules.duckdb --if spaghetti --if 'pasta sauce' --then parmesan
"""
CELLS = {
    "antecedent_only": Column("The baskets with the antecedent but not the consequent."),
    "consequent_only": Column("The baskets with the consequent but not the antecedent."),
    "neither_count": Column("The baskets with neither side."),
}
COLUMNS = CELLS | {
    "p_fair": Column("A bound on the p-value of the rule's weakest item, allowing for size and for customers.", "p"),
    "top_customer_share": Column("The share of the rule's baskets that its largest customer has."),
    "top_customer_value_share": Column("That customer's share of the rule's value."),
}

Rule = Mapping[str, Any]


@dataclass(repr=False, eq=False)
class ScoreOptions(CodeOptions):
    if_: Names = kinds.names("ITEM", "An item on the left.")
    then: Names = kinds.names("ITEM", "An item on the right. Both repeat.")

    def __post_init__(self) -> None:
        if not (self.if_ and self.then):
            raise UsageError("A rule has an item on each side: give both --if and --then.")


def rows(context: Context, options: ScoreOptions) -> Query:
    run, filters, measures = context.run, context.filters(options), context.store.measures
    sql = context.file(
        "analyses/score",
        left_ids=sorted(filters.if_),
        right_ids=sorted(filters.then),
        left_names=sorted(filters.if_.values()),
        right_names=sorted(filters.then.values()),
        baskets=run.baskets,
        value=None,
        value_share=None,
    )
    if run.holds_baskets:
        _count_and_test(context, sql, len(filters.required))
    else:
        sql.let(
            counts=sql.make("stored_counts"), evidence=sql.query("stored" if context.store.has_evidence else "unknown")
        )
        if None in sql.row("stored_counts"):
            run.need_baskets("These items were not counted together in mining, so scoring them")
    columns = [*RULES, *MEASURES, "p_value", "log10_p", *CELLS, *(["value"] if run.holds_values else [])]
    rules = measures.added(measures.usual(sql.query("directions")), [*MEASURES, "p_value"])
    scored = sql.query("scored", rules=rules, columns=commas(Name(column, "r") for column in columns))
    return with_codes(context, scored, list(context.types(scored))) if options.codes else scored


def _count_and_test(context: Context, sql: SqlFile, size: int) -> None:
    """Gives the file its `counts` and `evidence`, and the rule's value."""
    run, site = context.run, Site(context)
    strata = Strata(site, BASKET_ITEMS, run.within_stored, not run.ignores_size)
    itemsets = Itemsets(context.make(query("count/inputs:prefixes", lists=sql.query("lists"))), size)
    in_parts = strata.counts(itemsets)
    sql.let(itemsets=itemsets.table, in_parts=in_parts)
    tests, whole, customers = sql.make("tests"), sql.make("whole"), Customers(site, BASKET_ITEMS, run.baskets)
    sql.make("counts")
    repeats = customers.repeats(whole, itemsets) if run.customer_column else None
    sql.let(evidence=weighed(sql.query("rules"), strata.tested(tests, in_parts), repeats, bool(run.customer_column)))
    if run.holds_values:
        sql.make("earned", hits=count.hits(context.make, count.with_values(BASKET_ITEMS), itemsets.table, size))
        sql.let(value=sql.query("total_value"))
        if run.customer_column:
            sql.let(value_share=sql.query("top_value", people=customers.people))


def screen(context: Context, options: ScoreOptions) -> Iterator[Block]:
    values = page_of(context, rows(context, options), 2).values
    rule, reverse = ({name: cells[row] for name, cells in values.items()} for row in (0, 1))
    yield from _in_words(rule, reverse, context.run)
    yield from ("", _two_by_two(rule), "", _measures(context, rule, reverse))


def _in_words(rule: Rule, reverse: Rule, run: Run) -> Iterator[str]:
    left, right = (_together(rule[side]) for side in SIDES)
    for side, items in zip(SIDES, (left, right), strict=True):
        if not rule[f"{side}_count"]:
            yield f"No basket holds {items}, so there is nothing to judge the rule by."
            return
    together = rule["support_count"]
    yield (
        f"Of the {counted(rule['antecedent_count'], 'basket')} with {left}, {together:,} "
        f"({_share(rule['confidence'])}) also {'holds' if together == 1 else 'hold'} {right}, "
        f"against {_share(rule['consequent_count'] / run.baskets)} of all baskets."
    )
    interval = f"95% interval {rule['lift_low']:,.2f} to {rule['lift_high']:,.2f}"
    avoids = ", so they avoid each other" if rule["lift_high"] < 1 else ""
    yield f"That is a lift of {rule['lift']:,.2f} ({interval}){avoids}."
    yield from _evidence(rule, run)
    yield (
        f"The other way round, of the {counted(reverse['antecedent_count'], 'basket')} with {right}, "
        f"{_share(reverse['confidence'])} hold {left}."
    )


def _evidence(rule: Rule, run: Run) -> Iterator[str]:
    if rule["expected_count"] is None:
        yield "It is not shown to be more than chance; testing it further needs the baskets."
        return
    among = f"In baskets of that {run.alike}, chance" if run.alike else "Chance"
    weakest = ", given the rest of the left side" if len(rule["antecedent"]) > 1 else ""
    yield f"{among} would give {rule['expected_count']:,.1f}{weakest}."
    if rule["customers"]:
        value = rule["top_customer_value_share"]
        yield (
            f"They come from {counted(rule['customers'], 'customer')}, of whom the largest has "
            f"{_share(rule['top_customer_share'])} of these baskets"
            + ("." if value is None else f" and {_share(value)} of their value.")
        )
    if rule["lift_low"] > 1 and rule["p_fair"] is not None and rule["p_fair"] <= 0.05:
        yield "That is more than chance explains, if this is the only rule that you looked at."
    elif rule["lift_high"] >= 1:
        yield "That could be chance."


def _together(items: list[str]) -> str:
    return " and ".join(table.cell([item]) for item in items)


def _share(value: float) -> str:
    return table.cell(value, "percent")


def _two_by_two(rule: Rule) -> list[table.Column]:
    together, left_only, right_only, neither = (rule[name] for name in ("support_count", *CELLS))
    left, right = (table.cell(rule[side]) for side in SIDES)
    none = "not all" if len(rule["antecedent"]) > 1 else "without"
    counts = {
        f"with {right}": [together, right_only],
        "not all" if len(rule["consequent"]) > 1 else "without": [left_only, neither],
        "total": [together + left_only, right_only + neither],
    }
    return [
        table.Column("baskets", [f"with {left}", none, "total"]),
        *(table.column(heading, [*cells, sum(cells)], "") for heading, cells in counts.items()),
    ]


def _measures(context: Context, rule: Rule, reverse: Rule) -> list[table.Column]:
    declared = context.columns
    above = {*SIDES, "support_count", "antecedent_count", "consequent_count", *CELLS}
    of_customers = ("customers", "top_customer_share", "top_customer_value_share")
    names = [name for name in rule if name in declared and name not in above]
    names = [name for name in names if name not in of_customers or rule[name] is not None]
    return [
        table.Column("measure", names),
        *(
            table.Column(heading, [table.cell(row[name], declared[name].style) or "undefined" for name in names], True)
            for heading, row in (("rule", rule), ("reverse", reverse))
        ),
    ]


QUESTION = Question(
    "score", "Count and measure any rule, frequent or not.", MANUAL, ScoreOptions, rows, COLUMNS, screen=screen
)
