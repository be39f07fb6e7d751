"""Tries what the earlier baskets teach on the later ones: see sql/analysis/evaluate.sql."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time
from math import sqrt
from pathlib import Path
from typing import Any

from basketsql.analysis.offers import Offers
from basketsql.engines.site import Site
from basketsql.errors import InputError
from basketsql.mining.evidence import itemsets_of
from basketsql.mining.weighing import Scales
from basketsql.options.asking import RecommendOptions
from basketsql.sqltext import Name, Raw, Table, aliased, expression, phrase, query, row_count, select
from basketsql.store.dataset import BASKET_ITEMS, CUSTOMER, DATE
from basketsql.store.extract import extract, extract_baskets
from basketsql.store.measures import RULE_KEYS
from basketsql.store.read import Store
from basketsql.words import counted, percent

Z = 1.959963984540054
"""Of a 95% interval."""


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


def set_aside(store: Store, copy: Path, file: Path, day: datetime | None) -> Split:
    """Write the earlier baskets to `copy`, and the tables `later` and `hidden` to `file`, their result."""
    run, key = store.run, store.basket_key
    if day and not run.date_column:
        raise InputError("--split needs the baskets' dates. Mine with --date COLUMN, or leave out --split.")
    with store.leaving():
        who = key
        if run.customer_column:
            scales = Scales(Site(store), BASKET_ITEMS, run)
            regular = {"customer": Name(CUSTOMER, "source"), "visits": scales.visits, "shared": scales.shared_ids[0]}
            who = expression("analysis/evaluate:who", basket=key, **regular)
        if run.date_column and not day:
            day = next((day for (day,) in store.fetch(query("analysis/evaluate:last_fifth"))), None)
        if day:
            is_later = phrase("$date >= CAST($day AS TIMESTAMP)", date=Name(DATE), day=str(day))
            words = f"from {day.date() if day.time() == time() else day} on"
        else:
            is_later = expression("analysis/evaluate:in_fifth", text=who)
            words = "of a fifth of the customers" if run.customer_column else "in a fifth that their keys pick"
        earlier = select(BASKET_ITEMS, where=phrase("NOT $is_later", is_later=is_later))
        later = store.make(select(BASKET_ITEMS, [Raw("*"), aliased(key, "basket"), aliased(who, "who")], is_later))
        hidden = store.make(query("analysis/evaluate:hidden", later=later, without=run.without_items))
        (before,) = store.row(row_count(earlier))
        if not (before and hidden.rows):
            lack = "none is earlier" if not before else "none of them has two items"
            raise InputError(f"There are {counted(later.rows, 'basket')} {words}, and {lack}. {_span(store)}")
        extract_baskets(store, copy, earlier)
        extract(store, file, {"later": select(later), "hidden": select(hidden)})
    return Split(words, before, later.rows, run.baskets - before - later.rows)


def _span(store: Store) -> str:
    if not store.run.date_column:
        return "It takes more baskets."
    first, last = store.row(select(BASKET_ITEMS, [Raw("min(date)::DATE"), Raw("max(date)::DATE")]))
    return f"The dates run from {first} to {last}."


def backtest(earlier: Store, split: Split, suggestions: int) -> Evaluation:
    held = earlier.make(query("analysis/evaluate:held"))
    rules = Offers(earlier, RecommendOptions(each_item=True, limit=suggestions))
    ours, theirs = rules.offers(held)[1], rules.best_sellers(held)
    tried, hits, squares, their_hits, their_squares, spread = earlier.row(
        query("analysis/evaluate:hits", ours=ours, theirs=theirs)
    )
    coverage, their_coverage = (earlier.row(query("analysis/evaluate:coverage", offers=o))[0] for o in (ours, theirs))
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
        **_shortlist(earlier, split.later_baskets),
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


def _shortlist(earlier: Store, baskets: int) -> dict[str, Any]:
    if not earlier.has_evidence or earlier.run.no_rules:
        return dict.fromkeys(("shortlisted", "testable", "held"))
    listed = phrase("rule_id IN (SELECT rule_id FROM evidence WHERE rank IS NOT NULL)")
    rules = earlier.make(select(RULE_KEYS, where=listed))
    tests = earlier.make(query("evidence/1_chance:tests", rules=rules, subsets=Table("subsets")))
    scales = Scales(Site(earlier), Table("later"), replace(earlier.run, baskets=baskets))
    _, tested = scales.by_size(tests, *itemsets_of(scales, tests))
    testable, held = earlier.row(query("analysis/evaluate:holding", tested=tested))
    return {"shortlisted": rules.rows, "testable": testable, "held": held}
