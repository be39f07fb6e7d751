"""Copies a result's baskets into a new database, for a run that mines them again."""

from collections.abc import Mapping
from pathlib import Path

from basketsql.engines import tuning
from basketsql.sqltext import Query, Table, render, select
from basketsql.store.dataset import BASKET_ITEMS, RETURNED_LINES
from basketsql.store.read import Store

PREFIX = "earlier_"
"""Of the small tables, which the new run takes over and drops."""


def extract(
    store: Store, file: Path, baskets: Query, more: Mapping[str, Query] | None = None, is_whole: bool = False
) -> None:
    """`baskets` are rows of `basket_items`. `more` are further tables to make. The returns go with a whole copy."""
    small = ["item_names", "spellings", *["item_facts"] * bool(store.run.item_columns)]
    tables = {BASKET_ITEMS.name: baskets, **{PREFIX + name: select(Table(name)) for name in small}, **(more or {})}
    if is_whole and "line_quantities" in store.relation(baskets).columns:
        tables[RETURNED_LINES.name] = select(RETURNED_LINES)
    store.execute("attach", f"ATTACH {render(str(file))} AS extract ({tuning.BUILDING})")
    try:
        for name, rows in tables.items():
            store.make(rows, Table(name, "extract"))
        store.execute("attach", "CHECKPOINT extract")
    finally:
        store.execute("attach", "DETACH extract")
