"""Finds the frequent itemsets under the user's thresholds, or under a chosen support, or refuses."""

import math
from dataclasses import replace

from basketsql.errors import BudgetError, EngineError
from basketsql.mining.job import Job
from basketsql.mining.lattice import Lattice
from basketsql.mining.planning import support
from basketsql.mining.planning.budget import Budget, Outgrown, Outlook
from basketsql.mining.search import new_lattice, search
from basketsql.options.running import MAX_ITEMSETS, MiningOptions
from basketsql.words import percent


def full_budget(options: MiningOptions) -> Budget:
    return Budget(options.max_itemsets, candidates=10 * max(options.max_itemsets, MAX_ITEMSETS))


def find_itemsets(job: Job, options: MiningOptions, baskets: int) -> tuple[Lattice, int | None]:
    """The lattice, and the limit on size that it was mined under. Supports refer to `baskets`."""
    if options.min_count:
        return _at_count(replace(job, min_count=options.min_count), options, baskets), job.max_size
    if options.min_support:
        count = math.ceil(options.min_support * baskets)
        return _at_count(replace(job, min_count=count), options, baskets), job.max_size
    return _at_chosen_count(replace(job, min_count=support.above_chance(job)), options)


def _at_count(job: Job, options: MiningOptions, baskets: int) -> Lattice:
    lattice = new_lattice(job)
    try:
        with job.site.undone_on(Exception):
            search(job, lattice)
    except Outgrown as error:
        reason, sizes = error.reason, _size_that_fits(error.outlook, _hard_budget(options))
    except EngineError as error:
        if not error.out_of_room:
            raise
        reason, sizes = f"level {len(lattice.levels) + 1} {error.out_of_room}", len(lattice.levels)
    else:
        return lattice
    fits = _count_that_fits(job, options)
    advice = [f"--min-count {fits} (a support of {percent(fits / baskets)})"] if fits else []
    advice += [f"--max-size {sizes}"] if sizes > 1 or (sizes and not advice) else []
    raise BudgetError(
        f"Stopped: at a support of {job.min_count:,} baskets ({percent(job.min_count / baskets)}), {reason}. "
        + (f"What fits: {', or '.join(advice)}." if advice else "Raise that limit, or leave items out with --without.")
    )


def _hard_budget(options: MiningOptions) -> Budget:
    """Advice must not lead to a second refusal, over rules."""
    splits = None if options.no_rules else options.max_rules
    return replace(full_budget(options), splits=splits, max_consequent=options.max_consequent)


def _size_that_fits(outlook: Outlook, budget: Budget) -> int:
    if outlook.partial:
        return len(outlook.known) - 1
    return budget.sizes_within(outlook.at_most())[0]


def _count_that_fits(job: Job, options: MiningOptions) -> int | None:
    """Proved by mining at it, with the fastest algorithm and a budget that keeps each attempt short."""
    trial = replace(job, budget=support.easy_budget(job, options, scale=4), algorithm="apriori", plan="auto")
    start = max(support.above_chance(job), next(support.ladder(job.min_count, job.baskets.count), math.inf))
    if start > job.baskets.count:
        return None
    try:
        lattice = support.search_upward(replace(trial, min_count=int(start), on_level=lambda level: None))
    except EngineError as error:
        if not error.out_of_room:
            raise
        return None
    return lattice.min_count if lattice else None


def _at_chosen_count(job: Job, options: MiningOptions) -> tuple[Lattice, int | None]:
    """Where many items are in every basket no support is high enough, and the size is limited instead."""
    easy = replace(job, budget=support.easy_budget(job, options))
    for max_size in dict.fromkeys(min(size, job.max_size or size) if size else job.max_size for size in (0, 3, 2)):
        if lattice := support.search_upward(replace(easy, max_size=max_size)):
            return lattice, max_size
    return _at_count(replace(job, max_size=1), options, job.baskets.count), 1
