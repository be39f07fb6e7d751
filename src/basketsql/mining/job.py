"""One search for frequent itemsets: what it runs on, and what limits it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from basketsql.engines.site import Site
from basketsql.mining.baskets import Baskets
from basketsql.mining.lattice import Lattice, Level
from basketsql.mining.planning.budget import Budget, outlook_of


@dataclass(frozen=True)
class Job:
    site: Site
    baskets: Baskets
    items: int
    """The highest item id."""

    min_count: int
    budget: Budget
    memory: int
    """DuckDB's limit in bytes, by which batches are sized."""

    max_size: int | None = None
    excluded: list[int] = field(default_factory=list)
    algorithm: str = "apriori"
    plan: str = "auto"
    on_level: Callable[[Level], None] = lambda level: None

    def check_candidates(self, lattice: Lattice, candidates: int) -> None:
        """For the ways of counting level 2 that hold all of its pairs at once."""
        if candidates > self.budget.candidates:
            self.budget.check_candidates(
                candidates, outlook_of(lattice, self.budget, self.baskets.count, self.max_size)
            )
