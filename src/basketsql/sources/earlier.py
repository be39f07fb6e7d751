"""A stored result among the sources: finding it, and which of its options carry over."""

import json
import os
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from basketsql.engines.steps import Local
from basketsql.errors import InputError, UsageError
from basketsql.options.reading import SourceOptions
from basketsql.options.running import ItemOptions, MiningOptions, ProfileOptions, ResourceOptions
from basketsql.sources.facts import KEPT
from basketsql.sources.notes import private
from basketsql.sqltext import Table, select
from basketsql.store.dataset import READING
from basketsql.store.items import find_items
from basketsql.store.read import NoResultError, Store, is_database
from basketsql.store.schema import Run
from basketsql.words import flag, listed, typed

Chosen = TypeVar("Chosen", bound=ProfileOptions)
_OF_THE_TESTS = ("within", "ignore_size", "ignore_season")
CARRIED = {*SourceOptions.declared(), *MiningOptions.declared(), *_OF_THE_TESTS, "fee", "no_fees"} - {
    "algorithm",
    "plan",
}
_OF_THE_NIGHT = {"overlap", "decimal", "date_order", "encoding", "delimiter", "quote", "escape", "null"}
_OF_THE_NIGHT |= {"sheet", "header", "columns", "lookup"}
"""These say how an export is written, so they may change from one night to the next."""
_OF_THE_ITEMS = {"item", "label", "min_support", "min_count", "fee", *ItemOptions.declared()}
"""These don't carry over to another level."""
_OVERRULED = {"min_support": ["min_count"], "min_count": ["min_support"]}
_OVERRULED |= {name: ["no_rules"] for name in ("min_confidence", "min_lift", "max_consequent", "if_", "then")}
_OVERRULED["no_rules"] = ["min_lift", "max_consequent", "if_", "then", *_OF_THE_TESTS]


@dataclass(frozen=True)
class Earlier:
    store: Store
    pick: str | None = None
    """A condition on the view `baskets`."""

    copy: Path | None = None
    """A database with just the baskets to mine, in place of the result's own."""

    level: str | None = None
    """A kept fact about the items, whose values are to be mined in their place."""

    carried: frozenset[str] = frozenset()
    """The options that come from the result, and were not given again."""

    @property
    def baskets_file(self) -> Path:
        return self.copy or self.store.file

    @property
    def run(self) -> Run:
        return self.store.run

    @cached_property
    def reading(self) -> dict[str, Any]:
        """Fields of its Dataset."""
        stored = json.loads(self.store.row(select(Table("reading")))[0])
        return {name: stored[name] for name in READING if name in stored}

    @cached_property
    def files(self) -> list[tuple[int, str, str | None]]:
        return self.store.fetch(select(Table("files")))

    def as_before(self, options: SourceOptions) -> SourceOptions:
        """With what the first run recognised, and the facts that are stored. A date that is not is sought again."""
        run, reading = self.run, self.reading
        facts = reading["basket_facts"] | reading["item_facts"]
        kept = sorted((column for column in facts if column.startswith(KEPT)), key=lambda column: (len(column), column))
        return replace(
            SourceOptions(**{name: getattr(options, name) for name in SourceOptions.declared()}),
            **reading["recognised"] | {"lookup": options.lookup},
            customer=run.customer_column,
            no_customer=not run.customer_column,
            date=options.date if reading.get("unsettled_date") else run.date_column,
            keep=[facts[column] for column in kept],
        )

    def check_filters(self, local: Local, options: MiningOptions) -> list[str]:
        """A note on each item filter that was carried over. Its item may be gone by now."""
        notes = []
        for name in (name for name in ItemOptions.declared() if name in self.carried):
            items, way_out = getattr(options, name), f"{typed(flag(name), '')} clears it."
            try:
                find_items(local, items)
            except InputError as error:
                raise InputError(f"{error} The result was mined with {typed(flag(name), *items)}; {way_out}") from None
            notes.append(f"{flag(name)}{private(' ' + listed(items))} was carried over from the result; {way_out}")
        return notes


def earlier_in(options: Chosen, cleanup: ExitStack) -> tuple[Earlier | None, Chosen]:
    """If a source is a result: that, and the options for mining it with the other sources."""
    sources = options.source if isinstance(options.source, list | tuple) else [options.source]
    if (options.table or options.query) and len(sources) == 1:
        return None, options
    stores = {at: store for at, source in enumerate(sources) if (store := _opened(source, options, cleanup))}
    if not stores:
        return None, options
    (at, store), *more = stores.items()
    rest, run = [*sources[:at], *sources[at + 1 :]], store.run
    if more:
        raise UsageError("Only one source may be a result. Add the other one's exports to it.")
    if options.engine not in (None, "duckdb"):
        raise UsageError("A result's baskets are mined in DuckDB: leave out --engine.")
    run.need_baskets("Mining a result again")
    stored = {name: value for name, value in run.options(type(options)).items() if name in CARRIED}
    earlier = Earlier(store, options.where if options.where != stored.get("where") else None)
    earlier = replace(earlier, level=None if rest else _level(options, stored, earlier))
    _refuse_other_reading(options, stored, earlier)
    if earlier.level:
        stored = {name: value for name, value in stored.items() if name not in _OF_THE_ITEMS}
    if rest and earlier.pick:
        raise UsageError("--where picks among a result's baskets, and does not go with adding. Add first, then pick.")
    if rest and (why := earlier.reading.get("inexact")):
        raise InputError(f"Nothing can be added to {store.file.name}: it {why}. Mine all the exports together.")
    given = {*options.named - {"keep"}, *(other for name in options.named for other in _OVERRULED.get(name, ()))}
    carried: dict[str, Any] = {name: value for name, value in stored.items() if name not in given}
    carried["where"] = stored.get("where")
    if "lookup" in carried:
        carried["lookup"] = earlier.reading.get("recognised", {}).get("lookup", carried["lookup"])
    is_one = len(rest) == 1 and not isinstance(rest[0], str | os.PathLike)
    return replace(earlier, carried=frozenset(carried)), replace(options, **carried, source=rest[0] if is_one else rest)


def _opened(source: object, resources: ResourceOptions, cleanup: ExitStack) -> Store | None:
    if not (isinstance(source, str | os.PathLike) and os.path.isfile(path := os.path.expanduser(source))):  # noqa: PTH111, PTH113
        return None
    with suppress(NoResultError, PermissionError):
        if is_database(Path(path)):
            store = Store(Path(path), resources)
            cleanup.callback(store.close)
            return store
    return None


def _level(options: ProfileOptions, stored: dict[str, Any], earlier: Earlier) -> str | None:
    """The kept column that --item names, unless it repeats the result's own item."""
    if not options.item or options.item in (stored.get("item"), earlier.reading.get("recognised", {}).get("item")):
        return None
    kept = earlier.run.item_columns
    for name in kept:
        if name.casefold() == options.item.strip().casefold():
            return name
    others = f" It has {listed(kept)}." if kept else ""
    raise UsageError(
        f"--item: this result keeps no {options.item!r} for its items.{others} "
        f"Mine the exports again with {typed('--keep', options.item)}."
    )


def _refuse_other_reading(options: ProfileOptions, stored: dict[str, Any], earlier: Earlier) -> None:
    """An option may be repeated as it was given or recognised, as a script would."""
    run = earlier.run
    given = {name: stored[name] for name in stored.keys() & SourceOptions.declared().keys()}
    before, recognised = SourceOptions(**given), SourceOptions(**given | earlier.reading.get("recognised", {}))
    free = {"where", *_OF_THE_NIGHT, *(["item"] if earlier.level else [])}
    for name in sorted(options.named & SourceOptions.declared().keys() - free):
        anew = getattr(options, name)
        if name == "keep":
            is_as_before = set(anew) <= {*before.keep, *run.basket_columns, getattr(options, "within", None)}
        else:
            is_as_before = anew in (getattr(before, name), getattr(recognised, name))
        if not is_as_before:
            raise UsageError(
                f"{flag(name)} can't be changed for a result, whose baskets have been read already. "
                "To read them in another way, mine the exports again."
            )
