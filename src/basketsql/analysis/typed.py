"""What a user types as SQL: a query, a --where condition or a --sort order. None of them can write."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import duckdb

from basketsql.analysis.testing import need_evidence
from basketsql.engines.duckdb import translated_errors
from basketsql.errors import EngineError, InputError, UsageError, nearest
from basketsql.sqltext import Joined, Name, Raw, Sql, commas, render
from basketsql.store.read import Store

SMALLEST_FIRST = (
    "p_value",
    "log10_p",
    "p_adjusted",
    "is_redundant",
    "antecedent",
    "consequent",
    "items",
    "bundle",
    "rank",
)
QUERIES_ONLY = "`sql` runs one query, such as SELECT, and nothing that writes or changes settings. To export, use -o."
_DERIVED = {
    "cautious_confidence": " It is the order of `recommend` without --sort.",
    "popular_anyway": " To leave those out, use --where 'lift > 1'.",
}

Order = dict[str, str]
"""Columns, each with ASC or DESC."""


@dataclass(frozen=True)
class Condition:
    sql: Sql
    columns: list[str]
    """Those of the known columns that it mentions."""


def condition(store: Store, text: str | None, known: Sequence[str], option: str = "--where") -> Condition:
    if text is None:
        return Condition(Raw("TRUE"), [])
    # Text that parses both bare and in brackets is a whole expression: it can't close a bracket or add a clause.
    bracketed = f"(\n{text}\n)"
    try:
        parsed = str(duckdb.SQLExpression(text))
        store.engine.connection.extract_statements(f"SELECT {bracketed}")
    except duckdb.Error as error:
        if option == "--by":
            raise UsageError(
                f'--by takes a column, or an expression such as month("Order Date"); not: {text}'
            ) from error
        example = "size > 5" if "basket" in known else "support_count >= 20"
        raise UsageError(f"{option} takes one SQL condition, such as '{example}'; not: {text}") from error
    words = re.findall(r"\w+", re.sub(r"'[^']*'", "", parsed).lower())
    return Condition(Raw(bracketed), [column for column in known if column in words])


@contextmanager
def blamed_on_where(text: str | None, known: Sequence[str], option: str = "--where") -> Iterator[None]:
    """Say in the user's terms why a statement that holds their condition does not bind."""
    try:
        yield
    except EngineError as error:
        if text is None or not error.reason.startswith(("Binder", "Catalog", "Conversion")):
            raise
        if missing := re.search(r'Referenced column "(.*?)"', error.reason):
            raise no_column(option, missing[1], known) from error
        reason = error.reason.splitlines()[0]
        raise UsageError(f"{option} failed: {reason}{_about_sets(known) if 'VARCHAR[]' in reason else ''}") from error


def _about_sets(known: Sequence[str]) -> str:
    return f"\nItem sets are lists, so write, say, 'milk' IN {known[0]} or len({known[0]}) > 1."


def no_column(option: str, name: str, known: Sequence[str]) -> UsageError:
    hint = nearest(name, known) or f" The columns are {', '.join(known)}."
    if "basket" in known:
        hint += " `mine --keep COLUMN` stores another."
    elif name.lower() in _DERIVED:
        hint = _DERIVED[name.lower()]
    elif name.lower() == "value":
        hint = " Rules have one if they were mined with --value, and the baskets were kept."
    elif name.lower() == "size" and option == "--where":
        hint = _about_sets(known)
    return UsageError(f"{option}: there is no column {name!r}.{hint}")


def checked(columns: Sequence[str], known: Sequence[str]) -> Sequence[str]:
    for column in set(columns) - set(known):
        raise no_column("also", column, known)
    return columns


def order(sort: str | None, known: Sequence[str]) -> Order:
    """Columns separated by commas, best first unless `asc` or `desc` follows."""
    found: Order = {}
    for term in sort.split(",") if sort else ():
        match = re.fullmatch(r"\s*(\w+)(?:[\s:]+(asc|desc))?\s*", term.lower())
        if not match:
            raise UsageError(f"--sort takes column names, as in lift or 'size asc, support'; not: {sort}")
        column, direction = match.groups()
        if column not in known:
            raise no_column("--sort", column, known)
        found.setdefault(column, (direction or ("asc" if column in SMALLEST_FIRST else "desc")).upper())
    return found


def then_by(first: Order, rest: Order) -> Order:
    return first | {column: direction for column, direction in rest.items() if column not in first}


def order_by(columns: Order) -> Sql:
    return commas(Joined([Name(column), Raw(f"{direction} NULLS LAST")], " ") for column, direction in columns.items())


def users_query(store: Store, text: str, parameters: object) -> duckdb.DuckDBPyRelation:
    connection = store.engine.connection
    try:
        with translated_errors():
            statements = connection.extract_statements(text)
            kinds = [statement.type.name for statement in statements]
            text = _without_semicolons(text)
            if kinds == ["MULTI"]:  # A PIVOT, which first finds its columns. In brackets, only a query parses.
                with suppress(duckdb.ParserException):
                    return connection.sql(f"FROM (\n{text}\n)", params=parameters)
            if kinds != ["SELECT"]:
                raise UsageError(QUERIES_ONLY)
            # A SELECT may still hold a COPY in its WITH clause. As a subquery, it can't.
            if parameters is not None:
                return connection.sql(f"FROM (\n{text}\n)", params=parameters)
            connection.sql(f"FROM query({render(text)})")
            return connection.sql(text)
    except EngineError as error:
        if "must be at the top level" in error.reason:
            raise UsageError(QUERIES_ONLY) from error
        if not store.has_evidence and re.search("Table with name (shortlist|bundles) does not exist", error.reason):
            need_evidence(store)
            return users_query(store, text, parameters)
        if re.search("Table with name (transactions|baskets) does not exist", error.reason):
            raise InputError(f"This query needs the baskets, and {store.run.why_no_baskets}") from error
        raise


def _without_semicolons(statement: str) -> str:
    """A relation's text is put in brackets when it is built on, and a semicolon before a comment breaks that."""
    text = bytearray(statement.encode())
    for offset, _ in duckdb.tokenize(statement):
        if text[offset : offset + 1] == b";":
            text[offset] = ord(" ")
    return text.decode()
