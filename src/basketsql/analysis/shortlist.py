"""The rules that stand up: each antecedent item earns its place, allowing for the size of the search."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import comb, log

import duckdb

from basketsql.analysis import typed
from basketsql.analysis.listing import RuleListing
from basketsql.options.asking import ALPHA, RuleOptions, ShortlistOptions
from basketsql.sqltext import Query, Table, phrase, query, select
from basketsql.store.measures import COUNTS, INTERVAL, KEYS
from basketsql.store.schema import Run


@dataclass(frozen=True)
class Shortlist:
    """considered = several_consequents + chance + bystanders + mirrors + kept."""

    alpha: float
    considered: int
    several_consequents: int
    chance: int
    """Rules that could be chance even taken whole."""
    bystanders: int
    """Rules that are no chance, but have an antecedent item that is not shown to add anything."""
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
        return {
            "with several items on the right": self.several_consequents,
            "that could be chance, given how many rules were searched": self.chance,
            "with an item on the left that is not shown to add anything": self.bystanders,
            "with the same items as a stronger rule": self.mirrors,
        }


def shortlist_of(listing: RuleListing, options: RuleOptions | ShortlistOptions) -> Shortlist:
    """Unless `sort` is given, `lift_low` comes before the listing's own order."""
    store, verdicts = listing.store, judge(listing, options.alpha)
    counts = store.fetch(query("analysis/shortlist:verdict_counts", verdicts=verdicts))
    rules = {verdict: number for verdict, number, _ in counts}
    kept = sum(itemsets for verdict, _, itemsets in counts if verdict == "passed")
    best = query("analysis/shortlist:best_of_itemset", rules=store.measures.of(passed(verdicts), INTERVAL))
    order = typed.then_by({} if options.sort else {"lift_low": "DESC"}, listing.order)
    return Shortlist(
        alpha=float(options.alpha or ALPHA),
        considered=sum(rules.values()),
        several_consequents=rules.get("several_consequents", 0),
        chance=rules.get("chance", 0),
        bystanders=rules.get("bystanders", 0),
        mirrors=rules.get("passed", 0) - kept,
        kept=kept,
        listing=replace(listing.showing(*INTERVAL), rows=best, where=None, order=order),
        limit=options.limit,
    )


def judge(listing: RuleListing, alpha: Fraction | None) -> Table:
    """A scratch table of the listing's rules, each with its verdict."""
    store, run = listing.store, listing.store.run
    items, depth = store.row(query("analysis/shortlist:search_space"))
    bars = [_log_bar(run, items, size, float(alpha or ALPHA)) for size in range(1, max(depth, 1) + 1)]
    rules = listing.passing([*KEYS, *COUNTS])
    tested = query(
        "views/fisher", tables=query("analysis/shortlist:antecedent_tables", rules=rules, baskets=run.baskets)
    )
    with typed.blamed_on_where(listing.where, listing.known):
        return store.make(query("analysis/shortlist:verdicts", rules=rules, tested=tested, bars=bars))


def passed(verdicts: Table) -> Query:
    return select(verdicts, KEYS, phrase("verdict = 'passed'"))


def possible_rules(run: Run, items: int, size: int) -> int:
    """The one-consequent rules of `size` items that mining could have found, given its item filters."""
    required = len(run.required_items)
    if not required <= size <= items:
        return 0
    return comb(items - required, size - required) * (1 if run.then_items else size - len(run.if_items))


def _log_bar(run: Run, items: int, size: int, alpha: float) -> float:
    """The smallest rules get half of α, the next size a quarter, and so on. Each size shares its part equally."""
    sizes = sum(possible_rules(run, items, each) > 0 for each in range(2, size + 1))
    return log(alpha) - log(2**sizes * max(possible_rules(run, items, size), 1))
