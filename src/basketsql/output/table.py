"""Lays rows out as a plain table: no borders and no markup, so that it reads the same in a file."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from basketsql.words import item_set_text, percent, visible

GAP = "  "
NARROWEST = 12
"""Text is not wrapped to fewer cells than this; the rows are turned on their side instead."""


@dataclass(frozen=True)
class Column:
    heading: str
    cells: Sequence[str]
    numeric: bool = False

    @property
    def width(self) -> int:
        return max(map(width_of, [self.heading, *self.cells]))

    @property
    def is_whole(self) -> bool:
        """Whether it is never wrapped."""
        return self.numeric or self.width <= NARROWEST


def column(heading: str, values: Sequence[object], style: str | None = None) -> Column:
    """Numbers are rounded by a column's `style`, even an empty one. Without any, they stand as a query gave them."""
    numeric = any(isinstance(value, int | float | Decimal) and not isinstance(value, bool) for value in values)
    return Column(visible(heading), [cell(value, style) for value in values], numeric)


def cell(value: object, style: str | None = None) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return str(value) if style is None else f"{value:,}"
        case float():
            return _decimal(value, style)
        case list():
            return visible(item_set_text("NULL" if item is None else item for item in value))
    return visible(str(value))


def _decimal(value: float, style: str | None) -> str:
    if not math.isfinite(value):
        return str(value)
    if style is None:
        return f"{value:.6g}" if abs(value) < 100 else repr(round(value, 4))
    if style in ("share", "percent"):
        if 0.999 < value < 1:  # Only a rule that never fails is shown as 100%.
            return "99.9%"
        return f"{value:.1%}" if value >= 0.01 or not value else percent(value, 2)
    return format(value, {"ratio": ",.2f", "whole": ",.0f"}.get(style, ".3g"))


def width_of(text: str) -> int:
    """The cells that a terminal gives it: two for a wide character, none for a combining mark."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def lines(columns: Sequence[Column], width: int | None) -> list[str]:
    """Text is wrapped to fit `width`, and nothing is cut off. With no width, a row is one line."""
    gaps = len(GAP) * (len(columns) - 1)
    if width is None or sum(each.width for each in columns) + gaps <= width:
        return [GAP.join(row).rstrip() for row in zip(*map(_padded, columns), strict=True)]
    if sum(each.width if each.is_whole else NARROWEST for each in columns) + gaps <= width:
        return _wrapped(columns, width)
    labels: list[str] = []
    texts: list[str] = []
    for cells in zip(*(each.cells for each in columns), strict=True):
        labels += "", *(each.heading for each in columns)
        texts += "", *cells
    return _wrapped([Column("", labels[1:]), Column("", texts[1:])], width)


def _padded(column: Column) -> Iterator[str]:
    width = column.width
    for text in (column.heading, "-" * width if column.heading else "", *column.cells):
        padding = " " * (width - width_of(text))
        yield padding + text if column.numeric else text + padding


def _wrapped(columns: Sequence[Column], width: int) -> list[str]:
    from rich.box import Box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    ruled = Box("    \n    \n -  \n    \n    \n    \n    \n    \n", ascii=True)
    has_headings = any(each.heading for each in columns)
    table = Table(box=ruled, show_edge=False, show_header=has_headings, padding=(0, 1, 0, 0), pad_edge=False)
    for each in columns:
        justify: Literal["left", "right"] = "right" if each.numeric else "left"
        table.add_column(Text(each.heading), justify=justify, overflow="fold", no_wrap=each.is_whole)
    for cells in zip(*(each.cells for each in columns), strict=True):
        table.add_row(*map(Text, cells))
    rendered = Console(width=width).render_lines(table, pad=False)
    return ["".join(segment.text for segment in line).rstrip() for line in rendered]
