"""Apriori (Agrawal and Srikant, 1994). sql/README.md follows five baskets through these steps."""

from collections.abc import Iterator

from basketsql.mining import pairs
from basketsql.mining.covers.tree import Tree
from basketsql.mining.job import Job
from basketsql.mining.lattice import Lattice, Level
from basketsql.mining.planning import planner
from basketsql.sqltext import query, select


def apriori(job: Job, lattice: Lattice) -> Iterator[Level]:
    """The levels from 2 on. The caller adds each to the lattice before it asks for the next."""
    if lattice.top.can_join:
        yield _pairs(job, lattice)
        yield from join_prune_count(job, lattice)


def join_prune_count(job: Job, lattice: Lattice) -> Iterator[Level]:
    site, local = job.site, job.site.local
    while lattice.top.can_join:
        below, size = lattice.top.frequent, lattice.top.size + 1
        joined = local.make(query("apriori/06_join", frequent=below, last_id=lattice.last_id), "joined")
        lattice.last_id += joined.rows
        subsets = lattice.find_subsets(joined, size)  # 07_subsets
        candidates = local.make(query("apriori/08_prune", joined=joined, subsets=subsets), "candidates")
        if candidates.rows:
            cover = lattice.cover = lattice.cover or planner.lists_or_bitmaps(job, lattice, candidates)
            hits = cover.hits(size, below, candidates)
            counted = query("apriori/09_count", hits=hits, candidates=site.send(candidates), min_count=job.min_count)
            frequent, stored = site.bring(counted, "frequent"), cover.stored
        else:
            frequent, stored = local.make(select(below, where=False), "frequent"), 0
        local.drop(joined, candidates)
        yield Level(size, frequent, joined.rows, candidates.rows, stored, subsets)


def _pairs(job: Job, lattice: Lattice) -> Level:
    """Level 2 has nothing to prune, so it does without a table of candidates: 04_pairs and 05_pair_ids."""
    lattice.cover = planner.first_cover(job, lattice)
    if not isinstance(lattice.cover, Tree):
        return pairs.count_pairs(job, lattice)
    pairs.check_pairs(job, lattice)
    return pairs.level_2(lattice, lattice.keep_found(lattice.cover.grow(lattice.items)), lattice.cover.stored)
