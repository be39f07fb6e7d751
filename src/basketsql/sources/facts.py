"""The customer, date, store, quantity and kept columns: which they are, and what each is a fact about."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from basketsql.engines.sqlfile import SqlFile
from basketsql.engines.steps import Local, Steps
from basketsql.errors import InputError
from basketsql.options.reading import SourceOptions
from basketsql.sources.expressions import UserSql
from basketsql.sources.fields import Field, find, matching
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.notes import Notes, private, told
from basketsql.sqltext import Name, Relation, Table, commas, phrase, select
from basketsql.store.dataset import CUSTOMER, DATE
from basketsql.words import counted, typed

KEPT, STORE, UNSETTLED = "kept_", "store_", "date_"
"""How the stored columns begin: those of --keep, recognised stores, and the readings of an ambiguous date."""


@dataclass(frozen=True)
class Fact:
    column: str
    """Its name in the stored tables."""

    option: str
    field: Field
    is_named: bool
    """By the user. One that was recognised never stops a run."""

    @property
    def is_kept(self) -> bool:
        return self.column.startswith(KEPT)

    @property
    def is_store(self) -> bool:
        return self.column.startswith((KEPT, STORE)) and words.means(words.STORE, self.field.name)

    @property
    def is_unsettled(self) -> bool:
        return self.column.startswith(UNSETTLED)

    @property
    def is_date(self) -> bool:
        return self.column == DATE or self.is_unsettled

    def lowest(self, value: object) -> object:
        return phrase("bool_and($value)" if self.field.type == "BOOLEAN" else "min($value)", value=value)

    def highest(self, value: object) -> object:
        return phrase("bool_or($value)" if self.field.type == "BOOLEAN" else "max($value)", value=value)

    def gathered(self, low: object, high: object) -> dict[str, object]:
        """Its value in a group, and whether it has several there. A basket's date is simply its earliest."""
        varies = phrase("$low <> $high", low=self.lowest(low), high=self.highest(high))
        return {self.column: self.lowest(low)} | ({} if self.is_date else {self.varies: varies})

    @property
    def varies(self) -> str:
        return f"{self.column}_varies"

    def give_up(self, reason: str, notes: Notes) -> None:
        if self.is_named:
            raise InputError(f"{self.option}: {told(reason)}")
        notes.append(f"{self.field.name} is not stored as the {self.column.partition('_')[0]}: {reason}")


def choose_facts(
    known: Sequence[Field], spare: Sequence[Field], options: SourceOptions, are_stored: bool, day: Field | None
) -> list[Fact]:
    """The options may name any `known` column. Only a `spare` one is recognised, and only if it has no rival;
    failing that, the date is a `day` that is known by its place.

    Where the facts `are_stored` in a result already, no message speaks of an option.
    """
    facts = []
    for column, name, pattern in ((CUSTOMER, options.customer, words.CUSTOMER), (DATE, options.date, words.DAY)):
        alike = [field for field in spare if words.means(pattern, field.name)]
        alike = [day] if column == DATE and day and len(alike) != 1 else alike
        option = f"The result keeps each basket's {column}" if are_stored else f"--{column}"
        if name:
            facts.append(Fact(column, option, find(known, name, option), True))
        elif len(alike) == 1 and not (column == CUSTOMER and options.no_customer):
            facts.append(Fact(column, option, alike[0], False))
    option = "The result keeps a column that this export lacks" if are_stored else "--keep"
    kept = dict.fromkeys(field for name in options.keep for field in _kept(known, name, option, options, facts))
    facts += [Fact(f"{KEPT}{number}", option, field, True) for number, field in enumerate(kept, 1)]
    stores = {words.plain(field.name): field for field in spare if words.means(words.STORE, field.name)}
    facts += [Fact(STORE + name, "--keep", field, False) for name, field in stores.items() if field not in kept]
    for fact in facts:
        if fact.field.is_nested:
            raise InputError(f"{fact.option}: the column {fact.field.name!r} is a {fact.field.type}, not one value.")
    return facts


def _kept(known: Sequence[Field], name: str, option: str, options: SourceOptions, facts: list[Fact]) -> list[Field]:
    """The text of --within is among the kept names. If it is an expression, its columns are kept in its place."""
    if name != getattr(options, "within", None):
        return [find(known, name, option)]
    fields = [find(known, column, "--within") for column in columns_in(known, name)]
    return [field for field in fields if field not in (fact.field for fact in facts)]


def columns_in(known: Sequence[Field], within: str) -> list[str]:
    """A column's name needs no quotes."""
    if matching(known, within) or re.fullmatch(r"[\w ]+", within):
        return [within]
    return [name for name, _ in UserSql(within, "--within").uses]


def quantity_column(known: Sequence[Field], spare: Sequence[Field], options: SourceOptions) -> Field | None:
    if options.returns == "keep":
        options.refuse("--returns keep", "quantity")
        return None
    if options.quantity:
        return find(known, options.quantity, "--quantity")
    alike = [field for field in spare if words.means(words.QUANTITY, field.name) and (field.is_text or field.is_number)]
    alike = matching(alike, "quantity") or matching(alike, "qty") or alike
    if len(alike) > 1:
        choices = " or ".join(typed("--quantity", field.name) for field in alike)
        raise InputError(
            f"Several columns could be the quantity, which tells returns. Add {choices} or --returns keep."
        )
    if not alike and options.returns:
        raise InputError("--returns drop: no column is clearly the quantity. Add --quantity COLUMN.")
    return alike[0] if alike else None


def varying(steps: Steps, groups: Table | None, facts: Sequence[Fact]) -> dict[str, int]:
    """In how many of the groups each fact has several values."""
    facts = [fact for fact in facts if not fact.is_date]
    if not (groups and facts):
        return {}
    counts = [phrase("count(*) FILTER (WHERE $varies)", varies=Name(fact.varies)) for fact in facts]
    return dict(zip((fact.column for fact in facts), steps.row(select(groups, counts)), strict=True))


def with_commonest(
    local: Local, facts: Table, items: Table, column: str, name: str, counts: Relation, notes: Notes
) -> Table:
    """The `facts` of items, where a column is each item's commonest value. `counts` has item_id, value and lines."""
    others = [Name(other, "facts") for other in local.types(facts) if other != column]
    sql = SqlFile(local, "load/facts", counts=counts, items=items, facts=facts, fact=Name(column))
    sql.make("commonest")
    several, examples = sql.row("several")
    if several:
        shown = private(f", as in {'; '.join(examples)}")
        notes.append(f"{name} has several values for {counted(several, 'item')}. Each keeps its commonest{shown}.")
    return sql.make("with_commonest", others=commas(others))


def settle(
    facts: Sequence[Fact], in_baskets: dict[str, int], in_items: dict[str, int], notes: Notes
) -> tuple[dict[str, str], dict[str, str]]:
    """The facts about baskets and those about items, from how often each varies. A kept column may be both."""
    facts = [fact for fact in facts if not fact.is_unsettled]
    of_baskets = {fact.column: fact.field.name for fact in facts if not in_baskets.get(fact.column)}
    of_items = {fact.column: fact.field.name for fact in facts if fact.is_kept and not in_items[fact.column]}
    for fact in facts:
        if fact.column not in of_baskets | of_items:
            reason = f"{fact.field.name!r} has several values in {counted(in_baskets[fact.column], 'basket')}"
            if fact.is_kept:
                reason += f" and for {counted(in_items[fact.column], 'item')}, so it is a fact about neither"
            fact.give_up(f"{reason}.", notes)
    return of_baskets, of_items


def settle_as_before(
    facts: Sequence[Fact],
    in_baskets: dict[str, int],
    in_items: dict[str, int],
    of_baskets: Mapping[str, str],
    of_items: Mapping[str, str],
    notes: Notes,
) -> tuple[dict[str, str], dict[str, str]]:
    """The same for an export that is added, under the stored names. A few odd lines lose no fact, and stop no night."""
    baskets, items = {}, {}
    for fact in (fact for fact in facts if not fact.is_unsettled):
        column = fact.column
        name = of_baskets.get(column) or of_items.get(column) or fact.field.name
        was_of_baskets = column in of_baskets or not fact.is_kept
        if was_of_baskets and not in_baskets.get(column):
            baskets[column] = name
        if column in of_items and not in_items[column]:
            items[column] = name
        if column in baskets or column in items:
            continue
        if column in of_baskets:
            baskets[column], where = name, "in " + counted(in_baskets[column], "new basket")
        elif column in of_items:
            items[column], where = name, "for " + counted(in_items[column], "item")
        else:
            continue
        notes.append(f"{name} has several values {where}. The first in alphabetical order is kept.")
    return baskets, items
