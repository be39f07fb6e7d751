"""Counts with `null_values`, where a cell may say neither yes nor no: see sql/mlxtend/nulls.sql."""

from basketsql import count
from basketsql.engines.steps import Local
from basketsql.sqltext import Query, Table, phrase, query, select


def counted_with_nulls(steps: Local, cells: Table, baskets: int, lists: Query) -> Table:
    """items and support_count, for lists of columns that must be true or must be known."""
    made = steps.make(lists)
    (depth,) = steps.row(select(made, [phrase("coalesce(max(len(items)), 1)")]))
    held = query("mlxtend/nulls:held", cells=cells, lists=made, baskets=baskets)
    prefixes = steps.make(query("count/inputs:prefixes", lists=made))
    totals = count.totals(steps.make, held, prefixes, depth)
    return steps.make(query("mlxtend/nulls:of_lists", prefixes=prefixes, totals=totals))
