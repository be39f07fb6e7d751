"""DuckDB's SQL, as Spark needs it. Nothing that grows with the baskets may go through one partition."""

import re

from sqlglot import exp

from basketsql.engines.dialects import COMMON, Translated, anchored, call, cast
from basketsql.engines.filter_translation import Spelling

_ROW_ID = "MONOTONICALLY_INCREASING_ID"
"""Unique, and without gaps inside a partition."""


def _any_numbering(node: exp.Window) -> exp.Expr | None:
    is_bare = not (node.args.get("order") or node.args.get("partition_by"))
    return call(_ROW_ID) if is_bare and isinstance(node.this, exp.RowNumber) else None


def _byte_for_byte(node: exp.Collate) -> exp.Expr:
    exact = "STRING COLLATE UTF8_BINARY"
    return cast(node.this.this, f"ARRAY<{exact}>" if node.this.to.is_type("array") else exact)


def _select(node: exp.Select) -> None:
    _sort_within_partitions(node)
    _join_within_blocks(node)


def _sort_within_partitions(node: exp.Select) -> None:
    """An order by something that is not selected only brings like rows together."""
    order = node.args.get("order")
    if order and order.find(exp.AggFunc) and not node.args.get("limit"):
        keys = [exp.alias_(each.this, f"sort_{at}") for at, each in enumerate(order.pop().expressions)]
        names = node.named_selects
        inner = node.copy().select(*keys, copy=False)
        node.args.clear()
        node.select(*names, copy=False).from_(inner.subquery("unsorted"), copy=False)
        node.sort_by(*(key.alias for key in keys), copy=False)


def _join_within_blocks(node: exp.Select) -> None:
    """Shuffle bitmaps by their block, before the join with the candidates multiplies them."""
    for join in node.args.get("joins") or ():
        for equality in join.find_all(exp.EQ):
            if equality.left.name == equality.right.name == "block":
                sides = {equality.left.table, equality.right.table}
                for table in [table for table in node.find_all(exp.Table) if table.alias in sides]:
                    alias = table.args["alias"].pop()
                    rows = exp.select("*").from_(table.copy()).hint(call("REPARTITION", exp.column("block")))
                    table.replace(exp.Subquery(this=rows, alias=alias))
                node.hint(call("SHUFFLE_HASH", exp.column(join.alias_or_name)), copy=False)


class SparkDialect(Translated):
    name = "spark"
    in_files = {
        **COMMON,
        exp.RegexpFullMatch: lambda node: exp.RegexpLike(this=node.this, expression=anchored(node.expression, r"\z")),
        exp.Select: _select,
        exp.Column: lambda node: call(_ROW_ID) if node.name == "rowid" else None,
        exp.Window: _any_numbering,
        exp.Length: lambda node: call("ARRAY_SIZE", node.this),
        exp.ArrayDistinct: lambda node: call("ARRAY_DISTINCT", node.this),
        exp.Bracket: lambda node: call("ELEMENT_AT", node.this, cast(node.expressions[0], "INT")),
        exp.Collate: _byte_for_byte,
    }
    in_filters = Spelling(
        title="Spark",
        double="DOUBLE",
        half_to_even="RINT({0})",
        whole_quotient="{0} DIV {1}",
        days_between="DATEDIFF({0}, {1})",
        date_parts={"dow": "DAYOFWEEK({0}) - 1", "isodow": "WEEKDAY({0}) + 1"},
        has_times=False,
        lower="LOWER({0})",
        matches="{0} RLIKE {1}",
        end_of_text=r"\z",
    )

    def identifier(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def string(self, text: str) -> str:
        """Spark would read \\v and \\f as letters, and fill in ${...}."""
        return "'" + re.sub(r"[\x00-\x1f'\\]|\$(?=\{)", lambda found: f"\\u{ord(found[0]):04x}", text) + "'"

    def array(self, elements: str) -> str:
        return f"ARRAY({elements})"


SPARK = SparkDialect()
