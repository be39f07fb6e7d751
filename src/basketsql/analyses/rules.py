"""The stored rules, or those of them that stand up: see sql/analyses/rules.sql."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from basketsql.analyses.rule_listing import RuleListingOptions, marking, need_evidence, rule_blocks, rule_listing
from basketsql.analyses.shortlist import Testing, Verdicts, shortlisted
from basketsql.columns import INTERVAL, MEASURES, SIDES, TESTS, VALUE
from basketsql.options import kinds
from basketsql.options.kinds import Option, Switch
from basketsql.options.running import ItemOptions
from basketsql.output.text import item_set
from basketsql.queries.context import Context
from basketsql.queries.question import PassedOn, Question
from basketsql.queries.screen import ANONYMOUS, MORE, Block, only_known_customers, page
from basketsql.sqltext import Name, Query, Table
from basketsql.store.migrate import how_to_refresh
from basketsql.thresholds import Number
from basketsql.words import counted

MANUAL = """List a result's rules, by lift, then confidence, then the number of baskets.

--sort and --where take any column of the views rules, rule_measures and rule_tests, such as leverage, lift_low,
p_adjusted or is_redundant; verdict, which says why a rule is on the shortlist or not; and value, if the result was
mined with --value. Besides the usual formats, -o writes a network of the rules to a .graphml file.

\b
Examples:
  basketsql rules orders.rules.duckdb --shortlist
  basketsql rules orders.rules.duckdb --where "verdict = 'season'"
  basketsql rules orders.rules.duckdb --if gin --where 'confidence >= 0.5 AND len(consequent) = 1'
  basketsql rules orders.rules.duckdb --then milk --where 'NOT is_redundant' -o milk.xlsx
"""


@dataclass(kw_only=True, repr=False, eq=False)
class RuleChoice(RuleListingOptions, ItemOptions):
    measures: Switch = kinds.switch("Add every column of rule_measures.")
    tests: Switch = kinds.switch("Add every column of rule_tests, and the shortlist's verdict.")


@dataclass(kw_only=True, repr=False, eq=False)
class RuleOptions(Testing, RuleChoice):
    pass


@dataclass(repr=False, eq=False)
class ShortlistOptions(RuleChoice):
    alpha: Option[Number | None, Fraction | None] = kinds.alpha()


def rows(context: Context, options: RuleOptions) -> Query:
    statement, verdicts = rows_and_verdicts(context, options)
    if verdicts and context.run.rules:
        for line in _account_for(verdicts):
            context.note(line)
    return statement


def rows_and_verdicts(context: Context, options: RuleOptions) -> tuple[Query, Verdicts | None]:
    shown = [*VALUE, *(MEASURES if options.measures else ()), *(TESTS if options.tests else ())]
    if options.tests and context.store.has_evidence:
        shown.append("verdict")
    listing, verdicts = rule_listing(context, options, shown), None
    context.note_scope("rule", context.filters(options).required)
    context.note(context.run.why_no_rules)
    if options.shortlist:
        context.note(how_to_refresh(context.run, context.store.file))
        listing, verdicts = shortlisted(listing, options.alpha, bool(options.sort))
    return listing.statement(options.limit), verdicts


def screen(context: Context, options: RuleOptions, more: str = MORE) -> Iterator[Block]:
    run, named = context.run, [*INTERVAL] if options.measures else []
    if options.tests:
        named.append("verdict")
    if options.shortlist:
        named += ["adjusted_lift", "extra_baskets", "bundle", *(["customers"] if run.customer_column else [])]
    counts_customers = options.shortlist and bool(run.customer_column)
    also = ["anonymous_baskets"] if counts_customers else [] if options.shortlist else marking(run)
    first = page(context, rows, options, also)
    has_anonymous = counts_customers and only_known_customers(first)
    yield from rule_blocks(first, options, [*named, *(also if has_anonymous else [])], more)
    if has_anonymous:
        yield ANONYMOUS
    if run.rules and not (run.is_tested or options.shortlist):
        context.note("These rules have not been tested against chance. --shortlist does that.")


def _account_for(verdicts: Verdicts) -> Iterator[str]:
    yield f"Kept {verdicts.kept:,} of {counted(verdicts.considered, 'rule')} at α = {verdicts.alpha:g}. Left out:"
    width = len(f"{verdicts.considered:,}")
    yield from (f"  {number:>{width},} {reason}" for reason, number in verdicts.fell.items())
    if verdicts.considered and not verdicts.kept:
        yield "More baskets, broader items or a lower --min-confidence when mining may give some that stand up."


def published(context: Context, passed_on: PassedOn, limit: int | None) -> dict[str, Query]:
    need_evidence(context.store)
    sql = context.file("analyses/rules", **{side: item_set(Name(side, "r")) for side in SIDES})
    return {
        "rules": sql.query("published", rules=Table("rules")),
        "rule_items": sql.query("published_items"),
        "shortlist": sql.query("published", rules=Table("shortlist")),
    }


QUESTION = Question(
    "rules", "List, filter, sort and export rules.", MANUAL, RuleOptions, rows, screen=screen, published=published
)
