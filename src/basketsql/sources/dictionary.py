"""Turns distinct spellings into items. It runs in DuckDB whatever the engine, since engines differ on Unicode."""

from dataclasses import dataclass

from basketsql.engines.steps import Local
from basketsql.sources.fields import TEXT, clean, value
from basketsql.sources.lines import Shape
from basketsql.sources.notes import Notes, private
from basketsql.sqltext import Name, Query, Table, phrase, query
from basketsql.words import counted

_COUNT = r"^\d+ ?[×x] (\pL|\d+[^\d ])"


@dataclass(frozen=True)
class Dictionary:
    items: Table
    ids: Table
    """spelling and item_id."""

    notes: Notes


def build_dictionary(steps: Local, tally: Table, shape: Shape, item_case: str) -> Dictionary:
    """From a table of verdict, spelling, bought and perhaps label."""
    labelled, notes = shape.label is not None, Notes()
    # Stored spellings may be text, though the new ones are numbers.
    numeric = shape.item.is_integer and dict(steps.engine.columns(f"FROM {steps.render(tally)}"))["spelling"] != TEXT
    item_case = "keep" if numeric else item_case
    text = value("text", value=Name("spelling")) if numeric else clean(Name("spelling"))
    if not numeric and steps.row(query("load/dictionary:all_counted", tally=tally, text=text, count=_COUNT))[0]:
        text = phrase("regexp_replace($text, $count, '\\1')", text=text, count=_COUNT)
        notes.append("Every name begins with a quantity, as in 2× tea. That is left out.")
    codes = steps.make(
        query(
            "load/dictionary:codes",
            tally=tally,
            text=text,
            label=clean(Name("label", "tally") if labelled else None),
            identity=value("identity", text=Name("text"), item_case=item_case),
        )
    )
    named = query("load/dictionary:item_codes", codes=codes)
    if labelled:
        named = query("load/dictionary:item_labels", codes=codes, items=named)
    items = steps.make(query("load/dictionary:item_names", items=named), "items")
    identity = value("identity", text=Name("code", "items"), item_case=item_case)
    ids = steps.make(query("load/dictionary:ids", codes=codes, items=items, identity=identity))
    if not numeric:
        _note_letter_case(steps, codes, notes)
    return Dictionary(items, ids, notes)


def spellings_of(tally: Table, ids: Table, shape: Shape) -> Query:
    label = value("text", value=Name("label", "tally") if shape.label else None)
    return query("load/dictionary:spellings", tally=tally, ids=ids, label=label)


def _note_letter_case(steps: Local, codes: Table, notes: Notes) -> None:
    for merged, count, examples in steps.fetch(query("load/dictionary:letter_case", codes=codes)):
        shown = private(": " + "; ".join(examples) + ("; ..." if count > len(examples) else ""))
        if merged:
            notes.append(f"Merged the spellings of {counted(count, 'item')} that differ in case{shown}")
        else:
            notes.append(
                f"Kept apart {counted(count, 'set')} of codes that differ only in case "
                f"(--item-case fold merges them){shown}"
            )
