"""Checks that a key is one basket: receipt numbers often start again in each store, day or file."""

from collections.abc import Sequence
from dataclasses import replace

from basketsql.engines.steps import Steps
from basketsql.errors import InputError
from basketsql.sources.fields import Field, Rows, value
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.notes import Notes, private, told
from basketsql.sources.parts import SOURCE_FILE
from basketsql.sqltext import Name, Table, any_of, commas, phrase, query, row_count
from basketsql.words import typed

_DAMAGED = r"\d([.,]\d{1,5})?E\+[1-9]\d|#(N/A|REF!|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!)"
PAST_MIDNIGHT = 0.01
"""The share of baskets that may span two days before their numbers are taken to repeat."""


def places(fields: Sequence[Field], keys: Sequence[Field], several_exports: bool) -> list[Field]:
    """The columns that should have one value throughout a basket."""

    def is_place(field: Field) -> bool:
        if field.name == SOURCE_FILE and field.sql is None:
            return several_exports
        return words.means(words.STORE, field.name) or words.means(words.DAY, field.name)

    names = [field.name for field in fields]
    found = [field for field in fields if is_place(field) and names.count(field.name) == 1]
    return [field for field in found if field not in keys and not field.is_nested] if keys else []


def check_spread(
    steps: Steps, rows: Rows, keys: Sequence[Field], place: Field, is_guess: bool, notes: Notes, how: str = "add"
) -> None:
    """Refuse a recognised key that recurs in several places. Of a key that the user chose, only say so."""
    is_day = words.means(words.DAY, place.name)
    total, spread, example = steps.row(
        query(
            "load/key_spread",
            source=rows.relation,
            one_in=1 + steps.row(row_count(rows.relation))[0] // 1_000_000,
            keys=commas([key.key() for key in keys]),
            raw_keys=commas([key.sql for key in keys]),
            first_key=keys[0].key(),
            keyless=any_of([key.blank() for key in keys]),
            place=place.sql,
            low=_compared(replace(place, sql=Name("low")), is_day),
            high=_compared(replace(place, sql=Name("high")), is_day),
        )
    )
    if not spread:
        return
    names = [key.name for key in keys]
    finding = (
        f"{' + '.join(names)} recurs with more than one {place.name} in {spread:,} of the {total:,} baskets "
        f"checked{private(f', such as {example!r}')}. "
        f"If those are different baskets, {how} {typed('--basket', place.name, *names)}"
    )
    # A long export that was cut into files splits a few baskets.
    allowed = max(total / 2, 10) if place.name == SOURCE_FILE else PAST_MIDNIGHT * total if is_day else 0
    if is_guess and spread > allowed:
        raise InputError(f"{told(finding)}; if not, {how} {typed('--basket', *names)}.")
    notes.append(finding + "." + " As it is, their lines in each file are added up." * (place.name == SOURCE_FILE))


def check_intact(steps: Steps, table: Table, column: str, field: Field, role: str) -> None:
    """Rounding makes different baskets or items one, and so does a spreadsheet's error."""
    largest = {"DOUBLE": 2**53, "FLOAT": 2**24}.get(field.type, 0)
    damaged = query("load/key_spread:damaged", source=table, text=Name(column), largest_exact=largest, pattern=_DAMAGED)
    for (text,) in steps.fetch(damaged) if largest or field.is_text else ():
        holds = f"The {role} column {field.name!r} holds {text!r}"
        if text.startswith("#"):
            raise InputError(f"{holds}, a spreadsheet's error. Mend it, or add {typed('--null', text)} to drop it.")
        cause = (
            "as floating-point numbers its values are rounded" if largest else "a spreadsheet has rounded its numbers"
        )
        raise InputError(
            f"{holds}: {cause}, so different {role}s may share one. Export it again, with that column as text."
        )


def by_contents(rows: Rows, keys: Sequence[Field], item: object, file: Field) -> tuple[Rows, Field]:
    """A key that two exports hold with the same items is one basket, exported twice. So compare the items."""
    columns = commas(key.sql for key in keys)
    contents = query("load/key_spread:contents", source=rows.relation, columns=columns, item=item, file=file.sql)
    return replace(rows, relation=contents), replace(file, sql=Name("contents"))


def _compared(place: Field, is_day: bool) -> object:
    if not is_day:
        return phrase("lower($text)", text=place.trimmed())
    if place.type.startswith(("DATE", "TIMESTAMP")):
        return value("date", value=place.sql)
    return value("day", text=place.trimmed())
