"""Gives a user's filter the meaning in a warehouse that it has in DuckDB, or refuses it.

Engines differ on rounding, on division, on letter case and much else. So only the forms and types that `_agrees` lists
are translated, and tests/engines/test_filters.py runs them on every engine. DuckDB says which type each operand has.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import duckdb
from sqlglot import exp

from basketsql.engines.duckdb import SETTINGS
from basketsql.engines.patterns import Unportable, portable
from basketsql.errors import UsageError

_ORDERINGS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
_COMPARISONS = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In, *_ORDERINGS)
_PATTERNS = (exp.RegexpLike, exp.RegexpFullMatch, exp.SimilarTo)
_AS_THEY_ARE = (
    *(exp.Var, exp.Boolean, exp.Null, exp.Paren, exp.DataType, exp.DataTypeParam, exp.Star),
    *(exp.Is, exp.Order, exp.Ordered, exp.Window),
)
_ON_TEXT = (
    *(exp.Length, exp.Replace, exp.StartsWith, exp.EndsWith, exp.Contains, exp.StrPosition),
    *(exp.DPipe, exp.Concat, exp.Lower, exp.Like, exp.ILike, *_PATTERNS),
)
_SIGNS = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/", exp.IntDiv: "//", exp.Mod: "%", exp.DPipe: "||"}
_UNITS = {"year", "quarter", "month", "week", "day", "hour", "minute"}
_DATE_PARTS = {*_UNITS, "dow", "isodow", "doy"}
_PARTS_OF = {
    "dayofweek": "dow",
    "dayofweekiso": "isodow",
    "dayofyear": "doy",
    "dayofmonth": "day",
    "weekofyear": "week",
}
_FLOATS = ("FLOAT", "DOUBLE")
_NUMBERS = {"INTEGER", "DECIMAL", *_FLOATS}
_MOMENTS = {"DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE"}
_FOREIGN = "the engine's own function"
_CLOCK = r"([01]?\d|2[0-3]):\d\d(:\d\d(\.\d{1,6})?)?"
_WRITTEN = {"TIME": _CLOCK, **dict.fromkeys(_MOMENTS, rf"\d{{4}}-\d\d?-\d\d?([ T]{_CLOCK})?")}
"""The quoted text that every engine reads as the same value of a type."""

_CASTS = {
    "INTEGER": {*_NUMBERS, "BOOLEAN", "VARCHAR"},
    "DECIMAL": {"INTEGER", "DECIMAL"},
    "FLOAT": _NUMBERS,
    "DOUBLE": {*_NUMBERS, "VARCHAR"},
    "VARCHAR": {"INTEGER", "DATE", "VARCHAR"},
    "DATE": _MOMENTS,
    "TIMESTAMP": _MOMENTS,
    "TIME": {"TIME"},
}
"""Each type with those that may be cast to it."""


@dataclass(frozen=True)
class Spelling:
    """An engine's words. Each template has its operands as {0} and {1}."""

    title: str
    double: str
    half_to_even: str
    whole_quotient: str
    days_between: str
    date_parts: dict[str, str]
    """Where EXTRACT knows a part by another name, or counts it otherwise."""

    has_times: bool
    lower: str
    """Of the letters of any alphabet."""

    matches: str
    end_of_text: str


class FilterTranslation:
    def __init__(self, spelling: Spelling, spelled: Any) -> None:
        """`spelled` turns a tree into the engine's text."""
        self.words, self.spelled = spelling, spelled

    def of(self, tree: exp.Expr) -> exp.Expr:
        """Each column is a Var, with its type in `meta`."""
        nodes = list(tree.walk())
        for node in nodes:
            node.meta["kind"] = self._kind(node)
        for node in reversed(nodes):
            if node.meta["kind"] == "TIME" and not self.words.has_times:
                self._refuse("a time of day")
            if not _agrees(node):
                self._refuse(_described(node))
        for node in reversed(nodes):
            if (other := self._translated(node)) is not None:
                node.replace(other).meta["kind"] = node.meta["kind"]
        return tree

    @cached_property
    def _duckdb(self) -> duckdb.DuckDBPyConnection:
        return duckdb.connect(config={**SETTINGS, "enable_external_access": False})

    def _kind(self, node: exp.Expr) -> str:
        """INTEGER for any whole number, and nothing where DuckDB can't say."""

        def typed_null(part: exp.Expr) -> exp.Expr:
            return exp.Var(this=f"CAST(NULL AS {part.meta['type']})") if "type" in part.meta else part

        if isinstance(node, (*_COMPARISONS, exp.Connector, exp.Not)):
            return "BOOLEAN"
        if isinstance(node, exp.Null):
            return "NULL"
        if self._is_foreign(node):
            return _FOREIGN
        if isinstance(node, exp.Paren):
            return self._kind(node.this)
        with suppress(duckdb.Error, ValueError):
            kind = str(self._duckdb.sql(f"SELECT {node.transform(typed_null).sql('duckdb')}").types[0])
            return "INTEGER" if kind.endswith("INT") else kind.partition("(")[0]
        return ""

    def _sql(self, template: str, *operands: exp.Expr) -> exp.Expr:
        return exp.Var(this=f"({template.format(*(f'({self.spelled(each)})' for each in operands))})")

    def _refuse(self, what: str) -> NoReturn:
        raise UsageError(
            f"--where: {what} might not mean on {self.words.title} what it does in DuckDB. "
            "Filter in --query instead, in the engine's own SQL."
        )

    def _translated(self, node: Any) -> exp.Expr | None:
        if _part_of(node):
            *_, moment = node.iter_expressions()
            extracted = self.words.date_parts.get(_part_of(node), f"EXTRACT({_part_of(node)} FROM {{0}})")
            return self._sql(f"CAST({extracted} AS INTEGER)", moment)
        if isinstance(node, exp.DateTrunc | exp.TimestampTrunc):
            return self._sql(f"DATE_TRUNC('{node.text('unit').lower()}', CAST({{0}} AS TIMESTAMP))", node.this)
        if isinstance(node, exp.Cast):
            return self._cast(node)
        if isinstance(node, _PATTERNS):
            return self._pattern(node)
        return self._number(node) or self._text(node)

    def _is_foreign(self, node: exp.Expr) -> bool:
        """A function that DuckDB lacks can only mean what the engine says."""
        known = "FROM duckdb_functions() WHERE function_name = lower(?)"
        return isinstance(node, exp.Anonymous) and not self._duckdb.execute(known, [node.name]).fetchall()

    def _number(self, node: Any) -> exp.Expr | None:
        words, operands = self.words, list(node.iter_expressions())
        kinds, double = [each.meta.get("kind") for each in operands], f"CAST({{}} AS {words.double})".format
        if isinstance(node, (*_COMPARISONS, exp.Add, exp.Sub, exp.Mul)):
            if isinstance(node, exp.Sub) and kinds == ["DATE", "DATE"]:
                return self._sql(words.days_between, *operands)
            for operand in operands if "FLOAT" in kinds and "DOUBLE" not in kinds else ():
                operand.replace(self._sql("CAST({0} AS REAL)", operand))
        if isinstance(node, exp.Div):
            endless = f"{double('{0}')} * {double(repr('Infinity'))}"
            quotient = f"CASE WHEN {{1}} = 0 THEN {endless} ELSE {double('{0}')} / NULLIF({double('{1}')}, 0) END"
            return self._sql(f"CAST({quotient} AS REAL)" if node.meta["kind"] == "FLOAT" else quotient, *operands)
        if isinstance(node, exp.Mod | exp.IntDiv):
            template = "{0} % {1}" if isinstance(node, exp.Mod) else words.whole_quotient
            return self._sql(template.replace("{1}", "NULLIF({1}, 0)"), *operands)
        if isinstance(node, exp.Greatest | exp.Least):
            return self._sql(f"{node.key}({', '.join(f'{{{at}}}' for at in range(len(operands)))})", *operands)
        if isinstance(node, exp.Round | exp.Floor | exp.Ceil) and kinds[0] in _FLOATS:
            scale = f"1e{operands[1].name if operands[1:] else 0}"
            x = f"({double('{0}')} * {double(scale)})"
            even = words.half_to_even.format(x)
            step = {
                "round": f"CASE WHEN ABS({x} - {even}) = 0.5 THEN {x} + SIGN({x}) / 2 ELSE {even} END",
                "floor": f"CASE WHEN {even} > {x} THEN {even} - 1 ELSE {even} END",
                "ceil": f"CASE WHEN {even} < {x} THEN {even} + 1 ELSE {even} END",
            }
            rounded = f"{step[node.key]} / {double(scale)}"
            return self._sql(f"CAST({rounded} AS REAL)" if kinds[0] == "FLOAT" else rounded, operands[0])
        return None

    def _cast(self, node: exp.Cast) -> exp.Expr | None:
        source, target = node.this.meta["kind"], node.meta["kind"]
        if target == "INTEGER" and source in (*_FLOATS, "DECIMAL", "VARCHAR"):
            whole = self.words.half_to_even if source in _FLOATS else "ROUND(CAST({0} AS DECIMAL(38, 18)))"
            return self._sql(f"CAST({whole} AS BIGINT)", node.this)
        return None

    def _text(self, node: Any) -> exp.Expr | None:
        """DuckDB changes each letter's case by itself, into one letter."""
        operands = list(node.iter_expressions())
        lower = self.words.lower.format("REPLACE(REPLACE({0}, 'Σ', 'σ'), 'İ', 'i')")
        templates = {
            exp.Lower: lower,
            exp.Contains: "POSITION({1} IN {0}) > 0",
            exp.EndsWith: "RIGHT({0}, LENGTH({1})) = {1}",
            exp.Concat: " || ".join(f"COALESCE({{{at}}}, '')" for at in range(len(operands))),
        }
        if type(node) in templates:
            return self._sql(templates[type(node)], *operands)
        if isinstance(node, exp.Like | exp.ILike):
            text, pattern = (self._sql(lower, each) if isinstance(node, exp.ILike) else each for each in operands)
            if not isinstance(node.parent, exp.Escape):  # In DuckDB, a backslash escapes nothing by default.
                pattern = self._sql("REPLACE({0}, CHR(92), CHR(92) || CHR(92))", pattern)
            return exp.Like(this=text, expression=pattern, negate=node.args.get("negate"))
        return None

    def _pattern(self, node: Any) -> exp.Expr:
        text, pattern, *flags = node.iter_expressions()
        if not pattern.is_string or any(flag.name not in ("i", "c") for flag in flags):
            self._refuse("a regular expression that is no plain text, or has a flag other than 'i',")
        end = self.words.end_of_text
        try:
            written = portable(pattern.name, any(flag.name == "i" for flag in flags), end)
        except Unportable as error:
            self._refuse(f"{error} in a regular expression")
        is_whole = not isinstance(node, exp.RegexpLike) or node.args.get("full_match")
        return self._sql(self.words.matches, text, exp.Literal.string(f"^(?:{written}){end}" if is_whole else written))


def _agrees(node: Any) -> bool:
    """Whether it is in a form, and on types, that the engines are shown to agree on."""
    operands = list(node.iter_expressions())
    kinds = [each.meta["kind"] for each in operands]
    if type(node) in _AS_THEY_ARE or node.meta["kind"] == _FOREIGN:
        return True
    if type(node) in _ON_TEXT:
        return set(kinds) == {"VARCHAR"}
    if _part_of(node):
        is_of_clock = _part_of(node) in ("hour", "minute")
        return _part_of(node) in _DATE_PARTS and kinds[-1] in (_MOMENTS - {"DATE"} if is_of_clock else _MOMENTS)
    match node:
        case exp.Literal():  # To PostgreSQL, 1e-1 is exact.
            return node.meta["kind"] != "DOUBLE" or isinstance(node.parent, _COMPARISONS)
        case exp.Not() | exp.And() | exp.Or():
            return set(kinds) <= {"BOOLEAN", "NULL", _FOREIGN}
        case exp.Cast():
            return type(node) is exp.Cast and _cast_agrees(node)
        case exp.Interval():
            return node.name.isdecimal() and node.text("unit").lower().removesuffix("s") in _UNITS - {"quarter"}
        case exp.DateTrunc() | exp.TimestampTrunc():
            return node.text("unit").lower() in _UNITS and node.this.meta["kind"] in _MOMENTS
    if isinstance(node, _COMPARISONS):
        is_ordered = not isinstance(node, _ORDERINGS) or _sorts_alike(operands)
        return _FOREIGN in kinds or (_are_alike(operands) and is_ordered)
    checks = (_choice_agrees, _arithmetic_agrees, _cut_agrees, _window_agrees)
    return any(check(node, operands, kinds) for check in checks)


def _cast_agrees(node: exp.Cast) -> bool:
    target = node.meta["kind"]
    if node.to.expressions and target != "DECIMAL":
        return False
    return node.this.meta["kind"] in _CASTS.get(target, ()) or _is_written_as(node.this, target)


def _choice_agrees(node: Any, operands: list[Any], kinds: list[str]) -> bool:
    match node:
        case exp.If() if isinstance(node.parent, exp.Case) and node.parent.this:
            return _are_one_type([node.parent.this, node.this])
        case exp.If():
            return kinds[0] == "BOOLEAN" and _are_one_type(operands[1:])
        case exp.Case():
            results = [branch.args["true"] for branch in node.args["ifs"]] + [node.args.get("default")]
            return _are_one_type([each for each in results if each])
        case exp.Coalesce() | exp.Nullif():
            return _are_one_type(operands)
        case exp.Greatest() | exp.Least():
            return _are_one_type(operands) and _sorts_alike(operands)
    return False


def _arithmetic_agrees(node: Any, operands: list[Any], kinds: list[str]) -> bool:
    match node:
        case exp.Add() | exp.Sub() if kinds[0] in _MOMENTS:
            is_difference = isinstance(node, exp.Sub) and kinds == ["DATE", "DATE"]
            return is_difference or kinds == ["DATE", "INTEGER"] or isinstance(operands[1], exp.Interval)
        case exp.Add() | exp.Sub() | exp.Mul() | exp.Div() | exp.Neg() | exp.Abs():
            return set(kinds) <= _NUMBERS
        case exp.Mod() | exp.IntDiv():
            return set(kinds) == {"INTEGER"}
        case exp.Round():
            return kinds[0] in _NUMBERS and all(map(_is_count, operands[1:]))
        case exp.Floor() | exp.Ceil():
            return len(kinds) == 1 and kinds[0] in _NUMBERS
    return False


def _cut_agrees(node: Any, operands: list[Any], kinds: list[str]) -> bool:
    match node, operands:
        case exp.Escape(), [like, mark]:  # Spark lets it escape only a wildcard or itself.
            if not (like.expression.is_string and re.fullmatch(r"[!#$^|~\\]", mark.name)):
                return False
            return mark.name not in re.sub(
                f"{re.escape(mark.name)}[%_{re.escape(mark.name)}]", "", like.expression.name
            )
        case exp.Left() | exp.Right(), [_, length]:
            is_plain = _is_count(length)
        case exp.Substring(), [_, start, *lengths]:
            is_plain = _is_count(start, least=1) and all(map(_is_count, lengths))
        case exp.SplitPart(), [_, separator, place]:
            is_plain = separator.is_string and separator.name != "" and _is_count(place, least=1)
        case exp.Trim(), [_, characters]:  # Engines differ on what a space is.
            is_plain = characters.is_string
        case _:
            return False
    return is_plain and kinds[0] == "VARCHAR"


def _window_agrees(node: Any, operands: list[Any], kinds: list[str]) -> bool:
    if not isinstance(node.parent, exp.Window):
        return False
    match node:
        case exp.Count():
            return True
        case exp.RowNumber():
            return bool(node.parent.args.get("order"))
        case exp.Sum():
            return kinds in (["INTEGER"], ["DECIMAL"], ["DOUBLE"])
        case exp.Avg():
            return kinds in (["INTEGER"], ["DOUBLE"])
        case exp.Min() | exp.Max():
            return len(kinds) == 1 and kinds[0] in {*_NUMBERS, *_MOMENTS}
    return False


def _are_alike(operands: list[exp.Expr]) -> bool:
    """Whether they can be compared with no text being converted, other than a plain date or time in quotes."""
    kinds = {each.meta["kind"] for each in operands} - {"NULL"}
    if dated := kinds & _WRITTEN.keys():
        kinds = {each.meta["kind"] for each in operands if not _is_written_as(each, min(dated))} - {"NULL"}
    return any(kinds <= family for family in (_NUMBERS, _MOMENTS, {"VARCHAR"}, {"BOOLEAN"}, {"TIME"}))


def _are_one_type(operands: list[exp.Expr]) -> bool:
    """Engines differ on the type that a FLOAT and another number have in common."""
    kinds = {each.meta["kind"] for each in operands} - {"NULL"}
    return _are_alike(operands) and (len(kinds) <= 1 or kinds <= _NUMBERS - {"FLOAT"} or kinds <= _MOMENTS)


def _sorts_alike(operands: list[exp.Expr]) -> bool:
    """Only text that comes from a text column is free of the database's collation."""

    def is_of_column(node: Any) -> bool:
        if not isinstance(node, exp.Expr) or node.meta["kind"] != "VARCHAR":
            return False
        return isinstance(node, exp.Var) or is_of_column(node.this)

    return any(each.meta["kind"] not in ("VARCHAR", "NULL") or is_of_column(each) for each in operands)


def _is_written_as(node: exp.Expr, kind: str) -> bool:
    return node.is_string and kind in _WRITTEN and re.fullmatch(_WRITTEN[kind], node.name) is not None


def _part_of(node: exp.Expr) -> str:
    """The part of a date that it takes, if it takes one."""
    name = (node.name if isinstance(node, exp.Anonymous | exp.Extract) else node.key).lower()
    part = _PARTS_OF.get(name, name)
    return part if part in _DATE_PARTS or isinstance(node, exp.Extract) else ""


def _described(node: Any) -> str:
    kinds = " and ".join(dict.fromkeys(each.meta["kind"] for each in node.iter_expressions() if each.meta["kind"]))
    if node.find_ancestor(exp.Select):
        return "a subquery"
    if isinstance(node, exp.Cast):
        cast = "a try_cast" if isinstance(node, exp.TryCast) else "a cast"
        return f"{cast} from {node.this.meta['kind']} to {node.meta['kind'] or node.to}"
    if isinstance(node, _COMPARISONS):
        return f"this comparison of {kinds}"
    if isinstance(node, exp.Literal):
        return str(node.sql("duckdb"))
    if isinstance(node, exp.Case | exp.If):
        return "a CASE or if() that mixes these types"
    if type(node) in _SIGNS:
        return f"{_SIGNS[type(node)]} on {kinds}"
    if isinstance(node, exp.Func):
        return f"{node.sql('duckdb').partition('(')[0].lower()}(), as it is used here,"
    return f"this {node.key.upper()}"


def _is_count(node: exp.Expr, least: int = 0) -> bool:
    return (
        node.is_number and node.name.isdecimal() and isinstance(node, exp.Literal) and least <= int(node.name) < 2**30
    )
