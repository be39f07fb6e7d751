"""Decides the layout and the columns from names, types and the first rows. It runs no SQL.

Only what is certain is chosen. Otherwise the error lists the choices, each with its option.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from basketsql.errors import InputError, UsageError
from basketsql.options.reading import SourceOptions
from basketsql.sources.fields import Field, find, matching
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.layout.grid import count_up, slots
from basketsql.sources.layout.vocabulary import is_flag, is_number, means
from basketsql.words import listed, typed

Sample = Callable[[Field], Sequence[str]]
"""A column's first values as text. With --layout long, --basket and --item it is not called."""

LIST_LITERAL = "[]"
"""In place of a separator: the cells are written as ['tea', 'jam']."""


@dataclass(frozen=True)
class Plan:
    layout: str
    keys: tuple[Field, ...]
    """None where baskets are numbered by row."""

    item: Field | None = None
    """The column of items, of lists or of joined items. None where items are spread over columns."""

    separator: str | None = None
    others: tuple[Field, ...] = ()
    """Where items are spread over columns, those that hold none."""

    doubt: str | None = None
    """Why the source must be refused if no key turns out to stand on two rows."""


def recognise(fields: Sequence[Field], options: SourceOptions, sample: Sample) -> Plan:
    given = tuple(dict.fromkeys(find(fields, name, "--basket") for name in options.basket))
    ignored = [find(fields, name, "--ignore") for name in options.ignore]
    facts = [
        field for name in (options.customer, options.date, *options.keep) if name for field in matching(fields, name)
    ]
    ignored += [field for field in facts if not means(words.KEY, field.name)]
    free = [field for field in fields if field not in given and field not in ignored and field.sql is not None]
    item = find(fields, options.item, "--item") if options.item else None
    if item in given:
        raise UsageError(f"{options.item!r} can't be both the basket and the item.")
    if options.layout in ("onehot", "table"):
        if item:
            raise UsageError(f"--item does not apply to the {options.layout} layout, where columns are items.")
        return _wide(options.layout, fields, given, free, sample)
    if item is None:
        labels = matching(fields, options.label) if options.label else []
        unlabelled = [field for field in free if field not in labels]
        items = item_columns(unlabelled) or item_columns(free)
        numbered = set(slots([field.name for field in free]))
        spread = [field for field in free if field.name in numbered] or _grouped_items(free, items, sample)
        if options.layout is None and _is_onehot(free, items, sample):
            return _wide("onehot", fields, given, free, sample)
        if options.layout != "long" and (spread or (options.layout and not items)):
            found = given or _key_columns(free)[:1]
            cells = spread or [field for field in free if field not in found and not _is_of_order(field, sample)]
            if len(cells) > 1:
                return Plan("basket", tuple(found), others=tuple(f for f in fields if f not in cells))
            items = cells
        item = _only_item(_plausible_items(items, sample), free, given, options)
        if len(free) > 2 and not options.lookup and _numbers_lines(item, sample):
            others = [field.name for field in free if field is not item and field not in (given or _key_columns(free))]
            raise InputError(
                f"{item.name!r} counts up from line to line, so it looks like a line's number and no item. "
                f"Add --item COLUMN; the other columns are {listed(others)}."
            )
    free = [field for field in free if field is not item]
    keys = given or _plausible_keys(_key_columns(free), item, sample)
    separator, doubt = _separator(item, keys, options, sample)
    if item.is_list or separator or options.layout == "basket":
        if options.layout == "long":
            raise UsageError(f"{item.name!r} holds whole baskets, which is --layout basket.")
        return Plan("basket", given or _row_key(free), item, separator)
    return Plan("long", given or (_only_key(keys, free, fields, options),), item, doubt=doubt)


def _filled(fields: Sequence[Field], sample: Sample) -> list[Field]:
    return [field for field in fields if any(sample(field))] or list(fields)


def _plausible_items(items: list[Field], sample: Sample) -> list[Field]:
    """Of several columns that are named like an item, those that are not empty and don't number the lines."""
    if len(items) < 2:
        return items
    filled = _filled(items, sample)
    return [field for field in filled if not _numbers_lines(field, sample)] or filled


def _numbers_lines(field: Field, sample: Sample) -> bool:
    cells = sample(field)
    return _is_id(field) and len(cells) > 6 and (count_up(cells) or count_up(cells[::-1]))


def _plausible_keys(keys: list[Field], item: Field, sample: Sample) -> list[Field]:
    """Likewise for the key. Where one recurs from line to line, another that never does is a line's own id."""
    if len(keys) < 2 or means(words.ITEMS, item.name):
        return keys
    filled = _filled(keys, sample)
    recurring = [key for key in filled if len(set(sample(key))) < len(sample(key))]
    # A visit may hold several orders, and an order a single line.
    return recurring if recurring and not any(means(words.VISITOR, key.name) for key in recurring) else filled


def _grouped_items(free: list[Field], items: list[Field], sample: Sample) -> list[Field]:
    """Where a row has a numbered group of columns for each of its lines, the one in each that names the item."""
    groups: dict[str, list[Field]] = {}
    for field in (field for field in free if words.has_digit(field.name) and not items):
        groups.setdefault(words.plain(re.sub(r"\d+", "", field.name)), []).append(field)
    stems = [stem for stem, columns in groups.items() if len(columns) > 1]
    named = [stem for stem in stems if words.ITEM.fullmatch(re.sub("^(product|line|order)(?=item)", "", stem))]
    named = [stem for stem in named if any(sample(groups[stem][0]))]
    if len(named) > 1:
        choices = [
            typed("--ignore", *(f.name for other in named if other != stem for f in groups[other])) for stem in named
        ]
        examples = " or ".join(repr(groups[stem][0].name) for stem in named)
        raise InputError(
            f"A row has a group of columns for each line, whose item could be {examples}. Add {' or '.join(choices)}."
        )
    return groups[named[0]] if named else []


def _is_of_order(field: Field, sample: Sample) -> bool:
    """Among columns of items: an id, the store or a date."""
    cells = [cell for cell in sample(field) if cell]
    return _is_id(field) or means(words.STORE, field.name) or (bool(cells) and all(map(words.is_moment, cells)))


def _is_id(field: Field) -> bool:
    by_suffix = re.search(r"[\W_](id|no|nr)$", field.name, re.IGNORECASE) or re.search("[a-z]I[dD]$", field.name)
    return bool(by_suffix) or any(means(kind, field.name) for kind in (words.INDEX, words.KEY, words.OWNER))


def _key_columns(fields: Sequence[Field]) -> list[Field]:
    if matching(fields, "Lineitem quantity") and matching(fields, "Name"):  # Shopify's export
        return matching(fields, "Name")
    keys = [field for field in fields if means(words.KEY, field.name) and not field.is_nested]
    return keys or matching(fields, "ecommerce.transaction_id")  # GA4's export


def item_columns(fields: Sequence[Field]) -> list[Field]:
    named = [field for field in fields if means(words.ITEM, field.name) or means(words.ITEMS, field.name)]
    return named or [field for field in fields if field.is_list]


def _row_key(fields: Sequence[Field]) -> tuple[Field, ...]:
    """Where a row is a basket, its key is needed only to name it, or to join the rows of one order."""
    keys = _key_columns(fields)
    return tuple(keys) if len(keys) == 1 else ()


def _only_item(items: list[Field], free: list[Field], given: Sequence[Field], options: SourceOptions) -> Field:
    keys = given or _key_columns(free)
    rest = [field for field in free if field not in keys and not means(words.INDEX, field.name)]
    if len(items) == 1:
        return items[0]
    if not items and options.layout == "long" and len(rest) == (1 if keys else 2):
        return rest[-1]
    if not items and given and len(rest) == 1:
        return rest[0]
    if items:
        choices = " or ".join(typed("--item", field.name) for field in items)
        code, *_, name = sorted(items, key=lambda field: not words.CODE.search(words.plain(field.name)))
        both = f"{typed('--item', code.name)} {typed('--label', name.name)}"
        raise InputError(
            f"The item could be {' or '.join(repr(field.name) for field in items)}. Add {choices}. "
            f"With --label, one column is mined and another is shown, as in {both}."
        )
    raise InputError(
        f"No column is clearly the item. The columns are {listed([field.name for field in [*given, *free]])}. "
        f"Add {'' if keys else '--basket COLUMN '}--item COLUMN if each line is an item, --layout basket if "
        "each line is a basket, --layout onehot if each column is an item, or --layout table for attributes."
    )


def _only_key(keys: Sequence[Field], free: list[Field], fields: Sequence[Field], options: SourceOptions) -> Field:
    if len(keys) == 1:
        return keys[0]
    if keys:
        choices = " or ".join(typed("--basket", field.name) for field in keys)
        raise InputError(f"Several columns could be the basket. Add {choices}, or repeat the option for a pair.")
    owners = [field for field in free if means(words.OWNER, field.name)]
    if len(free) == 1 and (owners or options.layout == "long"):
        return free[0]
    days = [field for field in free if means(words.DAY, field.name)]
    advice = "Add --basket COLUMN, and repeat it if the key has several columns."
    if owners and days:
        advice = (
            f"Add {typed('--basket', owners[0].name, days[0].name)} for what was bought on one day, "
            f"or {typed('--basket', owners[0].name)} for all that was ever bought."
        )
    names = [field.name for field in fields if field.sql is not None]
    raise InputError(f"No column is clearly the basket. The columns are {listed(names)}. {advice}")


def _separator(
    item: Field, keys: Sequence[Field], options: SourceOptions, sample: Sample
) -> tuple[str | None, str | None]:
    """What parts the items in a cell, and the plan's doubt."""
    if options.item_separator and item.is_list:
        raise UsageError(f"--item-separator does not apply to {item.name!r}, which holds lists.")
    if options.item_separator or not item.is_text or options.layout == "long":
        return options.item_separator, None
    cells = [cell for cell in sample(item) if cell]
    bracketed = cells and all(
        re.fullmatch(r"""(?s)\[.*\]|(frozenset\()?\{.*\}\)?|\((['"\d].*)?\)""", cell) for cell in cells
    )
    if bracketed and (options.layout or any(re.search(r""",|^.['"]|\d +\d""", cell) for cell in cells)):
        return LIST_LITERAL, None
    marks = [mark for mark in ",;|\n" if any(mark in cell for cell in cells)]
    if options.layout is None:
        ids = list(zip(*map(sample, keys), strict=False))
        if len(set(ids)) < len(ids):
            return None, None
        if not means(words.ITEMS, item.name):
            if len(ids) > 2 and marks and 2 * sum(marks[0] in cell for cell in cells) > len(cells):
                return None, (
                    f"Each basket is one row, and {item.name!r} has texts like {max(cells, key=len)[:60]!r}. "
                    f"If those list its items, add {typed('--item-separator', marks[0])}; "
                    "if each is one item, add --layout long."
                )
            return None, None
    if len(marks) > 1:
        choices = " or ".join(typed("--item-separator", mark) for mark in marks)
        raise InputError(f"It is unclear what separates the items in {item.name!r}. Add {choices}.")
    return marks[0] if marks else None, None


def _holds_flags(field: Field, sample: Sample) -> bool:
    return field.type == "BOOLEAN" or all(map(is_flag, set(sample(field))))


def _is_prose(cells: Sequence[str]) -> bool:
    filled = set(cells) - {""}
    return bool(filled) and not any(is_flag(cell) or is_number(cell) for cell in filled)


def _bystanders(free: list[Field], sample: Sample, layout: str) -> list[Field]:
    """Ids, an index and totals; in a one-hot table also the row's day, store and any column of text."""

    def is_bystander(field: Field) -> bool:
        if means(words.INDEX, field.name) or (layout == "onehot" and words.is_total(field.name)):
            return True
        if layout == "table":
            return _is_id(field) and len(set(sample(field))) > 0.9 * len(sample(field))
        if _is_id(field) or means(words.DAY, field.name) or means(words.STORE, field.name):
            numbered = re.search(r"(id|no|nr|number)$", field.name, re.IGNORECASE) is not None
            return numbered or not _holds_flags(field, sample)
        cells = sample(field)
        return _is_prose(cells) or (field is free[0] and len(set(cells)) == len(cells) > 4)

    return list(filter(is_bystander, free))


def _is_onehot(free: list[Field], items: list[Field], sample: Sample) -> bool:
    if items and (len(free) < 4 or not all(_holds_flags(item, sample) for item in items)):
        return False
    bystanders = _bystanders(free, sample, "onehot")
    columns = [field for field in free if field not in bystanders]
    if len(columns) < 2 or not any(any(sample(field)) for field in columns):
        return False
    # Beside columns of text, a few flags are more likely attributes of an order's lines.
    if prose := [field for field in free[1:] if _is_prose(sample(field))]:
        ids = [sample(key) for key in _key_columns(free)]
        if len(columns) < 3 * len(prose) or any(len(set(cells)) < len(cells) for cells in ids):
            return False
    if all(_holds_flags(field, sample) for field in columns):
        return True
    # Quantities, as a pivot table has them: small numbers, and in every column many zeros or gaps.
    cells = [cell for field in columns for cell in sample(field)]
    zeros = {cell for cell in set(cells) if not re.match("[0.,]*[1-9]", cell)}
    return (
        all(is_number(cell) or not cell for cell in set(cells))
        and not slots([field.name for field in columns])
        and sum(cell in zeros for cell in cells) > len(cells) / 3
        and all(any(cell in zeros for cell in sample(field)) for field in columns)
    )


def _refuse_figures(columns: list[Field], sample: Sample) -> None:
    """Among columns of yes and no, one that mostly holds other numbers is a figure of the order, such as its hour."""
    unflagged = {field: [cell for cell in sample(field) if not is_flag(cell)] for field in columns}
    figures = [f.name for f, cells in unflagged.items() if 2 * len(cells) > len(sample(f)) and len(set(cells)) > 2]
    if figures and 2 * sum(not cells for cells in unflagged.values()) >= len(columns):
        raise InputError(
            f"The other columns say yes or no, but not {listed(figures)}. "
            f"If that is about the order and no item, add {typed('--ignore', *figures)}."
        )


def _wide(layout: str, fields: Sequence[Field], given: Sequence[Field], free: list[Field], sample: Sample) -> Plan:
    bystanders = _bystanders(free, sample, layout)
    columns = set(free).difference(bystanders)
    if not columns:
        raise InputError(f"There are no baskets: no column is left to hold items in the {layout} layout.")
    if layout == "onehot":
        _refuse_figures([field for field in free if field in columns], sample)
    others = tuple(field for field in fields if field not in columns)
    return Plan(layout, tuple(given) or _row_key(bystanders), others=others)
