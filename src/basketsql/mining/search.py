"""Runs an algorithm level by level, within the budget."""

import time
from collections.abc import Iterator
from dataclasses import replace

from basketsql.mining.baskets import trimmed
from basketsql.mining.job import Job
from basketsql.mining.lattice import Lattice, Level
from basketsql.mining.planning.budget import outlook_of
from basketsql.mining.variants import ALGORITHMS
from basketsql.sqltext import query


def new_lattice(job: Job) -> Lattice:
    return Lattice(job.site.local, job.min_count, first_free_id=job.items + 1)


def search(job: Job, lattice: Lattice) -> None:
    """Fill the lattice with every frequent itemset, or raise Outgrown."""
    log, later_levels = job.site.local.log, _later_levels(job, lattice)
    log.level, began = 1, time.perf_counter()
    level: Level | None = frequent_items(job)
    while level:
        lattice.levels.append(level)
        outlook = outlook_of(lattice, job.budget, job.baskets.count, job.max_size)
        job.site.end_level()
        level.can_join = outlook.joined > 0
        level.seconds, began = time.perf_counter() - began, time.perf_counter()
        job.on_level(level)
        job.budget.check(outlook)
        if level.size == job.max_size or not level.frequent.rows:
            break
        log.level = level.size + 1
        level = next(later_levels, None)
    log.level = None
    if lattice.cover:
        lattice.cover.close()


def _later_levels(job: Job, lattice: Lattice) -> Iterator[Level]:
    yield from ALGORITHMS[job.algorithm](replace(job, baskets=trimmed(job.site, job.baskets, lattice.items)), lattice)


def frequent_items(job: Job) -> Level:
    counts = job.baskets.item_counts
    items = query("apriori/03_frequent_items", item_counts=counts, min_count=job.min_count, excluded=job.excluded)
    return Level(1, job.site.local.make(items, "frequent"), joined=counts.rows, counted=counts.rows)
