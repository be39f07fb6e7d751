"""Rules and itemsets to list: filtered, in a total order, and computed no further than the listing needs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import duckdb

from basketsql.analysis import typed
from basketsql.options.asking import TOTAL, ListingOptions
from basketsql.sqltext import (
    Name,
    Query,
    Raw,
    Relation,
    Table,
    aliased,
    all_of,
    commas,
    expression,
    phrase,
    query,
    row_count,
    select,
)
from basketsql.store.items import ItemFilters
from basketsql.store.measures import COSTLY, KEYS, P_VALUES, SIDES
from basketsql.store.read import Store


@dataclass(frozen=True)
class Listing(ABC):
    store: Store
    rows: Relation
    columns: Sequence[str]
    order: typed.Order
    where: str | None
    known: Sequence[str]
    """The columns that `where` may use."""

    is_counted: bool = False
    """Whether a last column says how many rows there are in all."""

    has_codes: bool = False

    def relation(self, limit: int | None = None) -> duckdb.DuckDBPyRelation:
        if limit is None and not self.is_counted:
            rows: Relation = self.passing([*self.columns, *self.order])
        else:
            rows = self._first(2**61 if limit is None else limit)
        listed = select(rows, [*self.columns, *[TOTAL] * self.is_counted], None, typed.order_by(self.order), limit)
        listed = with_codes(listed, [*self.columns, *[TOTAL] * self.is_counted]) if self.has_codes else listed
        if self.is_counted:  # It is for showing at once, so a fault in `where` is found here.
            with typed.blamed_on_where(self.where, self.known):
                listed = select(self.store.make(listed, "page"))
        return self.bound(listed)

    def bound(self, statement: Query) -> duckdb.DuckDBPyRelation:
        with typed.blamed_on_where(self.where, self.known):
            return self.store.relation(statement)

    @property
    def condition(self) -> typed.Condition:
        return typed.condition(self.store, self.where, self.known)

    def passing(self, columns: Sequence[str]) -> Query:
        """These columns of the rows that pass `where`."""
        condition = self.condition
        return select(self._rows_with([*columns, *condition.columns]), dict.fromkeys(columns), condition.sql)

    @abstractmethod
    def _rows_with(self, columns: Sequence[str]) -> Relation:
        """Every row, with at least these columns."""

    @abstractmethod
    def _first(self, limit: int) -> Relation:
        """Rows that include the first `limit`, with the columns to show and to sort by, and TOTAL."""


class ItemsetListing(Listing):
    def _rows_with(self, columns: Sequence[str]) -> Relation:
        return self.rows

    def _first(self, limit: int) -> Relation:
        return _leading(self.passing(self.known), self.known, self.order, limit, self.is_counted, once=self.is_counted)


class RuleListing(Listing):
    """`rows` has the columns KEYS."""

    def showing(self, *columns: str) -> "RuleListing":
        return replace(self, columns=list(dict.fromkeys([*self.columns, *columns])))

    def _rows_with(self, columns: Sequence[str]) -> Relation:
        return self.store.measures.of(self.rows, columns)

    def _first(self, limit: int) -> Relation:
        """Choose the rules by the columns that decide, then work out the others for those rules alone."""
        wanted = [*self.columns, *self.order]
        deciding = {*self.order, *self.condition.columns}
        if deciding & set(P_VALUES):
            deciding |= set(P_VALUES) & set(wanted)
        carried = [column for column in COSTLY if column in deciding]
        rows = self.passing([*KEYS, *carried, *_numbers(self.order)])
        chosen = _leading(rows, [*KEYS, *carried], self.order, limit, self.is_counted, once=bool(carried or self.where))
        return self.store.measures.of(chosen, [column for column in wanted if column not in carried])


def listing_of(
    store: Store, rows: Table, items: object, filters: ItemFilters, options: ListingOptions, number: str
) -> ItemsetListing:
    """All columns of some rows, by their `number`. The filters apply to the list of names in `items`."""
    names = {"all": list(filters.with_.values()), "none": list(filters.without.values()), "items": items}
    wanted = select(rows, where=phrase("list_has_all($items, $all) AND NOT list_has_any($items, $none)", **names))
    known = store.relation(wanted).columns
    order = typed.then_by(typed.order(options.sort, known), {number: "ASC"})
    is_counted = TOTAL in typed.checked(options.also, (*known, TOTAL))
    return ItemsetListing(store, wanted, known, order, options.where, known, is_counted, options.codes)


def with_codes(rows: Query, columns: Sequence[str]) -> Query:
    """The same rows in the same order, with a column of codes after each column of names."""
    shown: list[object] = []
    for column in columns:
        shown.append(column)
        if column in (*SIDES, "items"):
            codes = expression("analysis/listing:codes", names=Name(column, "source"))
            shown.append(aliased(codes, "codes" if column == "items" else f"{column}_codes"))
        elif column == "item":
            shown.append(aliased(code_of(column), "code"))
    numbered = select(rows, [Raw("*"), Raw("row_number() OVER () AS listed_at")])
    return select(numbered, shown, order=Name("listed_at"))


def code_of(column: str) -> object:
    return phrase("(SELECT min(code) FROM item_names WHERE item = $name)", name=Name(column, "source"))


def among(rows: Relation, column: str, ids: Relation, wanted: bool = True) -> Query:
    """The rows whose column is, or is not, among some ids."""
    is_there = phrase("EXISTS (SELECT 1 FROM $ids AS ids WHERE ids.id = $id)", ids=ids, id=Name(column, "source"))
    return select(rows, where=is_there if wanted else phrase("NOT $is_there", is_there=is_there))


def _numbers(order: typed.Order) -> typed.Order:
    """The order up to its first column of names; or that column, if it comes first."""
    numbers: typed.Order = {}
    for column, direction in order.items():
        if numbers and column in (*SIDES, "items"):
            break
        numbers[column] = direction
    return numbers


def _leading(
    rows: Query, columns: Sequence[str], order: typed.Order, limit: int, counted: bool, once: bool
) -> Relation:
    """`rows` is read twice, so it is stored unless it is cheaper to compute again."""
    keys = _numbers(order)
    pairs = ({"own": Name(key, "ranked"), "theirs": Name(key, "leaders")} for key in keys)
    return query(
        "analysis/listing:leading",
        rows=rows,
        materialized=Raw("MATERIALIZED" if once else "NOT MATERIALIZED"),
        keys=commas(map(Name, keys)),
        sorting=typed.order_by(keys),
        most=limit,
        columns=commas(map(Name, columns)),
        total=row_count(Table("ranked")) if counted else None,
        ties=all_of(phrase("$own IS NOT DISTINCT FROM $theirs", **pair) for pair in pairs),
    )
