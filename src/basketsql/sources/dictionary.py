"""Turns distinct spellings into items. It runs in DuckDB whatever the engine, since engines differ on Unicode."""

from collections.abc import Sequence
from dataclasses import dataclass

from basketsql.engines.steps import Local
from basketsql.sources.fields import TEXT, clean, value
from basketsql.sources.lines import Shape
from basketsql.sources.notes import Notes, private
from basketsql.sqltext import Name, Query, Relation, Table, query, union_all
from basketsql.words import counted


@dataclass(frozen=True)
class Dictionary:
    items: Table
    ids: Table
    """spelling and item_id."""


@dataclass
class Spellings:
    """From a tally of verdict, spelling, lines, bought and perhaps label."""

    steps: Local
    tally: Table
    shape: Shape
    item_case: str
    notes: Notes

    def __post_init__(self) -> None:
        steps = self.steps
        self.are_numbers = steps.types(self.tally)["spelling"] != TEXT and self.shape.item.is_integer
        text = value("text", value=Name("spelling")) if self.are_numbers else clean(Name("spelling"))
        is_listed = self.shape.line is not None
        counts = {"is_listed": is_listed, "by_twins": is_listed or self.shape.quantity is None}
        uncounted = steps.make(query("load/dictionary:uncounted", tally=self.tally, text=text, **counts))
        if uncounted.rows:
            self.notes.append(f"The count in {counted(uncounted.rows, 'name')}, as in 2 x tea, is no part of the item.")
        label = clean(Name("label", "tally") if self.shape.label else None)
        given = {"text": text, "label": label, "identity": self._identity(Name("text")), "uncounted": uncounted}
        self.codes = steps.make(query("load/dictionary:codes", tally=self.tally, **given))

    def twins(self) -> Table:
        """spelling and item_id, for telling items apart before they are named."""
        return self.steps.make(query("load/dictionary:twins", codes=self.codes))

    def dictionary(self, gone: Sequence[Relation]) -> Dictionary:
        """Of the items that have a line beside those that are `gone`."""
        steps, codes = self.steps, self.codes
        if gone:
            codes = steps.make(query("load/dictionary:left_over", codes=codes, gone=union_all(gone)))
        named = query("load/dictionary:item_codes", codes=codes)
        if self.shape.label:
            named = query("load/dictionary:item_labels", codes=codes, items=named)
        items = steps.make(query("load/dictionary:item_names", items=named), "items")
        identity = self._identity(Name("code", "items"))
        ids = steps.make(query("load/dictionary:ids", codes=codes, items=items, identity=identity))
        if not self.are_numbers:
            _note_letter_case(steps, codes, self.notes)
        return Dictionary(items, ids)

    def _identity(self, text: Name) -> object:
        return value("identity", text=text, item_case="keep" if self.are_numbers else self.item_case)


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
