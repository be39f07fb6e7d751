"""What is in the baskets, and what each support would yield, before any mining."""

import math
from collections import Counter
from dataclasses import dataclass, replace

from basketsql.engines.base import Row
from basketsql.engines.site import Site
from basketsql.engines.tuning import AS_WRITTEN, FEW_BASKETS, SMALL_PARTS
from basketsql.mining.baskets import observations, shape_of, trimmed, with_counts
from basketsql.mining.job import Job
from basketsql.mining.pairs import frequent_pairs
from basketsql.mining.planning.fitting import full_budget
from basketsql.mining.search import frequent_items
from basketsql.options.running import MiningOptions
from basketsql.sqltext import Table, query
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
    """Whether lower supports are left out because they keep more pairs than `mine` accepts."""

    notes: list[str]


def survey(site: Site, dataset: Dataset) -> Survey:
    local, items = site.local, dataset.items.rows
    with local.tuned(AS_WRITTEN), local.tuned(SMALL_PARTS, dataset.baskets.rows < FEW_BASKETS):
        baskets = with_counts(site, dataset.baskets)
        shape = shape_of(site, baskets)
        top = query("planning/items:commonest_items", item_counts=baskets.item_counts, excluded=[], items=COMMONEST)
        commonest = local.fetch(query("planning/items:named_counts", counts=top))
        job = Job(site, baskets, items, 1, full_budget(MiningOptions()), local.engine.memory)
        notes = observations(site, baskets, shape, baskets.item_counts)
        return Survey(
            shape.repeats, baskets.count, baskets.item_counts.rows, shape.sizes, commonest, *_supports(job), notes
        )


def _supports(job: Job) -> tuple[list[Row], bool]:
    shares = {math.ceil(round(share * job.baskets.count, 6)): share for share in reversed(SUPPORTS)}
    shares = {count: share for count, share in shares.items() if count > 1} or {1: 1 / job.baskets.count}
    local, counts = job.site.local, sorted(shares)

    def reaching(rows: Table) -> Counter[int]:
        return Counter(dict(local.fetch(query("planning/items:reaching", rows=rows, counts=counts))))

    items = reaching(job.baskets.item_counts)
    while counts:
        trial, pairs = replace(job, min_count=counts[0]), Counter[int]()
        with local.leaving():
            frequent = frequent_items(trial).frequent
            trial = replace(trial, baskets=trimmed(job.site, job.baskets, frequent))
            for counted in frequent_pairs(trial, frequent) if frequent.rows else ():
                batch = job.site.bring(counted)
                pairs += reaching(batch)
                local.drop(batch)
                if pairs[counts[0]] > job.budget.itemsets:
                    break
        if pairs[counts[0]] <= job.budget.itemsets:
            break
        counts = [count for count in counts if pairs[count] <= job.budget.itemsets]
    table = [(shares[count], count, items[count], pairs[count]) for count in reversed(counts) if items[count]]
    return table, len(counts) < len(shares)
