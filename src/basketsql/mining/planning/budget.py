"""Bounds, before each level, what the search will cost and produce, and stops one that would run away."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import comb

from basketsql.mining.lattice import Lattice
from basketsql.sqltext import query

HUGE = 10**18
"""Bounds stop growing here, so that a family of 50,000 items is no harder to bound than one of 60."""


def splits(size: int, max_consequent: int | None) -> int:
    """The rules that an itemset can be split into."""
    return sum(comb(size, moved) for moved in range(1, min(size - 1, max_consequent or size) + 1))


@dataclass(frozen=True)
class Outlook:
    """What is known of a lattice from its levels so far: see sql/planning/families.sql."""

    known: list[int]
    """The number of frequent itemsets at each level so far."""

    families: list[tuple[int, int, int]]
    """Of the last level: children, how many of them are frequent together, and the number of such families."""

    max_size: int | None

    partial: bool = False
    """Whether the last level is only counted in part, so that `at_most` does not hold."""

    @property
    def joined(self) -> int:
        """The itemsets that the next level's join would make."""
        if len(self.known) == self.max_size:
            return 0
        return sum(comb(children, 2) * families for children, _, families in self.families)

    @property
    def largest_proved(self) -> int:
        return len(self.known) - 1 + max((together for _, together, _ in self.families), default=0)

    def at_least(self) -> Iterator[int]:
        return self._by_size([(together, families) for _, together, families in self.families])

    def at_most(self) -> Iterator[int]:
        return self._by_size([(children, families) for children, _, families in self.families])

    def _by_size(self, families: list[tuple[int, int]]) -> Iterator[int]:
        yield from self.known
        for added in range(2, max((children for children, _ in families), default=0) + 1):
            if self.max_size and len(self.known) - 1 + added > self.max_size:
                return
            itemsets = sum(comb(children, added) * count for children, count in families)
            yield itemsets
            if itemsets > HUGE:
                return


class Outgrown(Exception):
    """The search would pass a limit. The lattice so far is intact, to work out advice from."""

    def __init__(self, reason: str, outlook: Outlook) -> None:
        super().__init__(reason)
        self.reason, self.outlook = reason, outlook


@dataclass(frozen=True)
class Budget:
    itemsets: int
    candidates: int
    """For one level."""

    splits: int | None = None
    """A limit on the rules that the itemsets could be split into, whatever their confidence."""

    max_consequent: int | None = None

    def sizes_within(self, by_size: Iterator[int]) -> tuple[int, bool]:
        """How many of these levels fit, and whether all of them do."""
        size = itemsets = rules = 0
        for size, count in enumerate(by_size, 1):
            itemsets += count
            rules += count * splits(size, self.max_consequent)
            if itemsets > self.itemsets or (self.splits is not None and rules > self.splits):
                return size - 1, False
        return size, True

    def holds(self, by_size: Iterator[int]) -> bool:
        return self.sizes_within(by_size)[1]

    def check(self, outlook: Outlook) -> None:
        if not self.holds(outlook.at_least()):
            raise Outgrown(self._too_many(outlook), outlook)
        # Pairs are never stored as candidates; whoever counts them checks their cost.
        if len(outlook.known) > 1:
            self.check_candidates(outlook.joined, outlook)

    def check_candidates(self, candidates: int, outlook: Outlook) -> None:
        if candidates > self.candidates:
            level = len(outlook.known) + 1
            raise Outgrown(
                f"level {level} would have {candidates:,} candidates, and the limit is {self.candidates:,} "
                "(ten times --max-itemsets, if that is more than its default)",
                outlook,
            )

    def _too_many(self, outlook: Outlook) -> str:
        proved = sum(outlook.at_least())
        amount = "over 10^18" if proved > HUGE else f"at least {proved:,}"
        reason = f"there are {amount} frequent itemsets, and --max-itemsets is {self.itemsets:,}"
        if outlook.largest_proved >= 15 and not outlook.max_size:
            reason += (
                f". Some {outlook.largest_proved:,} items are frequent all together, and so is every "
                "combination of them, as happens with dense data or a few huge, nearly equal baskets"
            )
        return reason


def outlook_of(lattice: Lattice, budget: Budget, baskets: int, max_size: int | None) -> Outlook:
    """The costly lower bound is only worked out where the upper bound does not fit the budget."""
    known = [level.frequent.rows for level in lattice.levels]
    if len(known) == max_size or not known[-1]:
        return Outlook(known, [], max_size)
    families = lattice.steps.fetch(query("planning/family_sizes", frequent=lattice.top.frequent))
    outlook = Outlook(known, families, max_size)
    if budget.holds(outlook.at_most()):
        return outlook
    return Outlook(known, _families(lattice, baskets, lattice.min_count), max_size)


def outlook_at(lattice: Lattice, min_count: int, baskets: int, max_size: int | None) -> Outlook:
    """The outlook under a higher threshold than the lattice was mined with."""
    totals = (
        query("planning/items:level_totals", frequent=one.frequent, min_count=min_count) for one in lattice.levels
    )
    known = [lattice.steps.row(each)[0] for each in totals]
    return Outlook(known, _families(lattice, baskets, min_count), max_size)


def _families(lattice: Lattice, baskets: int, min_count: int) -> list[tuple[int, int, int]]:
    # At level 1 no row has the id of the parent, which is the empty set, so any table will do.
    parents, frequent = lattice.levels[-2:][0].frequent, lattice.top.frequent
    return lattice.steps.fetch(
        query("planning/families", frequent=frequent, parents=parents, baskets=baskets, min_count=min_count)
    )
