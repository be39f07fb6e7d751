"""The lines that say what was read, for `mine` and `profile`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from basketsql import Profile, Run
from basketsql.words import counted


def as_json(summary: Run | Profile, **more: object) -> str:
    return json.dumps(asdict(summary) | more, default=str, indent=2)


def source_line(sources: list[str], chosen: str) -> str:
    names = counted(len(sources), "file") if len(sources) > 3 else ", ".join(Path(name).name for name in sources)
    return f"Source   {names}: {chosen}"


def accounting_line(read: int, used: int, dropped: dict[str, int], repeated: int) -> str:
    reasons = ", ".join(f"{lines:,} {reason}" for reason, lines in dropped.items())
    line = f"Lines    {read:,} read = {used:,} used + {read - used:,} dropped" + (f" ({reasons})" if reasons else "")
    return line + (f"; {counted(repeated, 'repeat')} of an item in a basket, counted once" if repeated else "")


def fact_lines(read: Run | Profile) -> Iterator[str]:
    facts = {
        "customer = {}": read.customer_column,
        "date = {}": read.date_column,
        "of each basket: {}": ", ".join(read.basket_columns),
        "of each item: {}": ", ".join(read.item_columns),
    }
    if kept := [words.format(names) for words, names in facts.items() if names]:
        yield "Facts    " + "; ".join(kept)
