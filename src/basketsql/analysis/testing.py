"""Runs the shortlist's tests on a result that was mined without them."""

from basketsql.engines.site import Site
from basketsql.errors import InputError
from basketsql.mining.evidence import weigh
from basketsql.sqltext import Query, Table, render, select
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.read import Store
from basketsql.store.views import evidence_views


def need_evidence(store: Store) -> None:
    """What is worked out lasts as long as the result is open. The file is not changed."""
    if store.has_evidence:
        return
    run = store.run
    if not run.holds_baskets:
        cause = "by an earlier release" if run.format_version == 1 else "without them"
        raise InputError(
            f"The shortlist's tests need the baskets, and this result holds none and was mined {cause}. "
            "Mine again, without --no-shortlist: the evidence is then stored, even with --no-baskets."
        )

    def keep(name: str, rows: Query, kind: str = "TABLE") -> None:
        store.execute(rows.file, f"CREATE OR REPLACE TEMPORARY {kind} {name} AS {render(rows)}")

    with store.leaving():
        weigh(Site(store), BASKET_ITEMS, run, store.measures, store.make(select(Table("subsets"))), keep)
    for name, view in evidence_views(store.measures, run.holds_values).items():
        keep(name, select(view.rows), "VIEW")
    store.has_evidence = True
