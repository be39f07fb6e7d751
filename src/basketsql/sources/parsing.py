"""Parses the SQL that a user types, and tells what it uses each column as. Importing this loads sqlglot."""

import re
from collections.abc import Mapping

import sqlglot
from sqlglot import exp

from basketsql.errors import UsageError

Use = tuple[str, str]
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Neg, exp.Abs, exp.Round)
_ORDERINGS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
_EQUALITIES = (exp.EQ, exp.NEQ, exp.In, exp.NullSafeEQ, exp.NullSafeNEQ, exp.Is, exp.Coalesce, exp.Nullif)
_ON_DATES = (exp.Year, exp.Month, exp.Day, exp.Week, exp.Quarter, exp.DayOfWeek, exp.DateTrunc, exp.TimeToStr)
_ON_TEXT = (
    *(exp.Like, exp.ILike, exp.SimilarTo, exp.Glob, exp.RegexpLike, exp.RegexpFullMatch, exp.RegexpExtract),
    *(exp.RegexpReplace, exp.Replace, exp.Lower, exp.Upper, exp.Length, exp.Trim, exp.Substring, exp.Left),
    *(exp.Right, exp.StartsWith, exp.EndsWith, exp.Contains, exp.DPipe, exp.Concat, exp.SplitPart),
    *(exp.StrToTime, exp.TryCast, exp.Window),
)
PLAIN = (
    *(exp.Column, exp.Identifier, exp.Literal, exp.Boolean, exp.Null, exp.Paren, exp.Not, exp.And, exp.Or),
    *(exp.Like, exp.Cast, exp.DataType, *_ARITHMETIC, *_ORDERINGS, *_EQUALITIES),
)


def parse_typed(text: str, option: str) -> exp.Expr:
    try:
        trees = [tree for tree in sqlglot.parse(text, read="duckdb") if tree]
    except sqlglot.errors.SqlglotError as error:
        raise UsageError(f"{option} is not valid SQL: {text}") from error
    if len(trees) != 1 or not isinstance(trees[0], exp.Condition | exp.Query):
        raise UsageError(f"{option} takes one SQL expression or query, not: {text}")
    return trees[0].transform(_long_name, copy=False)


def _long_name(node: exp.Expr) -> exp.Expr:
    """A field deep in a record is one column, where sqlglot takes at most four parts for a column's name."""
    if isinstance(node, exp.Dot) and not node.find_ancestor(exp.Select):
        pieces = list(node.walk(bfs=False))
        if all(isinstance(piece, exp.Dot | exp.Column | exp.Identifier) for piece in pieces):
            return exp.column(".".join(part.name for part in node.parts), quoted=True)
    return node


def with_columns(tree: exp.Expr, columns: Mapping[Use, str], types: Mapping[Use, str]) -> exp.Expr:
    """In brackets, with some SQL in place of each column in each of its uses."""
    tree = exp.Paren(this=tree)
    for column, use in [(column, use_of(column)) for column in outer_columns(tree)]:
        if use in columns:
            column.replace(exp.Var(this=columns[use])).meta["type"] = types.get(use)
    return tree


def has_window(tree: exp.Expr) -> bool:
    return tree.find(exp.Window) is not None


def outer_columns(tree: exp.Expr) -> list[exp.Column]:
    return [column for column in tree.find_all(exp.Column) if not column.find_ancestor(exp.Select)]


def use_of(column: exp.Column) -> tuple[str, str]:
    name = ".".join(part.name for part in column.parts)
    parent = column.parent
    while isinstance(parent, exp.Paren):
        parent = parent.parent
    beside = [node for node in parent.iter_expressions() if node is not column] if parent else []
    if isinstance(parent, _ON_TEXT):
        return name, "text"
    if isinstance(parent, exp.Not | exp.And | exp.Or) or any(isinstance(n, exp.Boolean) for n in beside):
        return name, "flag"
    if isinstance(parent, _ON_DATES) or _is_dated(parent):
        return name, "date"
    if isinstance(parent, exp.Cast):
        return name, "text" if parent.to.is_type(*exp.DataType.TEXT_TYPES) else "any"
    if isinstance(parent, _ORDERINGS + _EQUALITIES):
        if any(node.is_number for node in beside):
            return name, "number"
        if any(map(_is_dated, beside)):
            return name, "date"
        if isinstance(parent, exp.Is) or (isinstance(parent, _EQUALITIES) and any(n.is_string for n in beside)):
            return name, "text"
    if isinstance(parent, _ARITHMETIC) and not isinstance(parent, exp.Add | exp.Sub):
        return name, "number"
    return name, "any"


def _is_dated(node: exp.Expr | None) -> bool:
    if isinstance(node, exp.Cast):
        return node.to.is_type("date", "timestamp", "timestampntz", "timestamptz", "datetime")
    return node is not None and node.is_string and re.match(r"\d{4}-\d\d?-\d\d?\b", node.name) is not None
