"""The columns that a rule can have. Each is declared where it is computed, in a file under sql/views/.

A comment above it, `-- name (style): meaning`, gives its comment in the result, and how tables round it.
Stored views and listings are put together from the same layers.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from math import log

from basketsql import count
from basketsql.options.asking import ALPHA
from basketsql.sqltext import Name, Query, Relation, Table, With, aliased, query, select, sql_file
from basketsql.store.dataset import BASKET_ITEMS, LATTICE


@dataclass(frozen=True)
class Measure:
    meaning: str
    style: str
    """share, percent, ratio, small, whole, p, or none."""


def declared(*files: str) -> dict[str, Measure]:
    found = (re.findall(r"(?m)^    -- (\w+)(?: \((\w+)\))?: (.+)$", sql_file(f"views/{file}")) for file in files)
    return {name: Measure(meaning, style) for each in found for name, style, meaning in each}


RULE_ID = "rule_id"
KEYS = ("itemset_id", "antecedent_id", "consequent_id", "support_count", RULE_ID)
SIDES = ("antecedent", "consequent")
COUNTS = ("support_count", "antecedent_count", "consequent_count")
CELLS = ("antecedent_only", "consequent_only", "neither_count")
"""With support_count, a rule's 2×2 table."""
RULES = tuple(declared("rule_counts", "rules"))
FURTHER, INTERVAL = tuple(declared("rule_measures")), tuple(declared("lift_interval"))
P_VALUES, IMPROVEMENTS = tuple(declared("p_values")), tuple(declared("improvements"))
VALUE = tuple(declared("rule_values"))
EVIDENCE = tuple(declared("rule_evidence"))
FINDINGS = ("expected_count", "adjusted_lift", "extra_baskets", "customers", "bundle", "adjusted_low")
"""What the shortlist shows of the evidence."""
LOG_ALPHA = log(ALPHA)
ITEMSETS = tuple(declared("itemsets"))

MEASURES = (*FURTHER, *INTERVAL)
TESTS = (*P_VALUES, *IMPROVEMENTS)
COSTLY = (*TESTS, *VALUE)
"""These take more than arithmetic on one row."""

LAYERS = (
    "rule_counts",
    "rules",
    "rule_measures",
    "lift_interval",
    "p_values",
    "improvements",
    "rule_values",
    "rule_evidence",
)
COLUMNS = declared("bundles", "itemsets", "items", *LAYERS)
RULE_KEYS = Table("rule_keys")


def style_of(column: str) -> str:
    """A side's figure in a comparison, and a cautious one, have the style of the plain figure."""
    measure = COLUMNS.get(re.sub("^cautious_|_[ab]$", "", column))
    return measure.style if measure else ""


@dataclass(frozen=True)
class Measures:
    baskets: int
    depth: int
    """The size of the largest itemset."""

    itemsets: Table = LATTICE
    """Where the sides of rules are looked up."""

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
            rules = query("views/rule_evidence", rules=rules, log_alpha=LOG_ALPHA)
        if wanted & set(VALUE):
            steps = With()
            itemsets = steps.make(count.ancestors(select(keys, [aliased(Name("itemset_id"), "id")])))
            hits = count.hits(steps.make, count.with_values(BASKET_ITEMS), itemsets, self.depth)
            rules = query("views/rule_values", rules=rules, hits=steps.around(hits))
        return rules
