"""Delimited text: decides the dialect from the first lines, and leaves the reading to DuckDB."""

import csv
import re
from dataclasses import dataclass, replace
from itertools import islice

from basketsql.errors import InputError
from basketsql.options.reading import SourceOptions
from basketsql.sources.fields import SPACES, TEXT, Field, value
from basketsql.sources.layout.grid import Cells, Grid, arrange, extent, named_header
from basketsql.sources.parts import SAMPLE_ROWS, Part
from basketsql.sources.readers import tidy
from basketsql.sources.readers.plaintext import PlainText, temporary
from basketsql.sqltext import Name, query
from basketsql.words import counted

DELIMITERS = "\t;|,"
"""In order of preference: the later ones are likelier to stand inside a field."""
HEAD_LINES, HEAD_CHARACTERS = 1000, 1_000_000


@dataclass
class DelimitedReader:
    options: SourceOptions
    notes: list[str]
    _last: tuple[list[str], str, Grid] | None = None
    """The previous file's lines down to its first row, and what was decided about it."""

    def part(self, text: PlainText, fimi: bool = False, delimiter: str | None = None) -> Part | None:
        """None for a file that holds nothing."""
        lines = _head(text)
        if self._last and self._last[0] == lines[: len(self._last[0])]:
            top, delimiter, grid = self._last
            return self._part(text, delimiter, grid, _parse(top, delimiter))
        original = list(lines)
        if lines and (told := re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0], re.IGNORECASE)):
            delimiter, lines[0] = told[1], "\n"
        if lines and lines[0].startswith("```"):
            raise InputError(f"{text.name}, line 1: remove the ``` fence from around the data.")
        delimiter = self.options.delimiter or delimiter or self._delimiter(text.name, lines, fimi)
        rows = _parse(lines, delimiter)
        if not any(map(any, rows)):
            return None
        options = self.options
        if self._last and self._last[2].lists and options.layout is None:
            options = replace(options, layout="basket")
        grid = arrange(text.name, rows, options, fimi and delimiter == " ")
        if titles := [row for row in rows[: grid.skip] if any(row)]:
            first = next(filter(None, titles[0]))[:60]
            self.notes.append(f"Skipped {counted(len(titles), 'title row')}, from {first!r}.")
        part = self._part(text, delimiter, grid, rows)
        if not tidy.is_plain(original[: grid.skip + grid.header], delimiter):
            return self._tidied(replace(part, tidied=None), text, delimiter, grid)
        self._last = (original[: grid.skip + 1], delimiter, grid)
        return part

    def _delimiter(self, name: str, lines: list[str], fimi: bool) -> str:
        whole = "".join(lines)
        parsed = {each: _parse(lines, each) for each in DELIMITERS if each in whole}
        shares = {each: _share(rows) for each, rows in parsed.items() if _share(rows)}
        if not shares:
            return " " if fimi or re.fullmatch(r"[\d\s]*\d +\d[\d\s]*", whole[:2000]) else ","
        for each in shares if len(shares) > 1 else ():
            at = named_header(parsed[each], self.options)
            if at is not None and extent(parsed[each][at]) > 1:
                return each
        if len(shares) > 1 and "," in shares and not re.search(r"(?<!\d),\S|,[^\s\d]|\d,\d+,\d", whole):
            shares[","] /= 100  # Commas only as in "jam, large" or 1,50.
        best, *rivals = sorted(shares, key=lambda each: -shares[each])
        if rivals and shares[best] < 1 and shares[rivals[0]] > shares[best] / 2:
            raise InputError(f"Either {best!r} or {rivals[0]!r} could separate the fields of {name}. Add --delimiter.")
        return best

    def _part(self, text: PlainText, delimiter: str, grid: Grid, rows: list[Cells]) -> Part:
        dialect = {"delimiter": delimiter, "compression": text.compression}
        body = [row for row in rows[grid.skip + grid.header :] if any(row)][:SAMPLE_ROWS]
        if grid.lists:
            pattern = _field_pattern(delimiter)
            reader = query("load/files:csv_lists", skip=grid.skip + grid.header, field=pattern, **dialect)
            part = Part(text.name, reader, _list_fields(grid), lists=True, sample=[])
        else:
            columns = [f"column{number}" for number in range(1, len(grid.names) + 1)]
            types = dict.fromkeys(columns, TEXT)
            reader = query("load/files:csv", columns=types, skip=grid.skip, header=grid.header, **dialect)
            fields = [Field(name, TEXT, Name(column)) for name, column in zip(grid.names, columns, strict=True)]
            headings = dict(zip(columns, rows[grid.skip], strict=False)) if grid.header else {}
            padded = [(row + [""] * len(columns))[: len(columns)] for row in body if row != rows[grid.skip]]
            part = Part(text.name, reader, fields, headings=headings, sample=padded)
        part = replace(part, path=text.path, is_slow=True, delimiter=delimiter)
        return replace(part, tidied=lambda: self._tidied(part, text, delimiter, grid))

    def _tidied(self, part: Part, text: PlainText, delimiter: str, grid: Grid) -> Part:
        copy = temporary(text.steps, ".tidy")
        with text.lines() as lines, copy.open("w", encoding="utf-8", newline="") as target:
            records = tidy.records(text.name, lines, delimiter, grid.skip + grid.header)
            if grid.lists:
                tidy.write_lists((row for _, row in records), target)
                return replace(part, reader=query("load/files:json_lists"), path=copy)
            target.write("DuckDB takes its line ends from this first line\r\n")
            csv.writer(target).writerows(tidy.table_rows(text.name, records, grid, self.notes))
        types = {f"column{number}": TEXT for number in range(1, len(grid.names) + 1)}
        reader = query("load/files:csv", columns=types, delimiter=",", skip=1, header=False, compression="none")
        return replace(part, reader=reader, path=copy)


def _head(text: PlainText) -> list[str]:
    head, size = [], 0
    with text.lines(HEAD_LINES) as lines:
        for line in islice(lines, HEAD_LINES):
            head.append(line)
            size += len(line)
            if size > HEAD_CHARACTERS and len(head) > 20:
                break
    return head


def _parse(lines: list[str], delimiter: str) -> list[Cells]:
    return [[cell.strip(SPACES) for cell in row] for row in tidy.reader(lines, delimiter, strict=False)]


def _share(rows: list[Cells]) -> float:
    """The share of rows that a delimiter splits."""
    filled = [row for row in rows if any(row)]
    return sum(len(row) > 1 for row in filled) / max(len(filled), 1)


def _field_pattern(delimiter: str) -> str:
    """A field, quoted or not, and the delimiter after it."""
    mark = f"\\x{{{ord(delimiter):x}}}"
    return f' *("(?:[^"]|"")*"|[^" {mark}][^{mark}]*|) *{mark}'


def _list_fields(grid: Grid) -> list[Field]:
    cells = Name("cells")
    if not grid.names:
        return [Field("items", "VARCHAR[]", cells)]
    first = Field(grid.names[0], TEXT, value("element", whole=cells, part=1))
    return [first, Field("items", "VARCHAR[]", value("rest", whole=cells))]
