"""A warehouse's table or query as a part."""

import re
from collections.abc import Sequence
from dataclasses import replace

from basketsql.engines.base import ABILITIES, Engine
from basketsql.engines.steps import Steps
from basketsql.errors import EngineError, InputError, UsageError
from basketsql.options.reading import SourceOptions
from basketsql.sources.fields import TEXT, Field
from basketsql.sources.parts import Part
from basketsql.sqltext import Name, Raw, Relation, Table, expression, select

FILE_OPTIONS = ("sheet", "delimiter", "encoding", "header", "columns", "quote", "escape", "null")
_NAME = r'"(?:[^"]|"")+"|`(?:[^`]|``)+`|[^."`]+'


def named_part(steps: Steps, name: str, options: SourceOptions) -> Part:
    """--table and --query are written as the engine's own SQL has them."""
    options.refuse("a table or a query", *FILE_OPTIONS)
    text = (options.query or "").rstrip("; \t\r\n")  # It may end in a comment.
    rows = Raw(f"({text}\n)") if options.query else _table(options.table or "", steps.engine)
    try:
        return table_part(steps, name, select(rows))
    except EngineError as error:
        raise InputError(f"{'--query' if options.query else '--table'} failed: {error.reason}") from error


def _table(typed: str, engine: Engine) -> Table:
    """[[catalog.]schema.]name. PostgreSQL takes a plain word in lower case, unless it is quoted."""
    found = re.fullmatch(rf"(?:(?:({_NAME})\.)?({_NAME})\.)?({_NAME})", typed.strip())
    if not found:
        raise UsageError(f"--table is a name such as sales.lines, not {typed!r}. For SQL, use --query.")

    def bare(name: str) -> str:
        if name[0] in '"`':
            return name[1:-1].replace(name[0] * 2, name[0])
        is_folded = ABILITIES[engine.dialect.name].folds_names and name.isidentifier()
        return name.encode().lower().decode() if is_folded else name

    catalog, schema, table = (name and bare(name) for name in found.groups())
    return Table(table, schema, catalog=catalog, quoted=True)


def table_part(steps: Steps, name: str, relation: Relation) -> Part:
    """It is slow in that it is read only once: it may be costly, or change during the run."""
    columns = steps.engine.columns(steps.render(select(relation)))
    return Part(name, relation, fields_of(columns), is_slow=True)


def fields_of(columns: Sequence[tuple[str, str]]) -> list[Field]:
    return [_comparable(Field(name.strip(), kind, Name(name))) for name, kind in columns]


def _comparable(field: Field) -> Field:
    """Text loses its collation and its padding. A list of anything but whole numbers is a list of texts."""
    element = replace(field, type=field.type.removesuffix("[]"))
    if field.type == TEXT:
        return replace(field, sql=expression("load/values:exact", value=field.sql))
    if field.type.startswith("DECIMAL") and not field.is_list:
        return replace(field, sql=expression("load/values:decimal", value=field.sql))
    if field.type == "BLOB":
        return Field(field.name, TEXT, expression("load/values:bytes_as_text", value=field.sql))
    if field.is_list and not (element.is_integer or element.is_number or element.is_nested):
        return replace(field, type=f"{TEXT}[]", sql=expression("load/values:exact_list", value=field.sql))
    return field
