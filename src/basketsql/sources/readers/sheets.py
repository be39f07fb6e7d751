"""Excel and OpenDocument workbooks: a sheet is written out as text, and then read like any other."""

import csv
import datetime
from pathlib import Path
from typing import Any

from basketsql.errors import InputError, nearest
from basketsql.options.reading import SourceOptions
from basketsql.sources.layout.grid import TITLE_ROWS, named_header
from basketsql.sources.notes import Notes, private
from basketsql.words import listed


def write_sheet(name: str, path: Path, options: SourceOptions, target: Path, notes: Notes) -> None:
    import python_calamine as calamine

    try:
        with path.open("rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            and (options.sheet or sheet.visible == calamine.SheetVisibleEnum.Visible)
        ]
        wanted = [_named(name, names, options.sheet)] if options.sheet else names
        sheets = [sheet for sheet in (_sheet(book, each) for each in wanted) if sheet.start is not None]
    except calamine.CalamineError as error:
        raise InputError(f"{name} can't be read as a workbook: {error}") from error
    if len(sheets) > 1:
        sheets = [_only_table(name, sheets, options)]
        notes.append(f"Read the sheet{private(f' {sheets[0].name!r}')}, the only one with baskets and items.")
    with target.open("w", encoding="utf-8", newline="") as text:
        csv.writer(text).writerows(_rows(sheets[0]) if sheets else [])


def cell_text(cell: object) -> str:
    """A cell as it is shown: 17850, not 17850.0; and 1.23457E+17 where a spreadsheet has lost the last digits."""
    if isinstance(cell, float) and abs(cell) >= 1e15:
        return f"{cell:.5E}"
    if isinstance(cell, bytes):
        return cell.hex().upper()
    if type(cell).__name__ == "CellError":
        return str(cell.value)  # type: ignore[attr-defined]
    if isinstance(cell, float):
        return "" if cell != cell else str(int(cell)) if cell.is_integer() else repr(float(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    return "" if cell is None else str(cell)


def _sheet(book: Any, name: str) -> Any:
    from python_calamine import MergedCellsNotSupported

    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_name(name)


def _named(name: str, sheets: list[str], wanted: str) -> str:
    for sheet in sheets:
        if sheet.strip().casefold() == wanted.strip().casefold():
            return sheet
    if wanted.isdecimal() and 1 <= int(wanted) <= len(sheets):
        return sheets[int(wanted) - 1]
    raise InputError(f"{name} has no sheet {wanted!r}.{nearest(wanted, sheets)} It has {listed(sheets)}.")


def _only_table(name: str, sheets: list[Any], options: SourceOptions) -> Any:
    """The one sheet that is a table, where the others are only a cover or notes."""
    tables = [sheet for sheet in sheets if sheet.width > 1]
    if len(tables) == 1:
        head = [list(map(cell_text, row)) for row in tables[0].to_python(nrows=TITLE_ROWS)]
        if named_header(head, options) is not None:
            return tables[0]
    raise InputError(f"{name} has several sheets: {listed([sheet.name for sheet in sheets])}. Add --sheet NAME.")


def _rows(sheet: Any) -> list[list[str]]:
    """Rows keep their numbers. A cell merged down several rows, as an order number often is, fills each."""
    rows = [list(map(cell_text, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
    return [row[sheet.start[1] :] for row in rows]
