"""What the item search answers from: each item's own pairs, its substitutes, and what comes next."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from basketsql.analyses import next_visit, substitutes
from basketsql.analyses.recommend import pairs as suggesting
from basketsql.engines import tuning
from basketsql.engines.sqlfile import SqlFile
from basketsql.errors import BudgetError
from basketsql.queries.context import Context
from basketsql.queries.question import PassedOn, Question
from basketsql.sqltext import Name, Query, Relation, Table, aliased, select
from basketsql.store.measures import RULE_KEYS

ANSWERS = 5
LEAST_LIFT = 1.01
"""Below this, an item would not read as likelier beside another."""

MOST_LINES = 5_000_000
"""Beyond this, a page does not wait for the substitutes and sequels."""

Answers = dict[int, list[Sequence[Any]]]
"""For each item's id, some other items: each one's id, and then its figures."""


@dataclass(frozen=True)
class Companions:
    leads: Answers
    """Those that it leads to, with the baskets that hold both, and 1 if the pair is on the shortlist."""

    follows: Answers
    """The same for those that lead to it."""

    substitutes: Answers | None
    sequels: Answers | None
    """Either is None if the result lacks what it needs, or is too large to work it out for a page."""

    are_frequent: bool
    """Whether only frequent pairs were known."""

    huge_baskets: int

    def of(self, item: int) -> list[list[Sequence[Any]]]:
        return [(kind or {}).get(item, []) for kind in (self.leads, self.follows, self.substitutes, self.sequels)]


def companions(context: Context, shortlist: Relation, shown: PassedOn, items: int) -> Companions:
    """Of so many of the commonest `items`, and of all frequent ones."""
    sql = context.file("output/report", named=shown.items, most=ANSWERS, least_lift=LEAST_LIFT)
    sql.make("standing", shortlist=shortlist)
    with context.leaving():
        pairs = suggesting.Pairs(context, select(RULE_KEYS, where=False), shown)
        if context.run.holds_baskets:
            with suppress(BudgetError):
                pairs.count(sql.query("answered", most=items))
        with context.tuned(tuning.AS_WRITTEN):
            rows = sql.fetch("companions", sides=pairs.sides, baskets=context.run.baskets, **_weighed(sql, pairs))

    def answers(section: str, question: Question[Any], found: Callable[[Context, PassedOn], Query]) -> Answers | None:
        if context.run.lines_used <= MOST_LINES and not question.lack(context.run):
            with suppress(BudgetError), context.leaving():
                return dict(sql.fetch(section, found=found(context, shown)))
        return None

    return Companions(
        # The commonest companion is never missing.
        leads={item: leads if commonest in leads else [*leads, commonest] for item, leads, _, commonest in rows},
        follows={item: follows for item, _, follows, _ in rows},
        substitutes=answers("substitutes", substitutes.QUESTION, substitutes.to_pass_on),
        sequels=answers("sequels", next_visit.QUESTION, next_visit.to_pass_on),
        are_frequent=not pairs.are_counted,
        huge_baskets=pairs.huge_baskets,
    )


def _weighed(sql: SqlFile, pairs: suggesting.Pairs) -> dict[str, object]:
    """The pairs that were counted in the baskets, or else the frequent ones, where every basket weighs the same."""
    if pairs.are_counted:
        return {"pairs": pairs.rules(), "weights": pairs.sql.table("weights"), "doubt": pairs.doubt}
    counts = [aliased(Name("item_id"), "item"), aliased(Name("support_count"), "weight")]
    frequent = sql.query("frequent_pairs", doubt=suggesting.DOUBT)
    return {"pairs": frequent, "weights": select(Table("item_supports"), counts), "doubt": suggesting.DOUBT}
