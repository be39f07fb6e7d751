"""Says why one itemset is or is not in a result."""

from collections.abc import Sequence

from basketsql.analysis.score import counted, stored_count
from basketsql.sqltext import query
from basketsql.store.items import Found, find_items
from basketsql.store.read import Store
from basketsql.words import braced


def why(store: Store, items: Sequence[str]) -> str:
    """A sentence or two: the itemset is frequent, or what keeps it out."""
    run, named = store.run, find_items(store, items)
    names = sorted(named.values())
    if left_out := [name for name in names if name in run.without_items]:
        return f"{braced(names)} is missing because --without left out {braced(left_out)}."
    if (subset := smallest_infrequent(store, named)) == names:
        return f"{braced(names)} is missing because it {_shortfall(store, names)}"
    if subset:
        return f"{braced(names)} is missing because its subset {braced(subset)} {_shortfall(store, subset)}"
    if run.max_size and len(names) > run.max_size:
        return f"{braced(names)} is missing because the search stopped at size {run.max_size} (--max-size)."
    frequent = f"{braced(names)} is frequent: it is in {stored_count(store, named):,} of the {run.baskets:,} baskets."
    if lacking := [name for name in run.required_items if name not in names]:
        return f"{frequent} It is not listed because it lacks {braced(lacking)}, which the item filters ask for."
    return frequent


def smallest_infrequent(store: Store, named: Found) -> list[str] | None:
    values = {"named": list(named), "names": list(named.values()), "max_size": store.run.max_size}
    found = store.fetch(query("analysis/explain/smallest_infrequent", **values))
    return found[0][0] if found else None


def _shortfall(store: Store, names: list[str]) -> str:
    run = store.run
    others = [name for name in run.required_items if name not in names]
    among = f" that hold {braced(others)}" if others else ""
    count = None if others else stored_count(store, find_items(store, names))
    if count is None and not run.holds_baskets:
        return (
            f"is in fewer than the minimum of {run.min_count:,} baskets{among}. "
            f"Counting it needs the baskets, and {run.why_no_baskets}"
        )
    if count is None:
        ((count, _),) = counted(store, [find_items(store, names + others)])
    return f"is in {count:,} of the baskets{among}, and the minimum is {run.min_count:,}."
