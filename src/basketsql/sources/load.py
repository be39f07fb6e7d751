"""The whole way from sources to baskets and items, on any engine.

Lines are shaped, tallied and grouped where they are. Only their distinct spellings come to the local DuckDB.
"""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from basketsql.engines.site import Site
from basketsql.errors import EngineError, InputError
from basketsql.options.reading import SourceOptions
from basketsql.sources import returns
from basketsql.sources.dictionary import build_dictionary, spellings_of
from basketsql.sources.facts import settle, varying
from basketsql.sources.keys import check_intact
from basketsql.sources.lines import (
    RETURNED,
    SKIPPED,
    Loaded,
    Shape,
    account,
    are_scattered,
    shape_lines,
    tally_of,
    verdicts_of,
)
from basketsql.sources.locate import Sources, digest, kind_by_name
from basketsql.sources.lookup import open_lookups
from basketsql.sources.naming import InWarehouse
from basketsql.sources.notes import Notes
from basketsql.sources.parts import Part
from basketsql.sources.readers.opening import open_parts
from basketsql.sources.readers.warehouse import named_part
from basketsql.sources.selection import Selection
from basketsql.sources.stored import check_keys, with_latest_facts, with_stored
from basketsql.sqltext import Name, Query, Relation, Table, aliased, commas, phrase, query, render, select
from basketsql.store.dataset import DATE, RETURNED_LINES, Dataset, grouped, of_each_line


def load(site: Site, sources: Sources, options: SourceOptions, into: Table | None = None, facts: bool = True) -> Loaded:
    """Baskets that go `into` the result keep what adding lines to them needs. Without `facts`, none is recognised."""
    local, there = site.local, site.steps
    notes, earlier = Notes(), sources.earlier
    with local.leaving() as kept_here, there.leaving() as kept_there, ExitStack() as cleanup:
        cleanup.callback(shutil.rmtree, local.engine.folder / "sources", ignore_errors=True)
        parts = _parts(site, sources, options, notes, cleanup)
        lookups = open_lookups(local, options, notes, cleanup)
        selection = Selection(site, parts, lookups, options, notes, facts, earlier)
        with there.leaving() as needed:
            relation, shape = selection.read()
            cleanup.enter_context(_blaming_typed_sql(site, shape))
            shaped = _evaluated(site, shape_lines(relation, shape), shape)
            needed += [shaped] if isinstance(shaped, Table) else there.live
        tally = site.bring(tally_of(shaped, shape), "tally")
        verdicts = local.fetch(query("load/shaped:verdicts", tally=tally))
        site.expect(sum(lines for _, lines in verdicts))
        by_row = there.fetch(query("load/wide:row_verdicts", shaped=shaped)) if selection.wide else verdicts
        if earlier:
            shaped, tally, shape = with_stored(local, earlier, shaped, tally, shape, cleanup)
            by_row = [*by_row, *verdicts_of(earlier.run)]
        lines = select(shaped, where=phrase("verdict <= 1")) if any(verdict > 1 for verdict, _ in verdicts) else shaped
        dictionary = build_dictionary(local, tally, shape, options.item_case)
        if earlier and selection.plan.keys:
            check_keys(local, shaped, dictionary.ids, shape, not options.basket, notes)
        unreturned = tally
        if shape.quantity is not None:
            returned = returns.returned_lines(site, shaped, dictionary.ids, shape, into and RETURNED_LINES)
            if returned.rows:
                lines, unreturned = returns.without(site, returned, lines, tally, dictionary.ids, shape)
                dictionary = build_dictionary(local, unreturned, shape, options.item_case)
                by = selection.quantity and selection.quantity.name
                by_row = [*by_row, (0, -returned.rows), (RETURNED, returned.rows)]
                notes.append(f"Returns and voids were dropped, by {by}; --returns keep counts them as bought.")
        accounting = account([*by_row, (SKIPPED, notes.skipped)])
        items, ids = dictionary.items, dictionary.ids
        spellings = local.make(spellings_of(tally, ids, shape))
        notes += dictionary.notes
        check_intact(local, items, "code", shape.item, "item")
        if into and shape.value is not None and shape.file is not None:
            lines = returns.without_copies(lines, ids, shape)
        scattered = are_scattered(there, shaped, shape, accounting.lines_used)
        rows = grouped(lines, site.send(ids), shape.key_columns, _gathered(shape, bool(into)), scattered)
        baskets = there.make(rows, into or "basket_items")
        for column, key in zip(shape.key_columns, shape.keys, strict=True):
            check_intact(there, baskets, column, key, "basket")
        of_items = _facts_of_items(site, with_latest_facts(tally, ids, earlier) if earlier else tally, ids, shape)
        in_baskets, in_items = varying(there, baskets, shape.facts), varying(local, of_items, shape.facts_kept)
        basket_facts, item_facts = settle(shape.facts, in_baskets, in_items, notes)
        for kept in (kept_here, kept_there):
            kept += [baskets, items, spellings, of_items]
        site.end_level()
    if into:
        idle = [fact.varies for fact in shape.facts if fact.column != DATE]
        for column in idle + [fact.column for fact in shape.facts if fact.column not in basket_facts]:
            local.execute("load/facts", f"ALTER TABLE {render(into)} DROP COLUMN {column}")
    if not there.can.holds_baskets:
        notes.append(f"The baskets stayed in {there.can.title}; only items and counts came back.")
    names = [key.name for key in selection.plan.keys] or [""]
    exports = earlier.reading["exports"] if earlier else 0
    files = [(number, str(file), _digest(file)) for number, file in enumerate(sources.files, exports + 1) if into]

    def named(kind: str, columns: dict[str, str]) -> dict[str, str]:
        """A later export may spell its header otherwise."""
        return {own: earlier.reading[kind].get(own, name) if earlier else name for own, name in columns.items()}

    dataset = Dataset(
        baskets,
        named("keys", dict(zip(shape.key_columns, names, strict=True))),
        items,
        spellings,
        has_values=shape.value is not None,
        basket_facts=named("basket_facts", basket_facts),
        item_facts=named("item_facts", item_facts),
        facts_of_items=of_items if item_facts else None,
        files=[*(earlier.files if earlier else ()), *files],
        exports=exports + max(len(files), 1),
        recognised=selection.recognised,
        conventions=selection.conventions,
        inexact=selection.inexact,
    )
    return Loaded(dataset, accounting, selection.plan.layout, selection.chosen(), notes)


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
    gathered = {stored: of_each_line(column) for column, stored in shape.kept_by_line.items() if is_stored}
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


def _digest(file: Path) -> str | None:
    """A pipe can't be read again, and a database is far more than the table that was read."""
    if not file.is_file() or kind_by_name(file) == "database":
        return None
    return digest(file)
