"""Several exports: which files make up each, and codes that one of them spells otherwise."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from basketsql.engines.site import Site
from basketsql.sources.lines import Shape
from basketsql.sources.notes import Notes, private
from basketsql.sqltext import Name, Raw, Relation, aliased, commas, query, select, union_all
from basketsql.store.dataset import CUSTOMER
from basketsql.words import counted

STORED = 0
"""The number of the export that a result's stored baskets are."""

_PART = re.compile(
    r"(?<![a-z])part-(r-|m-)?\d+.*|\d{3,4}_part_\d+.*|(?<=^data)_\d{1,3}_\d+_\d+(\..*)?$"
    r"|((?<=\.[ctp]sv)|(?<=\.txt)|(?<=\.json)|(?<=\.parquet))[-_]?\d{3}(\.gz|\.zst)?$"
)
"""As Spark and Hive, Redshift, and Snowflake number the files of one export."""


def part_number(name: str) -> str | None:
    """What tells a part from the others of its export."""
    found = _PART.search(name)
    return re.split(r"[. (]", found[0])[0] if found else None


def export_numbers(files: Sequence[Path]) -> list[int]:
    """For each file, from 1 in the order of their names, in which 10 comes after 9."""

    def export_of(file: Path) -> str:
        if not _PART.search(file.name):
            return file.as_posix()
        folders = [folder for folder in file.parent.parts if "=" not in folder]
        return Path(*folders, _PART.sub("*", file.name, count=1)).as_posix()

    def in_order(name: str) -> list[str | int]:
        return [int(piece) if at % 2 else piece for at, piece in enumerate(re.split("([0-9]+)", name))]

    exports = list(map(export_of, files))
    numbers = {name: number for number, name in enumerate(sorted(dict.fromkeys(exports), key=in_order), 1)}
    return [numbers[name] for name in exports]


def respelled(site: Site, lines: Relation, shape: Shape, stored: Mapping[str, Relation], notes: Notes) -> Relation:
    """The lines, with keys, items and customers as the first export has them. `stored` leads to each column's table."""
    if shape.export is None:
        return lines
    fields = dict(zip(shape.key_columns, shape.keys, strict=True)) | {"spelling": shape.item}
    fields |= {fact.column: fact.field for fact in shape.facts if fact.column == CUSTOMER}
    types = site.steps.types(lines)
    for column in (column for column in fields if types[column] == "VARCHAR"):
        code = aliased(Name(column), "code")
        codes = select(lines, ["export", code])
        if column in stored:
            codes = union_all([codes, select(stored[column], [aliased(STORED, "export"), code])])
        if len(site.steps.fetch(query("load/respelled:forms", codes=codes))) < 2:
            continue
        distinct = site.bring(select(codes, [Raw("DISTINCT export"), "code"]), "codes")
        changes = site.local.make(query("load/respelled:changes", codes=distinct))
        if changes.rows:
            was, meaning = site.local.row(select(changes, ["code", "meaning"], order=Name("code"), limit=1))
            notes.append(
                f"Read {counted(changes.rows, 'value')} of {fields[column].name} as an earlier export spells them"
                f"{private(f', such as {was!r} as {meaning!r}')}. A spreadsheet may have changed that column."
            )
            others = commas(Name(other, "lines") for other in shape.columns if other != column)
            own = {"code": Name(column, "lines"), "name": Name(column), "others": others}
            lines = query("load/respelled:mended", lines=lines, changes=site.send(changes), **own)
    return lines
