"""What an engine needs rewritten, where sqlglot's own translation fails or changes the meaning."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import sqlglot
from sqlglot import exp

from basketsql.engines.filter_translation import FilterTranslation, Spelling
from basketsql.sqltext import Dialect, with_holes_as

Rewrites = Mapping[type[exp.Expr], Callable[[Any], exp.Expr | None]]
"""For each kind of node: what to put in its place, or None to keep it."""


class Translated(Dialect):
    """Only our templates and a user's expression are translated, each by itself and by its own rules."""

    in_files: Rewrites
    """For the files under sql/, before their holes are filled."""

    in_filters: Spelling
    """For a user's --where, which is DuckDB's SQL on every engine."""

    def translated(self, template: str) -> str:
        tree = sqlglot.parse_one(with_holes_as(template, "__{}__"), read="duckdb")
        return re.sub(r"\b__(\w+?)__\b", r"$\1", self._spelled(rewritten(tree, self.in_files), pretty=True))

    def generated(self, typed: Any) -> str:
        return self._spelled(FilterTranslation(self.in_filters, self._spelled).of(typed))

    def _spelled(self, tree: exp.Expr, pretty: bool = False) -> str:
        if tree.is_string:
            return self.string(tree.name)
        for literal in [literal for literal in tree.find_all(exp.Literal) if literal.is_string]:
            if "\\" in literal.name or not literal.name.isprintable():
                literal.replace(exp.Var(this=self.string(literal.name)))
        return tree.sql(self.name, copy=False, comments=False, pretty=pretty)


def rewritten(tree: exp.Expr, rewrites: Rewrites) -> exp.Expr:
    """Children are rewritten before their parents."""
    for node in reversed(list(tree.walk())) if rewrites else ():
        rewrite, parent, key, index = rewrites.get(type(node)), node.parent, node.arg_key, node.index
        if rewrite and (other := rewrite(node)) is not None:
            assert parent is not None and key is not None
            parent.set(key, other, index)
    return tree


def call(name: str, *arguments: exp.Expr) -> exp.Expr:
    """A function that sqlglot passes on as it is."""
    return exp.Anonymous(this=name, expressions=list(arguments))


def text(value: str) -> exp.Expr:
    return exp.Literal.string(value)


def cast(value: exp.Expr, kind: str) -> exp.Expr:
    """`kind` is in the engine's own words."""
    return exp.Cast(this=value, to=exp.DataType(this=exp.DataType.Type.USERDEFINED, kind=kind))


def signed(node: exp.DataType) -> exp.Expr | None:
    """A word of a bitmap is only ever masked and counted, so its sign does not matter."""
    kind = {"UBIGINT": "BIGINT", "UTINYINT": "INTEGER"}.get(node.this.name)
    return sqlglot.parse_one(kind, into=exp.DataType) if kind else None


def every_column(node: exp.Star) -> exp.Expr:
    """EXCLUDE only saves DuckDB some work."""
    return exp.Star()


def anchored(pattern: exp.Expr, end: str) -> exp.Expr:
    return call("CONCAT", text("^(?:"), pattern, text(f"){end}"))


COMMON: Rewrites = {exp.DataType: signed, exp.Star: every_column}
