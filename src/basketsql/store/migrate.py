"""Lets a file of an earlier format be read as one of today's. Temporary views hide its own; it is never written."""

from basketsql.engines.steps import Local
from basketsql.sqltext import Name, Relation, Table, query, select
from basketsql.store.measures import Measures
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


MIGRATIONS = {1: from_format_1, 2: from_format_2}
"""For each earlier format, what brings it up to today's."""

WIDENED = ("run", "evidence")
"""These gain columns under their own names. As views, they would read themselves."""
