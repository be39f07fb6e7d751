"""A stored result among the sources: finding it, and which of its options carry over."""

import json
import os
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from basketsql.errors import InputError, UsageError
from basketsql.options.reading import SourceOptions
from basketsql.options.running import MiningOptions, ProfileOptions, ResourceOptions
from basketsql.sqltext import Table, select
from basketsql.store.read import NoResultError, Store, is_database
from basketsql.store.schema import Run
from basketsql.words import flag

Chosen = TypeVar("Chosen", bound=ProfileOptions)
CARRIED = {*SourceOptions.declared(), *MiningOptions.declared(), "within", "ignore_size"} - {"algorithm", "plan"}
_OVERRULED = {"min_support": ["min_count"], "min_count": ["min_support"]}
_OVERRULED |= {name: ["no_rules"] for name in ("min_confidence", "min_lift", "max_consequent", "if_", "then")}
_OVERRULED["no_rules"] = ["min_lift", "max_consequent", "if_", "then", "within", "ignore_size"]


@dataclass(frozen=True)
class Earlier:
    store: Store
    pick: str | None = None
    """A condition on the view `baskets`."""

    @property
    def run(self) -> Run:
        return self.store.run

    @cached_property
    def reading(self) -> dict[str, Any]:
        """Fields of its Dataset."""
        return dict(json.loads(self.store.row(select(Table("reading")))[0]))

    @cached_property
    def files(self) -> list[tuple[int, str, str | None]]:
        return self.store.fetch(select(Table("files")))


def earlier_in(options: Chosen, cleanup: ExitStack) -> tuple[Earlier | None, Chosen]:
    """If a source is a result: that, and the options for mining it with the other sources."""
    sources = options.source if isinstance(options.source, list | tuple) else [options.source]
    if options.table or options.query:
        return None, options
    stores = {at: store for at, source in enumerate(sources[:1000]) if (store := _opened(source, options, cleanup))}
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
    _refuse_other_reading(options, stored, run)
    if rest and earlier.pick:
        raise UsageError("--where picks among a result's baskets, and does not go with adding. Add first, then pick.")
    if rest and (why := earlier.reading.get("inexact")):
        raise InputError(f"Nothing can be added to {store.file.name}: it {why}. Mine all the exports together.")
    given = {*options.named - {"keep"}, *(other for name in options.named for other in _OVERRULED.get(name, ()))}
    carried: dict[str, Any] = {name: value for name, value in stored.items() if name not in given}
    carried["where"] = stored.get("where")
    carried["lookup"] = earlier.reading.get("recognised", {}).get("lookup", stored.get("lookup"))
    is_one = len(rest) == 1 and not isinstance(rest[0], str | os.PathLike)
    return earlier, replace(options, **carried, source=rest[0] if is_one else rest)


def _opened(source: object, resources: ResourceOptions, cleanup: ExitStack) -> Store | None:
    if not (isinstance(source, str | os.PathLike) and os.path.isfile(path := os.path.expanduser(source))):  # noqa: PTH111, PTH113
        return None
    with suppress(NoResultError, PermissionError):
        if is_database(Path(path)):
            store = Store(Path(path), resources)
            cleanup.callback(store.close)
            return store
    return None


def _refuse_other_reading(options: ProfileOptions, stored: dict[str, Any], run: Run) -> None:
    """An option may be repeated as it was, as a script would."""
    before = SourceOptions(**{name: stored[name] for name in stored.keys() & SourceOptions.declared().keys()})
    for name in sorted(options.named & SourceOptions.declared().keys() - {"where"}):
        anew, was = getattr(options, name), getattr(before, name)
        if not set(anew) <= set(was) if name == "keep" else anew != was:
            raise UsageError(
                f"{flag(name)} can't be changed for a result, whose baskets have been read already. "
                "To read them in another way, mine the exports again."
            )
    within = getattr(options, "within", None)
    if within and within.casefold() not in map(str.casefold, run.basket_columns):
        raise InputError(f"--within: this result keeps no {within!r} for its baskets. Mine the exports again with it.")
