"""CSV and JSON. DuckDB makes each row's line; Python only passes the lines on."""

import re
from collections.abc import Callable
from typing import BinaryIO

from duckdb import DuckDBPyRelation

from basketsql.engines.duckdb import translated_errors
from basketsql.errors import UsageError
from basketsql.output.columns import FLOATS, Column, columns_of
from basketsql.output.pipe import pass_lines
from basketsql.sqltext import Joined, Sql, commas, expression, render

# Control characters but the line feed, and the marks that reorder text or break a line.
_OBEYED_BY_TERMINALS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_STRING_OR_NOT_FINITE = re.compile(rb'("(?:[^"\\]|\\.)*")|-?(?:Infinity|NaN)')


def write_stream(relation: DuckDBPyRelation, format: str, stream: BinaryIO) -> None:
    """Write every row as "csv" or "json", in UTF-8. Nothing is written until the first rows are ready."""
    if format not in ("csv", "json"):
        raise UsageError(f"The format is 'csv' or 'json', not {format!r}.")
    terminal = stream.isatty()

    def write(block: bytes) -> None:
        stream.write(spelled_out(block.decode()).encode() if terminal else block)

    with translated_errors():
        (_csv if format == "csv" else _json)(relation, write)
    stream.flush()


def item_set(names: Sql) -> Sql:
    """A list of names as one text."""
    return expression("output/text:item_set", value=names)


def spelled_out(text: str, characters: re.Pattern[str] = _OBEYED_BY_TERMINALS) -> str:
    """The text with those characters written as JSON escapes."""
    return characters.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _csv(relation: DuckDBPyRelation, write: Callable[[bytes], None]) -> None:
    columns = columns_of(relation)
    names = _csv_line([expression("output/text:csv_text", value=column.name) for column in columns])
    header = relation.limit(0).aggregate(f"count(*), {names}").fetchall()[0][1].encode() + b"\n"

    def receive(lines: bytes) -> None:
        nonlocal header
        write(header + lines)
        header = b""

    pass_lines(relation.project(_csv_line([_csv_field(column) for column in columns])), receive)
    write(header)


def _csv_field(column: Column) -> Sql:
    if column.type.id in FLOATS:
        return expression("output/text:csv_number", value=column.value)
    return column.text if column.is_number else expression("output/text:csv_text", value=column.text)


def _csv_line(fields: list[Sql]) -> str:
    return f"concat({render(Joined(fields, ', chr(44), '))})"


def _json(relation: DuckDBPyRelation, write: Callable[[bytes], None]) -> None:
    columns = columns_of(relation)
    pairs = [part for column in columns for part in (column.name, _json_value(column))]
    nested_floats = any(re.search("(FLOAT|DOUBLE).|JSON|VARIANT", str(column.type)) for column in columns)
    begun = False

    def receive(lines: bytes) -> None:
        nonlocal begun
        if nested_floats:
            lines = _STRING_OR_NOT_FINITE.sub(lambda match: match[1] or b"null", lines)
        write((b",\n" if begun else b"[\n") + lines.rstrip().replace(b"\n", b",\n"))
        begun = True

    pass_lines(relation.project(f"json_object({render(commas(pairs))})"), receive)
    write(b"\n]\n" if begun else b"[]\n")


def _json_value(column: Column) -> Sql:
    return expression("output/text:finite", value=column.value) if column.type.id in FLOATS else column.value
