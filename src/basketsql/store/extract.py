"""Copies some of a result's baskets into a new database, for a run that mines those alone."""

from collections.abc import Mapping
from pathlib import Path

from basketsql.engines import tuning
from basketsql.sqltext import Query, Relation, Table, render, select
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.read import Store


def extract_baskets(store: Store, file: Path, baskets: Query) -> None:
    """`baskets` are rows of `basket_items`. The tables of their items go with them."""
    small = ["item_names", "spellings", *(["item_facts"] if store.run.item_columns else [])]
    extract(store, file, {BASKET_ITEMS.name: baskets, **{name: Table(name) for name in small}})


def extract(store: Store, file: Path, tables: Mapping[str, Relation]) -> None:
    store.execute("attach", f"ATTACH {render(str(file))} AS extract ({tuning.BUILDING})")
    try:
        for name, rows in tables.items():
            store.make(select(rows), Table(name, "extract"))
        store.execute("attach", "CHECKPOINT extract")
    finally:
        store.execute("attach", "DETACH extract")
