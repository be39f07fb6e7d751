"""Rows go to standard output, as a table, CSV or JSON, or to a file. Messages go to standard error."""

import os
import shutil
import sys
import textwrap
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import click
from duckdb import DuckDBPyRelation

from basketsql import Result, UsageError
from basketsql.cli.progress import clear, waiting
from basketsql.options.asking import TOTAL
from basketsql.output import table
from basketsql.output.columns import Values, first_rows
from basketsql.output.files import check_format
from basketsql.output.text import write_stream
from basketsql.store.measures import EVIDENCE, INTERVAL, RULES, SIDES
from basketsql.words import counted, visible

ROWS = 20
MORE = "--limit N shows more"
LEGENDS = {
    "?": "? Not shown to be more than chance: it does not pass the shortlist's tests.",
    "*": "* Popular anyway: a best-seller, or no likelier here than in any other basket.",
    "↓": "↓ Avoidance: these are together less often than their numbers would give.",
}
UNTESTED = "These rules have not been tested against chance. --shortlist does that."
HEADINGS = {"antecedent": "if", "consequent": "then", "support_count": "baskets", "extra_baskets": "extra"}
HEADINGS["cautious_confidence"] = "cautious"
SIDED = {"support_count": "baskets", "lift": "lift", "adjusted_lift": "adjusted"}
USUAL = ("antecedent", "consequent", "support_count", "confidence", "lift")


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

    def export(self, result: Result, relation: DuckDBPyRelation) -> None:
        if self.file is None:
            clear()
            write_stream(relation, self.format or "csv", sys.stdout.buffer)
        else:
            with waiting("Writing"):
                result.export(relation, self.file)
            say(f"Wrote {self.file}")


def echo(text: str | bytes, err: bool = False, nl: bool = True) -> None:
    clear()
    click.echo(text, err=err, nl=nl)


def say(*lines: str) -> None:
    for line in lines:
        echo(visible(line), err=True)


def shown_rows(limit: int | None) -> int:
    return ROWS if limit is None else limit


def page(limit: int | None, *also: str) -> dict[str, Any]:
    """The options that ask a listing for its first rows and its length, in one pass. `paged` reads the answer."""
    return {"limit": shown_rows(limit) or 1, "also": [*also, TOTAL]}


def paged(relation: DuckDBPyRelation, limit: int | None) -> tuple[Values, int]:
    values, _ = first_rows(relation, shown_rows(limit) or 1)
    totals = values.pop(TOTAL)
    return {name: cells[: shown_rows(limit)] for name, cells in values.items()}, totals[0] if totals else 0


def print_measures(values: Values, total: int, noun: str, more: str = MORE) -> None:
    print_table(
        [table.column(name, cells, HEADINGS.get(name), True) for name, cells in values.items()], total, noun, more
    )


def marking(result: Result) -> list[str]:
    """The columns that `print_rules` marks rules by."""
    return ["lift_high", *["stands_up"] * result.run.is_tested]


def print_rules(values: Values, total: int, named: Collection[str], more: str = MORE, noun: str = "rule") -> None:
    """`values` holds the columns of `marking`. Of those and other lesser columns, only the `named` are shown."""
    hidden = {*RULES, *INTERVAL, *EVIDENCE} - {*USUAL, *named}
    popular = values.pop("popular_anyway", [False] * len(values["lift"]))
    columns = [table.column(name, values[name], HEADINGS.get(name), True) for name in values if name not in hidden]
    stands = values.get("stands_up") or [True] * len(values["lift"])
    marks = [
        "*" if anyway else "↓" if high < 1 else "" if up else "?"
        for anyway, high, up in zip(popular, values["lift_high"], stands, strict=True)
    ]
    if any(marks):
        columns.insert([each.heading for each in columns].index("lift") + 1, table.Column("", marks))
    print_table(columns, total, noun, more)
    for mark, legend in LEGENDS.items():
        if mark in marks:
            echo(legend)


def print_bundles(values: Values, total: int, more: str = MORE, most_items: int | None = None) -> None:
    def named(items: list[str], *sides: list[str]) -> str:
        """If some are left out, those of the best rule are not."""
        if not most_items or len(items) <= most_items:
            return table.cell(items)
        first = sorted(items, key=lambda item: not any(item in side for side in sides))[:most_items]
        return f"{table.cell(first)} and {len(items) - most_items} more"

    rules = [
        f"{table.cell(left)} ⇒ {table.cell(right)}" for left, right in zip(*(values[s] for s in SIDES), strict=True)
    ]
    first = ["bundle", "items", *["codes"] * ("codes" in values)]
    numbers = [name for name in ("support_count", "adjusted_lift", "extra_baskets", "value") if name in values]
    columns = [table.column(name, values[name], HEADINGS.get(name), True) for name in (*first, *numbers)]
    columns[1] = table.Column("items", list(map(named, values["items"], *(values[side] for side in SIDES))))
    columns.insert(len(first), table.Column("best rule", rules))
    print_table(columns, total, "bundle", more)


def print_changes(values: Values, total: int, is_grouped: bool, noun: str) -> None:
    headings = HEADINGS | {f"{name}_{side}": f"{short} {side}" for name, short in SIDED.items() for side in "ab"}
    shown = [name for name in values if name != "rank" and (is_grouped or name != "group")]
    print_table([table.column(name, values[name], headings.get(name), True) for name in shown], total, noun, MORE)


def print_table(columns: Sequence[table.Column], total: int, noun: str, more: str = "-o FILE writes them all") -> None:
    shown = len(columns[0].cells)
    if shown:
        print_lines(table.lines(columns, page_width()))
    echo(counted(total, noun) + "." if shown == total else f"The first {shown:,} of {counted(total, noun)}; {more}.")


def print_lines(lines: Iterable[str]) -> None:
    echo("\n".join(lines))


def print_paragraphs(*texts: str) -> None:
    for text in map(visible, texts):
        echo(textwrap.fill(text, width) if (width := page_width()) else text)


def page_width() -> int | None:
    """In a pipe or a file, rows stay whole, for grep; unless COLUMNS says otherwise."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() or os.environ.get("COLUMNS") else None
