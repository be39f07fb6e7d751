"""Finds the items that are no products: see sql/evidence/fees.sql."""

from basketsql.engines.steps import Local
from basketsql.options.running import MineOptions
from basketsql.sqltext import Table, query
from basketsql.store.items import find_items


def named_fees(local: Local, options: MineOptions) -> set[str]:
    """Those that the user names, and those whose own names say so."""
    fees = set(find_items(local, options.fee).values())
    if not options.no_fees:
        fees |= {item for (item,) in local.fetch(query("evidence/fees:by_name"))}
    return fees


def costly_fees(local: Local, baskets: Table) -> set[str]:
    """Those that make most of the value of the pairs that earn most."""
    lines = query("count/values:wanted", baskets=baskets, itemsets=query("evidence/fees:paired"))
    return {item for (item,) in local.fetch(query("evidence/fees:by_value", held=lines))}
