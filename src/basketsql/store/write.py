"""Writes a result file: the items, the lattice with its names, and last the record of the run and the views."""

import inspect
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from datetime import datetime
from typing import Annotated, Any, get_args, get_origin

from basketsql.engines.duckdb import DuckDB
from basketsql.engines.steps import Local, Step
from basketsql.sqltext import Name, Relation, Table, With, aliased, phrase, query, render, row_count, select, union_all
from basketsql.store.dataset import DATE, ITEM_NAMES, LATTICE, READING, Dataset
from basketsql.store.measures import Measures
from basketsql.store.schema import Run, Totals
from basketsql.store.sharing import shared_run, shared_steps, without_rare_names
from basketsql.store.views import basket_views, evidence_views, item_views, rule_views

RULE_IDS = Table("rule_ids")
_TYPES: dict[object, str] = {int: "BIGINT", float: "DOUBLE", str: "VARCHAR", bool: "BOOLEAN", datetime: "TIMESTAMP"}
_TYPES |= {kind | None: _TYPES[kind] for kind in (int, float, str, datetime)} | {list[str]: "VARCHAR[]"}
_SMALL = ("size", "step", "level")


def store_items(local: Local, dataset: Dataset, with_baskets: bool) -> None:
    """With the baskets go the spellings, the files and how they were read, which mining them again needs.

    The names stay in temporary tables until `finish` knows which of them may be stored.
    """
    facts = dataset.facts_of_items and select(dataset.facts_of_items, ["item_id", *dataset.item_facts])
    for name, rows in ((ITEM_NAMES.name, select(dataset.items)), ("item_facts", facts)):
        if rows:
            with local.log.shareable():
                local.execute("selected", f"CREATE TEMPORARY TABLE {name} AS {local.render(rows)}")
    if with_baskets:
        local.make(select(dataset.spellings), Table("spellings"))
        local.engine.upload(Table("files"), {"file": "INTEGER", "path": "VARCHAR", "sha256": "VARCHAR"}, dataset.files)
        reading = json.dumps({name: getattr(dataset, name) for name in READING})
        local.engine.upload(Table("reading"), {"reading": "VARCHAR"}, [(reading,)])
    local.drop(dataset.spellings, dataset.facts_of_items)


def store_supports(local: Local, item_counts: Table) -> None:
    local.make(select(item_counts, [aliased(Name("item"), "item_id"), "support_count"]), Table("item_supports"))


def store_lattice(local: Local, levels: Sequence[Table], required: list[str]) -> int:
    """Returns the number of listed itemsets. Names are an ENUM, which sorts and writes far faster than text."""
    names = query("store/lattice:item_name", items=levels[0])
    local.execute(names.file, f"CREATE TYPE item_name AS ENUM {render(names)}")
    parts = With()
    named = [parts.make(query("store/lattice:named_items", items=levels[0]))]
    for frequent in levels[1:]:
        if frequent.rows:
            named.append(parts.make(query("store/lattice:named", frequent=frequent, parents=named[-1], items=named[0])))
    whole = query("store/lattice:lattice", named=union_all(named), required=required)
    with local.log.shareable(False):  # It names the required items.
        lattice = local.make(parts.around(whole), LATTICE)
    return local.row(row_count(select(lattice, where=Name("listed"))))[0] if required else lattice.rows


def finish(
    engine: DuckDB, dataset: Dataset, run: Run, levels: Sequence[Totals], steps: Sequence[Step], storable: Relation
) -> None:
    """`storable` has the ids of the items whose names and facts the file may hold."""
    engine.fetch("BEGIN")
    tables = [ITEM_NAMES.name, "item_facts"] if dataset.item_facts else [ITEM_NAMES.name]
    for name in tables:
        engine.create(name, render(query("store/items:storable", items=Table(name, "temp"), storable=storable)))
        engine.drop(f"temp.{name}")
    if not run.holds_baskets:
        named = select(
            ITEM_NAMES, ["item"], phrase("item IN $names", names=[*run.without_items, *run.required_items, *run.fees])
        )
        run = without_rare_names(run, {item for (item,) in engine.fetch(render(named))})
        run, steps = shared_run(run), shared_steps(steps)
    position = {"step": Annotated[int, "The statement's position in the run."]}
    statements = [
        *_table(engine, "run", Run, [vars(run)]),
        *_table(engine, "levels", Totals, [vars(level) for level in levels]),
        *_table(engine, "steps", Step, [{"step": at, **vars(step)} for at, step in enumerate(steps, 1)], **position),
    ]
    measures = Measures(run.baskets, depth=sum(1 for level in levels if level.frequent))
    views = item_views(dataset, run.baskets) | rule_views(measures, run.holds_values)
    views |= evidence_views(measures, run.holds_values) if run.is_tested else {}
    if run.holds_baskets:
        timed = select(dataset.baskets, [1], phrase("$date <> CAST($date AS DATE)", date=Name(DATE)), limit=1)
        views |= basket_views(dataset, has_times=bool(run.date_column and engine.fetch(render(timed))))
    for name, view in views.items():
        statements.append(f"CREATE VIEW {name} AS {render(view.rows)}")
        statements += _comments("VIEW", name, view.meaning, view.columns) if view.columns else ()
    engine.fetch(";".join([*statements, "COMMIT"]))
    engine.create("contents", render(query("store/catalog:contents")))
    # Closing would write the file too, but would not report a full disk.
    engine.fetch("CHECKPOINT")


def _table(
    engine: DuckDB, name: str, kind: Any, rows: Sequence[Mapping[str, object]], **first: object
) -> Iterator[str]:
    """Stores the annotated fields of some rows of a dataclass, and returns the statements that comment on them."""
    # Inherited fields come last.
    hints = first | inspect.get_annotations(kind) | {each.name: each.type for each in fields(kind)}
    columns = {column: get_args(hint)[:2] for column, hint in hints.items() if get_origin(hint) is Annotated}
    types = {column: "INTEGER" if column in _SMALL else _TYPES[hint] for column, (hint, _) in columns.items()}
    engine.upload(Table(name), types, [tuple(row[column] for column in columns) for row in rows])
    return _comments("TABLE", name, kind.__doc__, {column: meaning for column, (_, meaning) in columns.items()})


def _comments(kind: str, relation: str, meaning: str, columns: Mapping[str, str]) -> Iterator[str]:
    yield f"COMMENT ON {kind} {relation} IS {render(meaning)}"
    yield from (f"COMMENT ON COLUMN {render(Name(name, relation))} IS {render(columns[name])}" for name in columns)
