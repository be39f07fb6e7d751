"""The slow way through text that DuckDB's strict reader refuses, or whose format it lacks.

Mixed line ends, lines of spaces and a footer are mended. Anything else is an error that names its line.
"""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from basketsql.errors import InputError
from basketsql.sources.fields import SPACES
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.layout.grid import Cells, Grid, extent, slots
from basketsql.sources.notes import Notes, private
from basketsql.words import counted, typed

LONGEST_LINE = 16_000_000
FOOTER_ROWS = 10
ESCAPE = typed("--escape", "\\")
REMARK = re.compile(
    r"(?i)^(exported|generated|printed|created|report|source|note|page|total|end of|confidential|copyright)\b|©"
    r"|\d (rows?|records?|lines?|row\(s\))|:\s*$|^[-=*\x1a]+$"
)
"""What a footer says."""
_COUNTED = "(row|record|line|order|transaction|result)"
_COUNT = re.compile(
    rf"(?i)\d[\d,.]* {_COUNTED}(\(s\)|s? (downloaded|exported|selected|returned|found)\b)"
    rf"|({_COUNTED} count|(number|no\.?) of {_COUNTED}s):? \d"
)
_BARE_COUNT = re.compile(rf"(?i)\d[\d,.]* {_COUNTED}s?|{_COUNTED}s \d[\d,.]*")
_ONE_MARK = "\x1f"
"""Stands for a delimiter of several characters."""

Record = tuple[int, Cells]


@dataclass(frozen=True)
class Format:
    delimiter: str
    quote: str = '"'
    escape: str | None = None
    """Empty where the user has said that there is none."""

    nulls: tuple[str, ...] = ()

    @property
    def suits_duckdb(self) -> bool:
        marks = set("".join(self.nulls))
        return len(self.delimiter) == 1 and not self.escape and not marks & {self.delimiter, self.quote}

    def rows(self, lines: Iterable[str], strict: bool = False) -> Iterator[tuple[Cells, list[str]]]:
        """Each record, with the lines that it came from. A missing value is an empty cell."""
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        raw: list[str] = []
        mark = self.delimiter if len(self.delimiter) == 1 else _ONE_MARK

        def prepared() -> Iterator[str]:
            for line in lines:
                if len(line) > LONGEST_LINE:
                    raise InputError(f"A line is longer than the limit of {LONGEST_LINE:,} characters.")
                raw.append(line)
                yield (self._unescaped(line) if self.escape else line).replace(self.delimiter, mark)

        quoting = {"quotechar": self.quote} if self.quote else {"quoting": csv.QUOTE_NONE}
        dialect = {"delimiter": mark, "escapechar": self.escape or None, "skipinitialspace": True, "strict": strict}
        nulls = set(self.nulls)
        for row in csv.reader(prepared(), **dialect, **quoting):  # type: ignore[arg-type]
            if mark != self.delimiter:
                row = [cell.replace(mark, self.delimiter) for cell in row]
            if not nulls.isdisjoint(row):
                row = ["" if cell in nulls and not self._is_literal(cell, raw) else cell for cell in row]
            yield row, raw[:]
            raw.clear()

    def _is_literal(self, cell: str, raw: list[str]) -> bool:
        spellings = []
        if self.quote:
            spellings.append(f"{self.quote}{cell}{self.quote}")
        if self.escape:
            spellings.append(f"{self.escape}{cell}")
        return any(spelling in line for spelling in spellings for line in raw)

    def _unescaped(self, line: str) -> str:
        """Python's reader takes any escaped character for itself, but \\t is a tab, and \\N may be a null."""
        escape = self.escape or ""
        meant = {"t": "\t", "n": "\n", "r": "\r"} | {null[1]: null for null in self.nulls if null[:-1] == escape}
        return re.sub(f"{re.escape(escape)}(.)", lambda found: escape + meant.get(found[1], found[1]), line)


def is_plain(top: list[str], format: Format) -> bool:
    """Whether DuckDB can skip these lines. After odd quotes or line ends in them it returns no rows at all."""
    try:
        is_whole = len(list(format.rows(top, strict=True))) == len(top)
    except csv.Error:
        return False
    return is_whole and len({line[len(line.rstrip("\r\n")) :] for line in top}) <= 1


def records(name: str, lines: Iterator[str], format: Format, grid: Grid) -> Iterator[Record]:
    """Each record below the header, with the number of the line on which it begins."""
    top = zip(range(grid.skip + grid.header), format.rows(lines), strict=False)
    line, last = 1 + sum(len(raw) for _, (_, raw) in top), [""]

    def watched() -> Iterator[str]:
        for last[0] in lines:
            yield last[0]

    try:
        for row, raw in format.rows(watched(), strict=True):
            is_odd = grid.lists or len(row) > len(grid.names)
            if format.escape is None and is_odd and any(f"\\{format.delimiter}" in each for each in raw):
                raise InputError(
                    f"{name}, line {line}: a backslash stands before a delimiter. If it escapes that, add {ESCAPE}; "
                    "if it is a part of the text, add --escape none."
                )
            yield line, row if "".join(row).strip(SPACES) else []
            line += len(raw)
    except csv.Error as error:
        advice = (
            f"If a backslash escapes it, add {ESCAPE}" if '\\"' in last[0] else "If nothing is quoted, add --quote none"
        )
        raise InputError(
            f"{name}, line {line}: a quote is left open, or text follows it ({error}). "
            f'Inside a quoted field, a quote is written twice: "12"" pizza". {advice}.'
        ) from error


def table_rows(name: str, found: Iterable[Record], grid: Grid, notes: Notes) -> Iterator[Cells]:
    width = len(grid.names)
    may_be_short = bool(slots(list(grid.names)))
    footer: list[Record] = []
    after_gap = after_count = False
    for line, row in found:
        if not row:
            after_gap = True
            continue
        if len(row) > width and extent([cell.strip() for cell in row]) > width:
            raise _malformed(name, line, row, grid)
        is_set_off = bool(footer) or after_gap
        is_short = len(row) < width and not may_be_short
        if (is_short or is_set_off) and _is_count(row, is_set_off and is_short):
            after_count = True
            footer.append((line, row))
        elif is_short:
            if not (after_count or _is_remark(row, is_set_off)):
                raise _malformed(name, line, row, grid)
            footer.append((line, row))
        elif not footer:
            after_gap = False
            yield (row + [""] * width)[:width]
        if footer and (footer[-1][0] != line or len(footer) > FOOTER_ROWS):
            raise _malformed(name, *footer[0], grid)
    if footer:
        notes.skip(len(footer), "footer row", private(f", from {footer[0][1][0][:60]!r}"))


def write_lists(baskets: Iterable[Sequence[str | None]], target: IO[str], keep_empty: bool = False) -> None:
    target.writelines(json.dumps(basket) + "\n" for basket in baskets if basket or keep_empty)


def _is_count(row: Cells, may_be_bare: bool) -> bool:
    """Such as 8,record(s) downloaded. A bare 8,records might be what is left of a line."""
    text = " ".join(" ".join(row).split())
    return bool(_COUNT.match(text) or (may_be_bare and _BARE_COUNT.fullmatch(text)))


def _is_remark(row: Cells, is_set_off: bool) -> bool:
    """Such as "Exported by Ann" or "(18 rows)", and unlike a line that was cut short. Other words need a gap above."""
    is_prose = extent(row) == 1 and re.search(r"[^\W\d]{2}\W+\w", row[0]) is not None
    return words.is_total(row[0]) or REMARK.search(row[0]) is not None or (is_set_off and is_prose)


def _malformed(name: str, line: int, row: Cells, grid: Grid) -> InputError:
    advice = " A field that holds the delimiter needs quotes." if len(row) > len(grid.names) else ""
    if advice and words.means(words.ITEMS, grid.names[-1]):
        advice += " If each line lists a basket's items, add --layout basket."
    return InputError(
        f"{name}, line {line}: {counted(len(row), 'field')} where {len(grid.names)} are expected: "
        f"{row[:12]!r:.200}.{advice or ' The file may be cut off.'}"
    )
