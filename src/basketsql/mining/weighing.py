"""Weighs rules against baskets of their size, and against their customers' habits: see sql/evidence/."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from basketsql import count
from basketsql.engines.site import Site
from basketsql.sqltext import Name, Query, Relation, Table, aliased, commas, expression, phrase, query, select
from basketsql.store.dataset import CUSTOMER
from basketsql.store.schema import Run

SHARED_SHARE, SHARED_TIMES = 0.02, 10
"""An id is no customer if it has over this share of the baskets, and this many times those at the 99th percentile."""

_TESTED = ("expected", "variance", "log_p")


@dataclass
class Scales:
    site: Site
    baskets: Relation
    run: Run

    def by_size(self, tests: Table, itemsets: Table, depth: int) -> tuple[Table, Table]:
        """Each rule's test among baskets of a size, and among those that share --within too."""
        local = self.site.local
        if not tests.rows:
            none = local.make(select(tests, ["rule_id", *(aliased(0.0, name) for name in _TESTED)]), "tested")
            return none, none
        parts = self.parts
        with local.leaving() as kept:

            def tested(stratum: object) -> Table:
                banded = local.make(query("evidence/2_size:banded", counts=counts, parts=parts, stratum=stratum))
                return local.make(query("evidence/2_size:tested", tables=self.tables(tests, banded)))

            counts = self.counts(itemsets, depth)
            plain = tested(0)
            within = tested(Name("stratum", "parts")) if self.run.within_column else plain
            kept += plain, within
        return plain, within

    def counts(self, itemsets: Table, depth: int) -> Table:
        """Of some itemsets, in each of `parts`."""
        site, parts = self.site, self.parts
        with site.steps.leaving() as kept:
            in_order = query(
                "evidence/2_size:sorted", baskets=self.baskets, parts=site.send(parts), within=self._within
            )
            held = count.in_parts(site.steps.make(in_order), Name("part", "baskets"))
            counts = site.bring(count.totals(site.steps.make, held, site.send(itemsets), depth))
            site.end_level()
            kept.append(counts)
        return counts

    def tables(self, tests: Table, banded: Table) -> Query:
        """The 2×2 table of each test in each band."""
        local = self.site.local
        bands = local.make(query("evidence/2_size:bands", tests=tests, banded=banded))
        pools = local.make(query("evidence/2_size:pools", bands=bands, banded=banded))
        others = query("evidence/2_size:unpooled", bands=bands, pools=pools)
        single, pooled = (
            query("evidence/2_size:tables", bands=rows, band=Name(band, "bands"), tests=tests, banded=banded)
            for rows, band in ((others, "band"), (pools, "pool"))
        )
        return query("evidence/2_size:summed", single=single, pooled=pooled)

    def weighed(self, rules: Relation, tested: Table, wanted: Table, itemsets: Table, depth: int) -> Query:
        """With the customers behind those rules whose itemsets are `wanted`."""
        site, known = self.site, self.run.customer_column is not None
        repeats: Relation = select(wanted, ["id", *(aliased(0, name) for name in ("repeats", "pairs", "most"))], False)
        if known and wanted.rows:
            regulars = select(
                self.baskets, [CUSTOMER, "items"], self.is_regular, commas(map(Name, (CUSTOMER, "key_1")))
            )
            with site.steps.leaving() as kept:
                held = count.in_parts(site.steps.make(regulars), Name(CUSTOMER, "baskets"))
                totals = count.totals(site.steps.make, held, site.send(itemsets), depth)
                repeats = site.bring(query("evidence/3_customers:repeats", totals=totals, wanted=site.send(wanted)))
                kept.append(repeats)
                site.end_level()
        return query("evidence/3_customers:weighed", rules=rules, tested=tested, repeats=repeats, has_customers=known)

    @cached_property
    def parts(self) -> Table:
        kinds = self.site.bring(query("evidence/2_size:kinds", baskets=self.baskets, within=self._within))
        sizes = {"at_size": phrase("kinds.size"), "less_one": phrase("kinds.size - 1")}
        bands = {
            name: 1 if self.run.ignores_size else expression("evidence/2_size:band", size=sizes[name]) for name in sizes
        }
        return self.site.local.make(query("evidence/2_size:parts", kinds=kinds, **bands))

    @cached_property
    def visits(self) -> Table:
        return self.site.steps.make(query("evidence/3_customers:visits", baskets=self.baskets))

    @property
    def is_regular(self) -> Query:
        return expression("evidence/3_customers:is_regular", visits=self.visits, shared=self.shared_ids[0])

    @cached_property
    def shared_ids(self) -> tuple[int, int]:
        """The fewest baskets that make an id a shared one, such as "guest"; and the baskets that such ids have."""
        counts = self.site.steps.fetch(query("evidence/3_customers:visit_counts", visits=self.visits))
        found = (self.run.baskets + 1, 0)
        for at, (baskets, _) in enumerate(counts):
            if baskets <= SHARED_SHARE * self.run.baskets:
                break
            others = counts[at + 1 :]
            above = list(accumulate(customers for _, customers in others))
            usual = next((row[0] for row, ahead in zip(others, above, strict=True) if ahead > above[-1] / 100), None)
            if baskets >= SHARED_TIMES * usual if usual else self.visits.rows == 1:
                found = (baskets, sum(each * customers for each, customers in counts[: at + 1]))
        return found

    @property
    def _within(self) -> object:
        return Name(self.run.within_stored, "baskets") if self.run.within_stored else 0
