"""Works out which columns the options need, reads them, and says where each piece of a line is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from basketsql.engines.site import Site
from basketsql.engines.workspace import FRAME
from basketsql.errors import InputError, UsageError
from basketsql.options.reading import SourceOptions
from basketsql.sources.continuation import filled_down
from basketsql.sources.expressions import UserSql
from basketsql.sources.facts import UNSETTLED, Fact, choose_facts, quantity_column
from basketsql.sources.fields import Field, Rows, find, matching, value
from basketsql.sources.keys import check_spread, places, repeated_key
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.layout.planning import Layout
from basketsql.sources.layout.recognise import LIST_LITERAL
from basketsql.sources.lines import Shape
from basketsql.sources.locate import Sources
from basketsql.sources.lookup import Lookup
from basketsql.sources.notes import Notes
from basketsql.sources.parts import EXPORT, SOURCE_FILE, Part, constant_fields
from basketsql.sources.staging import Staging
from basketsql.sources.type_inference import QUOTING_HINT, TypeInference, Unreadable
from basketsql.sources.wide import ITEM, Wide
from basketsql.sqltext import Name, Relation, Table, any_of, phrase, row_count
from basketsql.store.dataset import CUSTOMER, DATE

ROW_NUMBER = Field("", "BIGINT", Name("line"))


@dataclass
class Selection:
    site: Site
    parts: list[Part]
    lookups: list[Lookup]
    options: SourceOptions
    notes: Notes
    recognises_facts: bool
    sources: Sources

    def __post_init__(self) -> None:
        self.earlier = self.sources.earlier
        self.is_key_named = bool(self.options.basket)
        self.conventions: dict[str, str] = {}
        if self.earlier:
            self.options = self.earlier.as_before(self.options)
            self.conventions |= self.earlier.reading["conventions"]
        self.fields = [*self.parts[0].fields, *constant_fields(self.parts)]
        self.looked_up: list[Field] = []
        self.columns_of: dict[str, list[Field]] = {}
        for lookup in self.lookups:
            self.columns_of[lookup.prefix] = lookup.fields([*self.fields, *self.looked_up])
            self.looked_up += self.columns_of[lookup.prefix]
        layout = Layout(self.site.steps, self.parts, self.fields, self.lookups, self.looked_up, self.options)
        self.plan, self.item_is_looked_up = layout.plan(self.sources.files), layout.item_is_looked_up
        self.wide = None if self.plan.layout == "long" else Wide(self.plan, self.parts)
        known, spare = [*self.fields, *self.looked_up], self._spare()
        self.facts = choose_facts(
            known,
            spare if self.recognises_facts else [],
            self.options,
            bool(self.earlier),
            layout.day(self.plan) if self.recognises_facts else None,
        )
        self.quantity = None if self.wide else quantity_column(known, spare, self.options)
        self.void = None if self.wide else self._void_flag()
        self.optional = [*spare, *filter(None, [self.void])]
        self._refuse_idle_options()

    def read(self) -> tuple[Relation, Shape]:
        options, plan = self.options, self.plan
        named = self._named()
        checked = places(self.fields, plan.keys)
        own = [*plan.keys, *([plan.item] if plan.item and not self.wide else []), *checked]
        own += [field for field in named if field in self.fields and not (self.wide and field is plan.item)]
        own += [EXPORT] if len({part.number for part in self.parts}) > 1 else []
        required = [*plan.keys, *self._named_by_user(), *(fact.field for fact in self.facts if fact.is_named)]
        optional = [field for field in self.optional if field not in required]
        staging = Staging(self.site.steps, self.notes, len(plan.keys), optional, self._ids())
        rows = staging.read(self.parts, _unique(own), pack=self.wide.pack if self.wide else None)
        keys = list(rows.fields[: len(plan.keys)])
        if self.wide:
            rows, item = self.wide.entries(self.site.local, rows, options)
            rows = replace(rows, fields=[*rows.fields, *(replace(item, name=name) for name in self._entry_names())])
        else:
            item = rows.fields[len(keys)]
            rows = self._filled_down(rows, keys, item)
            if plan.doubt and not self.site.steps.fetch(repeated_key(rows, keys)):
                raise InputError(plan.doubt)
        for lookup in self.lookups:
            on = [(matching(rows.fields, name) or [item])[0] for name in lookup.on]
            wanted = _unique([field for field in named if field in self.columns_of[lookup.prefix]])
            rows = lookup.join(Staging(self.site.steps, Notes()), rows, on, wanted, options.item_case, self.notes)
        item = find(rows.fields, options.item or "", "--item") if self.item_is_looked_up else item
        lines = self.site.steps.row(row_count(rows.relation))[0] if checked else 0
        rows, shape = self._shape(rows, keys or [ROW_NUMBER], item)
        for place in checked:
            self._check_key(rows, lines, shape, find(rows.fields, place.name, "--basket"))
        return rows.relation, shape

    @property
    def recognised(self) -> dict[str, object]:
        plan = self.plan
        found: dict[str, object] = {"layout": plan.layout, "basket": [key.name for key in plan.keys]}
        found["lookup"] = [str(Path(file).expanduser().absolute()) for file in self.options.lookup]
        found |= {"item": plan.item.name} if plan.item and not (self.wide or self.item_is_looked_up) else {}
        return found | ({"quantity": self.quantity.name} if self.quantity else {})

    @property
    def inexact(self) -> str | None:
        if self.plan.layout == "table":
            return "was mined from a table of attributes, whose ranges depend on all of its rows"
        looking = [option for option, typed in self._typed().items() if typed.has_window]
        return f"was mined with a window function in {looking[0]}, which depends on other lines" if looking else None

    def chosen(self) -> str:
        """What was recognised or given, for the summary."""
        plan, options = self.plan, self.options
        said = [f"{plan.layout} layout"]
        if plan.keys:
            said.append("basket = " + " + ".join(key.name for key in plan.keys))
        else:
            said.append("a basket per row")
        if self.item_is_looked_up:
            said.append(f"item = {options.item}")
        elif plan.item and not self.wide:
            said.append(f"item = {plan.item.name}")
        elif plan.item and not self.parts[0].lists and self.parts[0].sample != []:
            said.append(f"items in {plan.item.name}" + (f" split at {plan.separator!r}" if plan.separator else ""))
        elif left := [f.name or "(unnamed)" for f in plan.others if f not in plan.keys and f.sql is not None]:
            said.append("items in every column but " + ", ".join(left))
        if options.label:
            said.append(f"label = {options.label}")
        if self.parts[0].headings == {}:
            said.append("no header")
        return ", ".join(said)

    def _ids(self) -> list[Field]:
        """In a compound key, NA may be a region."""
        if "" in self.options.null:
            return []
        keys, kinds = self.plan.keys, (words.KEY, words.OWNER, words.DAY)
        ids = [key for key in keys if len(keys) == 1 or any(words.means(kind, key.name) for kind in kinds)]
        return ids + [fact.field for fact in self.facts if fact.column == CUSTOMER]

    def _filled_down(self, rows: Rows, keys: list[Field], item: Field) -> Rows:
        """Only text, a sheet and a frame have a line above."""
        first = self.parts[0]
        if self.site.steps is not self.site.local or (first.headings is None and first.reader != Table(FRAME)):
            return rows
        recognised = {fact.field.name for fact in self.facts if not fact.is_kept}
        of_orders = [field for field in rows.fields if field.name in recognised]
        if not of_orders and any(words.means(words.VISITOR, field.name) for field in self.fields):
            return rows
        names = [name for name, _ in UserSql(self.options.value, "--value").uses] if self.options.value else []
        names += [field.name for field in (self.quantity, self.void) if field]
        of_lines = [field for name in names for field in matching(rows.fields, name)]
        return filled_down(self.site.steps, rows, keys, item, of_orders, of_lines, self.notes)

    def _void_flag(self) -> Field | None:
        """One that the user's own filter or value speaks of is theirs to deal with."""
        flags = [field for field in self.fields if words.means(words.VOID, field.name) and not field.is_nested]
        if len(flags) != 1 or self.options.returns == "keep" or flags[0] in self._named_by_user():
            return None
        return flags[0] if flags[0].is_text or flags[0].is_integer or flags[0].type == "BOOLEAN" else None

    def _check_key(self, rows: Rows, lines: int, shape: Shape, place: Field) -> None:
        """Where the place is stored, a key that recurs in another export is judged with the overlaps."""
        is_stored = any(fact.field.name == place.name for fact in shape.facts)
        is_return = (
            False if shape.quantity is None else phrase("coalesce($quantity < 0, FALSE)", quantity=shape.quantity)
        )
        how = "mine all the exports again, without the result, and add" if self.earlier else "add"
        export = shape.export if is_stored else None
        note = check_spread(
            self.site.steps, rows, lines, shape.keys, place, export, is_return, None if self.is_key_named else how
        )
        if note:
            self.notes.append(note)

    def _refuse_idle_options(self) -> None:
        options, layout = self.options, self.plan.layout
        idle = {"value", "quantity"} if self.wide else {"ignore"}
        idle |= {"bins"} if layout != "table" else set()
        idle |= {"item_separator"} if layout != "basket" or self.plan.item is None else set()
        options.refuse(f"the {layout} layout", *idle)
        if not (options.where or options.value):
            if not any(fact.column == DATE for fact in self.facts):
                options.refuse("a run without --where, --value or a date", "date_order")
            if layout != "table" and not self.quantity:
                options.refuse("a run without --where or --value", "decimal")
        needs_duckdb = self.wide and (not self.plan.item or self.plan.separator == LIST_LITERAL)
        if needs_duckdb and not self.site.steps.can.reads_wide:
            raise UsageError(
                f"This source's --layout {layout} is read on DuckDB only. {self.site.steps.can.title} needs a line "
                "for each item, or one column that holds an array of items or items with a separator."
            )
        if self.wide and options.label and not matching(self.looked_up, options.label):
            raise UsageError(f"In the {layout} layout, --label takes a column of a --lookup table.")

    def _spare(self) -> list[Field]:
        """The columns that may be the customer, the date, the store or the quantity.

        A table that is joined on the key has the first three, unless the lines do.
        """
        plan = self.plan
        candidates = [
            field
            for field in (self.fields if plan.item else plan.others)
            if not (field is plan.item or field.is_nested or matching([field], self.options.label or SOURCE_FILE))
            and all(len(matching(part.fields, field.name)) <= 1 for part in self.parts)
        ]
        of_orders = [
            field
            for lookup in self.lookups
            if plan.keys and all(any(matching([key], name) for name in lookup.on) for key in plan.keys)
            for field in self.columns_of[lookup.prefix]
        ]
        spare = [field for field in candidates if words.means(words.QUANTITY, field.name)]
        for kind in (words.CUSTOMER, words.DAY, words.STORE):
            own = [field for field in candidates if words.means(kind, field.name)]
            theirs = [field for field in of_orders if words.means(kind, field.name)]
            spare += own or theirs
        return spare

    def _entry_names(self) -> list[str]:
        """Where a row holds many items, `item` stands for each, and so does the name of their column."""
        if not self.wide:
            return []
        item = self.plan.item
        names = [] if matching([f for f in self.fields if f is not item], ITEM) else [ITEM]
        names += [item.name] if item and item.name.lower() != ITEM else []
        return names

    def _typed(self) -> dict[str, UserSql]:
        texts = {"--where": self.options.where, "--value": self.options.value}
        return {option: UserSql(text, option) for option, text in texts.items() if text}

    def _named(self) -> list[Field]:
        """The columns that are needed besides the key and the item, in the source or a lookup table."""
        return [*(fact.field for fact in self.facts), *filter(None, [self.quantity, self.void]), *self._named_by_user()]

    def _named_by_user(self) -> list[Field]:
        names = [(name, option) for option, typed in self._typed().items() for name, _ in typed.uses]
        names += [(self.options.label, "--label")] if self.options.label else []
        names += [(self.options.item or "", "--item")] if self.item_is_looked_up else []
        entries = [name.lower() for name in self._entry_names()]
        known, found = list(self.fields), []
        for lookup in self.lookups:
            # Where a row holds many items, they have no column, and any name will do for them.
            for name in lookup.on:
                is_entry = self.wide and lookup is self.lookups[0] and not matching(known, name)
                if not (is_entry or name.lower() in entries):
                    found.append(find(known, name, "--on"))
            known += self.columns_of[lookup.prefix]
        return found + [
            find(known, name, option, QUOTING_HINT if option in self._typed() else "")
            for name, option in names
            if name.lower() not in entries
        ]

    def _shape(self, rows: Rows, keys: list[Field], item: Field) -> tuple[Rows, Shape]:
        options, typed = self.options, self._typed()
        inference = TypeInference(
            self.site,
            rows,
            options,
            self.notes,
            codes=[*keys, item],
            unusable=any_of([field.blank() for field in (*keys, item)]),
            conventions=self.conventions,
            point_is_decimal=all(part.delimiter in (None, ",") for part in self.parts),
        )
        where = typed.get("--where")
        shape = Shape(
            keys,
            item,
            label=find(rows.fields, options.label, "--label") if options.label else None,
            where=inference.bind(where, "flag") if where else None,
            value=inference.bind(typed["--value"], "number") if options.value else None,
            unmatched=any_of(lookup.unmatched for lookup in self.lookups),
            filter_uses_lookup=bool(where and any(matching(self.looked_up, n) for n, _ in where.uses)),
            line=ROW_NUMBER.sql if self.wide else None,
            no_basket=Name("is_missing") if self.wide and self.wide.may_be_empty else True,
            facts=[read for fact in self.facts for read in self._read_fact(fact, inference)],
            quantity=inference.quantity(find(rows.fields, self.quantity.name, "")) if self.quantity else None,
            export=next((field.sql for field in rows.fields if field.name == EXPORT.name), None),
        )
        is_void = inference.flag(find(rows.fields, self.void.name, "")) if self.void else None
        if is_void is None:
            self.void = None
        return inference.rows, replace(shape, is_void=is_void, quantity=_with_voids(shape.quantity, is_void))

    def _read_fact(self, fact: Fact, inference: TypeInference) -> list[Fact]:
        """A recognised date that is ambiguous is kept in each of its readings, for a later export to settle."""
        column = find(inference.rows.fields, fact.field.name, fact.option)
        if fact.column != DATE:
            stored = column.key() if fact.column == CUSTOMER else column.comparable()
            return [replace(fact, field=replace(column, sql=stored))]
        try:
            dates = {DATE: inference.date(column)}
        except Unreadable as error:
            fact.give_up(str(error), self.notes)
            dates = {UNSETTLED + order: date for order, date in inference.possible_dates(column, error).items()}
        return [replace(fact, column=own, field=replace(column, sql=date)) for own, date in dates.items()]


def _with_voids(quantity: object, is_void: object) -> object:
    if is_void is None:
        return quantity
    number = phrase("CAST($quantity AS DOUBLE)", quantity=quantity)
    return value("unless_void", is_void=is_void, quantity=number, value=number)


def _unique(fields: Sequence[Field]) -> list[Field]:
    return list(dict.fromkeys(fields))
