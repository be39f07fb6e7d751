"""The rules that stand up, read from the stored evidence at any α and under any filter."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import log

from duckdb import DuckDBPyRelation

from basketsql.analyses.rule_listing import RuleListing, need_evidence
from basketsql.columns import FINDINGS, INTERVAL
from basketsql.errors import UsageError
from basketsql.mining import evidence
from basketsql.options import kinds
from basketsql.options.kinds import Options, Share, Switch
from basketsql.queries.user_sql import then_by
from basketsql.sqltext import Query, Table, query
from basketsql.store.measures import KEYS
from basketsql.store.schema import Run
from basketsql.thresholds import ALPHA


@dataclass(kw_only=True, repr=False, eq=False)
class Testing(Options):
    shortlist: Switch = kinds.switch("Only the rules that stand up to testing.")
    alpha: Share = kinds.alpha()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.alpha is not None and not self.shortlist:
            raise UsageError("--alpha goes with --shortlist.")


@dataclass(frozen=True)
class Verdicts:
    """`considered` is `kept` and those that fell, each at the first test that it failed."""

    alpha: float
    considered: int
    several_consequents: int
    fee: int
    chance: int
    """Rules that could be chance even taken whole."""
    bystanders: int
    """Rules that are no chance, but have an antecedent item that is not shown to add anything."""
    basket_size: int
    """Rules that are not shown to hold among baskets of one size."""
    within: int
    """Rules that are not shown to hold among baskets that share the value of `within` too."""
    season: int
    """Rules that are not shown to be more than selling on the same days or in the same stores."""
    few_customers: int
    mirrors: int
    """Rules that passed, but whose itemset is shown by a stronger one."""
    kept: int
    fell: dict[str, int] = field(repr=False)
    """How many rules fell at each test, in the order of the tests, under words that follow the number."""


@dataclass(frozen=True)
class Shortlist(Verdicts):
    rules: DuckDBPyRelation = field(repr=False)


def shortlisted(listing: RuleListing, alpha: Fraction | None, is_sorted: bool) -> tuple[RuleListing, Verdicts]:
    """Unless the listing `is_sorted` by the user, `adjusted_low` comes before its own order."""
    context, judged = listing.context, _verdicts(listing, alpha)
    counts: dict[str, int] = dict(context.fetch(query("evidence/4_shortlist:verdict_counts", verdicts=judged)))
    best = context.make(query("analyses/rules:keys", rules=evidence.shortlisted(context.measures, judged)))
    counts["mirrors"] = counts.get("passed", 0) - best.rows
    words = reasons(context.run) | {"mirrors": "with the same items as a stronger rule"}
    fell = {verdict: counts.get(verdict, 0) for verdict in words}
    verdicts = Verdicts(
        alpha=float(alpha or ALPHA),
        considered=sum(fell.values()) + best.rows,
        **fell,
        kept=best.rows,
        fell={reason: fell[verdict] for verdict, reason in words.items() if reason},
    )
    order = then_by({} if is_sorted else {"adjusted_low": "DESC"}, listing.order)
    return replace(listing.of(best).showing(*INTERVAL, *FINDINGS), order=order), verdicts


def reasons(run: Run) -> dict[str, str]:
    """Why rules are left out, in the order of the tests. A test that this result does not have has no words."""
    return {
        "several_consequents": "with several items on the right, which are not tested",
        "fee": "with a fee" if run.fees else "",
        "chance": "that could be chance, given how many rules were searched",
        "bystanders": "with an item on the left that is not shown to add anything",
        "basket_size": "explained by the size of baskets",
        "within": f"explained by {run.within_column}" if run.within_column else "",
        "season": f"explained by the {' or the '.join(run.seasons)}" if run.seasons else "",
        "few_customers": "where the evidence rests on few customers",
    }


def standing(listing: RuleListing, alpha: Fraction | None) -> RuleListing:
    """The listing's rules that pass, mirrors too."""
    passed = query("evidence/4_shortlist:passed", verdicts=_verdicts(listing, alpha))
    return listing.of(listing.context.make(query("analyses/rules:keys", rules=passed)))


def _verdicts(listing: RuleListing, alpha: Fraction | None) -> Query:
    need_evidence(listing.context.store)
    rules = listing.passing(KEYS) if listing.where.is_given else listing.rows
    return evidence.verdicts(rules, Table("evidence"), listing.context.run, log(alpha or ALPHA))
