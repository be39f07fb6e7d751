"""Reads the wanted columns of all parts as one relation. What needs parsing is parsed once, into a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from basketsql.engines.steps import Steps
from basketsql.errors import EngineError
from basketsql.sources.fields import SPACES, TEXT, Field, Rows, find, matching, value
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.notes import Notes
from basketsql.sources.parts import EXPORT, Part, unreadable
from basketsql.sqltext import (
    Name,
    Query,
    Raw,
    Relation,
    Sql,
    Table,
    aliased,
    any_of,
    commas,
    expression,
    phrase,
    query,
    render,
    select,
    union_all,
)

Packer = Callable[[Part, Sequence[Sql], Relation], Query]
"""Selects the given columns from a part's relation, and its items as a list named cells."""

_TOTALS = [form(word) + end for word in words.TOTALS for form in (str.title, str.upper) for end in ("", ":")]
_SKIPPED = {"header": "repeated header", "total": "total row", "empty": "empty row"}


@dataclass
class Staging:
    steps: Steps
    notes: Notes
    keys: int = 1
    """How many of the wanted columns are the key. In the long layout, the item is next."""

    optional: Sequence[Field] = ()
    """Columns that a later part may lack."""

    ids: Sequence[Field] = ()
    """Columns in which a placeholder such as (not set) is a missing value."""

    def read(self, parts: list[Part], wanted: Sequence[Field], prefix: str = "c", pack: Packer | None = None) -> Rows:
        """`wanted` are columns of the first part, the key first. Where parts differ in type, they are text."""
        try:
            with self.steps.undone_on(EngineError):
                return self._read(parts, wanted, prefix, pack)
        except EngineError as error:
            if not any(part.tidied for part in parts) or "Out of Memory" in error.reason:
                if error.reason.startswith(("Invalid Input", "Conversion", "IO")):
                    raise unreadable(parts[0].name if len(parts) == 1 else "A source", error) from error
                raise
        mended = [
            replace(part.tidied(), constants=part.constants, number=part.number) if part.tidied else part
            for part in parts
        ]
        return self.read(mended, wanted, prefix, pack)

    def _read(self, parts: list[Part], wanted: Sequence[Field], prefix: str, pack: Packer | None) -> Rows:
        groups = _grouped(parts)
        found = [[_field(group, column, column in self.optional) for column in wanted] for group in groups]
        types = [{columns[at].type for columns in found} for at in range(len(wanted))]
        fields = [
            Field(column.name, column.type if len(types[at]) == 1 else TEXT, Name(f"{prefix}{at}"))
            for at, column in enumerate(wanted)
        ]
        has_roles = any(part.headings is not None for part in parts)
        scans = []
        for group, columns in zip(groups, found, strict=True):
            part, relation = group[0], group[0].relation(group[1:])
            selected = [
                aliased(self._value(wanted[at], column, len(types[at]) > 1), f"{prefix}{at}")
                for at, column in enumerate(columns)
            ]
            if has_roles:
                selected.append(aliased(_role(part, columns, self.keys, wide=pack is not None), "role"))
            scans.append(pack(part, selected, relation) if pack else select(relation, selected))
        if len(scans) == 1 and not parts[0].is_slow and not pack:
            return Rows(scans[0], fields)
        staged = self.steps.make(union_all(scans), "staged")
        return Rows(self._data_only(staged) if has_roles else staged, fields)

    def _value(self, wanted: Field, column: Field, as_text: bool) -> object:
        if wanted in self.ids and column.type == TEXT:
            return value("unless_placeholder", value=column.sql, placeholders=commas(words.NOBODY))
        return column.text() if as_text else column.sql

    def _data_only(self, staged: Table) -> Relation:
        roles = self.steps.fetch(query("load/roles:roles", staged=staged))
        for role, count in roles:
            self.notes.skip(count, _SKIPPED[role])
        return select(staged, where=phrase("role IS NULL")) if roles else staged


def _grouped(parts: list[Part]) -> list[list[Part]]:
    """Neighbours that one statement can read."""
    groups: list[list[Part]] = []
    for part in parts:
        if groups and part.reads_like(groups[-1][0]):
            groups[-1].append(part)
        else:
            groups.append([part])
    return groups


def _field(group: list[Part], wanted: Field, is_optional: bool) -> Field:
    part = group[0]
    if wanted.sql is None and not matching(part.fields, wanted.name):
        choices = [each.number if wanted is EXPORT else each.constants[wanted.name] for each in group]
        only = value("text", value=None) if choices[0] is None else choices[0]
        return Field(wanted.name, wanted.type, value("of_file", choices=choices) if len(set(choices)) > 1 else only)
    if is_optional and not matching(part.fields, wanted.name):
        return replace(wanted, sql=value("text", value=None) if wanted.is_text else Raw("NULL"))
    return wanted if wanted in part.fields else find(part.fields, wanted.name, part.name)


def _role(part: Part, columns: list[Field], keys: int, wide: bool) -> object:
    if part.headings is None:
        return value("text", value=None)
    in_file = set(part.fields)
    own = [column for column in (part.fields if wide else columns) if column in in_file]
    headed = [(column.sql, heading) for column in own[:20] if (heading := part.headings.get(render(column.sql)))]
    unlike = [
        expression("load/roles:unlike", cell=cell, heading=heading, spaces=SPACES) for cell, heading in headed[:3]
    ]
    first = own[0]
    names_items = any(words.means(kind, first.name) for kind in (words.ITEM, words.ITEMS, words.SLOT))
    # A store may be called Total. Its rows have the rest of a key, or the name of an item.
    of_data = [phrase("NOT $blank", blank=key.blank()) for key in columns[:keys] if key is not first and key in in_file]
    of_data += [expression("load/roles:has_words", cell=item.text()) for item in columns[keys : keys + 1] if not wide]
    cells = phrase("array_to_string($cells, '')", cells=part.cells) if part.cells else commas(each.sql for each in own)
    return expression(
        "load/roles:role",
        first_cell=first.sql,
        totals=_TOTALS if headed and not names_items else [""],
        is_data=any_of(of_data),
        unlike_header=any_of(unlike) if unlike else True,
        empty=expression("load/roles:empty", cells=cells) if wide else False,
    )
