"""What is in the baskets, and what each support would yield, before any mining."""

import math
from dataclasses import dataclass, replace

from basketsql.engines.base import Row
from basketsql.engines.site import Site
from basketsql.engines.tuning import AS_WRITTEN
from basketsql.mining.baskets import observations, shape_of, with_counts
from basketsql.mining.job import Job
from basketsql.mining.planning import support
from basketsql.mining.planning.fitting import full_budget
from basketsql.options.running import MiningOptions
from basketsql.sqltext import query, select
from basketsql.store.dataset import Dataset

COMMONEST = 15
SUPPORTS = (0.9, 0.75, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001)


@dataclass(frozen=True)
class Survey:
    lines_repeated: int
    baskets: int
    items: int
    sizes: dict[int, int]
    """The number of baskets of each size."""

    commonest: list[tuple[str, int]]
    """(item, support_count)."""

    supports: list[tuple[float, int, int, int]]
    """(support, min_count, items, pairs)."""

    supports_cut_short: bool
    """Whether lower supports are left out because they keep over two million pairs."""

    notes: list[str]


def survey(site: Site, dataset: Dataset) -> Survey:
    local, items = site.local, dataset.items.rows
    with local.tuned(AS_WRITTEN):
        baskets = with_counts(site, dataset.baskets)
        shape = shape_of(site, baskets)
        top = query("planning/items:commonest_items", item_counts=baskets.item_counts, excluded=[], items=COMMONEST)
        commonest = local.fetch(query("planning/items:named_counts", counts=top))
        job = Job(site, baskets, items, 1, full_budget(MiningOptions()), local.engine.memory, max_size=2)
        notes = observations(site, baskets, shape)
        return Survey(shape.repeats, baskets.count, items, shape.sizes, commonest, *_supports(job), notes)


def _supports(job: Job) -> tuple[list[Row], bool]:
    shares = {math.ceil(round(share * job.baskets.count, 6)): share for share in reversed(SUPPORTS)}
    shares = {count: share for count, share in shares.items() if count > 1} or {1: 1 / job.baskets.count}
    budget = replace(job.budget, itemsets=2_000_000)
    lattice = support.search_upward(replace(job, min_count=min(shares), budget=budget))
    if not lattice:
        return [], True
    pairs = lattice.top.frequent if len(lattice.levels) > 1 else select(lattice.items, where=False)
    counts = [count for count in shares if count >= lattice.min_count] or [lattice.min_count]
    rows = job.site.local.fetch(query("planning/items:support_table", items=lattice.items, pairs=pairs, counts=counts))
    table = [(shares.get(row[0], row[0] / job.baskets.count), *row) for row in rows if row[1]]
    return table, lattice.min_count > min(shares)
