"""DuckDB's SQL, as PostgreSQL needs it."""

from sqlglot import exp

from basketsql.engines.dialects import COMMON, Translated, anchored, call, cast, text
from basketsql.engines.filter_translation import Spelling


def _row_id(node: exp.Column) -> exp.Expr | None:
    if node.name != "rowid":
        return None
    return exp.Paren(this=exp.Sub(this=exp.Window(this=exp.RowNumber()), expression=exp.Literal.number(1)))


def _distinct_list(node: exp.ArrayDistinct) -> exp.Expr:
    return call("ARRAY", exp.select(call("UNNEST", node.this)).distinct())


def _list_of_null(node: exp.Array) -> exp.Expr | None:
    """ARRAY[NULL] is of text, while a literal takes the type of the list beside it."""
    return text("{NULL}") if node.expressions == [exp.Null()] else None


def _named_function(node: exp.Anonymous) -> exp.Expr | None:
    match node.name.lower():
        case "bit_count":
            return call("BIT_COUNT", cast(node.expressions[0], "BIT(64)"))
        case "hash":
            return call("HASHTEXT", call("CONCAT", *node.expressions))
    return None


class PostgresDialect(Translated):
    name = "postgres"
    in_files = {
        **COMMON,
        exp.RegexpFullMatch: lambda node: exp.RegexpLike(this=node.this, expression=anchored(node.expression, "$")),
        exp.Split: lambda node: call("STRING_TO_ARRAY", node.this, node.expression),
        exp.Contains: lambda node: exp.Paren(this=call("STRPOS", node.this, node.expression) > 0),
        exp.Column: _row_id,
        exp.Length: lambda node: call("CARDINALITY", node.this),
        exp.ArrayDistinct: _distinct_list,
        exp.Array: _list_of_null,
        exp.Anonymous: _named_function,
    }
    in_filters = Spelling(
        title="PostgreSQL",
        double="FLOAT8",
        half_to_even="ROUND({0})",
        whole_quotient="{0} / {1}",
        days_between="{0} - {1}",
        date_parts={},
        has_times=True,
        lower='LOWER(({0}) COLLATE "und-x-icu") COLLATE "C"',  # Under "C", only A to Z have a case.
        matches="{0} ~ {1}",
        end_of_text="$",
    )

    def array(self, elements: str) -> str:
        return f"ARRAY[{elements}]"


POSTGRES = PostgresDialect()
