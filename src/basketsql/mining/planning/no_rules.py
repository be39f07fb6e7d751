"""Works out which threshold to lower, and to what, when a run finds no rules."""

import math
from fractions import Fraction

from basketsql.mining.baskets import shape_of
from basketsql.mining.job import Job
from basketsql.mining.rules import RuleMaker
from basketsql.sqltext import query
from basketsql.words import percent

COMMONEST = 300
"""The best pair is sought among this many items. Any pair will do, as the advice only has to give a rule."""


def advice(job: Job, maker: RuleMaker) -> str:
    options, needed = maker.options, max(2, len(maker.filters.required))
    if job.max_size and job.max_size < needed:
        return f"A rule needs {needed} items here, so raise --max-size to {needed}."
    if options.max_consequent and options.max_consequent < len(maker.filters.then):
        return f"Raise --max-consequent to {len(maker.filters.then)}, the number of --then items."
    lift = float(min(options.min_lift or 0, Fraction(maker.baskets)))
    rules = maker.simplest_rules()
    best = rules and job.site.local.fetch(
        query("planning/advice:best_rule", rules=rules, baskets=maker.baskets, min_lift=lift)
    )
    if not best:
        return _lower_support(job, maker)
    lower = [
        f"{option} to {_rounded_down(found)}"
        for option, found, asked in (
            ("--min-confidence", best[0][0], options.min_confidence),
            ("--min-lift", best[0][1], lift),
        )
        if found < asked
    ]
    return f"No rule is strong enough. Lower {' and '.join(lower) or '--min-confidence'}."


def _lower_support(job: Job, maker: RuleMaker) -> str:
    site, counts = job.site, job.baskets.item_counts
    commonest = query("planning/items:commonest_items", item_counts=counts, excluded=job.excluded, items=COMMONEST)
    items = site.send(site.local.make(commonest))
    every_pair = {"firsts": items, "possible": True, "low": 0, "high": job.items, "min_count": 1}
    pairs = query("apriori/04_pairs", baskets=job.baskets.table, items=items, **every_pair)
    best = site.local.fetch(query("planning/advice:best_pair", pairs=site.bring(pairs), item_counts=counts))
    if not best and counts.rows > COMMONEST and _has_pairs(job):
        return "The commonest items never share a basket. Lower the support: try --min-count 1."
    if not best:
        which = "the items asked for together with another" if maker.filters.required else "two of the items"
        return f"No basket holds {which}, so no threshold gives a rule."
    count, confidence = best[0]
    also = ""
    if maker.filters.required or confidence < maker.options.min_confidence:
        also = f" and --min-confidence {0 if maker.filters.required else _rounded_down(confidence)}"
    return (
        f"No two items are together in {maker.lattice.min_count:,} baskets. "
        f"Lower the support: try --min-count {count} ({percent(count / maker.baskets)}){also}."
    )


def _has_pairs(job: Job) -> bool:
    return max(shape_of(job.site, job.baskets).sizes) > 1


def _rounded_down(value: float) -> str:
    scale = 10 ** max(2, 1 - math.floor(math.log10(value)))
    return f"{math.floor(value * scale * (1 - 1e-12)) / scale:g}"
