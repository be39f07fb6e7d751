"""--lookup: joins a product table to the lines."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from basketsql.engines.steps import Local
from basketsql.errors import InputError, UsageError
from basketsql.options.reading import SourceOptions
from basketsql.sources.fields import TEXT, Field, Rows, clean, find, matching, value
from basketsql.sources.locate import resolve
from basketsql.sources.notes import Notes, private, told
from basketsql.sources.parts import Part
from basketsql.sources.readers.opening import open_parts
from basketsql.sources.readings import cleaned, distinct_texts
from basketsql.sources.staging import Staging
from basketsql.sqltext import Name, aliased, commas, query
from basketsql.words import counted, listed

PREFIX = "lookup."


def _join_columns(on: str) -> tuple[str, str]:
    """The source's column and the lookup table's, from COLUMN or OURS=THEIRS."""
    ours, _, theirs = on.partition("=")
    return ours.strip(), (theirs or ours).strip()


@dataclass(frozen=True)
class Lookup:
    parts: list[Part]
    key: Field
    on: str
    """The column that it is joined to, of the source or of an earlier table."""

    prefix: str
    """Of its columns beside the lines."""

    def fields(self, earlier: Sequence[Field]) -> list[Field]:
        """Its columns as the other options name them: lookup.NAME where there is a NAME already."""
        named = []
        for field in self.parts[0].fields:
            while matching(earlier, field.name):
                field = replace(field, name=PREFIX + field.name)
            named.append(replace(field))
        return named

    @property
    def unmatched(self) -> Name:
        return Name(f"{self.prefix}unmatched")

    def join(
        self, staging: Staging, rows: Rows, on: Field, wanted: Sequence[Field], item_case: str, notes: Notes
    ) -> Rows:
        """The lines with the `wanted` columns beside them, and `unmatched`."""
        steps, name = staging.steps, self.parts[0].name
        if not wanted:
            names = listed([field.name for field in self.fields(rows.fields)])
            raise UsageError(f"No option uses a column of {name}. Name one of {names} in --item, --label or --keep.")
        own = [next(field for field in self.parts[0].fields if field.sql == each.sql) for each in wanted]
        table = staging.read(self.parts, [self.key, *own], prefix="t")
        key, *taken = table.fields
        columns = [
            aliased(field.key() if field.is_text else field.sql, f"{self.prefix}{at}") for at, field in enumerate(taken)
        ]
        identity = value("identity", text=clean(key.text()), item_case=item_case)
        lookup = steps.make(
            query("load/lookup:lookup_rows", source=table.relation, identity=identity, columns=commas(columns))
        )
        for (repeated,) in steps.fetch(query("load/lookup:lookup_conflict", lookup=lookup)):
            raise InputError(
                f"In {name}, the {self.key.name} {repeated!r} repeats with different values of "
                f"{listed([field.name for field in own])}. A lookup table needs one row for each key."
            )
        identity = value("identity", text=Name("text", "texts"), item_case=item_case)
        matches = steps.make(
            query(
                "load/lookup:lookup_matches", texts=cleaned(distinct_texts(rows, on)), lookup=lookup, identity=identity
            )
        )
        misses, examples = steps.row(query("load/lookup:lookup_misses", matches=matches))
        if misses:
            missing = f"{name} lacks {counted(misses, 'value')} of {on.name}{private(f', such as {listed(examples)}')}."
            if misses == matches.rows:
                raise InputError(f"There are no baskets: every line is unmatched. {told(missing)}")
            notes.append(missing)
        fields = [
            Field(shown.name, TEXT if field.is_text else field.type, Name(f"{self.prefix}{at}"))
            for at, (shown, field) in enumerate(zip(wanted, taken, strict=True))
        ]
        added = commas([aliased(Name("is_unmatched", "matches"), self.unmatched.name), *(each.sql for each in fields)])
        joined = query(
            "load/lookup:looked_up", source=rows.relation, matches=matches, added=added, spelling=on.spelling()
        )
        return Rows(joined, [*rows.fields, *fields])


def open_lookups(steps: Local, options: SourceOptions, notes: Notes, cleanup: ExitStack) -> list[Lookup]:
    lookups = []
    for number, (file, on) in enumerate(zip(options.lookup, options.on, strict=True), 1):
        (ours, theirs), sources = _join_columns(on), resolve(file)
        if sources.data is not None:
            raise UsageError("--lookup takes the path of a file.")
        parts = open_parts(steps, sources, SourceOptions(layout="long", item=theirs), notes, cleanup, options.encoding)
        lookups.append(Lookup(parts, find(parts[0].fields, theirs, f"--on, in {parts[0].name}"), ours, f"l{number}_"))
    return lookups
