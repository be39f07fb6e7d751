"""A result's baskets as a source: as they are, or as lines again, for new lines to join."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from basketsql.engines.steps import Local
from basketsql.sources.earlier import Earlier
from basketsql.sources.fields import Field, Rows
from basketsql.sources.keys import by_contents, check_spread
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.lines import LISTS, Accounting, Loaded, Shape, tally_of
from basketsql.sources.notes import Notes, private
from basketsql.sources.parts import SOURCE_FILE
from basketsql.sqltext import (
    Joined,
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
    render,
    select,
)
from basketsql.store.dataset import BASKET_ITEMS, DATE, RETURNED_LINES, Dataset
from basketsql.store.extract import PREFIX

EARLIER = "earlier"
_ANEW = "mine all the exports again, with"


def restored(local: Local, earlier: Earlier, copy: Path | None) -> Loaded:
    """store/extract.py has put the baskets into `copy`, or else into the database that is being built."""
    run, notes, home = earlier.run, Notes(), EARLIER if copy else None
    if copy:
        local.execute("attach", f"ATTACH {render(str(copy))} AS {EARLIER}")

    def taken(name: str) -> Table:
        table = local.make(select(Table(PREFIX + name, home)), PREFIX + name)
        local.engine.drop(render(Table(PREFIX + name, home)))
        return table

    baskets, lines = local.row(query("load/stored:totals", baskets=Table(BASKET_ITEMS.name, home)))
    dataset = Dataset(
        baskets=Table(BASKET_ITEMS.name, home, baskets),
        items=replace(taken("item_names"), rows=run.last_item),
        spellings=taken("spellings"),
        has_values=run.holds_values,
        facts_of_items=taken("item_facts") if run.item_columns else None,
        files=earlier.files,
        **earlier.reading,
    )
    accounting = Accounting(run.lines_read, run.lines_used, run.dropped)
    if earlier.pick:
        used = lines if run.layout == "long" else baskets
        dropped = run.dropped | {"filtered": run.lines_filtered + run.lines_used - used}
        accounting, dataset = (
            Accounting(run.lines_read, used, dropped),
            replace(dataset, inexact="holds picked baskets"),
        )
        notes.append(f"Picked {baskets:,} of the {run.baskets:,} stored baskets{private(f', where {earlier.pick}')}.")
    return Loaded(dataset, accounting, run.layout, run.columns_chosen, notes)


def with_stored(
    local: Local, earlier: Earlier, shaped: Relation, tally: Table, shape: Shape, cleanup: ExitStack
) -> tuple[Query, Table, Shape]:
    """The stored lines, the returned ones too, and then the new ones; and the tally of them all."""
    local.execute("attach", f"ATTACH {render(str(earlier.store.file.absolute()))} AS {EARLIER} (READ_ONLY)")
    cleanup.callback(local.engine.fetch, f"DETACH {EARLIER}")
    reading = earlier.reading
    stored = dict(local.engine.columns(f"FROM {EARLIER}.{BASKET_ITEMS.name}"))
    columns: list[object] = [*map(Name, [*reading["keys"], *reading["basket_facts"]])]
    columns += [aliased(phrase("unnest($all)", all=Name(own)), name) for name, own in LISTS.items() if own in stored]
    of_items = [column for column in reading["item_facts"] if column not in reading["basket_facts"]]
    facts = select(Table("item_facts" if of_items else "item_names", EARLIER), ["item_id", *of_items])
    old = query("load/stored:lines", columns=commas(columns), facts=facts)
    if "line_quantities" in stored:
        old = query("load/stored:both", first=old, second=select(Table(RETURNED_LINES.name, EARLIER)))
    (last_row,) = local.row(select(Table(BASKET_ITEMS.name, EARLIER), [Raw("max(key_1)")]))
    numbers = {"key_1": phrase("key_1 + $last", last=last_row) if reading["keys"]["key_1"] == "" else Name("key_1")}
    lines = query("load/stored:added", old=old, new=shaped, exports=reading["exports"], **numbers)
    shape = replace(shape, file=None if shape.value is None and shape.quantity is None else Name("file"))
    old_tally = tally_of(select(lines, where=phrase("NOT is_new")), shape)
    return lines, local.make(query("load/stored:tally", new=tally, old=old_tally)), shape


def with_latest_facts(tally: Table, ids: Table, earlier: Earlier) -> Query:
    """An item may move to another department. Where its new lines say so, its stored ones have no say."""
    reading, ends = earlier.reading, ("low", "high")
    columns = [f"{own}_{end}" for own in reading["item_facts"] if own not in reading["basket_facts"] for end in ends]
    latest = [aliased(expression("load/stored:latest", value=Name(own)), own) for own in columns]
    lines = query("apriori/01_baskets:identified", lines=tally, spellings=ids)
    return select(lines, [Joined([Raw("* REPLACE ("), commas(latest), Raw(")")], "")] if latest else ())


def check_keys(local: Local, lines: Relation, ids: Table, shape: Shape, is_guess: bool, notes: Notes) -> None:
    """Receipt numbers that start again would join new baskets to stored ones."""
    keys = [Field(key.name, "BIGINT", Name(own)) for key, own in zip(shape.keys, shape.key_columns, strict=True)]
    rows = Rows(
        select(query("apriori/01_baskets:identified", lines=lines, spellings=ids), where=Raw("verdict = 0")), keys
    )
    for fact in shape.facts:
        if fact.column == DATE and words.means(words.DAY, fact.field.name):
            check_spread(local, rows, keys, Field(fact.field.name, "TIMESTAMP", Name(DATE)), is_guess, notes, _ANEW)
    rows, export = by_contents(rows, keys, Name("item_id"), Field(SOURCE_FILE, "VARCHAR", Name("is_new")))
    check_spread(local, rows, keys, export, is_guess, notes, _ANEW)
