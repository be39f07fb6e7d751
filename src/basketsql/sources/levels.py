"""A result's baskets at the level of a kept column, such as the category: see sql/load/levels.sql."""

from dataclasses import replace

from basketsql.engines.sqlfile import SqlFile
from basketsql.engines.steps import Local
from basketsql.errors import InputError
from basketsql.sources.dictionary import Spellings, spellings_of
from basketsql.sources.facts import UNSETTLED, with_commonest
from basketsql.sources.fields import TEXT, Field, value
from basketsql.sources.lines import Accounting, Loaded, Shape
from basketsql.sources.notes import Notes
from basketsql.sqltext import Name, Table, commas, select
from basketsql.store.dataset import RETURNED_LINES, Dataset, grouped, line_values, of_each_line
from basketsql.words import counted

PRODUCTS = Table("product_baskets", "scratch")
"""Where the stored baskets wait, with their values netted, if the new ones are to be stored."""


def at_level(local: Local, loaded: Loaded, name: str, item_case: str, into: Table | None) -> Loaded:
    """`name` is the source's, for a fact about the items. A basket whose items all lack it is dropped."""
    old, notes = loaded.dataset, loaded.notes
    level = next(column for column, own in old.item_facts.items() if own == name)
    dates = [column for column in local.types(old.baskets) if column.startswith(UNSETTLED)]
    columns, has_values = [*old.keys, *old.basket_facts, *dates], old.has_values and bool(into)
    sql = SqlFile(local, "load/levels", baskets=old.baskets, facts=old.facts_of_items)
    sql.let(columns=commas(map(Name, columns)), line_values=line_values(has_values))
    sql.make("products", level=value("text", value=Name(level, "facts")))
    tally = sql.make("tally")
    if not tally.rows:
        raise InputError(f"--item: no item of this result has a value of {name!r}.")

    shape = Shape(keys=[], item=Field(name, TEXT, level))
    dictionary = Spellings(local, tally, shape, item_case, notes).dictionary([])
    sql.let(ids=dictionary.ids)
    new_ids, values = sql.make("new_ids"), {"line_values": of_each_line("value")} if has_values else {}
    baskets = local.make(grouped(sql.query("kept_lines"), new_ids, columns, values), into or "basket_items")
    for table in (PRODUCTS, RETURNED_LINES):  # The values have been netted, and no export will be added.
        local.engine.fetch(f"DROP TABLE IF EXISTS {local.render(table)}")
    dataset = replace(
        old,
        baskets=baskets,
        items=dictionary.items,
        spellings=local.make(spellings_of(tally, dictionary.ids, shape)),
        recognised={option: given for option, given in old.recognised.items() if option not in ("item", "label")},
        inexact=f"holds another result's baskets at the level of {name}",
    )
    items, lines = sql.row("without_value")
    if items:
        notes.append(f"Dropped {counted(items, 'item')} with no {name}, on {counted(lines, 'line')}.")
    lost = lines if loaded.layout == "long" else old.baskets.rows - baskets.rows
    return replace(
        loaded,
        dataset=_with_coarser_facts(local, sql, dataset, level, notes),
        accounting=_without(loaded.accounting, lost),
        chosen=f"{loaded.chosen}; mined at the level of {name}",
    )


def _with_coarser_facts(local: Local, sql: SqlFile, dataset: Dataset, level: str, notes: Notes) -> Dataset:
    """A column that has more values than there are new items is finer, and is left behind."""
    facts, kept = local.make(select(dataset.items, ["item_id"]), "facts_of_items"), {}
    for column, name in dataset.item_facts.items():
        own = Name(column, "products")
        if column != level and sql.row("distinct_values", fact=own)[0] <= dataset.items.rows:
            facts = with_commonest(local, facts, dataset.items, column, name, sql.query("values", fact=own), notes)
            kept[column] = name
    return replace(dataset, item_facts=kept, facts_of_items=facts if kept else None)


def _without(before: Accounting, lines: int) -> Accounting:
    dropped = {"no item": before.dropped.get("no item", 0) + lines} if lines else {}
    return Accounting(before.lines_read, before.lines_used - lines, before.dropped | dropped)
