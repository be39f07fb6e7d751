"""A cheap first pass at level 2, which counts pairs in buckets and so rules out most of them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from basketsql.engines import tuning
from basketsql.mining.job import Job
from basketsql.sqltext import Expression, Name, Query, Table, expression, phrase, query, row_count, select

FEW_PAIRS = 1_000_000
"""In the baskets. Under this, a second pass costs more than it saves."""

BYTES_PER_BUCKET = 64
"""Each thread has an array of all buckets, at 9 bytes each, which DuckDB's memory limit does not cover."""

MOST_PASS_BITS = 6


@dataclass(frozen=True)
class Buckets:
    pairs: Query
    """The frequent pairs that had a bucket to themselves: parent, item, support_count."""

    shared: Table
    """The frequent buckets whose pairs must still be counted, each with its first `item`."""

    condition: Expression
    most_pairs: int
    """In the shared buckets."""


def frequent_buckets(job: Job, items: Table) -> Iterator[Buckets]:
    """Those of each range of first items; nothing where the pass would not pay. The baskets must be `trimmed`."""
    local, counts, top = job.site.local, job.baskets.item_counts, job.items
    if not job.site.steps.can.counts_in_arrays or job.baskets.table.rows * items.rows**2 < FEW_PAIRS:
        return
    low, pairs = local.row(query("planning/items:pair_totals", items=items, item_counts=counts))
    span, room = top - low + 1, job.memory // (BYTES_PER_BUCKET * (os.cpu_count() or 1))
    bits = min(tuning.ARRAY_BITS, room.bit_length() - 1)
    width = _width(span, pairs, job.min_count, bits) if pairs >= FEW_PAIRS else None
    if not width:
        return
    # An item that would fill a bucket by itself costs the others nothing by having one.
    filling = select(counts, where=phrase("company >= $share", share=pairs // width))
    own = width if span <= width else min(width // 2, local.row(row_count(filling))[0])

    def slot(item: str) -> Expression:
        return expression("speedups/buckets:slot", rank=phrase(f"$top - {item}", top=top), own=own, width=width)

    given = {"baskets": job.baskets.table, "items": items, "min_count": job.min_count, "slot": slot("item")}
    places, step = {"top": top, "width": width}, 2 ** (bits - _bits(width)) - 2
    for first in range(low, top + 1, step):
        with local.tuned(tuning.LARGE_ARRAYS):
            firsts = {"low": first, "high": min(first + step - 1, top)}
            later = expression("speedups/buckets:later_items", low=first) if first > low else Name("items", "baskets")
            buckets = local.make(query("speedups/buckets:pair_buckets", **given, **places, **firsts, later_items=later))
        shared = local.make(query("speedups/buckets:shared", buckets=buckets, own=own, **places))
        yield Buckets(
            query("speedups/buckets:own_pairs", buckets=buckets, items=items, top=top, own=own),
            shared,
            expression("speedups/buckets:in_bucket", shared=shared, slot=slot("pairs.item"), own=own, **places),
            most_pairs=shared.rows * -(-span // max(width - own, 1)),
        )
        local.drop(buckets, shared)


def _width(span: int, pairs: int, min_count: int, bits: int) -> int | None:
    """So many buckets for each first item that an average one stays well under the support, in an array of `bits`.

    Or a bucket for each pair: where that array is small, or where most would be in use, though it takes several passes.
    """
    most_bits = bits - _bits(span)
    if _bits(span) <= min(10, most_bits):
        return span
    widths = [2**each - 3 for each in range(6, most_bits + 1)]
    fits = (width for spare in (4, 2) for width in widths if span * width * min_count >= spare * pairs)
    return next(fits, span if span**2 <= 2 * pairs and _bits(span) - most_bits <= MOST_PASS_BITS else None)


def _bits(values: int) -> int:
    """That DuckDB gives a key of so many values."""
    return (values + 1).bit_length()
