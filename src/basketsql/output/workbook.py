"""An Excel workbook: the rows on one sheet, and what was mined on another."""

import math
from datetime import date
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyRelation

from basketsql.errors import OutputError
from basketsql.output.about import about
from basketsql.output.columns import FLOATS, INTEGERS, Column, batches, columns_of
from basketsql.sqltext import Sql
from basketsql.store.measures import COLUMNS, style_of
from basketsql.store.schema import Run

# Excel's limits. One row is the header's.
MOST_ROWS = 1_048_575
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767
MOST_DIGITS = 15

WIDEST = 60
DATES = {"date": "yyyy-mm-dd", "timestamp": "yyyy-mm-dd hh:mm:ss"}
NUMBER_FORMATS = {
    "share": "0.00#%",
    "percent": "0.0%",
    "ratio": "#,##0.00",
    "whole": "#,##0",
    "small": "0.00000",
    "p": "0.00E+00",
}
HEADER = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#17406B"}


def write_workbook(relation: DuckDBPyRelation, file: Path, run: Run) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    columns = columns_of(relation)
    _check_size(relation, columns)
    book = Workbook(file, {"constant_memory": True, "tmpdir": file.parent, "use_zip64": True})
    _write_rows(book, relation, columns)
    _write_about(book, run, columns)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from error


def _check_size(relation: DuckDBPyRelation, columns: list[Column]) -> None:
    ((rows,),) = relation.aggregate("count(*)").fetchall()
    if rows > MOST_ROWS:
        raise OutputError(
            f"An Excel sheet holds {MOST_ROWS:,} rows, and there are {rows:,}. "
            "Keep the first ones with --limit, or write .csv or .parquet."
        )
    if len(columns) > MOST_COLUMNS:
        raise OutputError(f"An Excel sheet holds {MOST_COLUMNS:,} columns. Write .csv or .parquet.")


def _write_rows(book: Any, relation: DuckDBPyRelation, columns: list[Column]) -> None:
    names = [column.name for column in columns]
    sheet = book.add_worksheet("Rules" if "antecedent" in names else "Itemsets" if "items" in names else "Rows")
    header = book.add_format(HEADER)
    formats = [book.add_format(_format(column)) for column in columns]
    widths = [max(len(name) + 4, 10) for name in names]
    for index, name in enumerate(names):
        _write_text(sheet, 0, index, name, header)
    row = 0
    for row, values in enumerate(chain.from_iterable(batches(relation, map(_expression, columns))), 1):
        for index, value in enumerate(values):
            widths[index] = max(widths[index], _write_cell(sheet, row, index, value, formats[index]) + 2)
    for index, width in enumerate(widths):
        sheet.set_column(index, index, min(width, WIDEST))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, row, len(columns) - 1)
    sheet.repeat_rows(0)


def _expression(column: Column) -> Sql:
    return column.value if column.is_number or column.type.id in ("boolean", *DATES) else column.text


def _format(column: Column) -> dict[str, str]:
    if column.type.id in DATES:
        return {"num_format": DATES[column.type.id]}
    if column.type.id in INTEGERS:
        return {"num_format": "#,##0" if column.name.endswith("count") else "0"}
    if column.type.id in FLOATS:
        return {"num_format": NUMBER_FORMATS.get(style_of(column.name), "General"), "align": "right"}
    # A cell formatted as text does not turn into a formula when someone edits it.
    return {} if column.is_number or column.type.id == "boolean" else {"num_format": "@"}


def _write_cell(sheet: Any, row: int, index: int, value: object, style: Any) -> int:
    """Returns about how many characters wide the cell is. What Excel would round or can't hold goes in as text."""
    match value:
        case float() if math.isfinite(value):
            sheet.write_number(row, index, value, style)
            return 10
        case float() if math.isinf(value):
            return _write_text(sheet, row, index, "∞" if value > 0 else "−∞", style)
        case None | float():
            return 0
        case bool():
            sheet.write_boolean(row, index, value, style)
        case int() | Decimal() if abs(value) < 10**MOST_DIGITS:
            sheet.write_number(row, index, value, style)
        case date() if value.year >= 1900:
            sheet.write_datetime(row, index, value, style)
        case _:
            return _write_text(sheet, row, index, str(value), style)
    return len(str(value)) + 1


def _write_text(sheet: Any, row: int, index: int, text: str, style: Any = None) -> int:
    if len(text) > MOST_CHARACTERS:
        raise OutputError(
            f"An Excel cell holds {MOST_CHARACTERS:,} characters, and one in row {row:,} has {len(text):,}. "
            "Write .csv or .parquet."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy such a text into the sheet as markup, but escapes the pieces of a rich text.
        sheet.write_rich_string(row, index, text[0], text[1], text[2:], *([style] if style else []))
    else:
        sheet.write_string(row, index, text, style)
    return len(text)


def _write_about(book: Any, run: Run, columns: list[Column]) -> None:
    sheet = book.add_worksheet("About")
    header, label = book.add_format(HEADER), book.add_format({"bold": True, "valign": "top"})
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    sheet.set_column(0, 0, 26)
    sheet.set_column(1, 1, 100)
    meanings = {column.name: COLUMNS[column.name].meaning for column in columns if column.name in COLUMNS}
    row = 0
    for title, facts in (("What was mined", about(run)), ("Columns", meanings)):
        if facts:
            sheet.write_row(row, 0, [title, ""], header)
            for offset, (name, fact) in enumerate(facts.items(), 1):
                _write_text(sheet, row + offset, 0, name, label)
                _write_text(sheet, row + offset, 1, fact, wrapped)
            row += len(facts) + 2
