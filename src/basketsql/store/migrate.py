"""Lets a file of an earlier format be read as one of today's. Temporary views hide its own; it is never written."""

import shlex
from pathlib import Path

from basketsql.engines.steps import Local
from basketsql.sqltext import Name, Relation, Table, query, select
from basketsql.store.measures import Measures
from basketsql.store.schema import FORMAT_VERSION, Run
from basketsql.store.views import rule_views


def from_format_1(steps: Local, depth: int) -> dict[str, Relation]:
    baskets, holds_baskets, holds_values = steps.row(
        select(Table("run"), map(Name, ("baskets", "holds_baskets", "holds_values")))
    )
    views: dict[str, Relation] = {"run": _run(query("store/format_1:run", run=Table("run")))}
    if holds_baskets:
        views |= {name: query(f"store/format_1:{name}") for name in ("basket_items", "files", "reading")}
    views |= {name: view.rows for name, view in rule_views(Measures(baskets, depth), holds_values).items()}
    return views


def from_format_2(steps: Local, depth: int) -> dict[str, Relation]:
    (is_tested,) = steps.row(select(Table("run"), ["is_tested"]))
    return {"run": _run(Table("run"))} | ({"evidence": query("store/format_2:evidence")} if is_tested else {})


def _run(of_format_2: Relation) -> Relation:
    return query("store/format_2:run", run=of_format_2, fees=query("evidence/fees:by_name"))


def has_earlier_findings(run: Run) -> bool:
    """Whether an earlier release stored its shortlist, and its bundles as whole groups."""
    return run.is_tested and run.format_version < FORMAT_VERSION


def how_to_refresh(run: Run, file: Path) -> str | None:
    """A note for whoever lists the shortlist or the bundles of an earlier format."""
    if run.format_version == FORMAT_VERSION:
        return None
    again = f"`basketsql mine {shlex.quote(str(file))}`" if run.holds_baskets else "Mining the exports again"
    if not run.is_tested:
        return f"This result is from an earlier release, and stores no shortlist or bundles. {again} refreshes it."
    return (
        "An earlier release stored this result's shortlist and bundles, without allowing for the season or for fees. "
        f"{again} refreshes them."
    )


MIGRATIONS = {1: from_format_1, 2: from_format_2}
"""For each earlier format, what brings it up to today's."""

WIDENED = ("run", "evidence")
"""These gain columns under their own names. As views, they would read themselves."""
