"""Lets a file of an earlier format be read as one of today's. Temporary views hide its own; it is never written."""

from basketsql.engines.steps import Local
from basketsql.sqltext import Name, Relation, Table, query, select
from basketsql.store.measures import Measures
from basketsql.store.views import rule_views


def from_format_1(steps: Local, depth: int) -> dict[str, Relation]:
    baskets, holds_baskets, holds_values = steps.row(
        select(Table("run"), map(Name, ("baskets", "holds_baskets", "holds_values")))
    )
    views: dict[str, Relation] = {"run": query("store/format_2:run", run=query("store/format_1:run", run=Table("run")))}
    if holds_baskets:
        views |= {name: query(f"store/format_1:{name}") for name in ("basket_items", "files", "reading")}
    views |= {name: view.rows for name, view in rule_views(Measures(baskets, depth), holds_values).items()}
    return views


def from_format_2(steps: Local, depth: int) -> dict[str, Relation]:
    return {"run": query("store/format_2:run", run=Table("run"))}


MIGRATIONS = {1: from_format_1, 2: from_format_2}
"""For each earlier format, what brings it up to today's."""
