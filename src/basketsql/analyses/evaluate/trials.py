"""Each way of suggesting, beside its rival, on the same hidden items: see sql/analyses/evaluate.sql."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

from basketsql.analyses.evaluate.split import FILE, Split
from basketsql.analyses.recommend.history import History
from basketsql.analyses.recommend.offers import Offers
from basketsql.analyses.recommend.options import RecommendOptions
from basketsql.engines.site import Site
from basketsql.engines.sqlfile import SqlFile
from basketsql.queries.context import Context
from basketsql.queries.stratified import strata_of, weakest
from basketsql.sqltext import Table, query
from basketsql.words import counted

Z = 1.959963984540054
"""Of a 95% interval."""


@dataclass(frozen=True, kw_only=True)
class Evaluation(Split):
    """A hit is a later basket whose hidden item was suggested. `low` and `high` are the ends of a 95% interval.

    `coverage` is the share of the earlier baskets' items that were suggested at all. `new_hit_rate` is among the
    `new_tried`. The figures that need a customer's history are None where no later basket has one.
    """

    suggestions: int
    tried: int
    """The later baskets with two products or more."""

    hits: int
    """Of the recommendations for the rest of the basket."""

    hit_rate: float
    hit_rate_low: float
    hit_rate_high: float
    coverage: float
    new_hit_rate: float | None = None
    best_seller_hits: int
    """Of the best-sellers that the rest of the basket lacks."""

    best_seller_hit_rate: float
    best_seller_hit_rate_low: float
    best_seller_hit_rate_high: float
    best_seller_coverage: float
    best_seller_new_hit_rate: float | None = None
    shortlisted: int | None
    """From the earlier baskets; None if they have no shortlist."""

    testable: int | None
    """Those that the later baskets say anything about."""

    held: int | None
    """Those with an adjusted lift above 1 there."""

    verdict: str
    each_item_hits: int
    """Of the table for each product, given one product of the basket."""

    each_item_hit_rate: float
    each_item_hit_rate_low: float
    each_item_hit_rate_high: float
    each_item_coverage: float
    each_item_new_hit_rate: float | None = None
    each_item_best_seller_hits: int
    """Of the best-sellers other than that product."""

    each_item_best_seller_hit_rate: float
    each_item_best_seller_hit_rate_low: float
    each_item_best_seller_hit_rate_high: float
    each_item_best_seller_coverage: float
    each_item_best_seller_new_hit_rate: float | None = None
    each_item_verdict: str
    personal_tried: int | None = None
    """Those tried whose customer has earlier baskets. The rates are of all that were tried."""

    new_tried: int | None = None
    """Those of them whose hidden item is in none of the customer's earlier baskets."""

    personal_hits: int | None = None
    """Of the recommendations for the rest of the basket and its customer."""

    personal_hit_rate: float | None = None
    personal_hit_rate_low: float | None = None
    personal_hit_rate_high: float | None = None
    personal_coverage: float | None = None
    personal_new_hit_rate: float | None = None
    buy_again_hits: int | None = None
    """Of what the customer bought most, and then the best-sellers."""

    buy_again_hit_rate: float | None = None
    buy_again_hit_rate_low: float | None = None
    buy_again_hit_rate_high: float | None = None
    buy_again_coverage: float | None = None
    buy_again_new_hit_rate: float | None = None
    personal_verdict: str | None = None


@dataclass(frozen=True)
class Contest:
    """A way of suggesting, and what a shop could do without rules if it knew as much."""

    ours: str
    rival: str
    """Each is the prefix of its fields in `Evaluation`."""

    given: str
    rival_name: str
    subject: str


EACH_ITEM = Contest(
    "each_item_", "each_item_best_seller_", "one product", "best-sellers", "From one product, the table's suggestions"
)
BASKET = Contest("", "best_seller_", "the basket", "best-sellers", "From the whole basket, the recommendations")
PERSONAL = Contest(
    "personal_", "buy_again_", "and its customer", "buy it again", "With the customer's history, the recommendations"
)


def backtest(earlier: Context, split: Split, suggestions: int) -> Evaluation:
    """`earlier` is the result of the earlier baskets, with the tables `later` and `hidden`."""
    sql, offers = earlier.file(FILE), Offers(earlier, RecommendOptions(each_item=True, limit=suggestions))
    history = History(earlier, offers.pairs, sql.query("customers")) if earlier.run.customer_column else None
    held = sql.make("held")
    offers.count_pairs(held)
    entries = {EACH_ITEM: (offers.beside_each(sql.make("viewed")), offers.best_sellers())}
    ours = offers.offers(held)
    figures: dict[str, Any] = {}
    if history and history.regulars.rows:
        personal, best_sellers = offers.with_history(history), offers.best_sellers()
        entries[PERSONAL] = personal, history.sql.make("bought_most", best_sellers=best_sellers)
        new = sql.make("new", regulars=history.regulars, habits=history.habits)
        figures |= {"personal_tried": history.regulars.rows, "new_tried": new.rows}
    else:
        best_sellers = offers.best_sellers()
    entries[BASKET] = ours, best_sellers
    for contest, tables in entries.items():
        figures |= _outcome(sql, contest, *tables, has_new=bool(figures.get("new_tried")))
    if PERSONAL in entries:
        _, hits, _, plain_hits, _, spread = sql.row("hits", ours=entries[PERSONAL][0], theirs=ours)
        figures["personal_verdict"] += (
            f" They {_verdict(hits, plain_hits, spread)} the basket alone, at {figures['hit_rate']:.1%}."
        )
    return Evaluation(**vars(split), suggestions=suggestions, **figures, **_shortlist(earlier))


def _outcome(sql: SqlFile, contest: Contest, ours: Table, theirs: Table, has_new: bool) -> dict[str, Any]:
    tried, hits, squares, their_hits, their_squares, spread = sql.row("hits", ours=ours, theirs=theirs)
    verdict = _verdict(hits, their_hits, spread)
    rival = f'"{contest.rival_name}"' if contest is PERSONAL else f"the {contest.rival_name}"
    rates = f"{hits / tried:.1%} of {counted(tried, 'later basket')}, against {their_hits / tried:.1%}"
    figures = {
        "tried": tried,
        f"{contest.ours}verdict": f"{contest.subject} {verdict} {rival}: they find the hidden item in {rates}.",
    }
    for prefix, offers, rate in (
        (contest.ours, ours, _rate(hits, tried, squares)),
        (contest.rival, theirs, _rate(their_hits, tried, their_squares)),
    ):
        figures |= {prefix + name: figure for name, figure in rate.items()}
        (figures[f"{prefix}coverage"],) = sql.row("coverage", offers=offers)
        if has_new:
            (figures[f"{prefix}new_hit_rate"],) = sql.row("new_hit_rate", offers=offers)
    return figures


def _verdict(hits: int, their_hits: int, spread: float) -> str:
    if abs(hits - their_hits) <= Z * sqrt(spread):
        return "are not shown to do better or worse than"
    return "beat" if hits > their_hits else "lose to"


def _rate(hits: int, tried: int, squares: float) -> dict[str, float]:
    """Wilson's interval, for as many independent baskets as would vary this much."""
    rate = hits / tried
    worth = min(tried, tried**2 * rate * (1 - rate) / squares) if squares else tried
    middle, half = rate + Z**2 / worth / 2, Z * sqrt(rate * (1 - rate) / worth + (Z / worth / 2) ** 2)
    low, high = (min(max(end / (1 + Z**2 / worth), 0.0), 1.0) for end in (middle - half, middle + half))
    return {"hits": hits, "hit_rate": rate, "hit_rate_low": low, "hit_rate_high": high}


def _shortlist(earlier: Context) -> dict[str, Any]:
    run, sql = earlier.run, earlier.file(FILE)
    if not run.is_tested or run.no_rules:
        return dict.fromkeys(("shortlisted", "testable", "held"))
    rules = sql.make("shortlisted")
    tests = earlier.make(query("evidence/1_chance:tests", rules=rules, subsets=Table("subsets")))
    strata = strata_of(run, Site(earlier), Table("later"))
    testable, held = sql.row("holding", tested=weakest(strata.sums(tests, strata.counts(strata.itemsets(tests)))))
    return {"shortlisted": rules.rows, "testable": testable, "held": held}
