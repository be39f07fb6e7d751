"""The columns of a rule, in layers: a file under sql/views/ each. Stored views and listings are made of the same."""

from collections.abc import Collection
from dataclasses import dataclass
from math import log

from basketsql import count
from basketsql.columns import EVIDENCE, FURTHER, IMPROVEMENTS, INTERVAL, P_VALUES, VALUE
from basketsql.sqltext import Query, Relation, Table, With, expression, phrase, query
from basketsql.store.dataset import BASKET_ITEMS, LATTICE
from basketsql.thresholds import ALPHA

KEYS = ("itemset_id", "antecedent_id", "consequent_id", "support_count", "rule_id")
RULE_KEYS = Table("rule_keys")
LOG_ALPHA = log(ALPHA)


def verdict(has_several: object, log_alpha: float) -> object:
    """Of a rule with the evidence `e`. `has_several` is whether it has several items on the right."""
    return expression("evidence/4_shortlist:verdict", has_several=has_several, log_alpha=log_alpha)


@dataclass(frozen=True)
class Measures:
    baskets: int
    depth: int
    """The size of the largest itemset."""

    itemsets: Table = LATTICE
    """Where the sides of rules are looked up."""

    earned: Table | None = None
    """The itemsets' values, if they were worked out beforehand."""

    def of(self, keys: Relation, columns: Collection[str]) -> Relation:
        """The rules of `keys` (rows of KEYS, whose other columns pass through) with at least these columns."""
        return self.added(self.usual(query("views/rule_counts", keys=keys, itemsets=self.itemsets)), columns, keys)

    def usual(self, counts: Relation) -> Query:
        return query("views/rules", rules=counts, baskets=self.baskets)

    def added(self, rules: Relation, columns: Collection[str], keys: Relation = RULE_KEYS) -> Relation:
        """`rules`, with each further layer that has one of these columns."""
        below, wanted = rules, set(columns)
        if wanted & set(FURTHER):
            rules = query("views/rule_measures", rules=rules, baskets=self.baskets)
        if wanted & set(INTERVAL):
            rules = query("views/lift_interval", rules=rules, baskets=self.baskets)
        if wanted & set(P_VALUES):
            family = Table("rules") if "p_adjusted" in wanted else below
            tested = query("views/fisher", tables=query("views/tables", rules=family, baskets=self.baskets))
            rules = query("views/p_values", rules=rules, tested=tested)
        if wanted & set(IMPROVEMENTS):
            rules = query("views/improvements", rules=rules, keys=keys, baskets=self.baskets)
        if wanted & set(EVIDENCE):
            judgement = verdict(phrase("len(r.consequent) > 1"), LOG_ALPHA)
            rules = query("views/rule_evidence", rules=rules, verdict=judgement, log_alpha=LOG_ALPHA)
        if wanted & set(VALUE):
            rules = query("views/rule_values", rules=rules, earned=self.earned or self.values_of(keys))
        return rules

    def values_of(self, keys: Relation) -> Query:
        """id and value, of the itemsets of some rules."""
        steps = With()
        itemsets = steps.make(count.ancestors(keys, "itemset_id"))
        hits = count.earnings(steps.make, BASKET_ITEMS, itemsets, self.depth)
        return steps.around(query("count/values:totals", hits=hits))
