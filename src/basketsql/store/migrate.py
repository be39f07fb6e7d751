"""Lets a file of an earlier format be read as one of today's. Temporary views hide its own; it is never written."""

from basketsql.engines.steps import Local
from basketsql.sqltext import Name, Relation, Table, query, render, select
from basketsql.store.measures import Measures
from basketsql.store.views import rule_views


def from_format_1(steps: Local, depth: int) -> None:
    baskets, holds_baskets, holds_values = steps.row(
        select(Table("run"), map(Name, ("baskets", "holds_baskets", "holds_values")))
    )
    views: dict[str, Relation] = {"run": query("store/format_2:run", run=query("store/format_1:run"))}
    if holds_baskets:
        views |= {name: query(f"store/format_1:{name}") for name in ("basket_items", "files", "reading")}
    views |= {name: view.rows for name, view in rule_views(Measures(baskets, depth), holds_values).items()}
    _hide(steps, views)


def from_format_2(steps: Local, depth: int) -> None:
    _hide(steps, {"run": query("store/format_2:run", run=Table("run", "result"))})


def _hide(steps: Local, views: dict[str, Relation]) -> None:
    steps.execute("migrate", ";".join(f"CREATE TEMP VIEW {name} AS {render(views[name])}" for name in views))


MIGRATIONS = {1: from_format_1, 2: from_format_2}
"""For each earlier format, what brings it up to today's."""
