"""Shapes rows into lines, counts their spellings and accounts for each. The SQL runs on any engine."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from basketsql.engines.base import Row
from basketsql.engines.steps import Steps
from basketsql.errors import InputError
from basketsql.sources.expressions import UserSql
from basketsql.sources.facts import Fact
from basketsql.sources.fields import Field, value
from basketsql.sources.notes import Notes
from basketsql.sqltext import Name, Query, Relation, Table, aliased, any_of, commas, phrase, query
from basketsql.store.dataset import Dataset
from basketsql.store.schema import REASONS
from basketsql.words import counted

USED, EMPTY = 0, 1
"""The verdicts of sql/load/shaped.sql that keep a line. An empty one makes a basket, but holds no item."""
RETURNED = REASONS["lines_returned"].verdict
SKIPPED = REASONS["lines_skipped"].verdict
REPLACED = REASONS["lines_replaced"].verdict
MANY_LINES = 2_000_000
LISTS = {"value": "line_values", "quantity": "line_quantities"}
"""The columns of a line that a basket may store, each with its list's name."""


@dataclass(frozen=True)
class Accounting:
    """Lines read = lines used + those dropped. Where a basket is a row, a line is a row."""

    lines_read: int
    lines_used: int
    dropped: dict[str, int]
    """Only the reasons that occurred."""


@dataclass(frozen=True)
class Loaded:
    dataset: Dataset
    accounting: Accounting
    layout: str
    chosen: str
    """What was recognised or given, for the summary."""

    notes: Notes


@dataclass(frozen=True)
class Shape:
    """Where in a relation each piece of a line is."""

    keys: Sequence[Field]
    item: Field
    label: Field | None = None
    where: UserSql | None = None
    value: UserSql | None = None
    unmatched: object = False
    """True on lines that the lookup table lacks."""

    filter_uses_lookup: bool = False
    line: object = None
    """The source row's number, where a row makes many lines."""

    no_basket: object = True
    """False where a line without an item still makes a basket."""

    facts: Sequence[Fact] = ()
    """Each one's field gives its value, ready to be stored."""

    quantity: object = None
    """0 on a line that `is_void`."""

    is_void: object = None
    export: object = None
    """The number of the line's export, where there are several."""

    @property
    def date(self) -> object:
        """Of a shaped line. Until the order of day and month is settled, any reading of it."""
        dates = sorted(fact.column for fact in self.facts if fact.is_date)
        return phrase("coalesce($dates, NULL)", dates=commas(map(Name, dates))) if dates else None

    @property
    def typed(self) -> list[UserSql]:
        return [sql for sql in (self.where, self.value) if sql]

    @property
    def facts_kept(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.is_kept]

    @property
    def kept_by_line(self) -> dict[str, str]:
        """The columns that a basket stores as lists, each with the list's name."""
        return {column: stored for column, stored in LISTS.items() if getattr(self, column) is not None}

    @property
    def tallied_by(self) -> list[str]:
        return ["verdict", "spelling", *(["label"] if self.label else [])]

    @property
    def columns(self) -> list[str]:
        """Of a shaped line."""
        optional = [column for column in (*LISTS, "line", "export") if getattr(self, column) is not None]
        return [*self.key_columns, *self.tallied_by, *optional, *(fact.column for fact in self.facts)]

    @property
    def key_columns(self) -> tuple[str, ...]:
        return tuple(f"key_{number}" for number in range(1, len(self.keys) + 1))


@dataclass(frozen=True)
class Lines:
    """Shaped lines on their way to becoming baskets."""

    rows: Relation
    shape: Shape
    tally: Table
    verdicts: Sequence[Row]
    """Each with a number of lines, to be added up."""

    has_unused: bool
    """Whether some rows have a verdict that drops them."""

    gone: Sequence[Relation] = ()
    """spelling and lines, of those in the tally that are no longer among the rows."""

    returned: Table | None = None


def shape_lines(source: Relation, shape: Shape) -> Query:
    """Every line with a verdict: used, or why not."""
    columns = [aliased(key.key(), name) for key, name in zip(shape.keys, shape.key_columns, strict=True)]
    worth = None if shape.value is None else phrase("CAST($value AS DOUBLE)", value=shape.value)
    if worth and shape.is_void is not None:
        worth = value("unless_void", is_void=shape.is_void, quantity=shape.quantity, value=worth)
    optional = {
        "spelling": shape.item.spelling(),
        "label": shape.label.text() if shape.label else None,
        "value": worth,
        "line": shape.line,
        "quantity": shape.quantity,
        "export": shape.export,
        **{fact.column: fact.field.sql for fact in shape.facts},
    }
    return query(
        "load/shaped",
        source=source,
        columns=commas(columns + [aliased(sql, name) for name, sql in optional.items() if sql is not None]),
        wanted=True if shape.where is None else shape.where,
        keyless=any_of([key.blank() for key in shape.keys]),
        itemless=shape.item.blank(),
        unmatched=shape.unmatched,
        filter_unmatched=shape.unmatched if shape.filter_uses_lookup else False,
        no_basket=shape.no_basket,
    )


def tally_of(shaped: Relation, shape: Shape) -> Query:
    """The lines of each verdict, spelling and label: all that the dictionary and the accounting need."""
    groups = [Name(name) for name in shape.tallied_by]

    def bought(column: object) -> object:
        unless_returned = phrase("CASE WHEN quantity <= 0 THEN NULL ELSE $value END", value=column)
        return column if shape.quantity is None else unless_returned

    lows = [aliased(fact.lowest(bought(Name(fact.column))), f"{fact.column}_low") for fact in shape.facts_kept]
    highs = [aliased(fact.highest(bought(Name(fact.column))), f"{fact.column}_high") for fact in shape.facts_kept]
    columns = {"columns": commas([*groups, *lows, *highs]), "bought": phrase("count($line)", line=bought(1))}
    return query("load/shaped:tally", shaped=shaped, groups=commas(groups), **columns)


def are_scattered(steps: Steps, lines: Lines) -> bool:
    """Whether it pays to bring each basket's lines together first: there are many, and few of the first share a key."""
    if sum(count for _, count in lines.verdicts) < MANY_LINES or steps.can.plans_its_memory:
        return False
    keys = commas(map(Name, lines.shape.key_columns))
    return bool(steps.row(query("load/shaped:scattered", shaped=lines.rows, keys=keys))[0])


def dropped_as(verdict: int, lines: int) -> list[Row]:
    """The counts that give this verdict to some lines that were counted as used."""
    return [(USED, -lines), (verdict, lines)]


def account(verdicts: Sequence[Row]) -> Accounting:
    """From counts of verdicts, which are added up. It is an error if no line holds an item."""
    counts = Counter[int]()
    for verdict, count in verdicts:
        counts[verdict] += int(count)
    reasons = sorted(REASONS.values(), key=lambda reason: reason.verdict)
    dropped = {reason.name: counts[reason.verdict] for reason in reasons if counts[reason.verdict]}
    read = sum(counts.values())
    if not read:
        raise InputError("There are no baskets: the source has no rows of data.")
    if not counts[USED]:
        fates = {**dropped, **({"empty": counts[EMPTY]} if EMPTY in counts else {})}
        why = ", ".join(f"{count:,} {reason}" for reason, count in fates.items())
        raise InputError(f"There are no baskets: of {counted(read, 'line')}, none can be used ({why}).")
    return Accounting(read, read - sum(dropped.values()), dropped)
