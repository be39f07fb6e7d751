"""Tests every rule that has one item on the right, and keeps the evidence, the shortlist and the bundles."""

from collections.abc import Callable
from math import comb, log

from basketsql import count
from basketsql.engines.site import Site
from basketsql.queries.context import Context
from basketsql.queries.customers import Customers, weighed
from basketsql.queries.stratified import Strata, affordable
from basketsql.sqltext import Query, Relation, Table, phrase, query, row_count, select
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.measures import LOG_ALPHA, Measures
from basketsql.store.read import Store
from basketsql.store.schema import Run
from basketsql.store.views import evidence_views
from basketsql.words import counted, percent, typed

FEW_CUSTOMERS = 200


def weigh(
    site: Site, baskets: Table, run: Run, measures: Measures, subsets: Relation, keep: Callable[[str, Query], object]
) -> list[str]:
    """`keep` makes the tables `bundle_ids` and `evidence`. Returns what the user should know."""
    local, depth = site.local, measures.depth
    rules = select(query("views/rule_keys"), where=phrase("consequent_id <= $items", items=run.last_item))
    tests = local.make(query("evidence/1_chance:tests", rules=rules, subsets=subsets))
    tables = query(
        "evidence/1_chance:tables", rules=rules, tests=tests, baskets=run.baskets, bars=_bars(site, run, depth)
    )
    chance = local.make(query("evidence/1_chance:verdicts", tested=query("views/fisher", tables=tables)), "chance")

    tests = local.make(_among(tests, select(chance, ["rule_id"], phrase("items_log_alpha IS NOT NULL"))), "passing")
    by_size: Relation = query("queries/stratified:untested")
    within = by_size
    if tests.rows:
        strata = Strata(site, baskets, run.within_stored, not run.ignores_size)
        counts = strata.counts(strata.itemsets(tests))
        by_size = strata.tested(tests, counts, are_pooled=True)
        within = strata.tested(tests, counts) if run.within_stored else by_size
        local.drop(counts)

    # Customers matter only to the rules that have come this far.
    is_plain, customers, repeats = (
        run.ignores_size and not run.within_column,
        Customers(site, baskets, run.baskets),
        None,
    )
    if run.customer_column:
        wanted = local.make(
            query("evidence/3_customers:hopeful", tests=tests, tested=within, chance=chance, every=is_plain)
        )
        if wanted.rows:
            repeats = customers.repeats(wanted, affordable(site, count.ancestors(wanted), words=run.baskets))
    discounted = weighed(rules, within, repeats, bool(run.customer_column))
    stages = {"chance": chance, "by_size": by_size, "within": within, "weighed": discounted}
    judged = local.make(
        query("evidence/4_shortlist:judged", **stages, ignores_size=run.ignores_size, is_plain=is_plain)
    )

    best = shortlisted(measures, verdicts(rules, judged, run, LOG_ALPHA))
    ranked = local.make(query("evidence/4_shortlist:ranked", rules=best, evidence=judged))
    bundled = local.make(query("evidence/4_shortlist:bundled", ranked=ranked))
    keep("bundle_ids", query("evidence/4_shortlist:bundle_ids", bundled=bundled))
    keep("evidence", query("evidence/4_shortlist:evidence", judged=judged, bundled=bundled))
    return _about_customers(customers, run, judged) if repeats else []


def weigh_later(store: Store) -> None:
    """The same for an open result. The file is not changed."""
    with Context(store) as context:

        def keep(name: str, rows: Query) -> None:
            store.preamble += context.statements
            context.statements = []
            store.add({name: rows}, "TABLE")

        weigh(Site(context), BASKET_ITEMS, store.run, store.measures, context.make(select(Table("subsets"))), keep)
    store.add(
        {name: view.rows for name, view in evidence_views(store.measures, store.run.holds_values).items()}, "VIEW"
    )
    store.has_evidence = True


def verdicts(rules: Relation, evidence: Table, run: Run, log_alpha: float) -> Query:
    return query(
        "evidence/4_shortlist:verdicts", rules=rules, evidence=evidence, items=run.last_item, log_alpha=log_alpha
    )


def shortlisted(measures: Measures, judged: Relation) -> Query:
    return query(
        "evidence/4_shortlist:best_of_itemset",
        rules=measures.of(query("evidence/4_shortlist:passed", verdicts=judged), ()),
    )


def fee_notes(site: Site, baskets: Table) -> list[str]:
    return [
        f"{item!r} behaves like a fee: it is in {pairs} of the 20 pairs that earn most, and is about "
        f"{percent(share, 2)} of their value. If it is no product, add {typed('--without', item)}."
        for item, pairs, share in site.local.fetch(query("evidence/fee", held=count.with_values(baskets)))
    ]


def possible_rules(run: Run, items: int, size: int) -> int:
    """The one-consequent rules of `size` items that mining could have found, given its item filters."""
    required = len(run.required_items)
    if not required <= size <= items:
        return 0
    return comb(items - required, size - required) * (1 if run.then_items else size - len(run.if_items))


def _bars(site: Site, run: Run, depth: int) -> list[float]:
    """The smallest rules get half of α, the next size a quarter, and so on. Each size shares its part equally."""
    with site.local.log.shareable(False):  # It names the items that were left out.
        searched = query("evidence/1_chance:searched", min_count=run.min_count, without=run.without_items)
        (items,) = site.local.row(searched)
    possible = [possible_rules(run, items, size) if size > 1 else 0 for size in range(1, max(depth, 1) + 1)]
    return [-log(2 ** sum(map(bool, possible[: at + 1])) * max(rules, 1)) for at, rules in enumerate(possible)]


def _among(rows: Relation, rules: Relation) -> Query:
    return select(rows, where=phrase("rule_id IN $rules", rules=rules))


def _about_customers(customers: Customers, run: Run, judged: Table) -> list[str]:
    notes = []
    if shared := customers.shared_ids[1]:
        notes.append(
            f"In {percent(shared / run.baskets, 2)} of the baskets, {run.customer_column} is an id with far too many "
            "baskets for one customer, such as a guest's. Each of those counts as a customer of its own."
        )
    lost = phrase("items_log_alpha <= $at AND within_log_alpha <= $at AND log_alpha > $at", at=LOG_ALPHA)
    if customers.visits.rows < FEW_CUSTOMERS and (
        rules := customers.site.local.row(row_count(select(judged, where=lost)))[0]
    ):
        notes.append(
            f"With only {counted(customers.visits.rows, 'customer')}, the shortlist loses {counted(rules, 'rule')} "
            "that could be the habit of a few. --no-customer tests the baskets as if each had its own."
        )
    return notes
