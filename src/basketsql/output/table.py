"""Lays rows out as a plain table: no borders and no markup, so that it reads the same in a file."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from basketsql.store.measures import style_of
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


def column(name: str, values: Sequence[object], heading: str | None = None, as_measure: bool = False) -> Column:
    """With `as_measure`, the name says how to round: shares as percentages, ratios to two places."""
    numeric = any(isinstance(value, int | float | Decimal) and not isinstance(value, bool) for value in values)
    cells = [cell(value, name if as_measure else None) for value in values]
    return Column(visible(name if heading is None else heading), cells, numeric)


def cell(value: object, measure: str | None = None) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}" if measure else str(value)
        case float():
            return _decimal(value, measure)
        case list():
            return visible(item_set_text("NULL" if item is None else item for item in value))
    return visible(str(value))


def _decimal(value: float, measure: str | None) -> str:
    if not math.isfinite(value):
        return str(value)
    if style_of(measure or "") in ("share", "percent"):
        if 0.999 < value < 1:  # Only a rule that never fails is shown as 100%.
            return "99.9%"
        return f"{value:.1%}" if value >= 0.01 or not value else percent(value, 2)
    if style_of(measure or "") == "ratio":
        return f"{value:,.2f}"
    if measure:
        return f"{value:,.0f}" if style_of(measure) == "whole" else f"{value:.3g}"
    return f"{value:.6g}" if abs(value) < 100 else repr(round(value, 4))


def width_of(text: str) -> int:
    """The cells that a terminal gives it: two for a wide character, none for a combining mark."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def lines(columns: Sequence[Column], width: int | None) -> Iterator[str]:
    """Text is wrapped to fit `width`, and nothing is cut off. With no width, a row is one line."""
    widths = _fitted(columns, width)
    if widths is None:
        assert width
        yield from _records(columns, width)
        return
    yield from _row([each.heading for each in columns], columns, widths)
    yield GAP.join(("-" if each.heading else " ") * size for each, size in zip(columns, widths, strict=True)).rstrip()
    for cells in zip(*(each.cells for each in columns), strict=True):
        yield from _row(cells, columns, widths)


def _fitted(columns: Sequence[Column], width: int | None) -> list[int] | None:
    """Narrow the widest text until the columns fit."""
    if width is None:
        return [each.width for each in columns]
    widths = [min(each.width, width) for each in columns]
    while sum(widths) + len(GAP) * (len(widths) - 1) > width:
        wrappable = [index for index, each in enumerate(columns) if not each.numeric and widths[index] > NARROWEST]
        if not wrappable:
            return None
        widths[max(wrappable, key=widths.__getitem__)] -= 1
    return widths


def _row(cells: Sequence[str], columns: Sequence[Column], widths: Sequence[int]) -> Iterator[str]:
    wrapped = [_wrapped(text, size) for text, size in zip(cells, widths, strict=True)]
    for line in range(max(map(len, wrapped))):
        parts = []
        for texts, each, size in zip(wrapped, columns, widths, strict=True):
            text = texts[line] if line < len(texts) else ""
            padding = " " * (size - width_of(text))
            parts.append(padding + text if each.numeric else text + padding)
        yield GAP.join(parts).rstrip()


def _records(columns: Sequence[Column], width: int) -> Iterator[str]:
    labels = max(width_of(each.heading) for each in columns)
    sides = [Column("", []), Column("", [])]
    for number, cells in enumerate(zip(*(each.cells for each in columns), strict=True)):
        if number:
            yield ""
        for each, text in zip(columns, cells, strict=True):
            if each.heading or text:
                yield from _row([each.heading, text], sides, [labels, max(NARROWEST, width - labels - len(GAP))])


def _wrapped(text: str, width: int) -> list[str]:
    """Break between items if possible, else between words, else anywhere. Later lines are indented by one."""
    if width_of(text) <= width:
        return [text]
    made = [""]
    for piece in _pieces(text, width - 1, ("(?<=, )", "(?<= )", "")):
        if width_of(made[-1] + piece.rstrip()) > width:
            made.append(" ")
        made[-1] += piece
    return [line.rstrip() for line in made]


def _pieces(text: str, width: int, breaks: Sequence[str]) -> Iterator[str]:
    if not breaks or width_of(text.rstrip()) <= width:
        yield text
        return
    for piece in re.split(breaks[0], text):
        yield from _pieces(piece, width, breaks[1:])
