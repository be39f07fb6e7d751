"""Who the customers are, and how often each repeats an itemset: see sql/evidence/3_customers.sql."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from basketsql.engines.site import Site
from basketsql.queries.stratified import Itemsets, counts_at
from basketsql.sqltext import Name, Query, Relation, Table, expression, query
from basketsql.store.dataset import CUSTOMER

SHARED_SHARE, SHARED_TIMES = 0.02, 10
"""An id is no customer if it has over this share of the baskets, and this many times those at the 99th percentile."""

_FILE = "evidence/3_customers"
COUNTED = expression(f"{_FILE}:customers")
"""The customers in a group of rows that have a `buyer`."""


@dataclass
class Customers:
    site: Site
    baskets: Relation
    """key_1, items and customer."""

    total: int
    """The number of those baskets."""

    @cached_property
    def visits(self) -> Table:
        """customer and baskets."""
        return self.site.steps.make(query(f"{_FILE}:visits", baskets=self.baskets))

    @cached_property
    def shared_ids(self) -> tuple[int, int]:
        """The fewest baskets that make an id a shared one, such as "guest"; and the baskets that such ids have."""
        counts = self.site.steps.fetch(query(f"{_FILE}:visit_counts", visits=self.visits))
        found = (self.total + 1, 0)
        for at, (baskets, _) in enumerate(counts):
            if baskets <= SHARED_SHARE * self.total:
                break
            others = counts[at + 1 :]
            above = list(accumulate(customers for _, customers in others))
            usual = next((row[0] for row, ahead in zip(others, above, strict=True) if ahead > above[-1] / 100), None)
            if baskets >= SHARED_TIMES * usual if usual else self.visits.rows == 1:
                found = (baskets, sum(each * customers for each, customers in counts[: at + 1]))
        return found

    @property
    def people(self) -> Query:
        """The rows of `visits` whose id is one customer's."""
        return query(f"{_FILE}:people", visits=self.visits, shared=self.shared_ids[0])

    def repeats(self, wanted: Table, itemsets: Itemsets) -> Table:
        """For each itemset whose `id` is wanted, and that a customer with several baskets bought."""
        regulars = query(f"{_FILE}:regulars", baskets=self.baskets, people=self.people)

        def of_wanted(totals: Query) -> Query:
            return query(f"{_FILE}:repeats", totals=totals, wanted=self.site.send(wanted))

        return counts_at(self.site, regulars, itemsets, Name(CUSTOMER, "baskets"), of_wanted)

    def strangers(self, itemsets: Itemsets) -> Relation:
        """id and support_count, among the baskets whose customer is not known."""
        if self.site.steps.row(query(f"{_FILE}:known", people=self.people))[0] == self.total:
            return query(f"{_FILE}:no_strangers")
        return counts_at(self.site, query(f"{_FILE}:strangers", baskets=self.baskets, people=self.people), itemsets)

    def weighed(self, rules: Relation, tested: Relation, wanted: Table, itemsets: Itemsets) -> Query:
        """The tested rules, with their evidence discounted by the repeats of the itemsets that are wanted."""
        counts = {"repeats": self.repeats(wanted, itemsets), "strangers": self.strangers(itemsets)}
        return query(f"{_FILE}:weighed", rules=rules, tested=tested, **counts, has_customers=True)


def undiscounted(rules: Relation, tested: Relation) -> Query:
    """The same columns, where no customers are known."""
    counts = {"repeats": query(f"{_FILE}:no_repeats"), "strangers": query(f"{_FILE}:no_strangers")}
    return query(f"{_FILE}:weighed", rules=rules, tested=tested, **counts, has_customers=False)
