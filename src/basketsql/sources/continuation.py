"""Exports that write an order's key and its other fields on its first line only: see sql/load/continuation.sql."""

from collections.abc import Sequence
from dataclasses import replace

from basketsql.engines.steps import Steps
from basketsql.sources.fields import Field, Rows
from basketsql.sources.notes import Notes
from basketsql.sqltext import Joined, all_of, commas, expression, phrase, query, select
from basketsql.words import counted


def filled_down(
    steps: Steps,
    rows: Rows,
    keys: Sequence[Field],
    item: Field,
    of_orders: Sequence[Field],
    of_lines: Sequence[Field],
    notes: Notes,
) -> Rows:
    """A line with an item, but no key and none of the fields `of_orders`, belongs to the order above it.

    So does every other column that all such lines leave blank, unless it is one `of_lines`, such as a price.
    """
    has_key = _any_filled(keys)
    continues = all_of([*(field.blank() for field in (*keys, *of_orders)), phrase("NOT $blank", blank=item.blank())])
    if not steps.fetch(select(rows.relation, [1], continues, limit=1)):
        return rows
    given = {"source": rows.relation, "has_key": has_key, "keys": commas(key.sql for key in keys)}
    has_fields = _any_filled(of_orders)
    if not steps.row(query("load/continuation:is_written_once", **given, has_fields=has_fields))[0]:
        return rows
    others = [field for field in rows.fields if field not in of_lines]
    unfilled = [phrase("bool_and($blank)", blank=field.blank()) for field in others]
    lines, *are_blank = steps.row(select(rows.relation, [phrase("count(*)"), *unfilled], continues))
    blank = [field for field, is_blank in zip(others, are_blank, strict=True) if is_blank]
    columns = [
        Joined([expression("load/continuation:from_above", value=field.sql), field.sql], " AS ") for field in blank
    ]
    filled = query(
        "load/continuation:filled", source=rows.relation, has_key=has_key, continues=continues, columns=commas(columns)
    )
    notes.append(f"Read {counted(lines, 'line')} with no {keys[0].name} as a part of the order above.")
    return replace(rows, relation=steps.make(filled))


def _any_filled(fields: Sequence[Field]) -> object:
    return phrase("NOT $blank", blank=all_of(field.blank() for field in fields))
