"""Sources that know their own columns: Parquet, JSON and DuckDB files."""

import re
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from basketsql.engines.steps import Local
from basketsql.errors import EngineError, InputError, nearest
from basketsql.options.reading import SourceOptions
from basketsql.sources.expressions import UserSql
from basketsql.sources.fields import TEXT, Field, matching, value
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.parts import Part, describe, unreadable
from basketsql.sqltext import Name, Table, query, render, select
from basketsql.words import listed

# What JSON holds as text stays text: the code 10-11-12 is no date. A number of 20 digits is no double.
_GUESSED = re.compile(r"\b(DATE|TIME|TIMESTAMP(_NS| WITH TIME ZONE)?|UUID|DOUBLE|JSON|NULL)(?=[,)\[]|$)|\"NULL\"")


def parquet_part(steps: Local, name: str, path: Path) -> Part:
    part = Part(name, query("load/files:parquet"), path=path)
    return replace(part, fields=describe(steps, name, part.relation()))


def json_part(steps: Local, name: str, path: Path) -> Part:
    with path.open("rb") as file:  # A whole file may be one object, such as {"orders": [...]}.
        is_one_object = re.match(rb'\s*\{\s*"[^"]*"\s*:\s*\[\s*\{', file.read(200)) is not None
    largest = min(max(path.stat().st_size if is_one_object else 0, 2**24), 2**31)
    guessed = Part(name, query("load/files:json_guessed", largest=largest), path=path)
    found = describe(steps, name, guessed.relation())
    columns = {field.sql.name: _GUESSED.sub(TEXT, field.type) for field in found if isinstance(field.sql, Name)}
    fields = [
        Field(field.name, kind, value("json_number", value=field.sql) if field.is_float else field.sql)
        for field, kind in zip(found, columns.values(), strict=True)
    ]
    records = "false" if list(columns) == ["json"] else "true"
    reader = query("load/files:json", columns=columns, records=records, largest=largest)
    return Part(name, reader, fields, path, is_slow=True)


def database_part(steps: Local, path: Path, options: SourceOptions, cleanup: ExitStack) -> Part:
    alias = steps.log.fresh_name("source_database")
    try:
        steps.execute("attach", f"ATTACH {render(str(path))} AS {alias} (TYPE duckdb, READ_ONLY)")
    except EngineError as error:
        raise unreadable(path.name, error) from error
    cleanup.callback(steps.engine.fetch, f"DETACH {alias}")
    if options.query:
        table = _queried(steps, alias, options.query)
    else:
        schema, own = chosen_table(path.name, steps.fetch(query("load/files:tables", database=alias)), options.table)
        table = Table(own, schema, catalog=alias, quoted=True)
    return Part(path.name, table, describe(steps, path.name, table))


def unfolded(steps: Local, part: Part, options: SourceOptions) -> Part:
    """Where each row holds a list of records, as an order holds its lines, a row for each record."""
    for _ in ("the orders", "their lines"):
        if any(_is_item(field.name, options) and not field.is_nested for field in part.fields):
            break
        records = [field for field in part.fields if field.type.startswith("STRUCT") and field.is_list]
        lists = [field for field in records if _holds_items(steps, field, options)]
        if not lists and not part.nested and not any(words.means(words.KEY, f.name) for f in part.fields):
            lists = records  # An envelope, such as {"orders": [...]}.
        if len(lists) != 1:
            break
        outer = [field for field in part.fields if field is not lists[0]]
        entry = Name(f"basketsql_entry_{len(part.nested)}")
        inner = [
            Field(
                f"{lists[0].name}.{name}" if matching(outer, name) else name,
                kind,
                value("element", whole=entry, part=name),
            )
            for name, kind in _members(steps, lists[0])
        ]
        part = replace(part, fields=outer + inner, nested=(*part.nested, lists[0].sql))
    return part


def _members(steps: Local, records: Field) -> list[tuple[str, str]]:
    record = steps.engine.connection.sqltype(records.type).children[0][1]
    return [(name, str(kind)) for name, kind in getattr(record, "children", [])]


def _is_item(name: str, options: SourceOptions) -> bool:
    if options.item and not options.lookup:
        return words.plain(name) == words.plain(options.item)
    return words.means(words.ITEM, name) and words.plain(name) != "description"


def _holds_items(steps: Local, records: Field, options: SourceOptions) -> bool:
    if words.means(words.ITEMS, records.name) or words.plain(records.name) in ("lines", "lineitems"):
        return True
    return any(_is_item(name, options) for name, _ in _members(steps, records))


def _queried(steps: Local, alias: str, text: str) -> Table:
    """The query's rows. While it runs, names without a schema are those of the user's database."""
    home = steps.engine.fetch("SELECT current_database()")[0][0]
    rows = select(UserSql(text, "--query"))
    steps.execute("use", f"USE {alias}")
    try:
        return steps.make(rows)
    except EngineError as error:
        raise InputError(f"--query failed: {error.reason}") from error
    finally:
        steps.execute("use", f"USE {render(Name(home))}")


def chosen_table(name: str, found: Iterable[tuple[str, ...]], wanted: str | None) -> tuple[str, str]:
    """The schema and name that --table means, or the only ones."""
    tables = {table if schema == "main" else f"{schema}.{table}": (schema, table) for schema, table in found}
    if wanted is None:
        chosen = list(tables.values())
    else:
        typed = wanted.replace('"', "").casefold()
        chosen = [own for shown, own in tables.items() if typed in (shown.casefold(), ".".join(own).casefold())]
    if len(chosen) != 1:
        problem = f"has no table {wanted!r}.{nearest(wanted, tables)}" if wanted else "needs --table or --query."
        raise InputError(f"{name} {problem} Its tables are: {listed(list(tables)) or 'none'}.")
    return chosen[0]
