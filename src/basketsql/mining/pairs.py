"""Level 2 of Apriori, counted straight from the baskets in batches that fit in memory."""

from collections.abc import Iterator
from dataclasses import replace
from math import comb

from basketsql.engines.base import Row
from basketsql.mining.buckets import frequent_buckets
from basketsql.mining.job import Job
from basketsql.mining.lattice import Lattice, Level
from basketsql.mining.planning.budget import outlook_of
from basketsql.sqltext import Query, Table, query, select

BYTES_PER_PAIR = 200
SMALL_BATCH = 2_000_000
"""Distinct pairs. Hash tables of about this size are the fastest; each batch costs a scan of the baskets."""


def batches(job: Job, items: Table) -> list[Row]:
    """(low, high, pairs): ranges of first items, each with a bound on its distinct pairs."""
    room = min(max(SMALL_BATCH, 2 * job.baskets.table.rows), job.memory // BYTES_PER_PAIR)
    if job.site.steps.can.plans_its_memory:
        room = job.budget.candidates
    counts = job.baskets.item_counts
    return job.site.local.fetch(query("planning/pair_batches", items=items, item_counts=counts, room=room))


def check_pairs(job: Job, lattice: Lattice) -> None:
    job.check_candidates(lattice, sum(int(batch[2]) for batch in batches(job, lattice.items)))


def count_pairs(job: Job, lattice: Lattice) -> Level:
    site, counts = job.site, frequent_pairs(job, lattice.items)
    found = site.bring(next(counts))
    for more in counts:
        if found.rows > job.budget.itemsets // 100:
            _check_so_far(job, lattice, found)
        batch = site.bring(more)
        found = site.local.append(found, select(batch))
        site.local.drop(batch)
    level = level_2(lattice, lattice.keep_found(found))
    site.local.drop(found)
    return level


def frequent_pairs(job: Job, frequent: Table) -> Iterator[Query]:
    """One or more batches of parent, item and support_count. Each must be run at the site before the next is taken."""
    items, buckets = job.site.send(frequent), None

    def counted(firsts: Table, possible: object, is_small: bool) -> Iterator[Query]:
        given = {"baskets": job.baskets.table, "items": items, "min_count": job.min_count}
        for low, high, *_ in [(0, job.items)] if is_small else batches(job, frequent):
            yield query("apriori/04_pairs", **given, firsts=firsts, possible=possible, low=low, high=high)

    for buckets in frequent_buckets(job, frequent):
        yield buckets.pairs
        if buckets.shared.rows:
            room = min(5 * SMALL_BATCH, job.memory // BYTES_PER_PAIR)
            yield from counted(buckets.shared, buckets.condition, buckets.most_pairs <= room)
    if not buckets:
        yield from counted(items, True, False)


def level_2(lattice: Lattice, frequent: Table, stored: int = 0) -> Level:
    pairs = comb(lattice.items.rows, 2)
    return Level(2, frequent, joined=pairs, counted=pairs, stored=stored)


def _check_so_far(job: Job, lattice: Lattice, found: Table) -> None:
    """The pairs of some first items can already prove that the whole would be too large."""
    lattice.levels.append(level_2(lattice, found))
    job.budget.check(replace(outlook_of(lattice, job.budget, job.baskets.count, job.max_size), partial=True))
    lattice.levels.pop()
