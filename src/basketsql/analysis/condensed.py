"""Closed and maximal itemsets and generators, where the lattice is whole enough to tell.

A generator is judged by its subsets, which the lattice always holds. The other two are judged by their supersets.
`mine --with` loses none of those, since a superset holds the item too; `--without` and `--max-size` may.
"""

from basketsql.errors import InputError
from basketsql.sqltext import Query, query
from basketsql.store.read import Store


def others(store: Store, kind: str) -> Query:
    """The ids of the itemsets that are not of this kind."""
    if kind != "generators" and (cause := _cut_short(store)):
        raise InputError(
            f"Can't tell which itemsets are {kind}: that depends on their supersets, and {cause} "
            "--generators works on any result."
        )
    return query(f"analysis/condensed:not_{kind}")


def _cut_short(store: Store) -> str | None:
    if left_out := store.fetch(query("analysis/condensed:frequent_left_out")):
        return f"those with {left_out[0][0]!r} were never counted. Mine again with no --without."
    size = store.run.max_size
    if size and store.fetch(query("analysis/condensed:uncounted", size=size))[0][0]:
        return f"mining stopped at size {size}, before they ran out. Mine again with a higher --max-size."
    return None
