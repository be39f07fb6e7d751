"""--lookup: joins a table of products, orders or offers to the lines."""

from collections.abc import Iterable, Sequence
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
from basketsql.sources.staging import Staging
from basketsql.sqltext import Name, aliased, all_of, commas, phrase, query
from basketsql.words import counted, listed

PREFIX = "lookup."


def _join_columns(on: str, theirs: Sequence[Field] = ()) -> list[tuple[str, str]]:
    """The source's columns and the lookup table's, from COLUMN or OURS=THEIRS. Commas part several."""
    is_one = matching(theirs, on.rpartition("=")[2])
    pairs = (each.partition("=") for each in ([on] if is_one else on.split(",")))
    return [(ours.strip(), (own or ours).strip()) for ours, _, own in pairs]


@dataclass(frozen=True)
class Lookup:
    parts: list[Part]
    keys: list[Field]
    on: list[str]
    """The columns that it is joined to, of the source or of an earlier table."""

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
        self, staging: Staging, rows: Rows, on: Sequence[Field], wanted: Sequence[Field], item_case: str, notes: Notes
    ) -> Rows:
        """The lines with the `wanted` columns beside them, and `unmatched`."""
        steps, name = staging.steps, self.parts[0].name
        if not wanted:
            names = listed([field.name for field in self.fields(rows.fields)])
            raise UsageError(
                f"No option uses a column of {name}. Name one of {names} "
                "in --item, --label, --where, --customer, --date or --keep."
            )
        own = [next(field for field in self.parts[0].fields if field.sql == each.sql) for each in wanted]
        table = staging.read(self.parts, [*self.keys, *own], prefix="t")
        keys, taken = table.fields[: len(self.keys)], table.fields[len(self.keys) :]
        columns = [
            aliased(field.key() if field.is_text else field.sql, f"{self.prefix}{at}") for at, field in enumerate(taken)
        ]

        def identities(texts: Iterable[object]) -> list[object]:
            return [value("identity", text=clean(text), item_case=item_case) for text in texts]

        theirs = identities(key.text() for key in keys)
        lookup = steps.make(
            query("load/lookup:lookup_rows", source=table.relation, identities=theirs, columns=commas(columns))
        )
        for (repeated,) in steps.fetch(query("load/lookup:lookup_conflict", lookup=lookup)):
            raise InputError(
                f"In {name}, the {_names(self.keys)} {repeated!r} repeats with different values of "
                f"{listed([field.name for field in own])}. A lookup table needs one row for each key; "
                "if that has several columns, give them all, as in --on product,week."
            )
        raw = {Name(f"raw_{at}"): field.spelling() for at, field in enumerate(on)}
        matches = steps.make(
            query(
                "load/lookup:lookup_matches",
                source=rows.relation,
                spellings=commas(aliased(spelling, column.name) for column, spelling in raw.items()),
                identities=identities(raw),
                texts=list(map(clean, raw)),
                lookup=lookup,
            )
        )
        misses, examples = steps.row(query("load/lookup:lookup_misses", matches=matches))
        if misses:
            missing = (
                f"{name} lacks {counted(misses, 'value')} of {_names(on)}{private(f', such as {listed(examples)}')}."
            )
            if misses == matches.rows:
                raise InputError(f"There are no baskets: every line is unmatched. {told(missing)}")
            notes.append(missing)
        fields = [
            Field(shown.name, TEXT if field.is_text else field.type, Name(f"{self.prefix}{at}"))
            for at, (shown, field) in enumerate(zip(wanted, taken, strict=True))
        ]
        added = commas([aliased(Name("is_unmatched", "matches"), self.unmatched.name), *(each.sql for each in fields)])
        same = all_of(phrase("$raw = $spelling", raw=column, spelling=spelling) for column, spelling in raw.items())
        joined = query("load/lookup:looked_up", source=rows.relation, matches=matches, added=added, same_keys=same)
        return Rows(joined, [*rows.fields, *fields])


def _names(keys: Sequence[Field]) -> str:
    return " + ".join(key.name for key in keys)


def open_lookups(steps: Local, options: SourceOptions, notes: Notes, cleanup: ExitStack) -> list[Lookup]:
    lookups = []
    joins = [",".join(options.on)] if len(options.lookup) == 1 else options.on
    if len(joins) != len(options.lookup) or not all(joins):
        raise UsageError("--lookup FILE and --on COLUMN go together, once for each table.")
    for number, (file, on) in enumerate(zip(options.lookup, joins, strict=True), 1):
        sources = resolve(file)
        if sources.data is not None:
            raise UsageError("--lookup takes the path of a file.")
        reading = SourceOptions(layout="long", item=_join_columns(on)[0][1])
        parts = open_parts(steps, sources, reading, notes, cleanup, options.encoding)
        pairs = _join_columns(on, parts[0].fields)
        keys = [find(parts[0].fields, theirs, f"--on, in {parts[0].name}") for _, theirs in pairs]
        lookups.append(Lookup(parts, keys, [ours for ours, _ in pairs], f"l{number}_"))
    return lookups
