"""Gives a user's filter the meaning in a warehouse that it has in DuckDB, or refuses it.

Engines differ on rounding, on division, on letter case and much else. So only what is listed here is translated, and
tests/engines/test_filters.py runs all of it on every engine. DuckDB says which type each operand has.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

import duckdb
from sqlglot import exp

from basketsql.engines.duckdb import SETTINGS
from basketsql.engines.patterns import Unportable, portable
from basketsql.errors import UsageError

_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In, exp.Between)
_AS_THEY_ARE = (
    *(exp.Var, exp.Literal, exp.Boolean, exp.Null, exp.Paren, exp.DataType, exp.DataTypeParam, exp.Interval, exp.Star),
    *(exp.Not, exp.And, exp.Or, exp.Is, exp.Case, exp.If, exp.Coalesce, exp.Nullif, exp.Neg, exp.Abs, exp.Escape),
    *(exp.Length, exp.Replace, exp.StartsWith, exp.DPipe, exp.Trim, exp.StrPosition, exp.Tuple),
    *(exp.Window, exp.Count, exp.Sum, exp.Min, exp.Max, exp.Avg, exp.RowNumber, exp.Order, exp.Ordered),
    *(exp.Subquery, exp.Select, exp.From, exp.Where, exp.Table, exp.TableAlias, exp.Column, exp.Identifier),
)
_DATE_PARTS = {"year", "quarter", "month", "week", "day", "hour", "minute", "dow", "isodow", "doy"}
_PARTS_OF = {
    "dayofweek": "dow",
    "dayofweekiso": "isodow",
    "dayofyear": "doy",
    "dayofmonth": "day",
    "weekofyear": "week",
}
_FLOATS = ("FLOAT", "DOUBLE")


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

    in_any_alphabet: str
    """Applies the function {1}, LOWER or UPPER, to all letters."""

    matches: str
    end_of_text: str


class Faithful:
    def __init__(self, spelling: Spelling, spelled: Any) -> None:
        """`spelled` turns a tree into the engine's text."""
        self.words, self.spelled = spelling, spelled

    def of(self, tree: exp.Expr) -> exp.Expr:
        """Each column is a Var, with its type in `meta`."""
        nodes = list(tree.walk())
        for node in nodes:
            node.meta["kind"], node.meta["written"] = self._kind(node), node.copy()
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
        with suppress(duckdb.Error, ValueError):
            kind = str(self._duckdb.sql(f"SELECT {node.transform(typed_null).sql('duckdb')}").types[0])
            return "INTEGER" if kind.endswith("INT") else kind.partition("(")[0]
        return ""

    def _sql(self, template: str, *operands: exp.Expr) -> exp.Expr:
        return exp.Var(this=f"({template.format(*(f'({self.spelled(each)})' for each in operands))})")

    def _refuse(self, what: str) -> NoReturn:
        raise UsageError(
            f"--where: {what} would not mean on {self.words.title} what it does in DuckDB. "
            "Filter in --query instead, in the engine's own SQL."
        )

    def _translated(self, node: Any) -> exp.Expr | None:
        name = (node.name if isinstance(node, exp.Anonymous) else node.key).lower()
        if isinstance(node, exp.Extract) or _PARTS_OF.get(name, name) in _DATE_PARTS:
            return self._date_part(node, name)
        for translate in (self._number, self._text, self._pattern):
            if (other := translate(node)) is not None:
                return None if other is node else other
        if type(node) is exp.Cast:
            return self._cast(node)
        if isinstance(node, exp.DateTrunc | exp.TimestampTrunc) and (unit := node.text("unit").lower()) in _DATE_PARTS:
            return self._sql(f"DATE_TRUNC('{unit}', CAST({{0}} AS TIMESTAMP))", node.this)
        if type(node) not in _AS_THEY_ARE and not self._is_foreign(node):
            written = node.meta["written"].sql("duckdb")
            self._refuse(f"{written.partition('(')[0].lower()}()" if isinstance(node, exp.Func) else node.key)
        return None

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
            return node
        if isinstance(node, exp.Div) and "" not in kinds:
            endless = f"{double('{0}')} * {double(repr('Infinity'))}"
            quotient = f"CASE WHEN {{1}} = 0 THEN {endless} ELSE {double('{0}')} / NULLIF({double('{1}')}, 0) END"
            return self._sql(f"CAST({quotient} AS REAL)" if node.meta["kind"] == "FLOAT" else quotient, *operands)
        if isinstance(node, exp.Mod | exp.IntDiv):
            if kinds != ["INTEGER", "INTEGER"]:
                self._refuse(f"{'%' if isinstance(node, exp.Mod) else '//'} on fractional numbers")
            template = "{0} % {1}" if isinstance(node, exp.Mod) else words.whole_quotient
            return self._sql(template.replace("{1}", "NULLIF({1}, 0)"), *operands)
        if isinstance(node, exp.Greatest | exp.Least):
            return self._sql(f"{node.key}({', '.join(f'{{{at}}}' for at in range(len(operands)))})", *operands)
        if isinstance(node, exp.Round | exp.Floor | exp.Ceil) and kinds[0] and all(map(_is_count, operands[1:])):
            if kinds[0] not in _FLOATS:
                return node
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
        exact = ("INTEGER", "DECIMAL")
        if target == "INTEGER" and source in (*_FLOATS, "DECIMAL", "VARCHAR"):
            whole = self.words.half_to_even if source in _FLOATS else "ROUND(CAST({0} AS DECIMAL(38, 18)))"
            return self._sql(f"CAST({whole} AS BIGINT)", node.this)
        if target == "TIME" and source in ("VARCHAR", "TIME"):
            return self._sql("CAST({0} AS TIME)", node.this)
        sources = {
            "INTEGER": ("BOOLEAN",),
            "DECIMAL": exact,
            **dict.fromkeys(_FLOATS, (*exact, *_FLOATS, "VARCHAR")),
            "VARCHAR": ("INTEGER", "DATE"),
            "DATE": ("TIMESTAMP", "TIMESTAMP WITH TIME ZONE"),
            "TIMESTAMP": ("DATE", "TIMESTAMP WITH TIME ZONE"),
        }
        if not (source == target or source in sources.get(target, ()) or node.this.is_string or not source):
            self._refuse(f"a cast from {source} to {target or node.to}")
        return None

    def _text(self, node: Any) -> exp.Expr | None:
        """DuckDB changes each letter's case by itself, into one letter."""
        operands = list(node.iter_expressions())
        lower = self.words.in_any_alphabet.format("REPLACE(REPLACE({0}, 'Σ', 'σ'), 'İ', 'i')", "LOWER")
        upper = self.words.in_any_alphabet.format("REPLACE({0}, 'ß', 'ẞ')", "UPPER")
        templates = {
            exp.Lower: lower,
            exp.Upper: upper,
            exp.Contains: "POSITION({1} IN {0}) > 0",
            exp.EndsWith: "RIGHT({0}, LENGTH({1})) = {1}",
            exp.Concat: " || ".join(f"COALESCE({{{at}}}, '')" for at in range(len(operands))),
        }
        if type(node) in templates and {each.meta["kind"] for each in operands} == {"VARCHAR"}:
            return self._sql(templates[type(node)], *operands)
        if isinstance(node, exp.Like | exp.ILike):
            text, pattern = (self._sql(lower, each) if isinstance(node, exp.ILike) else each for each in operands)
            if not isinstance(node.parent, exp.Escape):  # In DuckDB, a backslash escapes nothing by default.
                pattern = self._sql("REPLACE({0}, CHR(92), CHR(92) || CHR(92))", pattern)
            return exp.Like(this=text, expression=pattern, negate=node.args.get("negate"))
        places = operands[2:] if isinstance(node, exp.SplitPart) else operands[1:]
        if isinstance(node, exp.Left | exp.Right | exp.Substring | exp.SplitPart) and all(map(_is_count, places)):
            return node
        return None

    def _pattern(self, node: Any) -> exp.Expr | None:
        if not isinstance(node, exp.RegexpLike | exp.RegexpFullMatch | exp.SimilarTo):
            return None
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

    def _date_part(self, node: Any, name: str) -> exp.Expr:
        *_, moment = node.iter_expressions()
        part = node.name.lower() if isinstance(node, exp.Extract) else name
        if (part := _PARTS_OF.get(part, part)) not in _DATE_PARTS:
            self._refuse(f"the {part} of a date")
        extracted = self.words.date_parts.get(part, f"EXTRACT({part} FROM {{0}})")
        return self._sql(f"CAST({extracted} AS INTEGER)", moment)


def _is_count(node: exp.Expr) -> bool:
    return isinstance(node, exp.Literal) and node.name.isdecimal()
