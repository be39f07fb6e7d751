"""A result without baskets is meant for passing on. It holds no key, path, query, filter text or rare item's name."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from basketsql.engines.steps import Step
from basketsql.store.schema import Run

WITHHELD = "-- Not stored, since this result holds no baskets"
_PRIVATE_OPTIONS = ("where", "value", "query", "scratch", "sheet", "if", "then", "with", "without", "fee", "within")


def without_rare_names(run: Run, named: Collection[str]) -> Run:
    """`named` are the items that its filters may name."""
    if_, then, with_ = (
        [item if item in named else "a rare item" for item in items]
        for items in (run.if_items, run.then_items, run.with_items)
    )
    without = [item for item in run.without_items if item in named]
    fees = [item for item in run.fees if item in named]
    return replace(run, if_items=if_, then_items=then, with_items=with_, without_items=without, fees=fees)


def shared_run(run: Run) -> Run:
    settings = {name: "" if name in _PRIVATE_OPTIONS else value for name, value in json.loads(run.settings).items()}
    if "lookup" in settings:
        settings["lookup"] = [PureWindowsPath(file).name for file in settings["lookup"]]
    return replace(
        run,
        sources=[PureWindowsPath(source).name for source in run.sources],
        settings=json.dumps(settings, ensure_ascii=False),
    )


def shared_steps(steps: Sequence[Step]) -> list[Step]:
    """A statement is withheld unless it ran under `Log.shareable`."""
    return [step if step.is_shareable else replace(step, sql=WITHHELD) for step in steps]
