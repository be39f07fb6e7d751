"""A part is one file, sheet, table or frame. Parts are read as one relation, matched by column name."""

import glob
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from basketsql.engines.steps import Steps
from basketsql.errors import EngineError, InputError
from basketsql.sources.fields import TEXT, Field, value
from basketsql.sqltext import Name, Query, Relation, aliased, query, select

FILE_INDEX = "basketsql_file"
SOURCE_FILE = "source_file"
EXPORT = Field("basketsql_export", "INTEGER", None)
SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Part:
    name: str
    """What messages call it."""

    reader: Relation
    """With `path`, a query that still lacks its $files."""

    fields: Sequence[Field] = ()
    path: Path | None = None
    nested: tuple[object, ...] = ()
    """Lists of records to unfold, outermost first."""

    constants: dict[str, str | None] = field(default_factory=dict)
    """Columns that its path gives: source_file, and store for a folder named store=9."""

    number: int = 1
    """Of its export."""

    is_slow: bool = False
    """Scanning it means parsing it."""

    sample: list[list[str]] | None = None
    """Its first rows, where it is text."""

    headings: dict[str, str] | None = None
    """Each column's header cell as written, where it is a table in text."""

    cells: Name | None = None
    """Where the fields are the elements of one list, in order: that list."""

    lists: bool = False
    """It is text with a basket on each line."""

    delimiter: str | None = None
    tidied: Callable[[], "Part"] | None = None
    """Mends text that DuckDB's strict reader refuses, or raises an error that names the line."""

    def relation(self, others: Sequence["Part"] = ()) -> Relation:
        """Its rows, followed by those of other files that are read in the same way."""
        relation = self.reader
        if self.path and isinstance(relation, Query):
            files = [glob.escape(str(part.path)) for part in (self, *others)]
            relation = replace(relation, values={**relation.values, "files": files})
        for depth, entries in enumerate(self.nested):
            entry = Name(f"basketsql_entry_{depth}")
            relation = query("load/files:entries", source=relation, entries=entries, entry=entry)
        return relation

    def reads_like(self, other: "Part") -> bool:
        ours, theirs = ((part.reader, part.headings, list(map(vars, part.fields))) for part in (self, other))
        return self.path is not None and ours == theirs


def describe(steps: Steps, name: str, relation: Relation) -> list[Field]:
    try:
        described = steps.engine.columns(steps.render(select(relation)))
    except EngineError as error:
        raise unreadable(name, error) from error
    return [_field(name, kind) for name, kind in described if name != FILE_INDEX]


def _field(name: str, kind: str) -> Field:
    """Bytes are text where they can be, since some writers don't mark their text."""
    sql: object = Name(name)
    if kind == "BLOB":
        sql = value("bytes_as_text", value=sql)
    elif kind == "BLOB[]":
        sql = value("lists_of_bytes", value=sql, text=value("bytes_as_text", value=Name("bytes")))
    return Field(name.strip(), kind.replace("BLOB", TEXT) if kind in ("BLOB", "BLOB[]") else kind, sql)


def sample(steps: Steps, part: Part) -> list[list[str]]:
    """The first rows, as trimmed texts."""
    if part.sample is not None:
        return part.sample
    columns = [aliased(value("text", value=column.sql), f"c{at}") for at, column in enumerate(part.fields)]
    head = select(part.relation(), columns, limit=SAMPLE_ROWS)
    try:
        return [[(cell or "").strip() for cell in row] for row in steps.engine.fetch(steps.render(head))]
    except EngineError as error:
        raise unreadable(part.name, error) from error


def constant_fields(parts: Sequence[Part]) -> list[Field]:
    """The columns that all parts have by their paths alone."""
    own = {column.name.casefold() for column in parts[0].fields}
    names = [name for name in parts[0].constants if all(name in part.constants for part in parts)]
    return [Field(name, TEXT, None) for name in names if name.casefold() not in own]


def unreadable(name: str, error: EngineError) -> InputError:
    return InputError(f"{name} can't be read: {error.reason.splitlines()[0]}")
