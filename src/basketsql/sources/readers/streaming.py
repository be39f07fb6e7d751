"""A postgresql:// URL as the source: its rows are copied out, to be mined in DuckDB."""

from contextlib import closing
from dataclasses import replace

from basketsql.engines.postgres.address import Address
from basketsql.engines.postgres.server import Postgres
from basketsql.engines.site import WarehouseSite
from basketsql.engines.steps import Local
from basketsql.options.reading import SourceOptions
from basketsql.sources.expressions import UserSql
from basketsql.sources.fields import TEXT, Field, matching
from basketsql.sources.keys import places
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.parts import Part
from basketsql.sources.readers.warehouse import named_part
from basketsql.sqltext import Name, Sql, aliased, phrase, select


def streamed_part(steps: Local, name: str, address: Address, options: SourceOptions) -> Part:
    with closing(Postgres(address, read_only=True)) as engine:
        site = WarehouseSite(steps, engine)
        part = named_part(site.steps, name, options)
        fields = _needed(list(part.fields), options)
        sent, read = zip(*(_in_transit(field, f"c{at}") for at, field in enumerate(fields)), strict=True)
        return Part(name, site.bring(select(part.reader, sent), "streamed"), read)


def _needed(fields: list[Field], options: SourceOptions) -> list[Field]:
    """Where the options name every column that matters, the others stay behind."""
    if not (options.basket and options.item) or options.lookup:
        return fields
    names = [
        *options.basket,
        *options.ignore,
        *options.keep,
        *filter(None, (options.item, options.label, options.customer, options.date, options.quantity)),
    ]
    for option, text in (("--where", options.where), ("--value", options.value)):
        names += [name for name, _ in UserSql(text, option).uses] if text else []
    found = [matching(fields, name) for name in names]
    if not all(found):
        return fields
    needed = {field for each in found for field in each} | {*places(fields, found[0])}
    recognised = [words.QUANTITY] if options.no_customer else [words.QUANTITY, words.CUSTOMER]
    return [field for field in fields if field in needed or any(words.means(kind, field.name) for kind in recognised)]


def _in_transit(field: Field, column: str) -> tuple[Sql, Field]:
    """How a column is sent, and the field that reads it."""
    arrived = replace(field, sql=Name(column))
    if field.is_list:  # JSON survives being written as text.
        texts = phrase("CAST(CAST($text AS JSON) AS VARCHAR[])", text=arrived.sql)
        return aliased(phrase("to_json($list)", list=field.sql), column), Field(field.name, f"{TEXT}[]", texts)
    if field.type == "DECIMAL":  # It may have more digits than any type of DuckDB's.
        return aliased(field.text(), column), replace(arrived, type=TEXT)
    return aliased(field.sql, column), arrived
