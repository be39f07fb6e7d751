"""A source's columns: finding one by the name that a user typed, and SQL for its cleaned values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from basketsql.errors import InputError, nearest
from basketsql.sources.layout.vocabulary import plain
from basketsql.sqltext import Expression, Relation, expression, phrase
from basketsql.words import listed

SPACES = " \t\r\n\v\f\u00a0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff"
TEXT = "VARCHAR"


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    type: str
    """As DuckDB names it."""

    sql: object
    """The column or expression that gives its value."""

    @property
    def is_list(self) -> bool:
        return self.type.endswith("]")

    @property
    def is_nested(self) -> bool:
        return self.is_list or self.type.startswith(("STRUCT", "MAP"))

    @property
    def is_integer(self) -> bool:
        return re.fullmatch("U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)", self.type) is not None

    @property
    def is_float(self) -> bool:
        return self.type in ("FLOAT", "DOUBLE")

    @property
    def is_number(self) -> bool:
        return self.is_integer or self.is_float or (self.type.startswith("DECIMAL") and not self.is_list)

    @property
    def is_text(self) -> bool:
        return self.type == TEXT or (self.type.startswith(("ENUM", '"NULL"', "NULL")) and not self.is_list)

    def text(self) -> object:
        if self.type == TEXT:
            return self.sql
        fractional = self.is_number and not self.is_integer
        return value("float_text" if fractional else "text", value=self.sql)

    def spelling(self) -> object:
        """As an item: integers stay as they are, since they group faster."""
        return self.sql if self.is_integer else self.text()

    def trimmed(self) -> object:
        return value("trimmed", value=self.text(), spaces=SPACES)

    def key(self) -> object:
        """As a key: equal keys are equal values, and a missing one is null."""
        return self.trimmed() if self.is_text else self.text() if self.is_float else self.sql

    def comparable(self) -> object:
        """As a value to compare: NaN would be greater than everything, so it is missing."""
        return value("not_nan", value=self.sql) if self.is_float else self.trimmed() if self.is_text else self.sql

    def blank(self) -> object:
        if self.is_text:
            return value("is_blank", value=self.text(), spaces=SPACES)
        return phrase("$value IS NULL", value=self.key())


@dataclass(frozen=True)
class Rows:
    """A relation that is cheap to scan again, and its columns."""

    relation: Relation
    fields: Sequence[Field]


def value(name: str, /, **values: object) -> Expression:
    return expression(f"load/values:{name}", **values)


def clean(text: object) -> Expression:
    return value("clean", value=text, spaces=SPACES)


def matching(fields: Sequence[Field], name: str) -> list[Field]:
    """The columns of that name; failing that, those that differ in case, or in spacing and punctuation."""
    for form in (str.strip, str.casefold, plain):
        wanted = form(name)
        if found := [field for field in fields if form(field.name) == wanted and (wanted or not field.name)]:
            return found
    return []


def find(fields: Sequence[Field], name: str, option: str, hint: str = "") -> Field:
    found = matching(fields, name)
    if len(found) > 1:
        raise InputError(f"{option}: {len(found)} columns are named {name!r}. Rename all but one.")
    if not found:
        names = [field.name for field in fields]
        raise InputError(
            f"{option}: there is no column {name!r}.{nearest(name, names)} The columns are {listed(names)}.{hint}"
        )
    return found[0]
