"""Puts the parts' columns, their first rows and the lookup tables before `recognise`."""

import glob
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from basketsql.engines.steps import Steps
from basketsql.errors import InputError
from basketsql.options.reading import SourceOptions
from basketsql.sources.fields import Field, find, matching
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.layout.recognise import Plan, item_columns, recognise
from basketsql.sources.lookup import Lookup
from basketsql.sources.parts import Part, sample
from basketsql.words import listed, typed


@dataclass
class Layout:
    steps: Steps
    parts: Sequence[Part]
    fields: Sequence[Field]
    lookups: Sequence[Lookup]
    looked_up: Sequence[Field]
    options: SourceOptions

    @property
    def item_is_looked_up(self) -> bool:
        item = self.options.item
        return bool(item and matching(self.looked_up, item) and not matching(self.fields, item))

    def plan(self, files: Sequence[Path]) -> Plan:
        first, options = self.parts[0], self.options
        if odd := next((part for part in self.parts if part.lists != first.lists), None):
            raise InputError(f"{first.name} and {odd.name} have different layouts. Name only the files to mine.")
        self._refuse_two_tables(files)
        if self.item_is_looked_up:
            on = self.lookups[0].on[0]
            options = replace(options, item=on if matching(self.fields, on) else None)
        elif options.item and self.lookups:
            find([*self.fields, *self.looked_up], options.item, "--item")
        if not (options.basket or options.ignore) and len(self._leading) > len(self._moments):
            options = replace(options, basket=[field.name for field in self._leading])
        try:
            plan = recognise(self.fields, options, self._sample)
        except InputError as error:
            if self.lookups:
                raise InputError(f"{error} --lookup adds {listed([field.name for field in self.looked_up])}.") from None
            if first.lists or self._first_rows or len(self.parts) > 1:
                raise
            raise InputError(f"There are no baskets: {first.name} has no rows of data.") from None
        for field in (*plan.keys, *([plan.item] if plan.item and not plan.item.is_list else [])):
            if field.is_nested:
                raise InputError(f"The column {field.name!r} is a {field.type}, so it is no key and no item.")
        return plan

    def day(self, plan: Plan) -> Field | None:
        """A day at the head of a line of items, or in the key, is the date whatever it is called."""
        days = [field for field in self._moments if not words.is_time(self._sample(field)[0])]
        days = days or [key for key in plan.keys if words.means(words.ANY_DAY, key.name)]
        return days[0] if len(days) == 1 else None

    def _refuse_two_tables(self, files: Sequence[Path]) -> None:
        """A table of orders and one of their lines are to be joined, not read one after the other."""
        lines = next((part for part in self.parts if item_columns(part.fields)), None)
        orders = next((part for part in self.parts if not item_columns(part.fields)), None)
        if not (lines and orders):
            return
        shared = [field.name for field in lines.fields if matching(orders.fields, field.name)]
        if keys := [name for name in shared if words.means(words.KEY, name)]:
            own, theirs = (
                next((str(file) for file in files if file.match(glob.escape(part.name))), part.name)
                for part in (lines, orders)
            )
            raise InputError(
                f"{orders.name} has no column {item_columns(lines.fields)[0].name!r}, so it may be the table of the "
                f"orders whose lines are in {lines.name}. "
                f"Give only {shlex.quote(own)}, and add {typed('--lookup', theirs)} {typed('--on', keys[0])}."
            )

    @property
    def _leading(self) -> Sequence[Field]:
        """The columns at the head of a line of items."""
        return self.parts[0].fields[:-1] if self.parts[0].lists else []

    @property
    def _moments(self) -> list[Field]:
        return [
            field for field in self._leading if self._sample(field) and all(map(words.is_moment, self._sample(field)))
        ]

    @cached_property
    def _first_rows(self) -> dict[Field, Sequence[str]]:
        part = replace(self.parts[0], fields=self._leading, sample=None) if self._leading else self.parts[0]
        return dict(zip(part.fields, zip(*sample(self.steps, part), strict=True), strict=False))

    def _sample(self, field: Field) -> Sequence[str]:
        return self._first_rows.get(field, ())
