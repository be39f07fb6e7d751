"""The one way to count itemsets that are given, in any parts of the baskets, on any engine: see sql/count/.

Mining counts its candidates with a cover instead, which carries each level's work on to the next.
"""

from collections.abc import Callable

from basketsql.sqltext import Name, Query, Relation, Table, query, union_all

Make = Callable[[Query], Table]
"""Keeps a step's rows: as a table (`Steps.make`), or as a part of one statement (`With.make`)."""


def in_parts(baskets: Relation, part: object = 0) -> Query:
    """The items of the stored baskets. `part` is an expression on a basket's facts."""
    return query("count/inputs:in_parts", baskets=baskets, part=part)


def ancestors(wanted: Relation, *columns: str) -> Query:
    """Itemsets to count, from their ids in the lattice, which are in these columns or else in `id`."""
    return query("count/inputs:ancestors", wanted=wanted, ids=[Name(column, "wanted") for column in columns or ["id"]])


def hits(make: Make, held: Relation, itemsets: Table, depth: int) -> Query:
    """Where each itemset of up to `depth` items occurs: id, part, block and word."""
    given = {"words": make(query("count/itemsets:words", held=held, itemsets=itemsets)), "itemsets": itemsets}
    levels: list[Relation] = [query("count/itemsets:singles", **given)]
    for _ in range(1, depth):
        levels.append(make(query("count/itemsets:extended", parents=levels[-1], **given)))
    return union_all(levels)


def totals(make: Make, held: Relation, itemsets: Table, depth: int) -> Query:
    """id, part and support_count, where that is not zero."""
    return query("count/itemsets:totals", hits=hits(make, held, itemsets, depth))


def earnings(make: Make, baskets: Relation, itemsets: Table, depth: int) -> Query:
    """id, basket and value, for each itemset of up to `depth` items and stored basket that holds it."""
    wanted = query("count/values:wanted", baskets=baskets, itemsets=itemsets)
    given = {"lines": make(query("count/values:lines", wanted=wanted)), "itemsets": itemsets}
    levels: list[Relation] = [query("count/values:singles", **given)]
    for size in range(2, depth + 1):
        levels.append(make(query("count/values:extended", parents=levels[-1], size=size, **given)))
    return union_all(levels)
