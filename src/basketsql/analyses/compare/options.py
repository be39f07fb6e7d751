"""The options of `compare`."""

from dataclasses import KW_ONLY, dataclass

from basketsql.errors import UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Clauses, Count, Names, Share, Switch, Text
from basketsql.queries.listing import ListingOptions


@dataclass(repr=False, eq=False)
class CompareOptions(ListingOptions):
    by: Text = kinds.text("COL", "Each value of a kept column against the rest. A date takes a unit: 'month(day)'.")
    _: KW_ONLY
    a: Text = kinds.text("SQL", "One set of baskets, such as \"country = 'France'\".")
    b: Text = kinds.text("SQL", "The set to compare it with. Default: the rest.")
    items: Switch = kinds.switch("List the items that sell more or less, in place of the pairs.")
    largest: Count = kinds.count(
        "N", "Only the N groups of --by that have most baskets. The others are among the rest."
    )
    all: Switch = kinds.switch("List every pair or item: also those with no change shown, or that can't be compared.")
    alpha: Share = kinds.alpha()
    with_: Names = kinds.names("ITEM", "Only this item, and pairs with it.")
    without: Names = kinds.names("ITEM", "Neither this item nor pairs with it. Both repeat.")
    where: Clauses = kinds.conditions("Only rows that pass, such as 'support_count_a >= 20'. Repeats.")

    def __post_init__(self) -> None:
        if bool(self.by) == bool(self.a) or (self.b and not self.a):
            raise UsageError("Say what to compare: either --by COLUMN, or --a CONDITION and perhaps --b CONDITION.")
        if self.largest and not self.by:
            raise UsageError("--largest chooses among the groups of --by, so it does not go with --a.")
