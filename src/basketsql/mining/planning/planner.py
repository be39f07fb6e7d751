"""Chooses a cover from statistics that are known before the work is done.

`benchmarks/run.py --parts plans` checks its constants, by running each workload under every plan.
"""

from basketsql.mining.covers.bitmaps import BLOCK, Bitmaps
from basketsql.mining.covers.cover import Cover
from basketsql.mining.covers.lists import Lists
from basketsql.mining.covers.tree import Tree
from basketsql.mining.job import Job
from basketsql.mining.lattice import Lattice
from basketsql.sqltext import Table, query

COVERS: dict[str, type[Cover]] = {cover.name: cover for cover in (Lists, Bitmaps, Tree)}

TREE_DENSITY = 0.2
"""The share of the frequent items that the average basket must hold, for the tree to be considered."""

TREE_ANCESTORS = 3_000_000
"""Beyond this bound on the pairs of a node and an ancestor, baskets share too few paths."""

# Relative cost of one row, fitted to the time of each cover on the sparse workloads, at two supports each.
LIST_ROW = 1.0
LIST_PROBE = 0.12
BITMAP_ROW = 1.0
BITMAP_PROBE = 0.09


def first_cover(job: Job, lattice: Lattice) -> Cover | None:
    """The one that --plan names, or a tree for dense data. It is decided before level 2, which a tree counts too."""
    site, baskets, items = job.site, job.baskets, lattice.items
    if job.plan != "auto":
        return COVERS[job.plan](site, baskets.table)
    if not site.steps.can.grows_trees:
        return None
    _, occurrences = site.local.row(query("planning/items:level_totals", frequent=items, min_count=0))
    if occurrences < TREE_DENSITY * baskets.count * items.rows or occurrences > 100 * baskets.count:
        return None
    tree = Tree(site, baskets.table)
    _, ancestors = site.steps.row(query("planning/tree_size", paths=tree.lay_paths(items)))
    if ancestors <= TREE_ANCESTORS:
        return tree
    tree.close()
    return None


def lists_or_bitmaps(job: Job, lattice: Lattice, triples: Table) -> Cover:
    """Decided at level 3, when the frequent pairs and the candidate triples are known."""
    site, baskets, items, pairs = job.site, job.baskets, lattice.items, lattice.top.frequent
    blocks = max(1.0, baskets.table.rows / BLOCK)
    costs = query("planning/cover_costs", items=items, pairs=pairs, candidates=triples, blocks=blocks)
    list_rows, list_probes, bitmap_rows, bitmap_probes = map(float, site.local.row(costs))
    lists = LIST_ROW * list_rows + LIST_PROBE * list_probes
    bitmaps = BITMAP_ROW * bitmap_rows + BITMAP_PROBE * bitmap_probes
    return (Lists if lists < bitmaps * site.steps.can.bitmap_cost else Bitmaps)(site, baskets.table)
