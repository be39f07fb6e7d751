"""Tries what the earlier baskets teach on the later ones: see sql/analyses/evaluate.sql."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import KW_ONLY, dataclass
from datetime import UTC, date, datetime, time
from math import sqrt
from pathlib import Path
from typing import Any

from basketsql.analyses.recommend.offers import Offers
from basketsql.analyses.recommend.options import SUGGESTIONS, RecommendOptions
from basketsql.engines.site import Site
from basketsql.engines.workspace import workspace
from basketsql.errors import InputError, UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Option, Options
from basketsql.options.running import MineOptions
from basketsql.output import table
from basketsql.queries.context import Context
from basketsql.queries.customers import Customers
from basketsql.queries.question import Question
from basketsql.queries.screen import Block
from basketsql.queries.stratified import strata_of, weakest
from basketsql.session import build, plain_failures
from basketsql.sources.earlier import CARRIED, Earlier
from basketsql.sources.locate import Sources
from basketsql.sqltext import Query, Table, aliased, commas, expression, query
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.extract import extract, extract_baskets
from basketsql.store.read import Store
from basketsql.words import counted, percent

MANUAL = """Mine the earlier baskets with the result's settings, and try the outcome on the later ones.

One item of each later basket is hidden. A hit is a basket whose hidden item is among the suggestions for the rest.
Without dates, the later baskets are those of a fifth of the customers, or else a fifth of the baskets.

\b
Example:
  basketsql evaluate orders.rules.duckdb --split 2026-10-01
"""
_FILE = "analyses/evaluate"
Z = 1.959963984540054
"""Of a 95% interval."""


def _moment(value: object, option: str) -> datetime:
    try:
        moment = datetime.fromisoformat(str(value).strip())
    except ValueError:
        raise UsageError(f"{option} is a date with the year first, such as 2026-10-01; not {value!r}.") from None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


@dataclass(repr=False, eq=False)
class EvaluateOptions(Options):
    split: Option[str | date | None, datetime | None] = Option(
        "The first day of the later baskets. Default: the last fifth.", "DATE", _moment
    )
    _: KW_ONLY
    limit: Option[int | None, int] = kinds.count(
        "N", f"Suggestions for each basket. Default: {SUGGESTIONS}.", default=SUGGESTIONS
    )


@dataclass(frozen=True)
class Split:
    split: str
    """Which baskets are the later ones, in words."""

    earlier_baskets: int
    later_baskets: int
    undated_baskets: int
    """These are in neither part."""


@dataclass(frozen=True)
class Evaluation(Split):
    """A hit is a later basket whose hidden item was suggested. `low` and `high` are the ends of a 95% interval."""

    suggestions: int
    tried: int
    """The later baskets with two items or more."""

    hits: int
    hit_rate: float
    hit_rate_low: float
    hit_rate_high: float
    coverage: float
    """The share of the earlier baskets' items that were suggested at all."""

    best_seller_hits: int
    best_seller_hit_rate: float
    best_seller_hit_rate_low: float
    best_seller_hit_rate_high: float
    best_seller_coverage: float
    shortlisted: int | None
    """From the earlier baskets; None if they have no shortlist."""

    testable: int | None
    """Those that the later baskets say anything about."""

    held: int | None
    """Those with an adjusted lift above 1 there."""

    verdict: str


def evaluation(context: Context, options: EvaluateOptions) -> Evaluation:
    """The earlier baskets are mined into a file of their own, so that nothing of the later ones can reach it."""
    store = context.store
    settings = {name: value for name, value in store.run.options(MineOptions).items() if name in CARRIED}
    again = MineOptions(**settings, memory_limit=store.resources.memory_limit, threads=store.resources.threads)
    with plain_failures(), workspace(store.engine.folder.parent) as folder:
        file, copy = folder / "result.duckdb", folder / "copy.duckdb"
        with context.leaving():
            split = _set_aside(context, copy, file, options.split)
        build(file, Sources([], store.run.sources, "", earlier=Earlier(store, copy=copy)), again)
        with closing(Store(file, store.resources)) as earlier:
            return _backtest(Context(earlier), split, options.limit)


def _set_aside(context: Context, copy: Path, file: Path, day: datetime | None) -> Split:
    """Write the earlier baskets to `copy`, and the tables `later` and `hidden` to `file`, their result."""
    run, key = context.run, context.store.basket_key
    if day and not run.date_column:
        raise InputError("--split needs the baskets' dates. Mine with --date COLUMN, or leave out --split.")
    who = key
    if run.customer_column:
        who = expression(f"{_FILE}:who", basket=key, people=Customers(Site(context), BASKET_ITEMS, run.baskets).people)
    sql = context.file(_FILE, basket=key, who=who, without=run.without_items)
    if run.date_column and not day:
        day = next((day for (day,) in sql.fetch("last_fifth")), None)
    if day:
        sql.let(is_later=expression(f"{_FILE}:from_day", day=str(day)))
        words = f"from {day.date() if day.time() == time() else day} on"
    else:
        sql.let(is_later=expression(f"{_FILE}:in_fifth", text=who))
        words = "of a fifth of the customers" if run.customer_column else "in a fifth that their keys pick"
    later, hidden, (before,) = sql.make("later"), sql.make("hidden"), sql.row("earlier_count")
    if not (before and hidden.rows):
        lack = "none is earlier" if not before else "none of them has two items"
        span = "The dates run from {} to {}.".format(*sql.row("span")) if run.date_column else "It takes more baskets."
        raise InputError(f"There are {counted(later.rows, 'basket')} {words}, and {lack}. {span}")
    extract_baskets(context.store, copy, sql.query("earlier"))
    extract(context.store, file, {"later": later, "hidden": hidden})
    return Split(words, before, later.rows, run.baskets - before - later.rows)


def _backtest(earlier: Context, split: Split, suggestions: int) -> Evaluation:
    sql, offers = earlier.file(_FILE), Offers(earlier, RecommendOptions(each_item=True, limit=suggestions))
    ours, theirs = offers.offers(sql.make("held")), offers.best_sellers()
    tried, hits, squares, their_hits, their_squares, spread = sql.row("hits", ours=ours, theirs=theirs)
    coverage, their_coverage = (sql.row("coverage", offers=each)[0] for each in (ours, theirs))
    rates = f"{percent(hits / tried)} of {counted(tried, 'later basket')}, against {percent(their_hits / tried)}"
    if abs(hits - their_hits) <= Z * sqrt(spread):
        verdict = "are not shown to do better or worse than"
    else:
        verdict = "beat" if hits > their_hits else "lose to"
    return Evaluation(
        **vars(split),
        suggestions=suggestions,
        tried=tried,
        **dict(_rates("", hits, tried, squares, coverage)),
        **dict(_rates("best_seller_", their_hits, tried, their_squares, their_coverage)),
        **_shortlist(earlier),
        verdict=f"The recommendations {verdict} the best-sellers: they find the hidden item in {rates}.",
    )


def _rates(prefix: str, hits: int, tried: int, squares: float, coverage: float) -> Iterator[tuple[str, Any]]:
    """Wilson's interval, for as many independent baskets as would vary this much."""
    rate = hits / tried
    worth = min(tried, tried**2 * rate * (1 - rate) / squares) if squares else tried
    middle, half = rate + Z**2 / worth / 2, Z * sqrt(rate * (1 - rate) / worth + (Z / worth / 2) ** 2)
    low, high = (min(max(end / (1 + Z**2 / worth), 0.0), 1.0) for end in (middle - half, middle + half))
    figures = {"hits": hits, "hit_rate": rate, "hit_rate_low": low, "hit_rate_high": high, "coverage": coverage}
    return ((prefix + name, figure) for name, figure in figures.items())


def _shortlist(earlier: Context) -> dict[str, Any]:
    run, sql = earlier.run, earlier.file(_FILE)
    if not run.is_tested or run.no_rules:
        return dict.fromkeys(("shortlisted", "testable", "held"))
    rules = sql.make("shortlisted")
    tests = earlier.make(query("evidence/1_chance:tests", rules=rules, subsets=Table("subsets")))
    strata = strata_of(run, Site(earlier), Table("later"))
    testable, held = sql.row("holding", tested=weakest(strata.sums(tests, strata.counts(strata.itemsets(tests)))))
    return {"shortlisted": rules.rows, "testable": testable, "held": held}


def rows(context: Context, options: EvaluateOptions) -> Query:
    figures = vars(evaluation(context, options))
    return query(f"{_FILE}:figures", figures=commas(aliased(figure, name) for name, figure in figures.items()))


def screen(context: Context, options: EvaluateOptions) -> Iterator[Block]:
    found = evaluation(context, options)
    undated = f" The {found.undated_baskets:,} with no date are in neither part." if found.undated_baskets else ""
    yield (
        f"Mined {counted(found.earlier_baskets, 'basket')}, and kept back the {found.later_baskets:,} {found.split}."
        f"{undated} In the {found.tried:,} of those that have two items or more, one was hidden and "
        f"{found.suggestions} suggested."
    )
    yield from ("", _methods(found), "", "Coverage is the share of the items that were suggested at all.")
    yield from _held(found)
    yield found.verdict


def _methods(found: Evaluation) -> list[table.Column]:
    def cells(name: str) -> list[str]:
        figures = (getattr(found, prefix + name) for prefix in ("", "best_seller_"))
        return [table.cell(figure, "percent") for figure in figures]

    intervals = [f"{low} to {high}" for low, high in zip(cells("hit_rate_low"), cells("hit_rate_high"), strict=True)]
    numbers = {"hits": cells("hits"), "hit rate": cells("hit_rate"), "95% interval": intervals}
    return [
        table.Column("suggesting", ["recommendations", "best-sellers"]),
        *(table.Column(heading, each, True) for heading, each in (numbers | {"coverage": cells("coverage")}).items()),
    ]


def _held(found: Evaluation) -> Iterator[str]:
    if found.held is None or found.shortlisted is None:
        return
    if not found.testable:
        yield f"The earlier baskets shortlist {counted(found.shortlisted, 'rule')}, and the later ones test none."
        return
    untested = found.shortlisted - found.testable
    yield (
        f"Of {counted(found.testable, 'shortlisted rule')}, {found.held:,} ({percent(found.held / found.testable)}) "
        "still have an adjusted lift above 1; of flukes, about half would."
        + (f" Another {untested:,} can't be tested, since the later baskets lack their items." if untested else "")
    )


QUESTION = Question(
    "evaluate",
    "Try the recommendations and the shortlist on later baskets.",
    MANUAL,
    EvaluateOptions,
    rows,
    needs=("baskets",),
    screen=screen,
    has_script=False,
)
