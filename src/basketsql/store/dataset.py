"""Baskets and items as a result stores them, and as mining reads them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from basketsql.sqltext import Name, Query, Relation, Table, aliased, commas, expression, phrase, query, select

BASKET_ITEMS = Table("basket_items")
LATTICE = Table("lattice")
RETURNED_LINES = Table("returned_lines")
ITEM_NAMES = Table("item_names")
CUSTOMER, DATE = "customer", "date"
READING = ("keys", "basket_facts", "item_facts", "recognised", "conventions", "unsettled_date", "inexact")
"""The fields of a Dataset that a result stores as JSON."""


@dataclass(frozen=True)
class Dataset:
    """Each mapping leads from a stored column to the source's name for it."""

    baskets: Table
    """At the site: see sql/apriori/01_baskets.sql."""

    keys: Mapping[str, str]
    """The name is empty where baskets are numbered by row."""

    items: Table
    """item_id, item, code and lines, rarest first. `rows` is the highest id, though picked baskets lack some."""

    spellings: Table
    """spelling, label, lines and item_id."""

    has_values: bool = False
    basket_facts: Mapping[str, str] = field(default_factory=dict)
    item_facts: Mapping[str, str] = field(default_factory=dict)
    facts_of_items: Table | None = None
    """item_id, and the columns of `item_facts`."""

    files: Sequence[tuple[int, str, str | None]] = ()
    """Each file's number, its path and its SHA-256."""

    recognised: Mapping[str, object] = field(default_factory=dict)
    """Options that make another export be read as the first one was."""

    conventions: Mapping[str, str] = field(default_factory=dict)
    """The decimal mark or the order of dates that a column's values have settled."""

    unsettled_date: str | None = None
    """A column whose order of day and month is still open. The baskets hold each reading of it."""

    inexact: str | None = None
    """Why lines can't be added exactly, to follow "it"."""

    @property
    def tables(self) -> list[Table | None]:
        return [self.baskets, self.items, self.spellings, self.facts_of_items]

    def transactions(self, items: Table) -> Query:
        columns = {"basket": key_text(self.keys), "line_values": line_values(self.has_values)}
        return query("views/transactions", baskets=self.baskets, items=items, **columns)


def key_text(keys: Iterable[str]) -> object:
    parts: list[object] = [Name(key) for key in keys]
    if len(parts) > 1:
        parts = [expression("views/baskets:key_part", value=part) for part in parts]
    return phrase("concat_ws('|', $parts)", parts=commas(parts))


def line_values(are_stored: bool) -> object:
    return Name("line_values") if are_stored else phrase("CAST([] AS DOUBLE[])")


def grouped(
    lines: Relation, spellings: Table, keys: Sequence[str], gathered: Mapping[str, object], are_scattered: bool = False
) -> Query:
    """Lines as baskets. `gathered` has an aggregate for each further column.

    Lists are built far faster from lines that come together, and a hash is quicker to sort than a key.
    """
    columns = [Name(key, "lines") for key in keys]
    lines = query("apriori/01_baskets:identified", lines=lines, spellings=spellings)
    return query(
        "apriori/01_baskets",
        lines=select(lines, order=phrase("hash($keys)", keys=commas(map(Name, keys)))) if are_scattered else lines,
        keys=commas(columns),
        gathered=commas([*columns, *(aliased(aggregate, name) for name, aggregate in gathered.items())]),
        distinct_items=expression("apriori/01_baskets:distinct_items"),
        columns=commas(map(Name, [*keys, *gathered])),
    )


def of_each_line(column: str) -> object:
    return expression("apriori/01_baskets:of_each_line", value=Name(column, "lines"))


def of_each_return(value: object) -> object:
    return expression("apriori/01_baskets:of_each_return", value=value)
