"""An Excel workbook: the rows on one sheet, and what was mined on another.

XlsxWriter makes all but the rows. DuckDB spells those, many times faster, and they take the place of a blank one.
"""

import re
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from duckdb import DuckDBPyRelation

from basketsql.columns import Columns
from basketsql.errors import OutputError
from basketsql.output.about import about
from basketsql.output.columns import FLOATS, INTEGERS, Column, batches, columns_of
from basketsql.sqltext import Sql, commas, expression, phrase, render
from basketsql.store.schema import Run

# Excel's limits. One row is the header's.
MOST_ROWS = 1_048_575
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767

SHEET = "xl/worksheets/sheet1.xml"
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


def write_workbook(relation: DuckDBPyRelation, file: Path, run: Run, declared: Columns) -> None:
    columns = columns_of(relation)
    rows, widths = _size(relation, columns)
    with (
        _outline(columns, rows, widths, run, declared) as outline,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name in outline.namelist():
            if name != SHEET:
                book.writestr(name, outline.read(name))
        above, below = outline.read(SHEET).decode().split("</sheetData>")
        header, _, blank = above.partition("</row>")
        cells = map(_cell, columns, re.findall(r'<c [^>]*s="(\d+)"', blank))
        row = phrase("concat('<row>', $cells, '</row>')", cells=commas(cells))
        with book.open(SHEET, "w", force_zip64=rows * sum(100 + 7 * width for width in widths) >= 2**31) as sheet:
            sheet.write(f"{header}</row>".encode())
            for batch in batches(relation, [row]):
                sheet.write("".join(text for (text,) in batch).encode())
            sheet.write(f"</sheetData>{below}".encode())


def _size(relation: DuckDBPyRelation, columns: list[Column]) -> tuple[int, list[int]]:
    """The number of rows, and the characters of each column's longest cell."""
    if len(columns) > MOST_COLUMNS:
        raise OutputError(f"An Excel sheet holds {MOST_COLUMNS:,} columns. Write .csv or .parquet.")
    lengths = [10 if each.type.id in FLOATS else phrase("max(length($text))", text=each.text) for each in columns]
    ((rows, *widths),) = relation.aggregate(render(commas([phrase("count(*)"), *lengths]))).fetchall()
    if rows > MOST_ROWS:
        raise OutputError(
            f"An Excel sheet holds {MOST_ROWS:,} rows, and there are {rows:,}. "
            "Keep the first ones with --limit, or write .csv or .parquet."
        )
    widths = [width or 0 for width in widths]
    _check_length(max(widths))
    return rows, widths


def _check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise OutputError(
            f"An Excel cell holds {MOST_CHARACTERS:,} characters, and one has {characters:,}. Write .csv or .parquet."
        )


def _outline(columns: list[Column], rows: int, widths: list[int], run: Run, declared: Columns) -> ZipFile:
    """The workbook with only the last of its rows, whose cells are blank and have their columns' formats."""
    from xlsxwriter import Workbook

    names, outline = [column.name for column in columns], BytesIO()
    with Workbook(outline, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Rules" if "antecedent" in names else "Itemsets" if "items" in names else "Rows")
        header = book.add_format(HEADER)
        for index, (column, width) in enumerate(zip(columns, widths, strict=True)):
            _write_text(sheet, 0, index, column.name, header)
            sheet.write_blank(
                max(rows, 1), index, None, book.add_format({"valign": "top", **_format(column, declared)})
            )
            sheet.set_column(index, index, min(max(len(column.name) + 4, 10, width + 3), WIDEST))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, rows, len(columns) - 1)
        sheet.repeat_rows(0)
        _write_about(book, run, columns, declared)
    return ZipFile(outline)


def _cell(column: Column, style: str) -> Sql:
    def part(kind: str, value: object = column.value, **more: object) -> Sql:
        return expression(f"output/cells:{kind}", value=value, **more)

    number, text = part("number", style=style), part("text", column.text, style=style)
    if column.type.id in FLOATS:
        xml = part("float", number=number, text=part("text", part("infinity"), style=style))
    elif column.is_number:
        xml = part("exact", number=number, text=text)
    elif column.type.id in DATES:
        xml = part("date", number=part("number", part("days"), style=style), text=text)
    else:
        xml = part("flag") if column.type.id == "boolean" else text
    return phrase("coalesce($xml, '<c/>')", xml=xml)


def _format(column: Column, declared: Columns) -> dict[str, str]:
    style = declared[column.name].style if column.name in declared else ""
    if column.type.id in DATES:
        return {"num_format": DATES[column.type.id]}
    if column.type.id in INTEGERS:
        return {"num_format": "#,##0" if style == "whole" else "0"}
    if column.type.id in FLOATS:
        return {"num_format": NUMBER_FORMATS.get(style, "General"), "align": "right"}
    # A cell formatted as text does not turn into a formula when someone edits it.
    return {} if column.is_number or column.type.id == "boolean" else {"num_format": "@"}


def _write_text(sheet: Any, row: int, index: int, text: str, style: Any) -> None:
    _check_length(len(text))
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy such a text into the sheet as markup, but escapes the pieces of a rich text.
        sheet.write_rich_string(row, index, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, index, text, style)


def _write_about(book: Any, run: Run, columns: list[Column], declared: Columns) -> None:
    sheet = book.add_worksheet("About")
    header, label = book.add_format(HEADER), book.add_format({"bold": True, "valign": "top"})
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    sheet.set_column(0, 0, 26)
    sheet.set_column(1, 1, 100)
    meanings = {column.name: declared[column.name].meaning for column in columns if column.name in declared}
    row = 0
    for title, facts in (("What was mined", about(run)), ("Columns", meanings)):
        if facts:
            sheet.write_row(row, 0, [title, ""], header)
            for offset, (name, fact) in enumerate(facts.items(), 1):
                _write_text(sheet, row + offset, 0, name, label)
                _write_text(sheet, row + offset, 1, fact, wrapped)
            row += len(facts) + 2
