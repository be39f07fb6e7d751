"""Splits the stored itemsets into rules, one more consequent item each round."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from basketsql.errors import BudgetError
from basketsql.mining.lattice import Lattice
from basketsql.mining.planning.budget import splits
from basketsql.options.running import MAX_RULES, MiningOptions
from basketsql.sqltext import Query, Table, expression, query, row_count, union_all
from basketsql.store.items import ItemFilters
from basketsql.store.write import RULE_IDS
from basketsql.thresholds import comparison


@dataclass
class RuleMaker:
    lattice: Lattice
    options: MiningOptions
    filters: ItemFilters
    baskets: int

    def store(self) -> int:
        """Make the table `rule_ids` from the table `lattice`, and return its number of rows."""
        steps, options = self.lattice.steps, self.options
        depth = self.lattice.depth
        confidence = comparison(options.min_confidence, self.baskets)
        rules: Query | Table = query("apriori/rule_parts:whole_itemsets", baskets=self.baskets, **confidence)
        stored = steps.make(query("apriori/rule_parts:rule_ids", rules=rules, last_item=2**31), RULE_IDS)
        if options.no_rules or depth < 2:
            return 0
        at_risk = self._splits(range(2, depth + 1)) > options.max_rules
        if at_risk and not (self.filters.if_ or self.filters.then):
            self._check(self._certain(confidence), self._work_limit)
        examined, rows = 0, self.lattice.itemsets
        for size in range(1, min(depth - 1, options.max_consequent or depth) + 1):
            moved = self._split(rules, size)
            if at_risk and examined + rows * (depth - size + 1) > self._work_limit:
                self._check(examined + steps.row(row_count(moved))[0], self._work_limit)
            spent, rules = rules, steps.make(moved)
            steps.drop(spent)
            examined, rows = examined + rules.rows, rules.rows
            if not rows:
                break
            stored = steps.append(stored, self._kept(rules))
            self._check(stored.rows, options.max_rules)
        return stored.rows

    def simplest_rules(self) -> Query | None:
        """Every rule with as few consequent items as --then allows, whatever its confidence and lift."""
        if self.lattice.depth < 2:
            return None
        rules = query("apriori/rule_parts:whole_itemsets", baskets=self.baskets, **comparison(Fraction(0), 1))
        for size in range(1, max(1, len(self.filters.then)) + 1):
            rules = self._split(rules, size)
        return query("apriori/rule_parts:rule_ids", rules=rules, last_item=max(self.filters.then, default=0))

    @property
    def _work_limit(self) -> int:
        """Rules that lift or --then will discard must still be made, but they don't count as the user's."""
        discards = self.options.min_lift or self.filters.then
        return max(self.options.max_rules, MAX_RULES if discards else 0)

    def _split(self, rules: Query | Table, size: int) -> Query:
        """Rules with `size` consequent items, from those with one less."""
        may_move: object = True
        if self.filters.if_ or self.filters.then:
            sides = {"if_items": list(self.filters.if_), "then_items": list(self.filters.then)}
            may_move = expression("apriori/rule_parts:may_move", **sides)
        antecedents = range(2, max(2, self.lattice.depth - size + 1) + 1)
        subsets = union_all([self.lattice.subsets(each) for each in antecedents])
        return query("apriori/10_rules", rules=rules, subsets=subsets, size=size, may_move=may_move)

    def _kept(self, confident: Table) -> Query:
        rules: Query | Table = confident
        if self.options.min_lift:
            lift = comparison(min(self.options.min_lift, Fraction(self.baskets + 1)), self.baskets**2)
            rules = query("apriori/rule_parts:lifted", rules=rules, baskets=self.baskets, **lift)
        return query("apriori/rule_parts:rule_ids", rules=rules, last_item=max(self.filters.then, default=0))

    def _splits(self, sizes: Iterable[int], max_consequent: int | None = None) -> int:
        most = max_consequent or self.options.max_consequent
        return sum(self.lattice.levels[size - 1].frequent.rows * splits(size, most) for size in sizes)

    def _certain(self, confidence: dict[str, int]) -> int:
        """Rules that are sure to pass: those whose consequent leaves a strong item on the left."""
        strengths = self.lattice.steps.fetch(query("planning/advice:certain_rules", **confidence))
        return sum(
            itemsets * (comb(size, moved) - (comb(size - strong, moved - strong) if moved >= strong else 0))
            for size, strong, itemsets in strengths
            for moved in range(1, min(size, self.options.max_consequent or size) + 1)
        )

    def _check(self, rules: int, limit: int) -> None:
        if rules <= limit:
            return
        sizes = range(1, self.lattice.depth + 1)
        most = self.options.max_rules
        (count,) = self.lattice.steps.row(query("planning/advice:support_for_rules", max_rules=most))
        fits = [f"--min-count {count}"] if count and count <= self.baskets else []
        if self._splits(sizes, max_consequent=1) <= most:
            fits.append("--max-consequent 1")
        if (size := max(size for size in sizes if self._splits(range(1, size + 1)) <= most)) > 1:
            fits.append(f"--max-size {size}")
        raise BudgetError(
            f"Stopped: the {self.lattice.itemsets:,} itemsets give at least {rules:,} confident rules, and "
            f"--max-rules is {most:,}. An itemset of {len(sizes)} items alone can be split in "
            f"{splits(len(sizes), None):,} ways. Each of these fits: {', '.join([*fits, '--no-rules'])}."
        )
