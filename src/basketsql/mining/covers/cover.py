"""What every cover offers."""

from abc import ABC, abstractmethod

from basketsql.engines.site import Site
from basketsql.sqltext import Query, Table


class Cover(ABC):
    """Its own tables live at the site. It is given local ones, and sends those that it needs."""

    name: str

    def __init__(self, site: Site, baskets: Table) -> None:
        self.site, self.steps = site, site.steps
        self.baskets = baskets
        self.tables: dict[str, Table] = {}
        self.stored = 0
        """The rows that the latest level stored."""

    @abstractmethod
    def hits(self, size: int, frequent: Table, candidates: Table) -> Query:
        """(id, baskets): rows that add up to the count of each candidate. `frequent` is the level below.

        The first call is for size 2 or 3, and each later call for the next size.
        """

    def hold(self, role: str, query: Query) -> Table:
        """Make a table, and drop the one that had its role."""
        table = self.steps.make(query)
        self.release(role)
        self.tables[role] = table
        return table

    def release(self, *roles: str) -> None:
        self.steps.drop(*(self.tables.pop(role) for role in roles if role in self.tables))

    def close(self) -> None:
        self.release(*self.tables)
