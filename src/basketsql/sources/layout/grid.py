"""Finds the table in the first rows of a text file or a sheet: titles, a header, or a basket on each line."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from basketsql.errors import InputError
from basketsql.options.reading import SourceOptions
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.layout.vocabulary import has_digit, is_flag, is_number, means, plain

Cells = list[str]
TITLE_ROWS = 50
"""How far down a header is looked for."""
MOST_SLOTS = 1000
MOST_LEADING = 9
"""Columns before the items on a line."""


@dataclass(frozen=True)
class Grid:
    skip: int
    """The rows above the header, or above the data if there is none."""

    header: bool
    names: tuple[str, ...]
    """With `lists`, the names of the first columns, which are no items."""

    lists: bool = False
    """Each row is a list of items, of any length."""


def arrange(name: str, rows: list[Cells], options: SourceOptions, fimi: bool) -> Grid:
    """`rows` are trimmed, and a blank line is an empty row. `fimi` says that the extension means baskets."""
    if options.columns:
        return _named_by_user(name, rows, options)
    at = None if options.header is False else named_header(rows, options)
    listable = options.layout in (None, "basket") and not options.item_separator
    listable = listable and (options.item is None or bool(options.lookup))
    if at is not None:
        spills = any(extent(row) > extent(rows[at]) for row in rows[at:])
        if listable and spills and (options.layout or extent(rows[at]) == 1):
            return _lists(rows, at, True, options)
        return _table(rows, at, True)
    at = 0 if options.header is False else _below_titles(rows)
    if options.layout is None and options.header is not False and _heads_matrix(rows[at:]):
        return _table(rows, at, True)
    start = 0 if options.header is False else _below_list_titles(rows)
    body = [row for row in rows[start:] if any(row)]
    if listable and options.delimiter is None and _are_joined(body):
        if named_header([row[0].split(",") for row in body], options) is not None:
            raise InputError(f"Each line of {name}, the header too, is a single cell. Split it into columns.")
        return Grid(start, bool(options.header), ("items",))
    if listable and (options.layout or (not options.header and _are_baskets(body, fimi))):
        return _lists(rows, start, bool(options.header), options)
    if not (options.layout or options.basket or options.item or options.header):
        spaced = all(extent(row) == 1 for row in body) and any(" " in row[0] for row in body)
        raise InputError(
            f"{name} has no header that says what it holds; it begins {', '.join(rows[at][:6])[:100]!r}. "
            "Add --layout basket if each line is a basket"
            + (" (with --delimiter space if spaces part its items)" if spaced else "")
            + ", --basket COLUMN --item COLUMN if each line is an item (column1, column2... if there is no "
            "header), --layout onehot if each column is an item, or --layout table for attributes."
        )
    header = _is_header(name, rows[at:], options) if options.header is None else options.header
    return _table(rows, at if header else start, header)


def extent(row: Cells) -> int:
    """A row's length without its padding."""
    return next((index for index in range(len(row), 0, -1) if row[index - 1]), 0)


def named_header(rows: list[Cells], options: SourceOptions) -> int | None:
    """The row that holds the columns that the options name, or names that exports usually have."""
    head = rows[:TITLE_ROWS]
    given = [*options.basket, *([options.item] if options.item and not options.lookup else [])]
    wanted = {plain(name) for name in given} - {""}
    start = _below_titles(rows)
    for at, row in enumerate(head):
        if wanted and wanted <= set(map(plain, row)) and (len(wanted) > 1 or at >= start):
            return at
    for at, row in enumerate(head):
        is_named = any(map(_is_item, row)) and any(map(_is_id, row))
        if not is_named:
            continue
        recurring = sum(_recurs([cell], rows[:at] + _others(rows[at:])) for cell in row[:20])
        if not recurring or (at == 0 and options.layout != "basket" and 2 * recurring <= min(20, _filled(row))):
            return at
    first = next((at for at, row in enumerate(rows) if any(row)), 0)
    for at in dict.fromkeys((start, first)):
        telling = [cell for cell in rows[at] if _is_item(cell) or _is_id(cell)]
        alone = extent(rows[at]) == 1
        if (at == start or alone) and telling and not _recurs(telling, rows[:at] + _others(rows[at:])):
            return at
    return start if _heads_slots(rows[start], _others(rows[start:])) else None


def count_up(cells: Sequence[str], by: int | None = None) -> bool:
    """Whether they are running numbers."""
    if len(cells) < 5 or not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return False
    return all(0 < int(after) - int(before) == (by or int(after) - int(before)) for before, after in pairwise(cells))


def slots(names: Cells) -> Cells:
    """Columns numbered in order from 0 or 1, such as item1, item2, item3."""
    found = [name for name in names if means(words.SLOT, name)]
    numbers = [int(re.sub(r"\D", "", plain(name))) for name in found]
    in_order = len(found) > 1 and numbers in (list(range(len(found))), list(range(1, len(found) + 1)))
    return found if in_order else []


def _heads_slots(row: Cells, body: list[Cells]) -> bool:
    """Numbered columns, unless the items below are numbered too. Pandas numbers from 0, and pads."""
    names = slots(row) if len(row) <= MOST_SLOTS else []
    if not names or not body:
        return False
    if names[0] == "0" and all(len(other) == len(row) for other in body):
        return True
    stem = re.sub(r"\d", "", names[0])
    return not any(cell and re.sub(r"\d", "", cell) == stem for other in body for cell in other[row[0] == "" :])


def _is_item(cell: str) -> bool:
    return means(words.ITEM, cell) or means(words.ITEMS, cell)


def _is_id(cell: str) -> bool:
    return means(words.KEY, cell) or means(words.OWNER, cell)


def _others(rows: list[Cells]) -> list[Cells]:
    """The rows below the first, but for blank ones and copies of it."""
    return [row for row in rows[1:] if any(row) and row != rows[0]]


def _recurs(cells: Cells, rows: list[Cells]) -> bool:
    """Whether any of the cells stands in a row that is not a copy of them all."""
    wanted = set(cells) - {""}
    return any(not wanted.isdisjoint(row) for row in rows if row != cells or len(cells) == 1)


def _filled(row: Cells) -> int:
    return len(row) - row.count("")


def _below_titles(rows: list[Cells]) -> int:
    """The first row that is about as full as the table."""
    widest = max(map(_filled, rows))
    for at, row in enumerate(rows[:TITLE_ROWS]):
        if not any(row):
            continue
        width = _filled(row) if row[0] else _filled(row) + 1
        if _filled(row) > max(2, widest // 2) or width >= widest:
            return at
    return next(at for at, row in enumerate(rows) if any(row))


def _below_list_titles(rows: list[Cells]) -> int:
    """Baskets have no header to find, so a title is "# remarks", or short prose that a blank line sets off."""
    first = next((at for at, row in enumerate(rows) if any(row) and not row[0].startswith("# ")), 0)
    gap = next((at for at in range(first, min(first + 8, len(rows))) if not any(rows[at])), first)
    above, below = rows[first:gap], rows[gap:]
    if not above or sum(map(any, below)) <= len(above) or any(_filled(row) > 2 for row in above):
        return first
    is_prose = (_filled(above[0]) == 1 and " " in above[0][0]) or above[0][0].endswith(":")
    if is_prose and not _recurs([cell for row in above for cell in row], below):
        return next(at for at in range(gap, len(rows)) if any(rows[at]))
    return first


def _heads_matrix(rows: list[Cells]) -> bool:
    """Whether the first row names columns that hold, but for an id or a remark, flags or quantities."""
    names, body = rows[0], _others(rows)
    cells = {cell for row in body for cell in row[1:]} - {""}
    if not cells or all(map(is_flag, names)) or any(extent(row) > len(names) for row in body):
        return False
    if all(map(is_flag, cells)):
        return cells.isdisjoint(names[1:]) or not names[0]
    if all(is_flag(cell) or is_number(cell) for cell in cells):
        return not any(map(is_number, names))
    columns = zip(names, map(set, zip(*body, strict=False)), strict=False)
    flagged = sum(any(held) and all(map(is_flag, held)) and not is_flag(name) for name, held in columns)
    return flagged >= max(3, len(names) / 2)


def _are_joined(rows: list[Cells]) -> bool:
    """Whether each row is one cell that holds a whole basket, and not one item such as "jam, large"."""
    if any(extent(row) > 1 for row in rows):
        return False
    listing = [row[0] for row in rows if "," in row[0]]
    return len(listing) > len(rows) / 2 or any(re.search(r",[^\s\d]", cell) for cell in listing)


def _are_baskets(rows: list[Cells], fimi: bool) -> bool:
    """Whether the rows differ in length as baskets do, rather than as a table with gaps or a stray comma."""
    widths = Counter(map(_filled, rows))
    usual, count = widths.most_common(1)[0]
    if (fimi and set(widths) != {2}) or max(widths) > 2 * usual + 2:
        return True
    if min(widths) > 1 and all(words.is_moment(row[0]) for row in rows):
        return _are_baskets([row[1:] for row in rows], fimi) or _are_baskets([row[2:] or [""] for row in rows], fimi)
    firsts = [row[0] for row in rows]
    if _are_ids(firsts, rows) and len(set(firsts)) < len(firsts) and max(widths) <= usual + 1:
        return False  # Lines of orders.
    places: dict[str, set[int]] = {}
    for row in rows:
        for place, cell in enumerate(row):
            places.setdefault(cell, set()).add(place)
    # An item can stand anywhere in a row, while a table's values keep to their columns.
    moves = [len(at) > 1 for cell, at in places.items() if cell and (len(widths) > 2 or not is_number(cell))]
    could_be_header = _filled(rows[0]) in (usual, max(widths)) and not _recurs(rows[0], rows[1:])
    if count >= 0.9 * len(rows):
        return any(moves) and not could_be_header and len(widths) > 2 and min(widths) < usual
    if sum(_filled(row) < extent(row) for row in rows) > len(rows) / 5:
        return not could_be_header and sum(moves) > len(moves) / 2
    if could_be_header and len(rows) >= 20 and _filled(rows[0]) == max(widths) > 2:
        return len(places) > len(rows)  # Where items are few, a whole row of new ones is a header.
    return any(moves) or widths[1] >= len(rows) / 4 or (not could_be_header and len(widths) > 2)


def _are_ids(firsts: Cells, rows: list[Cells]) -> bool:
    """Whether the first cells are numbered, and most others are not."""
    items = {cell for row in rows for cell in row[1:]} - {""}
    return all(map(has_digit, firsts)) and 2 * sum(map(has_digit, items)) < len(items)


def _is_header(name: str, rows: list[Cells], options: SourceOptions) -> bool:
    first, body = rows[0], _others(rows)
    named = [*options.basket, *([options.item] if options.item and not options.lookup else [])]
    if any(not re.fullmatch(r"column\d+", plain(column)) for column in named):
        return True
    if options.layout == "onehot":
        return not all(map(is_flag, first[1:] or first))
    columns = [[row[at] for row in body if len(row) > at and row[at]] for at in range(len(first))]
    pairs = [(cell, column) for cell, column in zip(first, columns, strict=True) if cell and column]
    if any(not has_digit(cell) and all(map(has_digit, column)) for cell, column in pairs):
        return True
    if any(cell in column or (is_number(cell) and is_number(column[0])) for cell, column in pairs):
        return False
    if options.layout == "table" and len(body) > len({tuple(column) for column in columns}):
        return True
    raise InputError(f"Is the first row of {name} a header? Add --header or --no-header.")


def _table(rows: list[Cells], at: int, header: bool) -> Grid:
    body = [row for row in rows[at:] if any(row)]
    usual = Counter(map(extent, body)).most_common(1)[0][0]
    if header:
        return Grid(at, True, tuple(rows[at][: max(extent(rows[at]), usual)]))
    width = min(Counter(map(len, body)).most_common(1)[0][0], max(map(extent, body)))
    return Grid(at, False, tuple(f"column{number}" for number in range(1, width + 1)))


def _lists(rows: list[Cells], at: int, header: bool, options: SourceOptions) -> Grid:
    """A row may begin with a date, a time and a number, or with columns that the options name."""
    body = [row for row in rows[at + header :] if any(row)]
    names = rows[at] if header else [f"column{number}" for number in range(1, MOST_LEADING + 1)]
    named = {
        plain(name)
        for name in (*options.basket, *options.ignore, *options.keep, options.date, options.customer)
        if name
    }
    leading = max((place for place, name in enumerate(names, 1) if plain(name) in named), default=0)
    leading = leading or int(
        bool(options.basket or options.ignore) or (header and _is_id(names[0]) and extent(names) > 1)
    )
    is_dated = False
    for place in range(min(len(names), min(map(len, body), default=0))):
        cells = [row[place] for row in body]
        if all(map(words.is_moment, cells)):
            is_dated = True
        elif place >= leading and not _are_receipts([row[place:] for row in body], is_dated):
            break
        leading = max(leading, place + 1)
    return Grid(at, header, tuple(names[:leading]), lists=True)


def _are_receipts(rows: list[Cells], is_dated: bool) -> bool:
    """Whether the rows begin with numbers that are no items. Beside a date, those may begin again."""
    firsts = [row[0] for row in rows]
    shapes = {re.sub(r"\d+", "0", cell) for cell in firsts}
    are_alike = len(shapes) == 1 or min(map(len, firsts)) == max(map(len, firsts)) > 5
    are_distinct = len(set(firsts)) == len(firsts) > 2
    return ((are_distinct or is_dated) and are_alike and _are_ids(firsts, rows)) or count_up(firsts, by=1)


def _named_by_user(name: str, rows: list[Cells], options: SourceOptions) -> Grid:
    at = _below_titles(rows) if options.header else next(at for at, row in enumerate(rows) if any(row))
    width = len(_table(rows, at, False).names)
    if not width <= len(options.columns) <= len(rows[at]):
        raise InputError(f"--columns gives {len(options.columns)} names, but {name} has {width} columns.")
    names = tuple(column.strip() for column in options.columns)
    repeats_names = list(map(plain, rows[at])) == list(map(plain, names))
    return Grid(at, repeats_names if options.header is None else options.header, names)
