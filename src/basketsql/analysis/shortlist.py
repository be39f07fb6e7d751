"""The rules that stand up, read from the stored evidence at any α and under any filter."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import log

import duckdb

from basketsql.analysis import typed
from basketsql.analysis.listing import RuleListing
from basketsql.analysis.testing import need_evidence
from basketsql.mining import evidence
from basketsql.options.asking import ALPHA, RuleOptions, ShortlistOptions
from basketsql.sqltext import Query, Table, query, select
from basketsql.store.measures import FINDINGS, INTERVAL, KEYS


@dataclass(frozen=True)
class Shortlist:
    """`considered` is `kept` and those that fell, each at the first test that it failed."""

    alpha: float
    considered: int
    several_consequents: int
    chance: int
    """Rules that could be chance even taken whole."""
    bystanders: int
    """Rules that are no chance, but have an antecedent item that is not shown to add anything."""
    basket_size: int
    """Rules that are not shown to hold among baskets of one size."""
    within: int
    """Rules that are not shown to hold among baskets that share the value of `within` too."""
    few_customers: int
    mirrors: int
    """Rules that passed, but whose itemset is shown by a stronger one."""
    kept: int
    listing: RuleListing = field(repr=False)
    limit: int | None = field(repr=False)

    @property
    def rules(self) -> duckdb.DuckDBPyRelation:
        return self.listing.relation(self.limit)

    @property
    def fell(self) -> dict[str, int]:
        """How many rules fell at each test, in the order of the tests, under words that follow the number."""
        run = self.listing.store.run
        return {
            "with several items on the right": self.several_consequents,
            "that could be chance, given how many rules were searched": self.chance,
            "with an item on the left that is not shown to add anything": self.bystanders,
            "explained by the size of baskets": self.basket_size,
            **({f"explained by {run.within_column}": self.within} if run.within_column else {}),
            "where the evidence rests on few customers": self.few_customers,
            "with the same items as a stronger rule": self.mirrors,
        }


def shortlist_of(listing: RuleListing, options: RuleOptions | ShortlistOptions) -> Shortlist:
    """Unless `sort` is given, `adjusted_low` comes before the listing's own order."""
    store, verdicts = listing.store, _verdicts(listing, options.alpha)
    with typed.blamed_on_where(listing.where, listing.known):
        counts = store.fetch(query("evidence/4_shortlist:verdict_counts", verdicts=verdicts))
        best = store.make(select(evidence.shortlisted(store.measures, verdicts), KEYS))
    rules = {verdict: number for verdict, number, _ in counts}
    order = typed.then_by({} if options.sort else {"adjusted_low": "DESC"}, listing.order)
    fell = ("several_consequents", "chance", "bystanders", "basket_size", "within", "few_customers")
    return Shortlist(
        alpha=float(options.alpha or ALPHA),
        considered=sum(rules.values()),
        **{verdict: rules.get(verdict, 0) for verdict in fell},
        mirrors=rules.get("passed", 0) - best.rows,
        kept=best.rows,
        listing=replace(listing.showing(*INTERVAL, *FINDINGS), rows=best, where=None, order=order),
        limit=options.limit,
    )


def standing(listing: RuleListing, alpha: Fraction | None) -> Table:
    """The listing's rules that pass, mirrors too."""
    passed = select(evidence.passed(_verdicts(listing, alpha)), KEYS)
    with typed.blamed_on_where(listing.where, listing.known):
        return listing.store.make(passed)


def _verdicts(listing: RuleListing, alpha: Fraction | None) -> Query:
    need_evidence(listing.store)
    rules = listing.passing(KEYS) if listing.where else listing.rows
    return evidence.verdicts(rules, Table("evidence"), listing.store.run, log(alpha or ALPHA))
