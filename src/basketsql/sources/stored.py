"""A result's baskets as a source. store/extract.py has copied them into the database that is being built."""

from dataclasses import dataclass

from basketsql.engines.steps import Local
from basketsql.sources.lines import Accounting
from basketsql.sources.load import Loaded
from basketsql.sources.notes import Notes
from basketsql.sqltext import Table, row_count, select
from basketsql.store.dataset import BASKET_ITEMS, Dataset
from basketsql.store.extract import PREFIX
from basketsql.store.schema import Run


@dataclass(frozen=True)
class Extracted:
    run: Run


def restored(local: Local, run: Run) -> Loaded:
    def taken(name: str) -> Table:
        table = local.make(select(Table(PREFIX + name)), PREFIX + name)
        local.engine.drop(f"result.{PREFIX}{name}")
        return table

    columns = local.fetch(select(taken("stored_columns")))
    keys, of_baskets, of_items = (
        {stored: name for kind, stored, name in columns if kind == wanted} for wanted in ("key", "basket", "item")
    )
    dataset = Dataset(
        Table(BASKET_ITEMS.name, rows=local.row(row_count(BASKET_ITEMS))[0]),
        keys,
        taken("item_names"),
        taken("spellings"),
        has_values=run.holds_values,
        basket_facts=of_baskets,
        item_facts=of_items,
        facts_of_items=taken("item_facts") if of_items else None,
        files=local.fetch(select(taken("files"))),
    )
    return Loaded(
        dataset, Accounting(run.lines_read, run.lines_used, run.dropped), run.layout, run.columns_chosen, Notes()
    )
