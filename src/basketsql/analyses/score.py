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
from basketsql.queries import season
from basketsql.queries.context import Context
from basketsql.queries.customers import Customers, undiscounted
from basketsql.queries.listing import CodeOptions, with_codes
from basketsql.queries.question import Question
from basketsql.queries.screen import Block, page_of
from basketsql.queries.stratified import Itemsets, Strata, strata_of, weakest
from basketsql.sqltext import Name, Query, Table, commas, phrase, query, select
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.measures import LOG_ALPHA, verdict
from basketsql.store.schema import Run
from basketsql.thresholds import ALPHA
from basketsql.words import counted, known_customers, listed_plainly

MANUAL = """Show the evidence for a rule: what it says in words, its 2×2 table, its measures, and its verdict.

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
    "lift_after_size": Column("The lift among baskets of one size; for a longer rule, its weakest item's.", "ratio"),
    "lift_after_season": Column("The same, allowing too for what sells on the same days.", "ratio"),
    "lift_after_store": Column("The same, allowing too for what sells in the same stores.", "ratio"),
    "p_fair": Column("A bound on the p-value of the rule's weakest item, after all that the tests allow for.", "p"),
    "allows_for_search": Column("Whether the verdict is the shortlist's. Otherwise the rule was tested by itself."),
    "top_customer_share": Column("The share of the rule's baskets that its largest customer has."),
    "top_customer_value_share": Column("That customer's share of the rule's value."),
}

VERDICTS = {
    "several_consequents": "it has several items on the right, and the shortlist tests only rules with one",
    "fee": "it holds a fee, which is no product",
    "chance": "it could be chance",
    "bystanders": "an item on the left is not shown to add anything",
    "basket_size": "the size of baskets could explain it",
    "within": "{within} could explain it",
    "season": "the {seasons} could explain it",
    "few_customers": "it could be the habit of a few customers",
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
    run, filters, measures = context.run, context.filters(options), context.measures
    sql = context.file(
        "analyses/score",
        left_ids=sorted(filters.if_),
        right_ids=sorted(filters.then),
        left_names=sorted(filters.if_.values()),
        right_names=sorted(filters.then.values()),
        baskets=run.baskets,
        has_fee=not set(run.fees).isdisjoint(filters.required.values()),
        value=None,
        value_share=None,
    )
    several = phrase("len(rules.consequent) > 1")
    sql.let(stored_verdict=verdict(several, LOG_ALPHA), own_verdict=verdict(False, LOG_ALPHA))
    sql.let(stored=sql.query("stored" if context.store.has_evidence else "unknown"))
    if run.holds_baskets:
        _count_and_test(context, sql, len(filters.required))
    else:
        sql.let(counts=sql.make("stored_counts"), steps=sql.query("no_steps"), evidence=sql.values["stored"])
        if None in sql.row("stored_counts"):
            run.need_baskets("These items were not counted together in mining, so scoring them")
    columns = [*RULES, *MEASURES, "p_value", "log10_p", *CELLS, *(["value"] if run.holds_values else [])]
    sql.let(
        measured=context.make(select(measures.added(measures.usual(sql.query("directions")), [*MEASURES, "p_value"])))
    )
    scored = sql.query("scored", columns=commas(Name(column, "r") for column in columns))
    return with_codes(context, scored, list(context.types(scored))) if options.codes else scored


def _count_and_test(context: Context, sql: SqlFile, size: int) -> None:
    """Gives the file its `counts` and `evidence`, and the rule's value."""
    run, site = context.run, Site(context)
    strata = strata_of(run, site, BASKET_ITEMS)
    itemsets = Itemsets(context.make(query("count/inputs:prefixes", lists=sql.query("lists"))), size)
    in_parts = strata.counts(itemsets)
    sql.let(itemsets=itemsets.table, in_parts=in_parts)
    tests, whole, customers = sql.make("tests"), sql.make("whole"), Customers(site, BASKET_ITEMS, run.baskets)
    sql.make("counts")
    rules, tested = sql.query("rules"), _tested(sql, strata, run, tests, in_parts)
    discounted = customers.weighed(rules, tested, whole, itemsets) if run.customer_column else None
    sql.let(evidence=discounted or undiscounted(rules, tested))
    if run.holds_values:
        sql.make("earned", hits=count.earnings(context.make, BASKET_ITEMS, itemsets.table, size))
        sql.let(value=sql.query("total_value"))
        if run.customer_column:
            sql.let(value_share=sql.query("top_value", people=customers.people))


def _tested(sql: SqlFile, strata: Strata, run: Run, tests: Table, counts: Table) -> Query:
    """Each direction's weakest test. Gives the file the tests that come before it too."""
    by_size = strata.sums(tests, counts, are_pooled=True)
    within = strata.sums(tests, counts) if run.within_column else by_size
    by_day = in_season = weakest(within)
    if run.season_stored:
        links = sql.make("links")
        factors = season.factors(strata.site, strata.baskets, run.season_stored, links)
        by_day = weakest(by_size, season.raised(by_size, links, factors, "by_day"))
        in_season = weakest(within, season.raised(by_size, links, factors))
    allows = {
        "allows_size": not run.ignores_size,
        **{f"allows_{each}": each in run.seasons for each in ("season", "store")},
    }
    sql.let(by_size=weakest(by_size), within=weakest(within), by_day=by_day, in_season=in_season, **allows)
    return in_season


def screen(context: Context, options: ScoreOptions) -> Iterator[Block]:
    values = page_of(context, rows(context, options), 2).values
    rule, reverse = ({name: cells[row] for name, cells in values.items()} for row in (0, 1))
    yield from _in_words(rule, reverse, context.run)
    yield from ("", _two_by_two(rule), "", _measures(context, rule, reverse))
    if rule["antecedent_count"] and rule["consequent_count"]:
        yield from ("", _verdict(rule, context.run))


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
        return
    weakest = ", given the rest of the left side" if len(rule["antecedent"]) > 1 else ""
    steps = {
        "the size of baskets": "lift_after_size",
        "the season": "lift_after_season",
        "the store": "lift_after_store",
    }
    lifts = [f"{rule[column]:,.2f} after {cause}" for cause, column in steps.items() if rule[column] is not None]
    if lifts:
        yield f"The lift is {listed_plainly(lifts)}{weakest}."
    among = f"In baskets of that {run.alike}, chance" if run.alike else "Chance"
    yield f"{among} would give {rule['expected_count']:,.1f} baskets{weakest}, against these {rule['support_count']:,}."
    if rule["customers"]:
        yield _customers(rule)


def _customers(rule: Rule) -> str:
    anonymous, value = rule["anonymous_baskets"] or 0, rule["top_customer_value_share"]
    sentence = f"They come from {known_customers(rule['customers'], anonymous)}."
    if rule["customers"] > anonymous:
        sentence += f" The largest customer has {_share(rule['top_customer_share'])} of these baskets"
        sentence += "." if value is None else f" and {_share(value)} of their value."
    return sentence


def _verdict(rule: Rule, run: Run) -> str:
    found, is_searched = rule["verdict"], rule["allows_for_search"]
    if found is None:
        return "Verdict: none, since this rule was not tested in mining, and testing it now needs the baskets."
    if found == "passed":
        if is_searched:
            return "Verdict: it stands up to the shortlist's tests."
        return (
            "Verdict: more than chance explains, if this is the only rule that you looked at. Mining did not test it."
        )
    why = VERDICTS[found].format(within=run.within_column, seasons=" or the ".join(run.seasons))
    if not is_searched:
        return f"Verdict: {why}."
    passes_alone = found != "fee" and rule["lift_low"] > 1 and rule["p_fair"] is not None and rule["p_fair"] <= ALPHA
    alone = (
        " It would pass if it were the only rule that you looked at, and not one of a search." if passes_alone else ""
    )
    return f"Verdict: not on the shortlist, since {why}.{alone}"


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
    above = {*SIDES, "support_count", "antecedent_count", "consequent_count", *CELLS, "verdict", "allows_for_search"}
    optional = ("customers", "anonymous_baskets", "top_customer_", "lift_after_")
    names = [name for name in rule if name in declared and name not in above]
    names = [name for name in names if not name.startswith(optional) or rule[name] is not None]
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
