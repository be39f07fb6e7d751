"""Rows go to standard output, as a table, CSV or JSON, or to a file. Messages go to standard error."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

import click
from duckdb import DuckDBPyRelation

from basketsql import UsageError
from basketsql.cli.progress import clear, waiting
from basketsql.columns import Columns
from basketsql.output import table
from basketsql.output.files import check_format, write_file
from basketsql.output.text import write_stream
from basketsql.queries.screen import Block
from basketsql.store.read import Store
from basketsql.words import visible


@dataclass(frozen=True)
class Output:
    """--format and -o."""

    format: str | None
    file: str | None

    def __post_init__(self) -> None:
        if self.file is not None and (extension := check_format(self.file)) != f".{self.format or extension[1:]}":
            raise UsageError(
                f"-o takes its format from the extension, which is {extension}. Leave out --format {self.format}."
            )

    @property
    def is_table(self) -> bool:
        return self.file is None and self.format in (None, "table")

    def export(self, relation: DuckDBPyRelation, store: Store, declared: Columns) -> None:
        if self.file is None:
            clear()
            write_stream(relation, self.format or "csv", sys.stdout.buffer)
        else:
            with waiting("Writing"):
                write_file(relation, self.file, store, declared)
            say(f"Wrote {self.file}")


def echo(text: str | bytes, err: bool = False, nl: bool = True) -> None:
    clear()
    click.echo(text, err=err, nl=nl)


def say(*lines: str) -> None:
    for line in lines:
        echo(visible(line), err=True)


def print_blocks(blocks: Iterable[Block]) -> None:
    width = page_width()
    for block in blocks:
        if isinstance(block, bytes):
            echo(block, nl=False)
        elif isinstance(block, str):
            echo(textwrap.fill(visible(block), width) if width else visible(block))
        else:
            echo("\n".join(table.lines(block, width)))


def page_width() -> int | None:
    """In a pipe or a file, rows stay whole, for grep; unless COLUMNS says otherwise."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() or os.environ.get("COLUMNS") else None
