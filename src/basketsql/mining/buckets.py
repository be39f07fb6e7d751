"""A cheap first pass at level 2, which counts pairs in buckets and so rules out most of them."""

import os
from dataclasses import dataclass

from basketsql.engines import tuning
from basketsql.mining.job import Job
from basketsql.sqltext import Expression, Table, expression, query

FEW_PAIRS = 1_000_000
"""In the baskets. Under this, a second pass costs more than it saves."""

BYTES_PER_BUCKET = 64
"""Each thread has an array of all buckets, at 9 bytes each, which DuckDB's memory limit does not cover."""


@dataclass(frozen=True)
class Buckets:
    table: Table
    low: int
    span: int
    width: int

    @property
    def most_pairs(self) -> int:
        return self.table.rows * -(-self.span // self.width)

    @property
    def condition(self) -> Expression:
        return expression("speedups/buckets:in_bucket", buckets=self.table, low=self.low, width=self.width)


def frequent_buckets(job: Job, items: Table) -> Buckets | None:
    """None where the pass would not pay."""
    local = job.site.local
    if not job.site.steps.can.counts_in_arrays or job.baskets.table.rows * items.rows**2 < FEW_PAIRS:
        return None
    low, pairs = local.row(query("planning/items:pair_totals", items=items, item_counts=job.baskets.item_counts))
    span = job.items - low + 1
    width = _width(job, span, pairs) if pairs >= FEW_PAIRS else None
    if not width:
        return None
    places = {"low": low, "span": span, "width": width}
    counts = query(
        "speedups/buckets:pair_buckets", baskets=job.baskets.table, items=items, min_count=job.min_count, **places
    )
    with local.tuned(tuning.LARGE_ARRAYS):
        return Buckets(local.make(counts), **places)


def _width(job: Job, span: int, pairs: int) -> int | None:
    """A bucket for each pair if that is cheap; or else so many that an average one stays well under the support."""
    room = job.memory // (BYTES_PER_BUCKET * (os.cpu_count() or 1))
    span_bits = (span + 1).bit_length()
    most_bits = min(tuning.ARRAY_BITS, room.bit_length() - 1) - span_bits
    if span_bits <= min(10, most_bits):
        return span
    widths = [2**bits - 3 for bits in range(6, most_bits + 1)]
    fits = (width for spare in (4, 2) for width in widths if span * width * job.min_count >= spare * pairs)
    return next(fits, None)
