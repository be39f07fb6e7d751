"""Adds exports to a result. The stored baskets that come again are lines once more; the others stay as they are."""

from dataclasses import replace

from basketsql.engines.site import Site
from basketsql.engines.steps import Local
from basketsql.options.reading import SourceOptions
from basketsql.sources.credits import store_baskets
from basketsql.sources.earlier import Earlier
from basketsql.sources.exports import STORED, respelled
from basketsql.sources.facts import UNSETTLED, Fact, settle_as_before, varying
from basketsql.sources.fields import TEXT, Field
from basketsql.sources.keys import joined_on
from basketsql.sources.lines import LISTS, USED, Lines, Loaded, Shape, account
from basketsql.sources.load import group, reading, tallied, with_facts
from basketsql.sources.locate import Sources
from basketsql.sources.overlap import Overlap
from basketsql.sources.returns import without_returns
from basketsql.sources.selection import Selection
from basketsql.sources.stored import Stored, as_read, attached, changed, netted
from basketsql.sqltext import (
    Name,
    Query,
    Raw,
    Relation,
    Table,
    aliased,
    commas,
    expression,
    phrase,
    query,
    select,
    union_by_name,
)
from basketsql.store.dataset import DATE, Dataset


def add(site: Site, earlier: Earlier, sources: Sources, options: SourceOptions, into: Table | None) -> Loaded:
    local = site.local
    with reading(site, sources, options, facts=True) as (selection, shaped, shape, kept), attached(local, earlier):
        notes = selection.notes
        order = options.date_order or selection.conventions.get(earlier.reading.get("unsettled_date") or "")
        stored, shaped = _of_one_type(local, as_read(local, earlier, order), shaped)
        shaped, shape = _following_on(local, stored, shaped, shape)
        known = dict.fromkeys([*stored.reading["keys"], *stored.reading["basket_facts"]], stored.baskets)
        lines = tallied(selection, respelled(site, shaped, shape, known | {"spelling": stored.spellings}, notes), shape)

        spelled = local.make(query("load/stored:spelled", spellings=stored.spellings))
        keys = local.make(select(lines.rows, [Raw("DISTINCT key_1"), *shape.key_columns[1:]]), "new_keys")
        comes_again = joined_on(shape.key_columns, keys)
        lines = _with_reopened(local, stored, lines, comes_again, spelled)
        lines = Overlap(selection, lines, "overlap" in earlier.carried, _last_day(local, stored)).without_replaced()
        lines, dictionary = without_returns(selection, lines)

        stays = phrase("NOT $comes_again", comes_again=comes_again)
        returned = [select(stored.returned, where=stays)] if stored.returned else []
        accounting = account([*lines.verdicts, *(netted(local, returned[0]) if returned else ())])
        dataset = group(selection, lines, dictionary, is_stored=bool(into), into=None)
        new_ids = local.make(query("load/stored:new_ids", spelled=spelled, ids=dictionary.ids))
        dataset = _with_stored_facts(selection, stored, dataset, lines.shape, new_ids)

        others = _renumbered(local, stored, stays, dataset, new_ids, earlier.run.last_item)
        baskets = union_by_name([others, dataset.baskets])
        if into:
            returned += [select(lines.returned)] if lines.returned else []
            dataset = store_baskets(local, dataset, baskets, union_by_name(returned) if returned else None, into, notes)
        else:
            dataset = replace(dataset, baskets=local.make(baskets, "basket_items"))
        dataset = replace(dataset, keys=stored.reading["keys"], files=[*earlier.files, *sources.recorded])
        kept += dataset.tables
    return Loaded(dataset, accounting, selection.plan.layout, selection.chosen(), notes)


def _renumbered(local: Local, stored: Stored, stays: object, dataset: Dataset, new_ids: Table, last_item: int) -> Query:
    """The stored baskets that don't come again, with the items' new ids and only the facts that still hold."""
    lost = stored.reading["basket_facts"].keys() - dataset.basket_facts.keys()
    baskets = changed(local, select(stored.baskets, where=stays), {}, without=lost)
    renumbered = query("load/stored:renumbered", baskets=baskets, new_ids=new_ids, last_item=last_item)
    (items,) = local.row(select(new_ids, [Raw("count(DISTINCT item_id)")]))
    return query("load/stored:merged", baskets=renumbered) if items < new_ids.rows else renumbered


def _of_one_type(local: Local, stored: Stored, shaped: Relation) -> tuple[Stored, Relation]:
    """A column that is text on one side, as it is in a CSV file, becomes text on both."""
    new, old = local.types(shaped), local.types(stored.spellings) | local.types(stored.baskets)
    mixed = [column for column in new.keys() & old.keys() if (new[column] == TEXT) != (old[column] == TEXT)]
    if not mixed:
        return stored, shaped

    def as_text(rows: Relation) -> Query:
        own = local.types(rows).keys() & mixed
        return changed(local, rows, {column: phrase("CAST($value AS VARCHAR)", value=Name(column)) for column in own})

    returned = stored.returned and as_text(stored.returned)
    stored = replace(stored, baskets=as_text(stored.baskets), returned=returned, spellings=as_text(stored.spellings))
    return stored, as_text(shaped)


def _following_on(local: Local, stored: Stored, shaped: Relation, shape: Shape) -> tuple[Relation, Shape]:
    """The new lines come after the stored ones: as an export, and where baskets are numbered by row."""
    values: dict[str, object] = {"export": STORED + 1} if shape.export is None else {}
    if not stored.reading["keys"]["key_1"]:
        values["key_1"] = phrase("key_1 + $last", last=local.row(select(stored.baskets, [Raw("max(key_1)")]))[0])
    return changed(local, shaped, values), replace(shape, export=Name("export"))


def _with_reopened(local: Local, stored: Stored, lines: Lines, comes_again: object, spelled: Table) -> Lines:
    """The new lines, and the stored ones of the same baskets. Those may have a fact that the new ones lack."""
    types, shape, names = local.types(stored.baskets), lines.shape, stored.reading["basket_facts"]
    names = names | {column: stored.reading["unsettled_date"] for column in types if column.startswith(UNSETTLED)}
    columns: dict[str, object] = {column: Name(column) for column in (*shape.key_columns, *names)}
    columns |= {column: phrase("unnest($all)", all=Name(own)) for column, own in LISTS.items() if own in types}
    if "return_dates" in types and DATE in names:
        columns[DATE] = phrase("coalesce(unnest($dates), baskets.date)", dates=expression("load/stored:line_dates"))
    reopened = local.make(select(stored.baskets, where=comes_again), "reopened")
    listed = commas(aliased(value, column) for column, value in columns.items())
    old = query("load/stored:lines", baskets=reopened, columns=listed, spelled=spelled)
    if stored.returned:
        as_used = [Raw("COLUMNS(lambda name: name <> 'verdict')"), aliased(USED, "verdict")]
        old = union_by_name([old, select(stored.returned, as_used, comes_again)])
    old_lines = local.make(select(old, [Raw("*"), aliased(STORED, "export")]), "stored_lines")

    own = {fact.column for fact in shape.facts}
    facts = [
        Fact(column, "", Field(name, types[column], None), False) for column, name in names.items() if column not in own
    ]
    shape = replace(shape, facts=[*shape.facts, *facts])
    tallies = {"new": lines.tally, "old": old_lines, "spellings": stored.spellings}
    return replace(
        lines,
        rows=select(union_by_name([lines.rows, old_lines]), shape.columns),
        shape=shape,
        tally=local.make(query("load/stored:tally", **tallies, reopened=reopened)),
        verdicts=[*lines.verdicts, *stored.verdicts],
        gone=[select(lines.tally, ["spelling", "lines"], where=False)],
    )


def _last_day(local: Local, stored: Stored) -> str | None:
    is_dated = DATE in stored.reading["basket_facts"]
    return local.row(query("load/stored:last_day", baskets=stored.baskets))[0] if is_dated else None


def _with_stored_facts(selection: Selection, stored: Stored, dataset: Dataset, shape: Shape, new_ids: Table) -> Dataset:
    """An item may move to another department: its new lines have the last word.

    A column that is a fact about the baskets too, such as the only store so far, must agree with the stored value.
    """
    local, of_baskets, of_items = selection.site.local, stored.reading["basket_facts"], stored.reading["item_facts"]
    item_facts = [fact for fact in shape.facts if fact.column in of_items]
    columns = []
    for fact in item_facts:
        new, old, varies = Name(fact.column, "new"), Name(fact.column, "old"), Name(fact.varies, "new")
        differs = phrase("$new <> $old", new=new, old=old) if fact.column in of_baskets else False
        columns.append(aliased(phrase("coalesce($new, $old)", new=new, old=old), fact.column))
        columns.append(aliased(phrase("$varies OR $differs", varies=varies, differs=differs), fact.varies))
    if columns:
        merged = query("load/stored:item_facts", new=dataset.facts_of_items, new_ids=new_ids, columns=commas(columns))
        dataset = replace(dataset, facts_of_items=local.make(merged, "facts_of_items"))
    in_baskets = varying(local, dataset.baskets, shape.facts)
    in_items = varying(local, dataset.facts_of_items, item_facts)
    facts = settle_as_before(shape.facts, in_baskets, in_items, of_baskets, of_items, selection.notes)
    return with_facts(selection, dataset, shape, *facts)
