"""Sources that know their own columns: Parquet, JSON and DuckDB files."""

import re
from collections.abc import Iterable, Sequence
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
from basketsql.sources.readers.plaintext import PlainText
from basketsql.sqltext import Name, Table, query, render, select
from basketsql.words import listed, typed

# What JSON holds as text stays text: the code 10-11-12 is no date. A number of 20 digits is no double.
_GUESSED = re.compile(r"\b(DATE|TIME|TIMESTAMP(_NS| WITH TIME ZONE)?|UUID|DOUBLE|JSON|NULL)(?=[,)\[]|$)|\"NULL\"")


def parquet_part(steps: Local, name: str, path: Path) -> Part:
    part = Part(name, query("load/files:parquet"), path=path)
    return replace(part, fields=describe(steps, name, part.relation()))


def json_part(text: PlainText) -> Part:
    steps, name, path = text.steps, text.name, text.path
    # A whole file may be one object, such as {"orders": [...]}.
    is_one_object = re.match(rb'\s*\{\s*"[^"]*"\s*:\s*\[\s*\{', text.start()) is not None
    largest = min(max(text.size() if is_one_object else 0, 2**24), 2**31)
    guessed = Part(name, query("load/files:json_guessed", largest=largest, compression=text.compression), path=path)
    found = describe(steps, name, guessed.relation())
    columns = {field.sql.name: _GUESSED.sub(TEXT, field.type) for field in found if isinstance(field.sql, Name)}
    fields = [
        Field(field.name, kind, value("json_number", value=field.sql) if field.is_float else field.sql)
        for field, kind in zip(found, columns.values(), strict=True)
    ]
    records = "false" if list(columns) == ["json"] else "true"
    reader = query("load/files:json", columns=columns, records=records, largest=largest, compression=text.compression)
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
    """A column for each field of a record, and a row for each record in a list such as an order's lines."""
    part = replace(part, fields=_with_members(steps, part.fields))
    texts = [options.item, options.label, options.customer, options.date, options.quantity, options.where]
    asked = words.plain(str([*texts, options.value, options.basket, options.keep, options.on]))
    for depth in range(2):  # The orders, then their lines.
        if any(_is_item(field.name, options) and not field.is_nested for field in part.fields):
            break
        entry = Name(f"basketsql_entry_{depth}")
        lists = {
            field: _members(steps, Field("", field.type[: field.type.rindex("[")], entry))
            for field in part.fields
            if field.type.startswith("STRUCT") and field.type.rpartition("[")[0].endswith(")") and field.is_list
        }
        lines = _lines(part, lists, options)
        if lines is None:
            break
        outer = [field for field in part.fields if field is not lines]
        inner = []
        for member in lists[lines]:
            in_full = replace(member, name=f"{lines.name}.{member.name}")
            is_taken = bool(matching(outer, member.name))
            if not is_taken:
                inner.append(member)
            if is_taken or words.plain(in_full.name) in asked:
                inner.append(in_full)
        part = replace(part, fields=outer + inner, nested=(*part.nested, lines.sql))
    return part


def _lines(part: Part, lists: dict[Field, list[Field]], options: SourceOptions) -> Field | None:
    """The list to unfold: the one that has the item, and of several the one that is named like an order's lines."""
    named = [field for field in lists if _is_lines(field.name.rpartition(".")[2])]
    having = {
        field: member
        for field, members in lists.items()
        for member in members
        if _is_item(member.name, options) or (options.item and _is_item(f"{field.name}.{member.name}", options))
    }
    is_asked = bool(having and options.item and not options.lookup)
    found = [field for field in named if field in having] or list(having if is_asked else named or having)
    if not found and not part.nested and not any(words.means(words.KEY, field.name) for field in part.fields):
        found = list(lists)  # An envelope, such as {"orders": [...]}.
    if named or not is_asked:
        found = [field for field in found if "." not in field.name] or found
    if len(found) > 1 and is_asked:
        choices = " or ".join(typed("--item", f"{field.name}.{having[field].name}") for field in found)
        raise InputError(f"Several lists in {part.name} have a field {options.item!r}. Say which, with {choices}.")
    return found[0] if len(found) == 1 else None


def _with_members(steps: Local, fields: Sequence[Field]) -> list[Field]:
    """The fields, and those inside them at any depth, under names such as ecommerce.transaction_id."""
    found, taken = list(fields), {field.name for field in fields}
    for record in (field for field in fields if field.type.startswith("STRUCT") and not field.is_list):
        inner = (replace(member, name=f"{record.name}.{member.name}") for member in _members(steps, record))
        found += [member for member in inner if member.name not in taken]
    return found


def _members(steps: Local, record: Field) -> list[Field]:
    children = steps.engine.connection.sqltype(record.type).children
    own = [Field(name, str(kind), value("element", whole=record.sql, part=name)) for name, kind in children]
    return _with_members(steps, own)


def _is_item(name: str, options: SourceOptions) -> bool:
    if options.item and not options.lookup:
        return words.plain(name) == words.plain(options.item)
    return words.means(words.ITEM, name) and words.plain(name) != "description"


def _is_lines(name: str) -> bool:
    return words.means(words.ITEMS, name) or words.plain(name) in ("lines", "lineitems", "orderlines")


def _queried(steps: Local, alias: str, text: str) -> Table:
    """The query's rows. While it runs, names without a schema are those of the user's database."""
    home = steps.engine.fetch("SELECT coalesce(nullif(current_setting('search_path'), ''), 'memory.main')")[0][0]
    rows = select(UserSql(text, "--query"))
    steps.execute("use", f"USE {alias}")
    try:
        return steps.make(rows)
    except EngineError as error:
        raise InputError(f"--query failed: {error.reason}") from error
    finally:
        steps.execute("use", f"SET search_path = {render(home)}")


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
