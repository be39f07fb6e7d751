"""Finds a support that fits: as the default where none is given, and as advice in a refusal."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from basketsql.mining.job import Job
from basketsql.mining.lattice import Lattice
from basketsql.mining.planning.budget import Budget, Outgrown, outlook_at
from basketsql.mining.search import new_lattice, search
from basketsql.options.running import MiningOptions
from basketsql.sqltext import query

# A first answer should come in seconds and be small enough to explore.
EASY_ITEMSETS = 50_000
EASY_CANDIDATES = (200_000, 2_000_000)
EASY_WORK = 400_000_000
"""Candidates times the baskets of an average item, since a candidate costs more where items are common."""

EASY_SPLITS = 1_000_000
LEAST_SHARE = 1 / 10_000
CHANCE_PAIRS = 1.0
"""How many pairs may be expected to reach the support, with a lift of 2 or more, by chance alone."""


def easy_budget(job: Job, options: MiningOptions, scale: int = 1) -> Budget:
    itemsets = min(scale * EASY_ITEMSETS, options.max_itemsets)
    splits = None if options.no_rules else min(scale * EASY_SPLITS, options.max_rules)
    totals = query("planning/items:level_totals", frequent=job.baskets.item_counts, min_count=0)
    items, occurrences = job.site.local.row(totals)
    fewest, most = EASY_CANDIDATES
    candidates = min(most, max(fewest, EASY_WORK * items // max(1, int(occurrences))))
    return Budget(itemsets, candidates, splits, options.max_consequent)


def ladder(above: int, baskets: int) -> Iterator[int]:
    """Round counts, each about a quarter higher, in ever shorter steps as they near the number of baskets."""
    count = above
    while count < baskets:
        step = max(1, min(count // 4, (baskets - count) // 6))
        unit = 10 ** (len(str(step)) - 1)
        count = min(baskets, math.ceil((count + step) / unit) * unit)
        yield count


def above_chance(job: Job) -> int:
    """The lowest count that chance pairs rarely reach. With few baskets, a twentieth of them, and at least 2."""
    baskets = job.baskets.count
    least = max(1, math.ceil(baskets * LEAST_SHARE) - 1)
    counts = [count for count in ladder(least, baskets) if count <= max(2, baskets // 20)]
    if not counts:
        return 1
    flukes = query("planning/chance_pairs", item_counts=job.baskets.item_counts, baskets=baskets, counts=counts)
    expected: dict[int, float] = dict(job.site.local.fetch(flukes))
    return next((count for count in counts if expected.get(count, 0) <= CHANCE_PAIRS), counts[-1])


def search_upward(job: Job) -> Lattice | None:
    """The lattice at the job's count or, if that outgrows the budget, at the first higher one that does not."""
    count: int | None = job.min_count
    while count:
        attempt = replace(job, min_count=count)
        lattice = new_lattice(attempt)
        with suppress(Outgrown), job.site.undone_on(Outgrown):
            try:
                search(attempt, lattice)
            except Outgrown:
                count = _next_to_try(attempt, lattice)
                raise
            return lattice
    return None


def _next_to_try(job: Job, lattice: Lattice) -> int | None:
    """Skip the counts that the levels so far rule out, and leave room for the levels to come."""
    budget = job.budget
    roomy = replace(budget, itemsets=budget.itemsets // 2, splits=budget.splits and budget.splits // 4)
    counts = list(ladder(job.min_count, job.baskets.count))

    def may_fit(count: int) -> bool:
        outlook = outlook_at(lattice, count, job.baskets.count, job.max_size)
        return roomy.holds(outlook.at_least()) and (lattice.top.size == 1 or outlook.joined <= budget.candidates)

    return counts[min(bisect_left(counts, True, key=may_fit), len(counts) - 1)] if counts else None
