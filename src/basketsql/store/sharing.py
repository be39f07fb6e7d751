"""A result without baskets is meant for passing on. It holds no key, path, query, filter text or rare item's name."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from basketsql.engines.steps import Step
from basketsql.store.schema import Run

WITHHELD = "-- Not stored, since this result holds no baskets"
_PRIVATE_OPTIONS = ("where", "value", "query", "scratch", "sheet", "if", "then", "with", "without")
_MINING = re.compile(
    "apriori|covers|count|evidence/[234]|views|planning|speedups|variants|store/lattice|tuning|selected"
)
"""The steps that name no item."""


def shared_run(run: Run, named: set[str]) -> Run:
    """`named` are the items that it may name."""
    settings = {name: "" if name in _PRIVATE_OPTIONS else value for name, value in json.loads(run.settings).items()}
    if "lookup" in settings:
        settings["lookup"] = [PureWindowsPath(file).name for file in settings["lookup"]]
    return replace(
        run,
        sources=[PureWindowsPath(source).name for source in run.sources],
        settings=json.dumps(settings, ensure_ascii=False),
        without_items=[item for item in run.without_items if item in named],
    )


def shared_steps(steps: Sequence[Step]) -> list[Step]:
    """The statements that read the source quote its path, its header and the user's SQL."""
    grouped = max(at for at, step in enumerate(steps) if step.name in ("apriori/01_baskets", "load/stored:totals"))
    return [
        step if at > grouped and _MINING.match(step.name) else replace(step, sql=WITHHELD)
        for at, step in enumerate(steps)
    ]
