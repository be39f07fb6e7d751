"""What the item search answers from: each item's own pairs."""

from contextlib import suppress
from dataclasses import dataclass

from basketsql.analyses.recommend import pairs as suggesting
from basketsql.errors import BudgetError
from basketsql.queries.context import Context
from basketsql.queries.question import PassedOn
from basketsql.sqltext import Name, Query, Relation, Table, aliased, query, select
from basketsql.store.measures import RULE_KEYS

ANSWERS = 5
Pairs = list[list[int]]
"""Each is the other item's id, the baskets with both, and 1 if the pair is on the shortlist."""


@dataclass(frozen=True)
class Companions:
    of: dict[int, tuple[Pairs, Pairs]]
    """For each item's id, those that it leads to and those that lead to it."""

    are_frequent: bool
    """Whether only frequent pairs were known."""


def companions(context: Context, shortlist: Relation, shown: PassedOn, items: int) -> Companions:
    """Of so many of the commonest `items`, and of all frequent ones."""
    standing = context.make(query("output/report:standing", shortlist=shortlist))
    suggester = suggesting.Pairs(context, select(RULE_KEYS, where=False), shown)

    def leading(pairs: Query, weights: Relation, doubt: float) -> Query:
        given = {"sides": suggester.sides, "doubt": doubt, "most": ANSWERS, "standing": standing}
        return query("output/report:companions", pairs=pairs, weights=weights, **given)

    with suppress(BudgetError):
        if context.run.holds_baskets:
            suggester.count(context.file("output/report", named=shown.items).query("answered", most=items))
            return _fetched(context, leading(suggester.rules(), suggester.sql.table("weights"), suggester.doubt), False)
    counts = select(
        Table("item_supports"), [aliased(Name("item_id"), "item"), aliased(Name("support_count"), "weight")]
    )
    frequent = query("output/report:frequent_pairs", doubt=suggesting.DOUBT)
    return _fetched(context, leading(frequent, counts, suggesting.DOUBT), True)


def _fetched(context: Context, answers: Query, are_frequent: bool) -> Companions:
    """The commonest companion is never missing."""
    rows = context.fetch(answers)
    found = {item: (leads if first in leads else [*leads, first], follows) for item, leads, follows, first in rows}
    return Companions(found, are_frequent)
