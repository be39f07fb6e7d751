"""Finds numbers and dates in text columns, for --where, --value, the date and the quantity.

A column is read as what the expression uses it for. Its distinct texts are parsed in each possible way, and
a way must fit all of them: one 13/02/2024 settles that 01/02/2024 is in February. The parsing is always DuckDB's,
and the meanings are joined to the lines where those are.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from basketsql.engines.site import Site
from basketsql.errors import InputError
from basketsql.options.reading import SourceOptions
from basketsql.sources.expressions import UserSql
from basketsql.sources.fields import Field, Rows, clean, find, value
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.notes import Notes, private, told
from basketsql.sqltext import Name, Query, Raw, Relation, Table, aliased, commas, phrase, query, select

QUOTING_HINT = " In SQL, text takes 'single quotes', and a name with spaces \"double quotes\"."
_CURRENCY = r"(US|CA|AU|NZ|HK|[ACR])?\p{Sc}|EUR|USD|GBP|CHF|CAD|AUD|JPY|INR|SEK|NOK|DKK|PLN|CZK|kr\.?|zł|Kč|Rs\.?"
_NOUNS = {"number": "a number", "date": "a date", "time": "a time", "flag": "true or false"}


class Unreadable(Exception):
    """A column is not what it is used as. `advice` is for an expression that uses it."""

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__(reason)
        self.advice = advice


class Ambiguous(Unreadable):
    """Several of the `readings` fit the whole column, and disagree."""

    def __init__(self, reason: str, readings: Table, fitting: list[str]) -> None:
        super().__init__(reason)
        self.readings, self.fitting = readings, fitting


class Verdict(NamedTuple):
    reading: str
    understood: int
    failed: int
    failure: str | None
    disputed: str | None
    gap: str | None
    fingerprint: int


def numbers(texts: Relation) -> Query:
    return query("load/numbers", texts=texts, currency=_CURRENCY)


def flags(texts: Table) -> Query:
    return query("load/type_inference:flags", texts=texts, yes=commas(words.YES), no=commas(words.NO))


def distinct_texts(rows: Rows, column: Field, unusable: object = False) -> Query:
    return query(
        "load/type_inference:distinct_texts", source=rows.relation, spelling=column.spelling(), unusable=unusable
    )


def cleaned(texts: Relation) -> Query:
    return select(texts, [Raw("*"), aliased(clean(Name("raw")), "text")])


@dataclass
class TypeInference:
    site: Site
    rows: Rows
    """It gains a column for each text that is read as something else."""

    options: SourceOptions
    notes: Notes
    codes: list[Field]
    """The keys and the item, which are text unless an expression plainly says otherwise."""

    unusable: object
    """True on lines, such as a footer, whose cells need not make sense."""

    conventions: dict[str, str]
    """The reading that each column's values have settled, here or in earlier exports."""

    point_is_decimal: bool
    """Whether 1.234 is certain. Beside semicolons or tabs it may be a European thousand."""

    _read: dict[tuple[str, str], object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.steps, self._plain_rows = self.site.local, self.rows

    def bind(self, typed: UserSql, bare_use: str) -> UserSql:
        """`bare_use` is what the expression is used as if it is only a column."""
        columns, fractions = {}, {}
        for name, use in typed.uses:
            column = find(self.rows.fields, name, typed.option, QUOTING_HINT)
            if use == "text" and column.is_number and not column.is_integer:
                fractions[name, use] = column.type  # Engines spell these differently, so they don't pass for text.
            try:
                columns[name, use] = self.read(column, bare_use if typed.typed.strip(' "()') == name else use)
            except Unreadable as error:
                raise InputError(f"{typed.option}: {told(str(error))}{error.advice}") from None
        there, types = self.site.steps, []
        if columns and there is not self.steps:
            read = select(self.rows.relation, [aliased(sql, f"c{at}") for at, sql in enumerate(columns.values())])
            types = [kind for _, kind in there.engine.columns(there.render(read))]
        return replace(typed, columns=columns, types=dict(zip(columns, types, strict=False)) | fractions)

    def date(self, column: Field) -> object:
        if not (column.is_text or column.is_number or column.type.startswith(("DATE", "TIMESTAMP"))):
            raise Unreadable(f"the column {column.name!r} is a {column.type}, which is no date.")
        return phrase("CAST($date AS TIMESTAMP)", date=self.read(column, "date"))

    def possible_dates(self, column: Field, error: Unreadable) -> dict[str, object]:
        """By the order of day, month and year."""
        if not isinstance(error, Ambiguous):
            return {}
        return {order: self._read_as(error.readings, column, order) for order in error.fitting}

    def quantity(self, column: Field) -> object:
        """Null where it is no number. A unit may follow, as in -1 pcs."""
        if not column.is_text:
            return phrase("CAST($number AS DOUBLE)", number=column.comparable())
        if (column.name, "number") in self._read:
            return self._read[column.name, "number"]
        readings = self.steps.make(numbers(query("load/type_inference:without_units", texts=self._texts(column))))
        usual = self.conventions.get(column.name, ".")
        verdicts = sorted(self._verdicts(readings, "number"), key=lambda each: (each.failed, each.reading != usual))
        return self._read_as(readings, column, verdicts[0].reading if verdicts else ".")

    def flag(self, column: Field) -> object:
        """None if the column holds something else, such as the time or the reason of a void."""
        try:
            return phrase("CAST($flag AS BOOLEAN)", flag=self.read(column, "flag"))
        except Unreadable:
            return None

    def read(self, column: Field, use: str) -> object:
        if (column.name, use) not in self._read:
            self._read[column.name, use] = self._column(column, use)
        return self._read[column.name, use]

    def _column(self, column: Field, use: str) -> object:
        if "TIME ZONE" in column.type:
            self.notes.append(f"The times in {column.name} are read in UTC.")
        if not column.is_text and not (use == "date" and column.is_number):
            return column.text() if use == "text" and column.is_number else column.comparable()
        if use != "text" and not (use == "any" and column in self.codes):
            texts = self._texts(column)
            for kind in ("number", "date", "time") if use == "any" else (use,):
                readings = self.steps.make(self._readings(kind, texts))
                if reading := self._settle(readings, kind, column, required=use != "any"):
                    return self._read_as(readings, column, reading)
        return self._composed(column)

    def _texts(self, column: Field) -> Table:
        texts = self._brought(distinct_texts(self._plain_rows, column, self.unusable), column)
        return self.steps.make(cleaned(texts), "texts")

    def _brought(self, texts: Query, column: Field) -> Table:
        """A column of times or of free text can have as many values as there are baskets."""
        most = self.site.steps.can.most_texts
        brought = self.site.bring(select(texts, limit=most and most + 1))
        if most and brought.rows > most:
            raise Unreadable(
                f"the column {column.name!r} has over {most:,} different texts, which are too many to bring back "
                "and read. Convert or filter it in the engine's own SQL instead, with --query."
            )
        return brought

    def _read_as(self, readings: Table, column: Field, reading: str) -> object:
        meanings = select(readings, ["raw", "value"], phrase("reading = $reading", reading=reading))
        return self._joined(self.steps.make(meanings, "meanings"), column.spelling())

    def _composed(self, column: Field) -> object:
        text = column.trimmed()
        if self.site.steps.can.knows_unicode:
            return value("composed", value=text)
        unusual = query("load/type_inference:beyond_ascii", source=self._plain_rows.relation, text=text)
        changed = self.steps.make(query("load/type_inference:recomposed", texts=self._brought(unusual, column)))
        return phrase("coalesce($own, $text)", own=self._joined(changed, text), text=text) if changed.rows else text

    def _joined(self, meanings: Table, spelling: object) -> Name:
        joined = query(
            "load/type_inference:with_meaning",
            source=self.rows.relation,
            meanings=self.site.send(meanings),
            meaning=aliased(Name("value", "meanings"), meanings.name),
            spelling=spelling,
        )
        self.rows = replace(self.rows, relation=joined)
        return Name(meanings.name)

    def _readings(self, kind: str, texts: Table) -> Query:
        if kind == "date" and not self.steps.fetch(query("load/type_inference:not_iso", texts=texts)):
            return query("load/type_inference:iso_dates", texts=texts, reading=self.options.date_order or "ymd")
        if kind == "date":
            clock, year_first = value("time", text=Name("clock")), self.options.date_order == "ymd"
            return query("load/dates", texts=texts, time=clock, year_first=year_first)
        if kind == "time":
            return query("load/type_inference:times", texts=texts, time=value("time", text=Name("text")))
        return numbers(texts) if kind == "number" else flags(texts)

    def _verdicts(self, readings: Table, kind: str) -> list[Verdict]:
        judged = query("load/type_inference:verdicts", readings=readings, missing=commas(words.MISSING))
        told = {"number": self.options.decimal, "date": self.options.date_order}.get(kind)
        return [Verdict(*row) for row in self.steps.fetch(judged) if told in (None, row[0])]

    def _settle(self, readings: Table, kind: str, column: Field, required: bool) -> str | None:
        """The one way to read the column as `kind`; None if it is something else and need not be."""
        verdicts = self._verdicts(readings, kind)
        if not verdicts:
            return "any"
        best = min(verdicts, key=lambda verdict: verdict.failed)
        if not required and best.understood <= best.failed:
            return None
        if best.failed:
            others = " like its other values" if best.understood else ""
            holds = private(f"holds {best.failure!r}, which ")
            raise Unreadable(
                f"the column {column.name!r} {holds}is not {_NOUNS[kind]}{others}.",
                " Mend it, or compare the column with 'quoted text'.",
            )
        if best.gap:
            self.notes.append(f"{best.gap!r} in {column.name} counts as a missing value.")
        fitting = [verdict for verdict in verdicts if not verdict.failed]
        fitting = [verdict for verdict in fitting if verdict.reading == self.conventions.get(column.name)] or fitting
        if len(fitting) == 1:
            self.conventions[column.name] = fitting[0].reading
        if len({verdict.fingerprint for verdict in fitting}) == 1:
            return fitting[0].reading
        if kind == "number" and self.point_is_decimal and "." in (best.disputed or ""):
            return "."
        setting = "--decimal" if kind == "number" else "--date-order"
        doubt = "have a decimal or a thousands mark" if kind == "number" else "be day-first or month-first"
        raise Ambiguous(
            f"{private(f'{best.disputed!r} in ')}the column {column.name!r} could {doubt}, and no other value "
            f"settles it. Add {' or '.join(f'{setting} {verdict.reading}' for verdict in fitting)}.",
            readings,
            [verdict.reading for verdict in fitting],
        )
