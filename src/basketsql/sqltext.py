"""The one binder: fills the `$name` holes of a file under sql/, for any engine.

A hole takes None, a bool, a number or a string (a literal), a list (an array), a dict (a struct), or a `Sql`.
A file is split at its holes once, and what goes into them is never scanned again, so no value can become code.
"""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile
from numbers import Integral
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent
# A wheel holds sql/ inside the package; a checkout has it at the top.
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parents[1] / "sql"

_QUOTED = r"""'(?:[^']|'')*'|"(?:[^"]|"")*\""""
_COMMENT = re.compile(rf"({_QUOTED})|\s*--[^\n]*")
_HOLE = re.compile(rf"{_QUOTED}|\$(\w+)")
INDENT = "    "


class Dialect:
    """How an engine spells names and values. This is DuckDB's, in which the files are written."""

    name = "duckdb"

    def identifier(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def string(self, text: str) -> str:
        quoted = "'" + text.replace("'", "''") + "'"
        return "(" + quoted.replace("\0", "' || chr(0) || '") + ")" if "\0" in text else quoted

    def array(self, elements: str) -> str:
        return f"[{elements}]"

    def translated(self, template: str) -> str:
        """A query of ours, with its holes kept."""
        return template

    def generated(self, typed: Any) -> str:
        """A user's expression, from sqlglot's tree of it."""
        return str(typed.sql(self.name, comments=False))


DUCKDB = Dialect()


class Sql(ABC):
    @abstractmethod
    def text(self, dialect: Dialect, indent: str) -> str:
        """As it stands in a hole, on a line that has this indent."""


@dataclass(frozen=True)
class Raw(Sql):
    """Text that stands as it is."""

    sql: str

    def text(self, dialect: Dialect, indent: str) -> str:
        return self.sql


@dataclass(frozen=True)
class Name(Sql):
    """A column, of `table` if that is given."""

    name: str
    table: str | None = None

    def text(self, dialect: Dialect, indent: str) -> str:
        return (f"{self.table}." if self.table else "") + dialect.identifier(self.name)


@dataclass(frozen=True)
class Table(Sql):
    """A table or view. `rows` is known for the tables that a step made."""

    name: str
    schema: str | None = None
    rows: int = field(default=0, compare=False)
    catalog: str | None = None
    quoted: bool = False

    def text(self, dialect: Dialect, indent: str) -> str:
        parts = [part for part in (self.catalog, self.schema, self.name) if part]
        is_plain = not self.quoted and all(map(str.isidentifier, parts))
        return ".".join(parts if is_plain else map(dialect.identifier, parts))


@dataclass(frozen=True)
class Joined(Sql):
    parts: Sequence[object]
    separator: str

    def text(self, dialect: Dialect, indent: str) -> str:
        return self.separator.replace("\n", "\n" + indent).join(render(part, dialect, indent) for part in self.parts)


@dataclass(frozen=True)
class Query(Sql):
    """A template with values for its holes. In a hole itself, it is a subquery."""

    file: str
    """Its path under sql/ without the extension, and after a colon the name of a section."""

    values: Mapping[str, object]
    template: str | None = None
    """In place of the file's."""

    @property
    def name(self) -> str:
        return re.split(r"[/:](?:\d+_)?", self.file)[-1]

    def statement(self, dialect: Dialect, indent: str = "") -> str:
        texts, holes = _split(self.template or _section(self.file, dialect.name), dialect)
        if mismatch := set(holes) ^ self.values.keys():
            raise TypeError(f"{self.file}: missing or extra values for {sorted(mismatch)}")
        pieces, margin = [texts[0].replace("\n", "\n" + indent)], ""
        for before, hole, after in zip(texts, holes, texts[1:], strict=False):
            if "\n" in before:
                line = before.rpartition("\n")[2]
                margin = line[: len(line) - len(line.lstrip())]
            pieces += render(self.values[hole], dialect, indent + margin), after.replace("\n", "\n" + indent)
        return "".join(pieces)

    def text(self, dialect: Dialect, indent: str) -> str:
        return f"(\n{indent}{INDENT}{self.statement(dialect, indent + INDENT)}\n{indent})"


class Expression(Query):
    """A template of the form `SELECT expression`, standing for the expression alone."""

    def text(self, dialect: Dialect, indent: str) -> str:
        return f"({self.statement(dialect, indent).removeprefix('SELECT').lstrip()})"


Relation = Table | Query


class With:
    """Steps that are parts of one statement, for a view or for a relation that is computed when it is read."""

    def __init__(self) -> None:
        self._parts: list[Sql] = []

    def make(self, query: Query) -> Table:
        table = Table(f"{query.name}_{len(self._parts) + 1}")
        self._parts.append(Joined([table, query], " AS MATERIALIZED "))
        return table

    def around(self, last: Query) -> Query:
        values = {"parts": Joined(self._parts, ",\n"), "last": last}
        return Query(last.file, values, "WITH $parts\nSELECT * FROM $last AS last")


def query(file: str, /, **values: object) -> Query:
    return Query(file, values)


def expression(file: str, /, **values: object) -> Expression:
    return Expression(file, values)


def phrase(text: str, /, **values: object) -> Expression:
    """An expression that is too plain for a file, such as `$value IS NULL`."""
    return Expression(text, values, f"SELECT {text}")


def select(
    source: object, columns: Iterable[object] = (), where: object = None, order: object = None, limit: int | None = None
) -> Query:
    """Some columns and rows of a relation, which is called `source` there. A string in `columns` is a name."""
    selected = commas(Name(column) if isinstance(column, str) else column for column in columns)
    clauses = {"WHERE": ("wanted", where), "ORDER BY": ("sorting", order), "LIMIT": ("most", limit)}
    given = {word: clause for word, clause in clauses.items() if clause[1] is not None}
    template = "SELECT $columns\nFROM $source AS source" + "".join(f"\n{word} ${given[word][0]}" for word in given)
    values = {"columns": selected if selected.parts else Raw("*"), "source": source, **dict(given.values())}
    return Query(source.file if isinstance(source, Query) else "selected", values, template)


def union_all(parts: Sequence[Relation]) -> Query:
    """The rows of relations with the same columns. Engines limit how deeply unions nest, so long ones are halved."""
    if len(parts) > 50:
        parts = [union_all(parts[: len(parts) // 2]), union_all(parts[len(parts) // 2 :])]
    template = "\nUNION ALL\n".join(f"SELECT * FROM $part{at} AS part" for at in range(len(parts)))
    return Query(select(parts[0]).file, {f"part{at}": part for at, part in enumerate(parts)}, template)


def union_by_name(parts: Sequence[Relation]) -> Query:
    """In DuckDB. A column that a part lacks is null there."""
    template = "\nUNION ALL BY NAME\n".join(f"SELECT * FROM $part{at} AS part" for at in range(len(parts)))
    return Query(select(parts[0]).file, {f"part{at}": part for at, part in enumerate(parts)}, template)


def row_count(rows: object) -> Query:
    return select(rows, [Raw("count(*)")])


def commas(values: Iterable[object]) -> Joined:
    return Joined(list(values), ", ")


def aliased(value: object, name: str) -> Joined:
    return Joined([value, Name(name)], " AS ")


def any_of(conditions: Iterable[object]) -> Expression:
    return phrase("$conditions", conditions=Joined(list(conditions) or [False], " OR "))


def all_of(conditions: Iterable[object]) -> Expression:
    return phrase("$conditions", conditions=Joined(list(conditions) or [True], " AND "))


def render(value: object, dialect: Dialect = DUCKDB, indent: str = "") -> str:
    """A value as it stands in a hole."""
    match value:
        case Sql():
            return value.text(dialect, indent)
        case str():
            return dialect.string(value)
        case None | bool():
            return "NULL" if value is None else str(value).upper()
        case float() if not math.isfinite(value):
            return f"CAST('{value}' AS DOUBLE)"
        case float() | Integral():
            # An exponent makes it a double, and brackets keep `1 -$n` from becoming a comment.
            digits = str(value) + "e0" * (isinstance(value, float) and "e" not in str(value))
            return f"({digits})" if digits.startswith("-") else digits
        case list():
            return dialect.array(render(commas(value), dialect, indent))
        case dict():
            return "{" + render(commas(Joined(pair, ": ") for pair in value.items()), dialect, indent) + "}"
    raise TypeError(f"{value!r} can't stand in a statement")


def holes_of(file: str) -> list[str]:
    return _split(_section(file, DUCKDB.name), DUCKDB)[1]


def description(file: str) -> str:
    """The comment that a file or a section begins with. A statement that is in no file has none."""
    path, _, name = file.partition(":")
    lines = _sections(path)[name].strip().splitlines() if (SQL_FOLDER / f"{path}.sql").is_file() else []
    comments = takewhile(lambda line: line.startswith("--"), lines)
    return " ".join(line.removeprefix("--").strip() for line in comments if "noqa:" not in line)


@cache
def _sections(path: str) -> dict[str, str]:
    first, *rest = re.split(r"(?m)^-- name: (.+)$", (SQL_FOLDER / f"{path}.sql").read_text(encoding="utf-8"))
    return {"": first, **dict(zip(rest[::2], rest[1::2], strict=True))}


@cache
def _section(file: str, dialect: str) -> str:
    """A section follows `-- name: NAME`. One that is headed `-- name: NAME for DIALECT` takes its place there."""
    path, _, name = file.partition(":")
    sections = _sections(path)
    text = sections.get(f"{name} for {dialect}") or sections[name]
    return re.sub(r"\n\n+", "\n", _COMMENT.sub(lambda match: match[1] or "", text)).strip().removesuffix(";")


@cache
def _split(template: str, dialect: Dialect) -> tuple[list[str], list[str]]:
    """The texts around the holes, and the holes' names."""
    text = dialect.translated(template)
    holes = [match for match in _HOLE.finditer(text) if match[1]]
    starts, ends = [0, *(hole.end() for hole in holes)], [*(hole.start() for hole in holes), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)], [hole[1] for hole in holes]


def with_holes_as(template: str, form: str) -> str:
    """The template with each hole's name put into `form`, for a parser that knows no holes."""
    return _HOLE.sub(lambda match: form.format(match[1]) if match[1] else match[0], template)
