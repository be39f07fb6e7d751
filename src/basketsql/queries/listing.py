"""--where, --sort, --limit and --codes, for any rows: see sql/queries/listing.sql."""

from collections.abc import Sequence
from dataclasses import dataclass

from basketsql.options import kinds
from basketsql.options.kinds import Clauses, Count, Items, Listener, Option, Options, Switch
from basketsql.queries import user_sql
from basketsql.queries.context import Context
from basketsql.queries.user_sql import Order
from basketsql.sqltext import Name, Query, Raw, Relation, aliased, all_of, commas, expression, query, row_count, select

TOTAL = "total_rows"


@dataclass(kw_only=True, repr=False, eq=False)
class CodeOptions(Options):
    codes: Switch = kinds.switch("Add the items' codes beside their names.")


@dataclass(kw_only=True, repr=False, eq=False)
class ListingOptions(CodeOptions):
    where: Clauses = kinds.conditions("Only rows that pass, such as 'support_count >= 20'. Repeats.")
    sort: Option[str | Sequence[str] | None, str | None] = Option(
        "Best first; add asc or desc to choose, and commas for several.",
        "COLUMN",
        lambda value, option: value if isinstance(value, str) else ",".join(value),
    )
    limit: Count = kinds.count("N", "The first N rows.", least=0)
    also: Option[Items, tuple[str, ...]] = Option(
        f"Further columns to list. {TOTAL} is the number of rows before the limit.",
        check=lambda value, option: kinds.item_names(value),
        default=(),
        python_only=True,
    )
    on_note: Listener = kinds.python(
        "Called with each remark on the rows, such as that an item was too rare to be mined."
    )


@dataclass(frozen=True)
class Listing:
    context: Context
    rows: Relation
    columns: Sequence[str]
    order: Order
    where: user_sql.Condition
    is_counted: bool = False
    """Whether a last column says how many rows there are in all."""

    has_codes: bool = False

    def statement(self, limit: int | None = None) -> Query:
        is_whole = limit is None and not self.is_counted
        rows = self.passing([*self.columns, *self.order]) if is_whole else self.first(2**61 if limit is None else limit)
        columns = [*self.columns, TOTAL] if self.is_counted else self.columns
        order = user_sql.order_by(self.order)
        shown = query("queries/listing:sorted", rows=rows, columns=commas(map(Name, columns)), order=order, limit=limit)
        if self.has_codes:
            shown = with_codes(self.context, shown, columns)
        # Counted rows are for showing at once, so a fault in `where` is found here.
        return select(self.context.make(shown, "page")) if self.is_counted else shown

    def passing(self, columns: Sequence[str]) -> Query:
        """These columns of the rows that pass `where`."""
        rows, shown = self.rows_with([*columns, *self.where.columns]), commas(map(Name, dict.fromkeys(columns)))
        return query("queries/listing:passing", rows=rows, columns=shown, condition=self.where.sql)

    def rows_with(self, columns: Sequence[str]) -> Relation:
        """Every row, with at least these columns."""
        return self.rows

    def first(self, limit: int) -> Relation:
        """Rows that include the first `limit`, with the columns to show and to sort by, and TOTAL."""
        columns = list(dict.fromkeys([*self.columns, *self.order]))
        return self.leading(self.passing(columns), columns, limit, is_costly=self.is_counted)

    @property
    def deciding(self) -> Order:
        """The order up to its first set of names; or that column, if it comes first."""
        numbers: Order = {}
        for column, direction in self.order.items():
            if numbers and column in self.context.columns and self.context.columns[column].is_set:
                break
            numbers[column] = direction
        return numbers

    def leading(self, rows: Query, columns: Sequence[str], limit: int, is_costly: bool) -> Query:
        """`rows` is read twice, so it is stored if it is costly to compute."""
        keys = self.deciding
        return query(
            "queries/listing:leading",
            rows=rows,
            materialized=Raw("MATERIALIZED" if is_costly else "NOT MATERIALIZED"),
            keys=commas(map(Name, keys)),
            sorting=user_sql.order_by(keys),
            most=limit,
            columns=commas(map(Name, columns)),
            total=row_count(Name("ranked")) if self.is_counted else None,
            ties=all_of(
                expression("queries/listing:tie", own=Name(key, "ranked"), theirs=Name(key, "leaders")) for key in keys
            ),
        )


def listed(
    context: Context, rows: Relation, options: ListingOptions, order: Order, hidden: Sequence[str] = ()
) -> Query:
    """The rows as the options ask for them. `order` must tell all rows apart; its `hidden` columns are not listed."""
    known = [column for column in context.types(rows) if column not in hidden]
    order = user_sql.then_by(user_sql.order(options.sort, known, context.columns), order)
    is_counted = TOTAL in user_sql.checked(options.also, (*known, TOTAL))
    where = context.condition(options.where, known)
    return Listing(context, rows, known, order, where, is_counted, options.codes).statement(options.limit)


def with_codes(context: Context, rows: Query, columns: Sequence[str]) -> Query:
    """The same rows in the same order, with a column of codes after each column of names."""
    shown: list[object] = []
    for name in columns:
        shown.append(Name(name))
        if (column := context.columns.get(name)) and column.codes and column.codes not in columns:
            codes = expression(f"queries/listing:{'codes' if column.is_set else 'code'}", names=Name(name, "numbered"))
            shown.append(aliased(codes, column.codes))
    return query("queries/listing:with_codes", rows=rows, columns=commas(shown))
