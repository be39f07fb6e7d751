"""Tests every rule that has one item on the right, and keeps the evidence, the shortlist and the bundles."""

from math import comb, log

from basketsql import count
from basketsql.engines.site import Site
from basketsql.engines.sqlfile import SqlFile
from basketsql.mining.bundles import Keep, keep_with_bundles
from basketsql.queries import season
from basketsql.queries.context import Context
from basketsql.queries.customers import Customers, undiscounted
from basketsql.queries.stratified import Strata, affordable, strata_of, weakest
from basketsql.sqltext import Query, Relation, Table, phrase, query, row_count, select
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.measures import LOG_ALPHA, Measures, verdict
from basketsql.store.read import Store
from basketsql.store.schema import Run
from basketsql.store.views import evidence_views
from basketsql.words import counted, percent

FEW_CUSTOMERS = 200


def weigh(strata: Strata, run: Run, measures: Measures, subsets: Relation, keep: Keep) -> list[str]:
    """`keep` makes the tables `bundle_ids` and `evidence`. Returns what the user should know."""
    site, local = strata.site, strata.site.local
    rules = select(query("views/rule_keys"), where=phrase("consequent_id <= $items", items=run.last_item))
    is_plain = run.ignores_size and not run.within_column
    sql = SqlFile(local, "evidence/4_shortlist", ignores_size=run.ignores_size, is_plain=is_plain)
    tests = _against_chance(sql, site, run, measures.depth, rules, subsets)
    tested = _among_like_baskets(sql, strata, run, tests)

    customers = Customers(site, strata.baskets, run.baskets)
    wanted = sql.make("wholes", tested=tested) if run.customer_column else None
    if wanted and wanted.rows:
        itemsets = affordable(site, count.ancestors(wanted), words=run.baskets)
        judged = sql.make("judged", weighed=customers.weighed(rules, tested, wanted, itemsets))
        notes = _about_customers(customers, run, verdicts(rules, judged, run, LOG_ALPHA))
    else:
        judged, notes = sql.make("judged", weighed=undiscounted(rules, tested)), []

    best = shortlisted(measures, verdicts(rules, judged, run, LOG_ALPHA))
    keep_with_bundles(customers, run, judged, sql.make("ranked", rules=best, evidence=judged), keep)
    return notes


def _against_chance(sql: SqlFile, site: Site, run: Run, depth: int, rules: Query, subsets: Relation) -> Table:
    """Returns the tests of the rules that go on."""
    local = site.local
    first = SqlFile(local, "evidence/1_chance", rules=rules, subsets=subsets, baskets=run.baskets)
    tests = first.make("tests")
    tables = first.query("tables", bars=_bars(site, run, depth))
    chance = local.make(first.query("verdicts", tested=query("views/fisher", tables=tables)), "chance")
    with local.log.shareable(False):  # It names the fees.
        fees = local.make(query("evidence/fees:ids", fees=run.fees))
    sql.let(chance=chance, with_fees=local.make(query("evidence/fees:rules", tests=tests, fees=fees)))
    passing = sql.make("passing", tests=tests)
    sql.let(tests=passing)
    return passing


def _among_like_baskets(sql: SqlFile, strata: Strata, run: Run, tests: Table) -> Table:
    """Allows for size, for --within, and for the season. Returns each rule's weakest test."""
    site, local = strata.site, strata.site.local
    if tests.rows:
        counts = strata.counts(strata.itemsets(tests))
        by_size = strata.sums(tests, counts, are_pooled=True)
        within = strata.sums(tests, counts) if run.within_column else by_size
        local.drop(counts)
    else:
        by_size = within = local.make(query("queries/stratified:no_sums"))
    tested = local.make(weakest(within))
    sql.let(within=tested, by_size=weakest(by_size) if run.within_column else tested)
    if run.season_stored and (links := local.make(sql.query("hopeful", tested=tested))).rows:
        factors = season.factors(site, strata.baskets, run.season_stored, links)
        tested = local.make(weakest(within, season.raised(by_size, links, factors)))
    sql.let(in_season=tested)
    return tested


def weigh_later(store: Store) -> None:
    """The same for an open result. The file is not changed."""
    with Context(store) as context:

        def keep(name: str, rows: Query) -> None:
            store.preamble += context.statements
            context.statements = []
            store.add({name: rows}, "TABLE")

        strata = strata_of(store.run, Site(context), BASKET_ITEMS)
        weigh(strata, store.run, store.measures, context.make(select(Table("subsets"))), keep)
    store.add(
        {name: view.rows for name, view in evidence_views(store.measures, store.run.holds_values).items()}, "VIEW"
    )
    store.has_evidence = True


def verdicts(rules: Relation, evidence: Table, run: Run, log_alpha: float) -> Query:
    has_several = phrase("r.consequent_id > $items", items=run.last_item)  # An item's itemset has the item's id.
    return query(
        "evidence/4_shortlist:verdicts", rules=rules, evidence=evidence, verdict=verdict(has_several, log_alpha)
    )


def shortlisted(measures: Measures, judged: Relation) -> Query:
    return query(
        "evidence/4_shortlist:best_of_itemset",
        rules=measures.of(query("evidence/4_shortlist:passed", verdicts=judged), ()),
    )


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


def _about_customers(customers: Customers, run: Run, judged: Query) -> list[str]:
    notes = []
    if shared := customers.shared_ids[1]:
        notes.append(
            f"In {percent(shared / run.baskets, 2)} of the baskets, {run.customer_column} is an id with far too many "
            "baskets for one customer, such as a guest's. Each of those counts as a customer of its own."
        )
    lost = phrase("verdict = 'few_customers'")
    if customers.visits.rows < FEW_CUSTOMERS and (
        rules := customers.site.local.row(row_count(select(judged, where=lost)))[0]
    ):
        notes.append(
            f"With only {counted(customers.visits.rows, 'customer')}, the shortlist loses {counted(rules, 'rule')} "
            "that could be the habit of a few. --no-customer tests the baskets as if each had its own."
        )
    return notes
