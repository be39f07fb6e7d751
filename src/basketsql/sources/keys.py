"""Checks that a key is one basket: receipt numbers often start again in each store or on each day."""

from collections.abc import Sequence
from dataclasses import replace

from basketsql.engines.steps import Steps
from basketsql.errors import InputError
from basketsql.sources.fields import Field, Rows, value
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.notes import private, told
from basketsql.sqltext import Name, Query, Table, all_of, any_of, commas, expression, phrase, query
from basketsql.words import typed

_DAMAGED = r"\d([.,]\d{1,5})?E\+[1-9]\d|#(N/A|REF!|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!)"
PAST_MIDNIGHT = 0.01
"""The share of baskets that may span two days before their numbers are taken to repeat."""


def places(fields: Sequence[Field], keys: Sequence[Field]) -> list[Field]:
    """The columns that should have one value throughout a basket."""
    names = [field.name for field in fields]
    found = [field for field in fields if words.means(words.STORE, field.name) or words.means(words.DAY, field.name)]
    return [f for f in found if keys and names.count(f.name) == 1 and f not in keys and not f.is_nested]


def check_spread(
    steps: Steps,
    rows: Rows,
    lines: int,
    keys: Sequence[Field],
    place: Field,
    export: object,
    is_return: object,
    how: str | None,
) -> str | None:
    """Refuse a recognised key that recurs in several places within an `export`, and say `how` to give another.

    Of a key that the user chose, for which `how` is None, only return a note.
    """
    is_day = words.means(words.DAY, place.name)
    raw_keys = commas([key.sql for key in keys])
    in_sample = expression("load/key_spread:in_sample", keys=raw_keys, one_in=1 + lines // 1_000_000)
    total, spread, example = steps.row(
        query(
            "load/key_spread",
            source=rows.relation,
            in_sample=in_sample,
            keys=commas([*(key.key() for key in keys), *([] if export is None else [export])]),
            first_key=keys[0].key(),
            keyless=any_of([key.blank() for key in keys]),
            is_return=is_return,
            place=place.sql,
            low=_compared(replace(place, sql=Name("low")), is_day),
            high=_compared(replace(place, sql=Name("high")), is_day),
        )
    )
    if not spread:
        return None
    names = [key.name for key in keys]
    finding = (
        f"{' + '.join(names)} recurs with more than one {place.name} in {spread:,} of the {total:,} baskets "
        f"checked{private(f', such as {example!r}')}. "
        f"If those are different baskets, {how or 'add'} {typed('--basket', place.name, *names)}"
    )
    if how and spread > (PAST_MIDNIGHT * total if is_day else 0):
        raise InputError(f"{told(finding)}; if not, add {typed('--basket', *names)}.")
    return f"{finding}."


def repeated_key(rows: Rows, keys: Sequence[Field]) -> Query:
    return query("load/key_spread:repeated", source=rows.relation, keys=commas(key.key() for key in keys))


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


def same(columns: Sequence[str], one: str, other: str) -> object:
    return all_of(phrase("$a = $b", a=Name(column, one), b=Name(column, other)) for column in columns)


def joined_on(columns: Sequence[str], rows: Table) -> object:
    """For `select`: whether one of the rows agrees with its own on these columns."""
    return phrase("EXISTS (SELECT 1 FROM $rows AS other WHERE $same)", rows=rows, same=same(columns, "source", "other"))


def _compared(place: Field, is_day: bool) -> object:
    if not is_day:
        return phrase("lower($text)", text=place.trimmed())
    if place.type.startswith(("DATE", "TIMESTAMP")):
        return value("date", value=place.sql)
    return value("day", text=place.trimmed())
