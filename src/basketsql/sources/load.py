"""The whole way from sources to baskets and items, on any engine: read, shape, overlaps, returns, group.

Lines are shaped, tallied and grouped where they are. Only their distinct spellings come to the local DuckDB.
"""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from basketsql.engines.site import Site
from basketsql.errors import EngineError, InputError
from basketsql.options.reading import SourceOptions
from basketsql.sources.credits import store_baskets
from basketsql.sources.dictionary import Dictionary, spellings_of
from basketsql.sources.exports import respelled
from basketsql.sources.facts import settle, varying, with_commonest
from basketsql.sources.keys import check_intact
from basketsql.sources.lines import EMPTY, SKIPPED, Lines, Loaded, Shape, account, are_scattered, shape_lines, tally_of
from basketsql.sources.locate import Sources
from basketsql.sources.lookup import open_lookups
from basketsql.sources.naming import InWarehouse
from basketsql.sources.notes import Notes
from basketsql.sources.overlap import Overlap
from basketsql.sources.parts import Part
from basketsql.sources.readers.opening import open_parts
from basketsql.sources.readers.warehouse import named_part
from basketsql.sources.returns import without_returns
from basketsql.sources.selection import Selection
from basketsql.sqltext import Name, Query, Relation, Table, aliased, commas, phrase, query, render, select
from basketsql.store.dataset import Dataset, grouped, of_each_line, of_each_return

FEW_ITEMS = 0.2
"""The share of the items for which a fact about them may have several values."""


def load(site: Site, sources: Sources, options: SourceOptions, into: Table | None = None, facts: bool = True) -> Loaded:
    """Baskets that go `into` the result keep what adding to them needs. Without `facts`, none is recognised."""
    with reading(site, sources, options, facts) as (selection, shaped, shape, kept):
        notes = selection.notes
        lines = tallied(selection, respelled(site, shaped, shape, {}, notes), shape)
        lines = Overlap(selection, lines).without_replaced()
        lines, dictionary = without_returns(selection, lines)
        accounting = account(lines.verdicts)
        may_be_credited = shape.value is not None and lines.returned is not None and lines.returned.rows > 0
        dataset = group(selection, lines, dictionary, is_stored=bool(into), into=None if may_be_credited else into)
        dataset = _with_settled_facts(selection, dataset, lines, dictionary.ids)
        if into:
            dataset = store_baskets(site.local, dataset, dataset.baskets, lines.returned, into, notes)
            dataset = replace(dataset, files=sources.recorded)
        kept += dataset.tables
    if not site.steps.can.holds_baskets:
        notes.append(f"The baskets stayed in {site.steps.can.title}; only items and counts came back.")
    return Loaded(dataset, accounting, selection.plan.layout, selection.chosen(), notes)


@contextmanager
def reading(
    site: Site, sources: Sources, options: SourceOptions, facts: bool
) -> Iterator[tuple[Selection, Relation, Shape, list[object]]]:
    """The shaped lines of the sources, and a list for the tables that are to outlast the block."""
    local, there, notes = site.local, site.steps, Notes()
    with local.leaving() as kept_here, there.leaving() as kept_there, ExitStack() as cleanup:
        cleanup.callback(shutil.rmtree, local.engine.folder / "sources", ignore_errors=True)
        parts = _parts(site, sources, options, notes, cleanup)
        lookups = open_lookups(local, options, notes, cleanup)
        selection = Selection(site, parts, lookups, options, notes, facts, sources)
        with there.leaving() as needed:
            relation, shape = selection.read()
            cleanup.enter_context(_blaming_typed_sql(site, shape))
            shaped = _evaluated(site, shape_lines(relation, shape), shape)
            needed += [shaped] if isinstance(shaped, Table) else there.live
        kept: list[object] = []
        yield selection, shaped, shape, kept
        kept_here += kept
        kept_there += kept
        site.end_level()


def tallied(selection: Selection, shaped: Relation, shape: Shape) -> Lines:
    site = selection.site
    tally = site.bring(tally_of(shaped, shape), "tally")
    verdicts = site.local.fetch(query("load/shaped:verdicts", tally=tally))
    site.expect(sum(lines for _, lines in verdicts))
    has_unused = any(verdict > EMPTY for verdict, _ in verdicts)
    if selection.wide:
        verdicts = site.steps.fetch(query("load/wide:row_verdicts", shaped=shaped))
    return Lines(shaped, shape, tally, [*verdicts, (SKIPPED, selection.notes.skipped)], has_unused)


def group(selection: Selection, lines: Lines, dictionary: Dictionary, is_stored: bool, into: Table | None) -> Dataset:
    """Each fact is still a column of the baskets and of the items, beside one that says whether it varies there."""
    site, shape = selection.site, lines.shape
    check_intact(site.local, dictionary.items, "code", shape.item, "item")
    used = select(lines.rows, where=phrase("verdict <= 1")) if lines.has_unused else lines.rows
    scattered = are_scattered(site.steps, lines)
    rows = grouped(used, site.send(dictionary.ids), shape.key_columns, _gathered(shape, is_stored), scattered)
    baskets = site.steps.make(rows, into or "basket_items")
    for column, key in zip(shape.key_columns, shape.keys, strict=True):
        check_intact(site.steps, baskets, column, key, "basket")
    return Dataset(
        baskets,
        dict(zip(shape.key_columns, [key.name for key in selection.plan.keys] or [""], strict=True)),
        dictionary.items,
        site.local.make(spellings_of(lines.tally, dictionary.ids, shape)),
        has_values=shape.value is not None,
        facts_of_items=_facts_of_items(site, lines.tally, dictionary.ids, shape),
        recognised=selection.recognised,
        conventions=selection.conventions,
        unsettled_date=next((fact.field.name for fact in shape.facts if fact.is_unsettled), None),
        inexact=selection.inexact,
    )


def with_facts(
    selection: Selection, dataset: Dataset, shape: Shape, of_baskets: dict[str, str], of_items: dict[str, str]
) -> Dataset:
    """The baskets lose the columns that are no facts about them."""
    idle = [fact.varies for fact in shape.facts if not fact.is_date]
    idle += [fact.column for fact in shape.facts if not (fact.is_date or fact.column in of_baskets)]
    if selection.site.steps.can.holds_baskets:
        for column in idle:
            selection.site.local.execute("load/facts", f"ALTER TABLE {render(dataset.baskets)} DROP COLUMN {column}")
    facts_of_items = dataset.facts_of_items if of_items else None
    return replace(dataset, basket_facts=of_baskets, item_facts=of_items, facts_of_items=facts_of_items)


def _with_settled_facts(selection: Selection, dataset: Dataset, lines: Lines, ids: Table) -> Dataset:
    """A kept column that varies within baskets, and for only a few items, is a fact about the items."""
    site, shape, facts = selection.site, lines.shape, dataset.facts_of_items
    in_baskets = varying(site.steps, dataset.baskets, shape.facts)
    in_items = varying(site.local, facts, shape.facts_kept)
    for fact in shape.facts_kept:
        if facts and in_baskets[fact.column] and 0 < in_items[fact.column] <= FEW_ITEMS * dataset.items.rows:
            tally = site.bring(query("load/facts:tallied", lines=lines.rows, fact=Name(fact.column, "lines")))
            counts = query("load/facts:values", tallied=tally, ids=ids)
            facts = with_commonest(
                site.local, facts, dataset.items, fact.column, fact.field.name, counts, selection.notes
            )
            in_items[fact.column] = 0
    settled = settle(shape.facts, in_baskets, in_items, selection.notes)
    return with_facts(selection, replace(dataset, facts_of_items=facts), shape, *settled)


def _parts(site: Site, sources: Sources, options: SourceOptions, notes: Notes, cleanup: ExitStack) -> list[Part]:
    if isinstance(sources.data, InWarehouse):
        return [named_part(site.steps, sources.names[0], options)]
    if site.steps.engine.dialect.name == "spark":
        from basketsql.sources.readers.spark_files import spark_parts

        return spark_parts(site, sources, options, notes, cleanup)
    return open_parts(site.local, sources, options, notes, cleanup)


def _evaluated(site: Site, shaped: Query, shape: Shape) -> Relation:
    """Rows are numbered once, and a user's SQL runs once, so that even random() is accounted for.

    Columns and plain arithmetic are cheaper to scan again than to store.
    """
    is_plain = shape.line is None and all(typed.is_plain for typed in shape.typed)
    return shaped if is_plain else site.steps.make(shaped)


@contextmanager
def _blaming_typed_sql(site: Site, shape: Shape) -> Iterator[None]:
    try:
        yield
    except EngineError as error:
        if not shape.typed or error.out_of_room or error.disk_full:
            raise
        options = " or ".join(typed.option for typed in shape.typed)
        place = "" if site.steps is site.local else f" on {site.steps.can.title}"
        raise InputError(f"{options} failed{place}: {error.reason.splitlines()[0]}") from error


def _gathered(shape: Shape, is_stored: bool) -> dict[str, object]:
    gathered: dict[str, object] = {}
    if is_stored:
        gathered |= {stored: of_each_line(column) for column, stored in shape.kept_by_line.items()}
        if shape.quantity is not None and shape.date is not None:
            gathered["return_dates"] = of_each_return(shape.date)
    for fact in shape.facts:
        gathered |= fact.gathered(Name(fact.column, "lines"), Name(fact.column, "lines"))
    return gathered


def _facts_of_items(site: Site, tally: Relation, ids: Table, shape: Shape) -> Table | None:
    columns = [
        aliased(aggregate, name)
        for fact in shape.facts_kept
        for name, aggregate in fact.gathered(Name(f"{fact.column}_low"), Name(f"{fact.column}_high")).items()
    ]
    facts = query("load/facts:of_items", tally=tally, spellings=ids, columns=commas(columns))
    return site.local.make(facts) if columns else None
