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


def with_values(baskets: Relation) -> Query:
    return query("count/inputs:with_values", baskets=baskets)


def ancestors(wanted: Relation, *columns: str) -> Query:
    """Itemsets to count, from their ids in the lattice, which are in these columns or else in `id`."""
    return query("count/inputs:ancestors", wanted=wanted, ids=[Name(column, "wanted") for column in columns or ["id"]])


def hits(make: Make, held: Relation, itemsets: Table, depth: int) -> Query:
    """Where each itemset of up to `depth` items occurs: id, part, word and value."""
    words = make(query("count/itemsets:words", held=held, itemsets=itemsets))
    levels = [make(query("count/itemsets:singles", words=words, itemsets=itemsets))]
    for _ in range(1, depth):
        levels.append(make(query("count/itemsets:extended", parents=levels[-1], words=words, itemsets=itemsets)))
    return union_all(levels)


def totals(make: Make, held: Relation, itemsets: Table, depth: int) -> Query:
    """id, part and support_count, where that is not zero."""
    return query("count/itemsets:totals", hits=hits(make, held, itemsets, depth))


def of_lists(make: Make, held: Relation, lists: Relation, depth: int) -> Query:
    """items, support_count and value, for each of some lists of `items` and for each beginning of one."""
    prefixes = make(query("count/inputs:prefixes", lists=lists))
    return query("count/inputs:of_lists", prefixes=prefixes, hits=hits(make, held, prefixes, depth))
