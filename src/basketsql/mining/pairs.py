"""Level 2 of Apriori, counted straight from the baskets in batches that fit in memory."""

from dataclasses import replace
from math import comb

from basketsql.engines.base import Row
from basketsql.mining.buckets import frequent_buckets
from basketsql.mining.job import Job
from basketsql.mining.lattice import Lattice, Level
from basketsql.mining.planning.budget import outlook_of
from basketsql.sqltext import Table, query, select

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
    site = job.site
    items, buckets = site.send(lattice.items), frequent_buckets(job, lattice.items)
    found = buckets.pairs if buckets else None
    if buckets and buckets.most_pairs <= min(5 * SMALL_BATCH, job.memory // BYTES_PER_PAIR):
        ranges = [(0, job.items)] if buckets.shared.rows else []
    else:
        ranges = [(low, high) for low, high, _ in batches(job, lattice.items)]
    for low, high in ranges:
        if found and found.rows > job.budget.itemsets // 100:
            _check_so_far(job, lattice, found)
        counts = query(
            "apriori/04_pairs",
            baskets=job.baskets.table,
            items=items,
            firsts=buckets.shared if buckets else items,
            possible=buckets.condition if buckets else True,
            low=low,
            high=high,
            min_count=job.min_count,
        )
        batch = site.bring(counts)
        if found:
            found = site.local.append(found, select(batch))
            site.local.drop(batch)
        found = found or batch
    assert found
    level = level_2(lattice, lattice.keep_found(found))
    site.local.drop(found, buckets and buckets.shared)
    return level


def level_2(lattice: Lattice, frequent: Table, stored: int = 0) -> Level:
    pairs = comb(lattice.items.rows, 2)
    return Level(2, frequent, joined=pairs, counted=pairs, stored=stored)


def _check_so_far(job: Job, lattice: Lattice, found: Table) -> None:
    """The pairs of some first items can already prove that the whole would be too large."""
    lattice.levels.append(level_2(lattice, found))
    job.budget.check(replace(outlook_of(lattice, job.budget, job.baskets.count, job.max_size), partial=True))
    lattice.levels.pop()
