"""A cheap first pass at level 2, which counts pairs in buckets and so rules out most of them."""

import os
from dataclasses import dataclass

from basketsql.engines import tuning
from basketsql.mining.job import Job
from basketsql.sqltext import Expression, Table, expression, phrase, query, row_count, select

FEW_PAIRS = 1_000_000
"""In the baskets. Under this, a second pass costs more than it saves."""

BYTES_PER_BUCKET = 64
"""Each thread has an array of all buckets, at 9 bytes each, which DuckDB's memory limit does not cover."""


@dataclass(frozen=True)
class Buckets:
    pairs: Table
    """The frequent pairs that had a bucket to themselves: parent, item, support_count."""

    shared: Table
    """The frequent buckets whose pairs must still be counted, each with its first `item`."""

    condition: Expression
    most_pairs: int
    """In the shared buckets."""


def frequent_buckets(job: Job, items: Table) -> Buckets | None:
    """None where the pass would not pay."""
    local, counts, top = job.site.local, job.baskets.item_counts, job.items
    if not job.site.steps.can.counts_in_arrays or job.baskets.table.rows * items.rows**2 < FEW_PAIRS:
        return None
    low, pairs = local.row(query("planning/items:pair_totals", items=items, item_counts=counts))
    span = top - low + 1
    width = _width(job, span, pairs) if pairs >= FEW_PAIRS else None
    if not width:
        return None
    # An item that would fill a bucket by itself costs the others nothing by having one.
    filling = select(counts, where=phrase("company >= $share", share=pairs // width))
    own = width if span <= width else min(width // 2, local.row(row_count(filling))[0])

    def slot(item: str) -> Expression:
        return expression("speedups/buckets:slot", rank=phrase(f"$top - {item}", top=top), own=own, width=width)

    given = {"baskets": job.baskets.table, "items": items, "min_count": job.min_count, "low": low}
    with local.tuned(tuning.LARGE_ARRAYS):
        buckets = local.make(query("speedups/buckets:pair_buckets", **given, top=top, width=width, slot=slot("item")))
    places = {"top": top, "own": own}
    found = local.make(query("speedups/buckets:own_pairs", buckets=buckets, items=items, **places))
    shared = local.make(query("speedups/buckets:shared", buckets=buckets, width=width, **places))
    local.drop(buckets)
    condition = expression("speedups/buckets:in_bucket", shared=shared, width=width, slot=slot("pairs.item"), **places)
    return Buckets(found, shared, condition, shared.rows * -(-span // max(width - own, 1)))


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
