"""A result's baskets as a source: as they were read, before credit notes came off their values."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from basketsql.engines.base import Row
from basketsql.engines.steps import Local
from basketsql.sources.credits import store_baskets
from basketsql.sources.earlier import Earlier
from basketsql.sources.facts import UNSETTLED
from basketsql.sources.lines import LISTS, REPLACED, RETURNED, USED, Accounting, Loaded, account, dropped_as
from basketsql.sources.notes import Notes, private
from basketsql.sqltext import (
    Name,
    Query,
    Raw,
    Relation,
    Table,
    aliased,
    commas,
    phrase,
    query,
    render,
    row_count,
    select,
)
from basketsql.store.dataset import BASKET_ITEMS, DATE, ITEM_NAMES, RETURNED_LINES, Dataset
from basketsql.store.schema import REASONS

EARLIER = "earlier"
AS_EARLIER = f"AS {EARLIER} (READ_ONLY)"
"""The end of the statement that attaches the earlier result."""


@dataclass(frozen=True)
class Stored:
    baskets: Relation
    returned: Relation | None
    spellings: Relation
    reading: dict[str, Any]
    """Fields of its Dataset."""

    verdicts: list[Row]
    """Of its lines, before returns were netted."""


def attach(local: Local, earlier: Earlier) -> None:
    local.execute("attach", f"ATTACH {render(str(earlier.baskets_file.absolute()))} {AS_EARLIER}")


@contextmanager
def attached(local: Local, earlier: Earlier) -> Iterator[None]:
    attach(local, earlier)
    yield
    local.engine.fetch(f"DETACH {EARLIER}")


def restored(local: Local, earlier: Earlier, into: Table | None, date_order: str | None) -> Loaded:
    """The stored baskets, with none added. Those that go `into` no result are mined where they lie."""
    run, notes = earlier.run, Notes()
    attach(local, earlier)
    stored = as_read(local, earlier, date_order)
    count, lines = local.row(query("load/stored:totals", baskets=stored.baskets))
    dataset = Dataset(
        baskets=Table(BASKET_ITEMS.name, EARLIER, count),
        items=Table(ITEM_NAMES.name, EARLIER, run.last_item),
        spellings=Table("spellings", EARLIER),
        has_values=run.holds_values,
        facts_of_items=Table("item_facts", EARLIER) if run.item_columns else None,
        files=earlier.files,
        **stored.reading,
    )
    if into:
        with local.leaving():
            dataset = store_baskets(local, dataset, stored.baskets, stored.returned, into, notes)
    elif stored.reading != earlier.reading:
        dataset = replace(dataset, baskets=local.make(select(stored.baskets), "basket_items"))
    accounting = account([*stored.verdicts, *netted(local, stored.returned or run.lines_returned)])
    if earlier.pick:
        used = lines if run.layout == "long" else count
        accounting = Accounting(
            run.lines_read, used, run.dropped | {"filtered": run.lines_filtered + run.lines_used - used}
        )
        dataset = replace(dataset, inexact="holds picked baskets")
        notes.append(f"Picked {count:,} of the {run.baskets:,} stored baskets{private(f', where {earlier.pick}')}.")
    return Loaded(dataset, accounting, run.layout, run.columns_chosen, notes)


def as_read(local: Local, earlier: Earlier, date_order: str | None) -> Stored:
    """Picked baskets come without the returns, so they keep their netted values."""
    run = earlier.run
    tables = {name for _, name in local.fetch(query("load/files:tables", database=EARLIER))}
    verdicts = [
        (reason.verdict, getattr(run, column)) for column, reason in REASONS.items() if reason.verdict != RETURNED
    ]
    stored = Stored(
        Table(BASKET_ITEMS.name, EARLIER),
        Table(RETURNED_LINES.name, EARLIER) if RETURNED_LINES.name in tables else None,
        Table("spellings", EARLIER),
        earlier.reading,
        [(USED, run.lines_used + run.lines_returned), *verdicts],
    )
    columns = local.types(stored.baskets)
    if "line_files" in columns:
        stored = _without_copies(local, stored)
    if "values_as_read" in columns and stored.returned:
        values = {"line_values": Raw("coalesce(values_as_read, line_values)")}
        stored = replace(stored, baskets=changed(local, stored.baskets, values, without=["values_as_read"]))
    settled = f"{UNSETTLED}{date_order}"
    return _dated(local, stored, settled) if settled in columns else stored


def netted(local: Local, returned: Relation | int) -> list[Row]:
    """The verdicts that turn some used lines into returned ones."""
    lines = returned if isinstance(returned, int) else local.row(row_count(returned))[0]
    return dropped_as(RETURNED, lines)


def changed(local: Local, rows: Relation, values: Mapping[str, object], without: Collection[str] = ()) -> Query:
    """The rows, with these values in place of their columns or after them."""
    columns: dict[str, object] = {column: Name(column) for column in local.types(rows) if column not in without}
    return select(rows, [aliased(value, column) for column, value in {**columns, **values}.items()])


def _dated(local: Local, stored: Stored, reading: str) -> Stored:
    """The order of day and month has been settled, so one of the readings that were stored is the date."""

    def settled(rows: Relation) -> Query:
        columns = local.types(rows)
        dates = [Name(column) for column in (DATE, reading) if column in columns]
        date = phrase("CAST(coalesce($dates, NULL) AS TIMESTAMP)", dates=commas(dates or [None]))
        return changed(local, rows, {DATE: date}, [column for column in columns if column.startswith(UNSETTLED)])

    facts = stored.reading["basket_facts"] | {DATE: stored.reading["unsettled_date"]}
    return replace(
        stored,
        baskets=settled(stored.baskets),
        returned=stored.returned and settled(stored.returned),
        reading=stored.reading | {"basket_facts": facts, "unsettled_date": None},
    )


def _without_copies(local: Local, stored: Stored) -> Stored:
    """Format 2 stored the lines of a basket once for each file that held it."""
    keys, columns = list(stored.reading["keys"]), local.types(stored.baskets)
    nothing = [*keys, *(aliased(None, name) for name in ("file", "spelling", "quantity"))]
    given = {"keys": commas(map(Name, keys)), "returned": stored.returned or select(stored.baskets, nothing, False)}
    quantities = Name("line_quantities") if "line_quantities" in columns else phrase("CAST([] AS DOUBLE[])")
    copies = local.make(query("store/format_2:copies", **given, baskets=stored.baskets, quantities=quantities))
    lists = [
        aliased(phrase("coalesce(list_where($all, is_kept), $all)", all=Name(column)), column)
        for column in ("line_items", *LISTS.values())
        if column in columns
    ]
    once = query("store/format_2:once", keys=given["keys"], baskets=stored.baskets, copies=copies, lists=commas(lists))
    (lines,) = local.row(select(copies, [Raw("coalesce(sum(lines), 0)")]))
    return replace(
        stored,
        baskets=changed(local, once, {}, without=["line_files"]),
        returned=stored.returned and query("store/format_2:returned_once", **given, copies=copies),
        verdicts=[*stored.verdicts, *dropped_as(REPLACED, lines)],
    )
