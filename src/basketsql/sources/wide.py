"""The layouts in which a row is a basket: each row becomes a line per item."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from basketsql.engines.steps import Local
from basketsql.errors import InputError
from basketsql.options.reading import DEFAULT_BINS, SourceOptions
from basketsql.sources.fields import TEXT, Field, Rows, clean, find, matching, value
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.layout.recognise import LIST_LITERAL, Plan
from basketsql.sources.parts import Part
from basketsql.sources.type_inference import flags, numbers
from basketsql.sqltext import Name, Query, Relation, Sql, Table, aliased, commas, expression, phrase, query, select
from basketsql.words import typed

ITEM = "item"
"""What --where and --on call an entry."""
FEW_NUMBERS = 10
"""Up to this many different numbers, as on a survey's scale, are not cut into ranges."""
_PLAIN_NO = ("0", "False", "false", "FALSE", "0.0")


@dataclass(frozen=True)
class Wide:
    plan: Plan
    parts: Sequence[Part]

    @property
    def may_be_empty(self) -> bool:
        """A row of zeros or an empty list is a basket; a blank line or cell is not."""
        if self.plan.layout != "basket" or self.plan.separator == LIST_LITERAL:
            return True
        return self.plan.item is not None and self.plan.item.is_list and not self.parts[0].lists

    def pack(self, part: Part, columns: Sequence[Sql], relation: Relation) -> Query:
        def scan(cells: object) -> Query:
            return select(relation, [*columns, aliased(cells, "cells")])

        if self.plan.item:
            return scan(self._list(find(part.fields, self.plan.item.name, part.name)))
        others = {field for other in self.plan.others for field in matching(part.fields, other.name)}
        fields = [field for field in part.fields if field not in others]
        if self.plan.layout == "basket":
            return scan([field.text() for field in fields])
        if not all(field.name for field in fields):
            raise InputError(f"{part.name} has a column with no name. Name it, or leave it out with --ignore ''.")
        as_is = self.plan.layout == "onehot" and all(f.is_number or f.type == "BOOLEAN" for f in fields)
        silent = (0,) if as_is else _PLAIN_NO if self.plan.layout == "onehot" else ("",)
        cells: object = [field.sql if as_is else field.text() for field in fields]
        names = [field.name for field in fields]
        if part.cells:
            places = [at for at, field in enumerate(part.fields, 1) if field not in others]
            cells = phrase("list_select($cells, $places)", cells=part.cells, places=places)
        return query("load/wide:marks", source=scan(cells), names=names, silent=commas(silent))

    def entries(self, steps: Local, rows: Rows, options: SourceOptions) -> tuple[Rows, Field]:
        """A row per item with the number of its source row in `line`, and the item's column."""
        relation = query("load/wide:entries", source=rows.relation)
        if self.plan.layout != "basket":
            cells = steps.make(query("load/wide:cells", entries=relation, clean=clean(Name("raw"))))
            meanings = _marked(steps, cells) if self.plan.layout == "onehot" else _attributes(cells, options)
            relation = query("load/wide:named", entries=relation, meanings=steps.make(meanings))
        item = Field(ITEM, self._entry_type(), Name("entry"))
        return replace(rows, relation=relation), item

    def _entry_type(self) -> str:
        item = self.plan.item
        types = {find(part.fields, item.name, part.name).type for part in self.parts} if item else set()
        return item.type.rpartition("[")[0] if item and item.is_list and len(types) == 1 else TEXT

    def _list(self, field: Field) -> object:
        if field.is_list:
            is_mixed = self._entry_type() == TEXT and field.type != "VARCHAR[]"
            return expression("load/wide:texts", entries=field.sql) if is_mixed else field.sql
        if self.plan.separator == LIST_LITERAL:
            return expression("load/wide:literal", text=field.sql)
        if self.plan.separator:
            return expression("load/wide:split", text=field.text(), separator=self.plan.separator)
        return [field.text()]


def _marked(steps: Local, cells: Table) -> Query:
    read = flags(cells)
    for name, text in steps.fetch(query("load/wide:unreadable", flags=read, missing=commas(words.MISSING))):
        raise InputError(
            f"The column {name!r} holds {text!r}, which is neither yes, no nor a quantity. If the column is "
            f"no item, add {typed('--ignore', name)}; if its values are the items, add --layout table."
        )
    return query("load/wide:marked", flags=read)


def _attributes(cells: Table, options: SourceOptions) -> Query:
    return query(
        "load/attributes",
        numbers=numbers(cells),
        missing=commas(words.MISSING),
        decimal=options.decimal or ".",
        identity=value("identity", text=Name("text"), item_case=options.item_case),
        bins=options.bins or DEFAULT_BINS,
        few=options.bins or FEW_NUMBERS,
    )
