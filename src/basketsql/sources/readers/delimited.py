"""Delimited text: decides the dialect from the first lines, and leaves the reading to DuckDB."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from basketsql.errors import InputError
from basketsql.options.reading import NULLS, SourceOptions
from basketsql.sources.fields import SPACES, TEXT, Field, value
from basketsql.sources.layout.foreign import refuse_foreign
from basketsql.sources.layout.grid import Cells, Grid, arrange, extent, named_header
from basketsql.sources.notes import Notes, private
from basketsql.sources.parts import SAMPLE_ROWS, Part
from basketsql.sources.readers import tidy
from basketsql.sources.readers.plaintext import PlainText, temporary
from basketsql.sqltext import Name, Query, query, render
from basketsql.words import counted

DELIMITERS = "\x01\t;|,"
"""In order of preference: the later ones are likelier to stand inside a field."""
MOST_COLUMNS = 1000
"""DuckDB takes 32 kB for a column at each step, so a wider table is read as one list for each line."""
HEAD_LINES, HEAD_CHARACTERS = 1000, 1_000_000


@dataclass
class DelimitedReader:
    options: SourceOptions
    notes: Notes
    _last: tuple[list[str], tidy.Format, Grid] | None = None
    """The previous file's lines down to its first row, and what was decided about it."""

    def part(self, text: PlainText, fimi: bool = False, delimiter: str | None = None) -> Part | None:
        """None for a file that holds nothing. With a `delimiter`, it is a sheet that was written as CSV."""
        lines, is_sheet = _head(text), delimiter is not None
        if self._last and self._last[0] == lines[: len(self._last[0])]:
            top, format, grid = self._last
            return self._part(text, format, grid, _parse(top, format))
        original = list(lines)
        if lines and (told := re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', lines[0], re.IGNORECASE)):
            delimiter, lines[0] = told[1], "\n"
        if lines and lines[0].startswith("```"):
            raise InputError(f"{text.name}, line 1: remove the ``` fence from around the data.")
        refuse_foreign(text.name, lines, self.options.ignore)
        format = self._format(self.options.delimiter or delimiter or self._delimiter(text.name, lines, fimi))
        if is_sheet:
            format = tidy.Format(",", escape="", nulls=format.nulls)
        rows = _parse(lines, format)
        if not any(map(any, rows)):
            return None
        options = self.options
        if self._last and self._last[2].lists and options.layout is None:
            options = replace(options, layout="basket")
        grid = arrange(text.name, rows, options, fimi and format.delimiter == " ")
        if titles := [row for row in rows[: grid.skip] if any(row)]:
            first = next(filter(None, titles[0]))[:60]
            self.notes.append(f"Skipped {counted(len(titles), 'title row')}{private(f', from {first!r}')}.")
        part = self._part(text, format, grid, rows)
        if not (format.suits_duckdb and tidy.is_plain(original[: grid.skip + grid.header], format)):
            return self._tidied(replace(part, tidied=None), text, format, grid)
        self._last = (original[: grid.skip + 1], format, grid)
        return part

    def _format(self, delimiter: str) -> tidy.Format:
        quote, escape = ("" if mark == "none" else mark for mark in (self.options.quote or '"', self.options.escape))
        return tidy.Format(delimiter, quote or "", escape, tuple(filter(None, self.options.null or NULLS)))

    def _delimiter(self, name: str, lines: list[str], fimi: bool) -> str:
        whole = "".join(lines)
        for several in ("::", "~|~", "|~|", "||"):
            counts = {line.count(several) for line in lines if line.strip()}
            if len(counts) == 1 and 0 not in counts and not set(whole.replace(several, "")) & set(DELIMITERS):
                return several
        parsed = {each: _parse(lines, self._format(each)) for each in DELIMITERS if each in whole}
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

    def _part(self, text: PlainText, format: tidy.Format, grid: Grid, rows: list[Cells]) -> Part:
        body = [row for row in rows[grid.skip + grid.header :] if any(row)][:SAMPLE_ROWS]
        if grid.lists:
            reader = _lines(format, text.compression, grid.skip + grid.header, width=None)
            part = Part(text.name, reader, _list_fields(grid), lists=True, sample=[])
        else:
            part = _table(text.name, grid.names, format, text.compression, grid.skip, grid.header)
            headings = dict(zip((render(field.sql) for field in part.fields), rows[grid.skip], strict=False))
            padded = [(row + [""] * len(grid.names))[: len(grid.names)] for row in body if row != rows[grid.skip]]
            part = replace(part, headings=headings if grid.header else {}, sample=padded)
        part = replace(part, path=text.path, is_slow=True, delimiter=format.delimiter)
        return replace(part, tidied=lambda: self._tidied(part, text, format, grid))

    def _tidied(self, part: Part, text: PlainText, format: tidy.Format, grid: Grid) -> Part:
        copy = temporary(text.steps, ".tidy")
        with text.lines() as lines, copy.open("w", encoding="utf-8", newline="") as target:
            records = tidy.records(text.name, lines, format, grid)
            if grid.lists:
                tidy.write_lists((row for _, row in records), target)
                return replace(part, reader=query("load/files:json_lists"), path=copy)
            target.write("DuckDB takes its line ends from this first line\r\n")
            csv.writer(target).writerows(tidy.table_rows(text.name, records, grid, self.notes))
        return replace(part, reader=copy_part(text.name, grid.names, copy).reader, path=copy)


def copy_part(name: str, names: Sequence[str], copy: Path) -> Part:
    """Rows that Python's csv module wrote below one line."""
    return replace(_table(name, names, tidy.Format(",", escape=""), "none", 1, False), path=copy, is_slow=True)


def _table(name: str, names: Sequence[str], format: tidy.Format, compression: str, skip: int, header: bool) -> Part:
    if len(names) > MOST_COLUMNS:
        cells = Name("cells")
        fields = [Field(own, TEXT, value("element", whole=cells, part=at)) for at, own in enumerate(names, 1)]
        return Part(name, _lines(format, compression, skip + header, len(names)), fields, cells=cells)
    columns = {f"column{number}": TEXT for number in range(1, len(names) + 1)}
    marks = {"delimiter": format.delimiter, "quote": format.quote, "nulls": _nulls(format)}
    reader = query("load/files:csv", columns=columns, skip=skip, header=header, compression=compression, **marks)
    return Part(name, reader, [Field(own, TEXT, Name(column)) for own, column in zip(names, columns, strict=True)])


def _lines(format: tidy.Format, compression: str, skip: int, width: int | None) -> Query:
    mark, quote = (f"\\x{{{ord(each[0]):x}}}" for each in (format.delimiter, format.quote or '"'))
    return query(
        "load/files:csv_lists",
        delimiter=format.delimiter,
        quote=format.quote,
        field=f" *({quote}(?:[^{quote}]|{quote}{quote})*{quote}|[^{quote} {mark}][^{mark}]*|) *{mark}",
        escaped=f"\\{format.delimiter}" if format.escape is None and not width else "",
        nulls=_nulls(format),
        any_null="|".join(map(re.escape, format.nulls)) or "^$",
        compression=compression,
        skip=skip,
        width=width,
        longest=200 * width if width else tidy.LONGEST_LINE,
    )


def _nulls(format: tidy.Format) -> list[str]:
    return ["", *(space + null for null in format.nulls for space in ("", " ") if space != format.delimiter)]


def _head(text: PlainText) -> list[str]:
    head, size = [], 0
    with text.lines() as lines:
        for line in islice(lines, HEAD_LINES):
            head.append(line)
            size += len(line)
            if size > HEAD_CHARACTERS and len(head) > 20:
                break
    return head


def _parse(lines: list[str], format: tidy.Format) -> list[Cells]:
    try:
        return [[cell.strip(SPACES) for cell in row] for row, _ in format.rows(lines)]
    except csv.Error as error:
        raise InputError(f"A cell is longer than the limit of {tidy.LONGEST_LINE:,} characters.") from error


def _share(rows: list[Cells]) -> float:
    """The share of rows that a delimiter splits."""
    filled = [row for row in rows if any(row)]
    return sum(len(row) > 1 for row in filled) / max(len(filled), 1)


def _list_fields(grid: Grid) -> list[Field]:
    cells = Name("cells")
    if not grid.names:
        return [Field("items", "VARCHAR[]", cells)]
    leading = [Field(name, TEXT, value("element", whole=cells, part=at)) for at, name in enumerate(grid.names, 1)]
    return [*leading, Field("items", "VARCHAR[]", value("rest", whole=cells, first=len(leading) + 1))]
