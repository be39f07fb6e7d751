"""Credit notes take money off the customer's earlier purchases, as the baskets are stored: see sql/load/credits.sql."""

from dataclasses import replace

from basketsql.engines.steps import Local
from basketsql.sources.notes import Notes
from basketsql.sqltext import Name, Raw, Relation, Table, commas, query, select
from basketsql.store.dataset import CUSTOMER, DATE, RETURNED_LINES, Dataset


def store_baskets(
    local: Local, dataset: Dataset, baskets: Relation, returned: Relation | None, into: Table, notes: Notes
) -> Dataset:
    """`baskets` have their values as read. They may be `into` already, if no return has a value."""
    if returned is not None:
        unstored = {"verdict", "label", "export", "file"}
        if CUSTOMER not in dataset.basket_facts:
            unstored.add(CUSTOMER)
        columns = [column for column in local.types(returned) if column not in unstored]
        returned = local.make(select(returned, columns), RETURNED_LINES)
        if returned.rows and dataset.has_values:
            baskets = _credited(local, dataset, baskets, returned, notes)
    return dataset if baskets == into else replace(dataset, baskets=local.make(select(baskets), into))


def _credited(local: Local, dataset: Dataset, baskets: Relation, returned: Table, notes: Notes) -> Relation:
    keys = commas(map(Name, dataset.keys))
    known = {fact: Name(fact) if fact in dataset.basket_facts else None for fact in (CUSTOMER, DATE)}
    credits = local.make(
        query("load/credits:credits", returned=returned, spellings=dataset.spellings, keys=keys, **known)
    )
    if not credits.rows:
        return baskets
    (owed,) = local.row(select(credits, [Raw("sum(amount)")]))
    if lacking := [fact for fact, column in known.items() if column is None]:
        notes.append(
            f"Returns worth {owed:,.2f} cancel nothing in their own baskets, and were not taken off any value: "
            f"finding their purchases needs a {' and a '.join(lacking)}."
        )
        return baskets
    lessened = local.make(query("load/credits:lessened", baskets=baskets, credits=credits, keys=keys))
    (taken,) = local.row(select(lessened, [Raw("coalesce(sum(taken), 0)")]))
    notes.append(
        f"In all, credit notes took {taken:,.2f} off the value of their customers' earlier purchases. "
        f"Returns worth {owed - taken:,.2f} found no purchase; fees, corrections and returns with no customer are "
        "among those."
    )
    return query("load/credits:credited", baskets=baskets, lessened=lessened, keys=keys)
