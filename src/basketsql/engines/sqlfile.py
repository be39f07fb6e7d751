"""Runs the sections of one file under sql/, each of which may name those before it."""

from typing import cast

from basketsql.engines.base import Row
from basketsql.engines.steps import Steps
from basketsql.sqltext import Query, Table, holes_of, query


class SqlFile:
    """A hole is filled with the value of its name, or with the table that the section of that name made.

    A section that was not made into a table stands there as a subquery.
    """

    def __init__(self, steps: Steps, path: str, /, **values: object) -> None:
        self.steps, self.path, self.values = steps, path, values

    def let(self, **values: object) -> None:
        self.values |= values

    def query(self, section: str, /, **values: object) -> Query:
        name, known = f"{self.path}:{section}", self.values | values
        return query(
            name, **{hole: known[hole] if hole in known else self.query(hole, **values) for hole in holes_of(name)}
        )

    def make(self, *sections: str, **values: object) -> Table:
        """Each in turn. Returns the last."""
        for section in sections:
            table = self.values[section] = self.steps.make(self.query(section, **values))
        return table

    def table(self, section: str) -> Table:
        """The one that it made."""
        return cast(Table, self.values[section])

    def fetch(self, section: str, /, **values: object) -> list[Row]:
        return self.steps.fetch(self.query(section, **values))

    def row(self, section: str, /, **values: object) -> Row:
        return self.fetch(section, **values)[0]
