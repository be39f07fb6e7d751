"""Four other ways to get from one level to the next. They find the same itemsets as Apriori, at other costs."""

from collections.abc import Callable, Iterator
from functools import partial
from math import comb

from basketsql.mining import pairs
from basketsql.mining.apriori import apriori, join_prune_count
from basketsql.mining.covers.lists import Lists
from basketsql.mining.covers.tree import Tree
from basketsql.mining.job import Job
from basketsql.mining.lattice import Lattice, Level
from basketsql.sqltext import Query, Relation, query


def apriori_tid(job: Job, lattice: Lattice) -> Iterator[Level]:
    """Agrawal and Srikant, 1994: after the first pass, count only from C′, the candidates that each basket holds."""
    if lattice.top.can_join:
        job.check_candidates(lattice, comb(lattice.items.rows, 2))
        lattice.cover = Lists(job.site, job.baskets.table)
        lattice.top.stored = lattice.cover.hold("hits", _item_hits(job, lattice)).rows
        yield from join_prune_count(job, lattice)


def ais(job: Job, lattice: Lattice, stores_candidates: bool = False) -> Iterator[Level]:
    """Agrawal, Imieliński and Swami, 1993: extend the frequent itemsets in each basket by its later items.

    AIS counts each candidate as it is generated. SETM (Houtsma and Swami, 1995) stores it with its basket first.
    """
    pairs.check_pairs(job, lattice)
    cover = lattice.cover = Lists(job.site, job.baskets.table)
    held = items = cover.hold("items", _item_hits(job, lattice))
    while True:
        lattice.top.stored = lattice.top.stored or held.rows
        extend = query("variants/ais:extensions", held=held, item_hits=items)
        stored = cover.hold("extensions", extend) if stores_candidates else None
        extensions: Relation = stored or extend
        counts = cover.hold("counts", query("variants/ais:extension_counts", extensions=extensions))
        if not counts.rows:
            return
        frequent = lattice.keep_found(counts)
        yield Level(lattice.top.size + 1, frequent, counts.rows, counts.rows, stored.rows if stored else 0)
        held = cover.hold("held", query("variants/ais:held", extensions=extensions, frequent=frequent))


def fp_growth(job: Job, lattice: Lattice) -> Iterator[Level]:
    """Han, Pei and Yin, 2000: no candidates. All conditional bases of one depth are grown in one statement."""
    if lattice.top.can_join:
        pairs.check_pairs(job, lattice)
    tree = lattice.cover = Tree(job.site, job.baskets.table)
    while lattice.top.can_join:
        yield Level(lattice.top.size + 1, lattice.keep_found(tree.grow(lattice.top.frequent)), 0, 0, tree.stored)


def _item_hits(job: Job, lattice: Lattice) -> Query:
    occurrences = query("covers/occurrences", baskets=job.baskets.table, items=lattice.items, size=2)
    return query("variants/ais:item_hits", occurrences=occurrences)


ALGORITHMS: dict[str, Callable[[Job, Lattice], Iterator[Level]]] = {
    "apriori": apriori,
    "apriori-tid": apriori_tid,
    "ais": ais,
    "setm": partial(ais, stores_candidates=True),
    "fp-growth": fp_growth,
}
