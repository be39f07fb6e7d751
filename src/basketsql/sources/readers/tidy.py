"""The slow way through text that DuckDB's strict reader refuses.

Mixed line ends, lines of spaces and a footer are mended. Anything else is an error that names its line.
"""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from basketsql.errors import InputError
from basketsql.sources.fields import SPACES
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.layout.grid import Cells, Grid, extent, slots
from basketsql.words import counted

LONGEST_LINE = 16_000_000
FOOTER_ROWS = 10
Record = tuple[int, Cells]


def reader(lines: Iterable[str], delimiter: str, strict: bool) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def is_plain(top: list[str], delimiter: str) -> bool:
    """Whether DuckDB can skip these lines. After odd quotes or line ends in them it returns no rows at all."""
    try:
        is_whole = len(list(reader(top, delimiter, strict=True))) == len(top)
    except csv.Error:
        return False
    return is_whole and len({line[len(line.rstrip("\r\n")) :] for line in top}) <= 1


def records(name: str, lines: Iterator[str], delimiter: str, skip: int) -> Iterator[Record]:
    """Each record after the first `skip`, with the number of the line on which it begins."""
    top, rows = reader(lines, delimiter, strict=False), reader(lines, delimiter, strict=True)
    list(islice(top, skip))
    line = top.line_num + 1
    try:
        for row in rows:
            yield line, row if "".join(row).strip(SPACES) else []
            line = top.line_num + rows.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {line}: a quote is left open, or text follows it ({error}). "
            'Inside a quoted field, a quote is written twice: "12"" pizza".'
        ) from error


def table_rows(name: str, found: Iterable[Record], grid: Grid, notes: list[str]) -> Iterator[Cells]:
    width = len(grid.names)
    may_be_short = bool(slots(list(grid.names)))
    footer: list[Record] = []
    after_gap = False
    for line, row in found:
        if not row:
            after_gap = True
            continue
        if len(row) > width and extent([cell.strip() for cell in row]) > width:
            raise _malformed(name, line, row, grid)
        if len(row) < width and not may_be_short:
            if not (footer or after_gap or _is_remark(row[0])):
                raise _malformed(name, line, row, grid)
            footer.append((line, row))
        elif not footer:
            after_gap = False
            yield (row + [""] * width)[:width]
        if footer and (footer[-1][0] != line or len(footer) > FOOTER_ROWS):
            raise _malformed(name, *footer[0], grid)
    if footer:
        notes.append(f"Skipped {counted(len(footer), 'footer row')}, from {footer[0][1][0][:60]!r}.")


def write_lists(baskets: Iterable[Sequence[str | None]], target: IO[str], keep_empty: bool = False) -> None:
    target.writelines(json.dumps(basket) + "\n" for basket in baskets if basket or keep_empty)


def _is_remark(cell: str) -> bool:
    """Such as "Exported by Ann" or "(18 rows)", and unlike the start of a line that was cut short."""
    return words.is_total(cell) or re.search(r"[^\W\d]{2}(\s|:)|\s[^\W\d]{2}|^[-=*\x1a]+$", cell) is not None


def _malformed(name: str, line: int, row: Cells, grid: Grid) -> InputError:
    advice = " A field that holds the delimiter needs quotes." if len(row) > len(grid.names) else ""
    if advice and words.means(words.ITEMS, grid.names[-1]):
        advice += " If each line lists a basket's items, add --layout basket."
    return InputError(
        f"{name}, line {line}: {counted(len(row), 'field')} where {len(grid.names)} are expected: "
        f"{row[:12]!r:.200}.{advice}"
    )
