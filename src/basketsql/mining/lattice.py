"""The frequent itemsets, level by level, and the steps on them that every algorithm shares."""

from dataclasses import dataclass

from basketsql.engines.steps import Local
from basketsql.mining.covers.cover import Cover
from basketsql.sqltext import Relation, Table, query


@dataclass
class Level:
    """The frequent itemsets of one size, and the work of finding them."""

    size: int
    frequent: Table
    """id, parent, item, support_count."""

    joined: int
    counted: int
    stored: int = 0
    """Rows kept to record where the level's itemsets occur."""

    subsets: Table | None = None
    """itemset, dropped, subset. Pruning makes it; otherwise it is made when first asked for."""

    seconds: float = 0.0
    can_join: bool = True
    """Whether any two of its itemsets have the same parent."""


class Lattice:
    def __init__(self, steps: Local, min_count: int, first_free_id: int) -> None:
        self.steps = steps
        self.min_count = min_count
        self.last_id = first_free_id - 1
        self.levels: list[Level] = []
        self.cover: Cover | None = None

    @property
    def top(self) -> Level:
        return self.levels[-1]

    @property
    def items(self) -> Table:
        return self.levels[0].frequent

    @property
    def itemsets(self) -> int:
        return sum(level.frequent.rows for level in self.levels)

    @property
    def depth(self) -> int:
        """The size of the largest frequent itemset."""
        return sum(1 for level in self.levels if level.frequent.rows)

    def keep_found(self, counts: Relation) -> Table:
        """The frequent rows of (parent, item, support_count), given ids."""
        found = query("apriori/05_pair_ids", counts=counts, last_id=self.last_id, min_count=self.min_count)
        frequent = self.steps.make(found, "frequent")
        self.last_id += frequent.rows
        return frequent

    def subsets(self, size: int) -> Table:
        level = self.levels[size - 1]
        if level.subsets is None and size == 1:
            level.subsets = self.steps.make(query("apriori/07_subsets:of_items", items=level.frequent), "item_subsets")
        elif level.subsets is None:
            level.subsets = self.find_subsets(level.frequent, size, f"size_{size}_subsets")
        return level.subsets

    def find_subsets(self, itemsets: Table, size: int, stem: str = "subsets") -> Table:
        below = {"subsets": self.subsets(size - 1), "frequent": self.levels[size - 2].frequent}
        return self.steps.make(query("apriori/07_subsets", itemsets=itemsets, **below), stem)
