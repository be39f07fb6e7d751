"""The customer, the date and the kept columns: which they are, and what each is a fact about."""

from collections.abc import Sequence
from dataclasses import dataclass

from basketsql.engines.steps import Steps
from basketsql.errors import InputError
from basketsql.options.reading import SourceOptions
from basketsql.sources.fields import Field, find
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.notes import Notes, told
from basketsql.sqltext import Name, Table, phrase, select
from basketsql.store.dataset import CUSTOMER, DATE
from basketsql.words import counted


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
        return self.column not in (CUSTOMER, DATE)

    def lowest(self, value: object) -> object:
        return phrase("bool_and($value)" if self.field.type == "BOOLEAN" else "min($value)", value=value)

    def highest(self, value: object) -> object:
        return phrase("bool_or($value)" if self.field.type == "BOOLEAN" else "max($value)", value=value)

    def gathered(self, low: object, high: object) -> dict[str, object]:
        """Its value in a group, and whether it has several there. A basket's date is simply its earliest."""
        varies = phrase("$low <> $high", low=self.lowest(low), high=self.highest(high))
        return {self.column: self.lowest(low)} | ({} if self.column == DATE else {self.varies: varies})

    @property
    def varies(self) -> str:
        return f"{self.column}_varies"

    def give_up(self, reason: str, notes: Notes) -> None:
        if self.is_named:
            raise InputError(f"{self.option}: {told(reason)}")
        notes.append(f"{self.field.name} is not stored as the {self.column}: {reason}")


def choose_facts(known: Sequence[Field], spare: Sequence[Field], options: SourceOptions) -> list[Fact]:
    """The options may name any `known` column. Only a `spare` one is recognised, and only if it has no rival."""
    facts = []
    for column, name, pattern in ((CUSTOMER, options.customer, words.CUSTOMER), (DATE, options.date, words.DAY)):
        alike = [field for field in spare if words.means(pattern, field.name)]
        if name:
            facts.append(Fact(column, f"--{column}", find(known, name, f"--{column}"), True))
        elif len(alike) == 1 and not (column == CUSTOMER and options.no_customer):
            facts.append(Fact(column, f"--{column}", alike[0], False))
    kept = dict.fromkeys(find(known, name, "--keep") for name in options.keep)
    facts += [Fact(f"kept_{number}", "--keep", field, True) for number, field in enumerate(kept, 1)]
    for fact in facts:
        if fact.field.is_nested:
            raise InputError(f"{fact.option}: the column {fact.field.name!r} is a {fact.field.type}, not one value.")
    return facts


def varying(steps: Steps, groups: Table | None, facts: Sequence[Fact]) -> dict[str, int]:
    """In how many of the groups each fact has several values."""
    facts = [fact for fact in facts if fact.column != DATE]
    if not (groups and facts):
        return {}
    counts = [phrase("count(*) FILTER (WHERE $varies)", varies=Name(fact.varies)) for fact in facts]
    return dict(zip((fact.column for fact in facts), steps.row(select(groups, counts)), strict=True))


def settle(
    facts: Sequence[Fact], in_baskets: dict[str, int], in_items: dict[str, int], notes: Notes
) -> tuple[dict[str, str], dict[str, str]]:
    """The facts about baskets and those about items, from how often each varies. A kept column may be both."""
    of_baskets = {fact.column: fact.field.name for fact in facts if not in_baskets.get(fact.column)}
    of_items = {fact.column: fact.field.name for fact in facts if fact.is_kept and not in_items[fact.column]}
    for fact in facts:
        if fact.column not in of_baskets | of_items:
            reason = f"{fact.field.name!r} has several values in {counted(in_baskets[fact.column], 'basket')}"
            if fact.is_kept:
                reason += f" and for {counted(in_items[fact.column], 'item')}, so it is a fact about neither"
            fact.give_up(f"{reason}.", notes)
    return of_baskets, of_items
