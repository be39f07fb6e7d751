"""A query that the user wrote. It can't write."""

import re
from contextlib import suppress

import duckdb

from basketsql.analyses.rule_listing import need_evidence
from basketsql.engines.duckdb import translated_errors
from basketsql.errors import EngineError, InputError, UsageError
from basketsql.sqltext import render
from basketsql.store.read import Store

QUERIES_ONLY = "`sql` runs one query, such as SELECT, and nothing that writes or changes settings. To export, use -o."


def users_query(store: Store, text: str, parameters: object) -> duckdb.DuckDBPyRelation:
    connection = store.engine.connection
    try:
        with translated_errors():
            statements = connection.extract_statements(text)
            kinds = [statement.type.name for statement in statements]
            text = _without_semicolons(text)
            if kinds == ["MULTI"]:  # A PIVOT, which first finds its columns. In brackets, only a query parses.
                with suppress(duckdb.ParserException):
                    return connection.sql(f"FROM (\n{text}\n)", params=parameters)
            if kinds != ["SELECT"]:
                raise UsageError(QUERIES_ONLY)
            # A SELECT may still hold a COPY in its WITH clause. As a subquery, it can't.
            if parameters is not None:
                return connection.sql(f"FROM (\n{text}\n)", params=parameters)
            connection.sql(f"FROM query({render(text)})")
            return connection.sql(text)
    except EngineError as error:
        if "must be at the top level" in error.reason:
            raise UsageError(QUERIES_ONLY) from error
        if not store.has_evidence and re.search("Table with name (shortlist|bundles) does not exist", error.reason):
            need_evidence(store)
            return users_query(store, text, parameters)
        if re.search("Table with name (transactions|baskets) does not exist", error.reason):
            raise InputError(f"This query needs the baskets, and {store.run.why_no_baskets}") from error
        raise


def _without_semicolons(statement: str) -> str:
    """A relation's text is put in brackets when it is built on, and a semicolon before a comment breaks that."""
    text = bytearray(statement.encode())
    for offset, _ in duckdb.tokenize(statement):
        if text[offset : offset + 1] == b";":
            text[offset] = ord(" ")
    return text.decode()
