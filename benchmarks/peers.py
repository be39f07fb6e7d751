"""One peer, as a process: from a long Parquet file to itemsets and rules with one consequent item.

usage: peers.py PEER VARIANT FILE SUPPORT CONFIDENCE|- [check]

Each peer gets the fastest loading path that was found for it, runs without Python's garbage collector, and
exits without freeing its memory. None has a way to get just these rules from itemsets that it has already
mined, so they all share the dictionary look-up below, which is faster than their own rule functions.
"""

import gc
import json
import math
import os
import sys
from fractions import Fraction


def _lines(file):
    """A CSV file is the export of commands.py."""
    import polars

    if not file.endswith(".csv"):
        return polars.read_parquet(file)
    return polars.scan_csv(file).filter(polars.col("quantity") > 0).select(basket="order_id", item="sku").collect()


def pyfim(variant, file, support, wanted):
    import fim

    baskets = _lines(file).group_by("basket").agg("item")["item"].to_list()
    found = getattr(fim, variant)(baskets, supp=-math.ceil(support * len(baskets)), report="a")
    return found if wanted else None


def _sparse_matrix(file):
    import numpy
    import pyarrow.parquet
    import scipy.sparse

    table = _lines(file).to_arrow() if file.endswith(".csv") else pyarrow.parquet.read_table(file)
    rows, columns = (table[name].combine_chunks().dictionary_encode().indices.to_numpy() for name in ("basket", "item"))
    return scipy.sparse.csr_matrix((numpy.ones(len(rows), bool), (rows, columns)))


def _just_below(support, baskets):
    """A float that can't round to the wrong side of the threshold."""
    return (math.ceil(support * baskets) - 0.5) / baskets


def _pairs(frame, baskets):
    return list(zip(frame["itemsets"].tolist(), (frame["support"] * baskets).round().astype(int).tolist(), strict=True))


def rusket(variant, file, support, wanted):
    import rusket

    matrix = _sparse_matrix(file)
    baskets = matrix.shape[0]
    found = rusket.mine(matrix, min_support=_just_below(support, baskets), method=variant, use_colnames=False)
    return _pairs(found, baskets) if wanted else None


def mlxtend(variant, file, support, wanted):
    import pandas
    from mlxtend.frequent_patterns import apriori, fpgrowth

    matrix = _sparse_matrix(file)
    baskets = matrix.shape[0]
    # Dropping the rare columns first is what lets a dense frame fit in memory at all.
    frame = pandas.DataFrame(matrix[:, matrix.getnnz(axis=0) >= support * baskets].toarray())
    options = {"low_memory": True} if variant == "apriori-low-memory" else {}
    found = (fpgrowth if variant == "fpgrowth" else apriori)(frame, _just_below(support, baskets), **options)
    return _pairs(found, baskets) if wanted else None


def rules_of(itemsets, confidence):
    counts = {frozenset(items): count for items, count in itemsets}
    numerator, denominator = confidence.as_integer_ratio()
    return [
        (antecedent, item, count)
        for items, count in counts.items()
        if len(items) > 1
        for item in items
        if count * denominator >= counts[antecedent := items - {item}] * numerator
    ]


def main(peer, variant, file, support, confidence, check=None):
    gc.disable()
    miner = {"pyfim": pyfim, "rusket": rusket, "mlxtend": mlxtend}[peer]
    itemsets = miner(variant, file, Fraction(support), wanted=check or confidence != "-")
    rules = [] if confidence == "-" else rules_of(itemsets, Fraction(confidence))
    if check:
        # Single items are left out, since pyfim does not list one that is in every basket.
        weights = [len(items) * count for items, count in itemsets if len(items) > 1]
        print(json.dumps([len(weights), sum(weights), len(rules), sum(rule[2] for rule in rules)]), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
