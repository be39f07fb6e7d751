"""What a user types about a listing: a --where condition or a --sort order. Neither can write."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import duckdb

from basketsql.columns import Columns
from basketsql.errors import EngineError, UsageError, nearest
from basketsql.sqltext import Joined, Name, Raw, Sql, commas

_DERIVED = {
    "cautious_confidence": " It is the order of `recommend` without --sort.",
    "popular_anyway": " To leave those out, use --where 'lift > 1'.",
    "value": " Rules have one if they were mined with --value, and the baskets were kept.",
}

Order = dict[str, str]
"""Columns, each with ASC or DESC."""


@dataclass(frozen=True)
class Condition:
    sql: Sql
    columns: list[str]
    """Those of the `known` columns that it mentions."""

    known: Sequence[str]
    option: str
    is_given: bool = True

    def fault(self, error: EngineError) -> UsageError | None:
        """Why a statement that holds it does not bind, in the user's terms."""
        if not error.reason.startswith(("Binder", "Catalog", "Conversion")):
            return None
        if missing := re.search(r'Referenced column "(.*?)"', error.reason):
            return no_column(self.option, missing[1], self.known)
        reason = error.reason.splitlines()[0]
        return UsageError(f"{self.option} failed: {reason}{_about_sets(self.known) if 'VARCHAR[]' in reason else ''}")


def condition(connection: duckdb.DuckDBPyConnection, text: str | None, known: Sequence[str], option: str) -> Condition:
    """Text that parses both bare and in brackets is a whole expression: it can't close a bracket or add a clause."""
    if text is None:
        return Condition(Raw("TRUE"), [], known, option, is_given=False)
    for spelled in (text, _with_keywords_quoted(text, known)):
        with suppress(duckdb.Error):
            parsed, bracketed = str(duckdb.SQLExpression(spelled)), f"(\n{spelled}\n)"
            connection.extract_statements(f"SELECT {bracketed}")
            words = re.findall(r"\w+", re.sub(r"'[^']*'", "", parsed).lower())
            return Condition(Raw(bracketed), [column for column in known if column in words], known, option)
    if option in ("--by", "--within"):
        raise UsageError(f'{option} takes a column, or an expression such as month("Order Date"); not: {text}')
    example = "size > 5" if "basket" in known else "support_count >= 20"
    raise UsageError(f"{option} takes one SQL condition, such as '{example}'; not: {text}")


def _with_keywords_quoted(text: str, known: Sequence[str]) -> str:
    """A column may have a name that SQL reserves, such as group."""
    spelled, names = text.encode(), {name.lower().encode() for name in known}
    for offset, kind in reversed(duckdb.tokenize(text)):
        word = re.match(rb"\w+", spelled[offset:])
        if kind == duckdb.token_type.keyword and word and word[0].lower() in names:
            spelled = b'%s"%s"%s' % (spelled[:offset], word[0], spelled[offset + word.end() :])
    return spelled.decode()


def _about_sets(known: Sequence[str]) -> str:
    column = next((name for name in known if name in ("antecedent", "items")), known[0])
    return f"\nItem sets are lists, so write, say, 'milk' IN {column} or len({column}) > 1."


def no_column(option: str, name: str, known: Sequence[str]) -> UsageError:
    hint = nearest(name, known) or f" The columns are {', '.join(known)}."
    if "basket" in known:
        hint += " `mine --keep COLUMN` stores another."
    elif name.lower() in _DERIVED:
        hint = _DERIVED[name.lower()]
    elif name.lower() == "size" and option == "--where":
        hint = _about_sets(known)
    return UsageError(f"{option}: there is no column {name!r}.{hint}")


def checked(columns: Sequence[str], known: Sequence[str]) -> Sequence[str]:
    for column in set(columns) - set(known):
        raise no_column("also", column, known)
    return columns


def order(sort: str | None, known: Sequence[str], declared: Columns) -> Order:
    """Columns separated by commas, best first unless `asc` or `desc` follows."""
    found: Order = {}
    for term in sort.split(",") if sort else ():
        match = re.fullmatch(r"""\s*"?(\w[\w ]*?)"?(?:[\s:]+(asc|desc))?\s*""", term.lower())
        if not match:
            raise UsageError(f"--sort takes column names, as in lift or 'size asc, support'; not: {sort}")
        column = next((name for name in known if name.lower() == match[1]), None)
        if column is None:
            raise no_column("--sort", match[1], known)
        best = "asc" if column in declared and declared[column].smallest_first else "desc"
        found.setdefault(column, (match[2] or best).upper())
    return found


def then_by(first: Order, rest: Order) -> Order:
    return first | {column: direction for column, direction in rest.items() if column not in first}


def order_by(columns: Order) -> Sql:
    return commas(Joined([Name(column), Raw(f"{direction} NULLS LAST")], " ") for column, direction in columns.items())
