"""Says why one itemset is or is not in a result."""

from collections.abc import Sequence

from basketsql.queries.context import Context
from basketsql.sqltext import query
from basketsql.store.items import Found
from basketsql.words import braced


def why(context: Context, items: Sequence[str]) -> str:
    """A sentence or two: the itemset is frequent, or what keeps it out."""
    run, named = context.run, context.items(items)
    names = sorted(named.values())
    if left_out := [name for name in names if name in run.without_items]:
        return f"{braced(names)} is missing because --without left out {braced(left_out)}."
    if (subset := smallest_infrequent(context, named)) == names:
        return f"{braced(names)} is missing because it {_shortfall(context, names)}"
    if subset:
        return f"{braced(names)} is missing because its subset {braced(subset)} {_shortfall(context, subset)}"
    if run.max_size and len(names) > run.max_size:
        return f"{braced(names)} is missing because the search stopped at size {run.max_size} (--max-size)."
    frequent = (
        f"{braced(names)} is frequent: it is in {_stored_count(context, named):,} of the {run.baskets:,} baskets."
    )
    if lacking := [name for name in run.required_items if name not in names]:
        return f"{frequent} It is not listed because it lacks {braced(lacking)}, which the item filters ask for."
    return frequent


def smallest_infrequent(context: Context, named: Found) -> list[str] | None:
    values = {"named": list(named), "names": list(named.values()), "max_size": context.run.max_size}
    found = context.fetch(query("analyses/explain/smallest_infrequent", **values))
    return found[0][0] if found else None


def _shortfall(context: Context, names: list[str]) -> str:
    run = context.run
    others = [name for name in run.required_items if name not in names]
    among = f" that hold {braced(others)}" if others else ""
    count = None if others else _stored_count(context, context.items(names))
    if count is None and not run.holds_baskets:
        return (
            f"is in fewer than the minimum of {run.min_count:,} baskets{among}. "
            f"Counting it needs the baskets, and {run.why_no_baskets}"
        )
    if count is None:
        (count,) = context.row(query("analyses/explain/run:count", items=list(context.items(names + others))))
    return f"is in {count:,} of the baskets{among}, and the minimum is {run.min_count:,}."


def _stored_count(context: Context, items: Found) -> int | None:
    """That of an item or of an itemset in the lattice."""
    found: int | None = context.row(query("store/items:stored_count", items=list(items.values())))[0]
    return found
