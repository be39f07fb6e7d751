"""Finds the items that a user means by typed names or codes."""

from collections.abc import Iterable
from dataclasses import dataclass

from basketsql.engines.steps import Local
from basketsql.errors import InputError, UsageError, nearest
from basketsql.options.kinds import Options
from basketsql.sqltext import query

Found = dict[int, str]
"""The id and the shown name of some items."""


@dataclass(frozen=True)
class ItemFilters:
    if_: Found
    then: Found
    with_: Found
    without: Found

    @property
    def required(self) -> Found:
        return self.if_ | self.then | self.with_

    @property
    def names(self) -> dict[str, list[str]]:
        """For the holes $required and $excluded."""
        return {"required": list(self.required.values()), "excluded": list(self.without.values())}


def item_filters(steps: Local, options: Options, hint: str = "") -> ItemFilters:
    """The items named by whichever of --if, --then, --with and --without the options have."""
    found = ItemFilters(
        *(find_items(steps, getattr(options, name, ()), hint) for name in ("if_", "then", "with_", "without"))
    )
    for clash, why in (
        (found.if_.keys() & found.then.keys(), "on both sides of a rule"),
        (found.required.keys() & found.without.keys(), "both asked for and left out"),
    ):
        if clash:
            raise UsageError(f"{found.required[min(clash)]!r} can't be {why}.")
    return found


def find_items(steps: Local, names: Iterable[str], hint: str = "") -> Found:
    """In a database that has the table `item_names`."""
    return dict(_find(steps, name, hint) for name in names)


def _find(steps: Local, name: str, hint: str) -> tuple[int, str]:
    found = steps.fetch(query("store/items:item_matches", name=name.strip()))
    if len(found) == 1:
        return found[0][0], found[0][1]
    if found:
        choices = ", ".join(repr(item) for _, item in found[:10])
        raise InputError(f"{name!r} could be any of {choices}. Name one of them.")
    known = steps.fetch(query("store/items:similar_items", name=name))
    raise InputError(f"There is no item {name!r}.{nearest(name, (item for (item,) in known))}{hint}")
