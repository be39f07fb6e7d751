"""What basketsql asks of a database, and what each can do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from basketsql.sqltext import Dialect

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Abilities:
    """Known before the engine is started, so that a refusal is quick. The defaults are a warehouse's."""

    title: str
    refused: Mapping[str, str] = field(default_factory=dict)
    """Options that it can't honour, each with what to do instead."""

    holds_baskets: bool = False
    """Whether its baskets can be stored in the result."""

    grows_trees: bool = False
    """Whether it runs the tree cover, and the algorithms other than Apriori."""

    counts_in_arrays: bool = False
    """Whether small keys are grouped without a hash table, which makes counting in buckets pay."""

    plans_its_memory: bool = True
    """Whether it divides a large GROUP BY by itself, so that pairs need no batches."""

    knows_unicode: bool = False
    """Whether it composes text as DuckDB does. Otherwise unusual texts are brought back for that."""

    reads_wide: bool = False
    """Whether items may be spread over columns."""

    folds_names: bool = False
    """Whether it reads a table's name in lower case unless that is quoted."""

    takes_scratch_url: bool = False
    """Whether --scratch may be a URL."""

    most_texts: int | None = 1_000_000
    """The distinct texts of a column that may be brought back, to be read as numbers or dates."""

    bitmap_cost: float = 1.0
    """How dear bitmaps are against lists, as a multiple of what they are in DuckDB."""


_REFUSED = {
    "value": "The lines stay there, and only counts come back.",
    "lookup": "Join the tables in --query.",
}
_RESOURCES = ("memory_limit", "threads", "scratch_limit")
ABILITIES = {
    "duckdb": Abilities(
        "DuckDB",
        holds_baskets=True,
        grows_trees=True,
        counts_in_arrays=True,
        plans_its_memory=False,
        knows_unicode=True,
        reads_wide=True,
        most_texts=None,
    ),
    # Bitmaps take more jobs and more shuffles than lists.
    "spark": Abilities(
        "Spark",
        _REFUSED | dict.fromkeys(_RESOURCES, "Use Spark's own configuration."),
        takes_scratch_url=True,
        bitmap_cost=2.5,
    ),
    # The median, over seven sparse jobs, of the estimated ratio of the two covers over the measured one.
    "postgres": Abilities(
        "PostgreSQL",
        _REFUSED | dict.fromkeys((*_RESOURCES, "scratch"), "Use the server's settings, or PGOPTIONS."),
        folds_names=True,
        bitmap_cost=0.78,
    ),
}


class Engine(Protocol):
    """Failures are raised as EngineError. Names and queries arrive in the engine's dialect."""

    dialect: Dialect

    schema: str | None
    """Where its scratch tables go."""

    prefix: str
    """Of their names. In a shared database they must be unlike the user's, and another run's."""

    def create(self, table: str, query: str) -> int:
        """Make a table from a query, and return its number of rows."""

    def fetch(self, query: str) -> list[Row]: ...

    def columns(self, query: str) -> list[tuple[str, str]]:
        """The name of each column, and its type as DuckDB would call it."""

    def drop(self, table: str) -> None: ...

    def close(self) -> None: ...
