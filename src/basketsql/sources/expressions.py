"""SQL that a user types about a source. Only a run that has some loads the parser."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from basketsql.sqltext import Dialect, Sql, render


@dataclass(frozen=True)
class UserSql(Sql):
    """An expression or a query in DuckDB's SQL, typed after `option`."""

    typed: str
    option: str
    columns: Mapping[tuple[str, str], object] = field(default_factory=dict, compare=False)
    """What to put in place of each of its `uses`."""

    types: Mapping[tuple[str, str], str] = field(default_factory=dict, compare=False)
    """Of those, where it is to be translated."""

    @property
    def uses(self) -> list[tuple[str, str]]:
        """Each column with what it is used as: number, date, flag, text or any."""
        from basketsql.sources.parsing import outer_columns, parse_typed, use_of

        return list(dict.fromkeys(map(use_of, outer_columns(parse_typed(self.typed, self.option)))))

    @property
    def is_plain(self) -> bool:
        """Whether it is cheap, and gives the same each time."""
        from basketsql.sources.parsing import PLAIN, parse_typed

        return all(isinstance(node, PLAIN) for node in parse_typed(self.typed, self.option).walk())

    @property
    def has_window(self) -> bool:
        from basketsql.sources.parsing import has_window, parse_typed

        return has_window(parse_typed(self.typed, self.option))

    def text(self, dialect: Dialect, indent: str) -> str:
        from basketsql.sources.parsing import parse_typed, with_columns

        columns = {use: render(column, dialect, indent) for use, column in self.columns.items()}
        return dialect.generated(with_columns(parse_typed(self.typed, self.option), columns, self.types))
