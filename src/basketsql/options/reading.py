"""How to read a source."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from basketsql.errors import UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Clauses, Count, Names, Option, Options, Switch, Text, Word

DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}
DEFAULT_BINS = 4
NULLS = ("\\N", "NULL")

Files = str | PathLike[str] | Sequence[str | PathLike[str]] | None


def _each(value: object, option: str) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) else (value,)


def _paths(value: object, option: str) -> tuple[str, ...]:
    return tuple(str(kinds.path(each, option)) for each in _each(value, option))


def _column_names(value: str | Sequence[object], option: str) -> tuple[str, ...]:
    return tuple(map(str, value.split(",") if isinstance(value, str) else value))


@dataclass(kw_only=True, repr=False, eq=False)
class ReadingOptions(Options):
    """What turns a source into baskets of items."""

    layout: Text = kinds.choice(
        ("long", "basket", "onehot", "table"),
        "long: a line per item; basket: a basket per line; onehot: a column per item; "
        "table: each cell is column=value. Recognised where that is certain.",
    )
    basket: Names = kinds.names("COL", "The basket's key column. Repeat for a compound key.")
    item: Text = kinds.text("COL", "The column that holds the item, or a list of items.")
    item_separator: Text = kinds.text("TEXT", "Split the item column at this text.", DELIMITER_NAMES)
    label: Text = kinds.text("COL", "Mine by the item's code, and show the name in this column.")
    lookup: Option[Files, tuple[str, ...]] = Option(
        "A table of products or orders whose columns the other options may use. Repeats.",
        "FILE",
        _paths,
        (),
        repeats=True,
    )
    on: Names = Option(
        "The column that joins each --lookup; OURS=THEIRS if names differ, and commas for several.",
        "COL",
        _each,
        (),
        True,
    )
    returns: Text = kinds.choice(
        ("drop", "keep"), "What to do with an item whose quantities in a basket add up to 0 or less. Default: drop."
    )
    quantity: Text = kinds.text("COL", "The quantity, which tells returns. Recognised by name.")
    item_case: Word = kinds.choice(
        ("auto", "keep", "fold"),
        "Whether items that differ only in letter case are one. auto: names are, codes are not.",
        default="auto",
    )
    table: Text = kinds.text("NAME", "The table or view to read from a database.")
    query: Text = kinds.text("SQL", "The query to read from a database.")
    sheet: Option[str | int | None, str | None] = Option(
        "The workbook's sheet, by name or number.", "NAME", lambda value, option: str(value)
    )
    delimiter: Text = kinds.text("CHAR", "What separates fields: some characters, tab or space.", DELIMITER_NAMES)
    quote: Text = kinds.text("CHAR|none", 'What encloses a field. Default: ".')
    escape: Text = kinds.text("CHAR|none", "What escapes a quote or a delimiter, such as a backslash.")
    null: Names = kinds.names("TEXT", "What marks a missing value, in place of \\N and NULL. Repeats.")
    encoding: Text = replace(kinds.text("NAME", "The text's encoding, such as cp1250 or shift_jis."), words=("gbk",))
    header: Option[bool | None, bool | None] = Option("Whether the first row names the columns.")
    columns: Option[str | Sequence[str] | None, tuple[str, ...]] = Option(
        "Names for the columns of a file with no header.", "A,B,...", _column_names, ()
    )
    ignore: Names = kinds.names("COL", "A column that holds no items, in a wide layout.")
    bins: Count = kinds.count("N", f"Ranges per numeric column of a table. Default: {DEFAULT_BINS}.", 2, 100)
    decimal: Text = kinds.choice((".", ","), "The decimal mark, where 1,234 is ambiguous.")
    date_order: Text = kinds.choice(
        ("dmy", "mdy", "ymd"), "The order of day, month and year, where 01/02/2024 is ambiguous."
    )
    overlap: Text = kinds.choice(
        ("replace", "add"),
        "Whether a basket that comes again in a later export replaces its earlier self, or has its lines added. "
        "Default: what the data shows.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.delimiter is not None and set(self.delimiter) & set('"\r\n'):
            raise UsageError(f"--delimiter holds no quote and no line end, unlike {self.delimiter!r}.")
        for name, mark in (("--quote", self.quote), ("--escape", self.escape)):
            if mark not in (None, "none") and (len(mark or "") != 1 or mark in ("\r", "\n", self.delimiter)):
                raise UsageError(f"{name} is one character other than the delimiter, or none; not {mark!r}.")
        if self.table and self.query:
            raise UsageError("Give --table or --query, not both.")


@dataclass(kw_only=True, repr=False, eq=False)
class SourceOptions(ReadingOptions):
    """Which of its lines to use, and what to keep about them."""

    where: Clauses = kinds.conditions("Use only the lines that pass, such as 'quantity > 0'. Repeats.")
    value: Text = kinds.text("SQL", "What a line is worth, such as 'quantity * unit_price'.")
    customer: Text = kinds.text("COL", "Who bought. Recognised by name where that is certain.")
    no_customer: Switch = kinds.switch("Don't use or store a recognised customer.")
    date: Text = kinds.text("COL", "When it was bought. Recognised by name where that is certain.")
    keep: Names = kinds.names("COL", "Store another fact about the basket or the item, such as its store. Repeats.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.customer and self.no_customer:
            raise UsageError("Give --customer or --no-customer, not both.")
