"""Gathers the shortlist's rules into groups, and finds the set to sell in each: see sql/evidence/5_bundles.sql."""

from collections.abc import Callable

from basketsql import count
from basketsql.engines.sqlfile import SqlFile
from basketsql.engines.steps import Local
from basketsql.queries.customers import Customers
from basketsql.queries.stratified import Itemsets, counts_at
from basketsql.sqltext import Query, Relation, Table, phrase, query, select, union_all
from basketsql.store.schema import LEAST_CUSTOMERS, Run

MOST_ITEMS = 4
"""A set grows no further than this."""

Keep = Callable[[str, Query], object]
"""Makes a table of the result."""


def keep_with_bundles(customers: Customers, run: Run, judged: Table, ranked: Table, keep: Keep) -> None:
    """Makes the tables `bundle_ids` and `evidence`."""
    sql = grouped(customers.site.local, run, judged, ranked)
    keep("bundle_ids", counted_bundles(sql, customers, run, sql.query("no_clashes")))
    keep("evidence", sql.query("evidence"))


def grouped(local: Local, run: Run, judged: Table, ranked: Table) -> SqlFile:
    """The file, with the groups of the `ranked` rules made."""
    sql = SqlFile(local, "evidence/5_bundles", judged=judged, ranked=ranked, rule_keys=query("views/rule_keys"))
    sql.let(most_items=MOST_ITEMS, min_count=run.min_count, least_customers=LEAST_CUSTOMERS)
    sql.make("bundled", "grouped", "members", "seeds")
    return sql


def uncounted_bundles(sql: SqlFile) -> Query:
    """Where there are no baskets to count, each set is its best rule's items."""
    counted = sql.query("with_rules_customers", sets=sql.table("seeds"))
    return sql.query("bundle_ids", counted=counted, earned=sql.query("no_values"))


def counted_bundles(sql: SqlFile, customers: Customers, run: Run, clashes: Relation) -> Query:
    """`clashes` are the pairs of items, `one` and `other`, that may not share a set."""
    site, baskets, stages = customers.site, customers.baskets, [sql.table("seeds")]
    if not stages[0].rows:
        return uncounted_bundles(sql)
    while (candidates := sql.make("candidates", sets=stages[-1], clashes=clashes)).rows:
        prefixes, itemsets = to_count(site.local, candidates)
        stages.append(sql.make("grown", prefixes=prefixes, counts=counts_at(site, baskets, itemsets)))
    sets = union_all(stages)

    counted, earned = sql.query("with_rules_customers", sets=sets), sql.query("no_values")
    if run.customer_column or run.holds_values:
        prefixes, itemsets = to_count(site.local, sets)
    if run.customer_column:
        repeats, strangers = customers.repeats(itemsets.table, itemsets), customers.strangers(itemsets)
        counted = sql.query("with_customers", sets=sets, prefixes=prefixes, repeats=repeats, strangers=strangers)
    if run.holds_values:
        hits = count.earnings(site.local.make, baskets, itemsets.table, itemsets.depth)
        earned = sql.query("earned", prefixes=prefixes, totals=query("count/values:totals", hits=hits))
    return sql.query("bundle_ids", counted=counted, earned=earned)


def to_count(local: Local, sets: Relation) -> tuple[Table, Itemsets]:
    """The `id` of each list of `items`; and the same without the lists, which need not go to the site."""
    prefixes = local.make(query("count/inputs:prefixes", lists=sets))
    itemsets = local.make(select(prefixes, ["id", "parent", "item", "size"]), "sets")
    return prefixes, Itemsets(itemsets, local.row(select(itemsets, [phrase("max(size)")]))[0])
