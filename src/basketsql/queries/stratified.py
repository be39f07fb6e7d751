"""Counts itemsets among like baskets, those of one size and one stratum: see sql/queries/stratified.sql."""

from dataclasses import dataclass
from functools import cached_property

from basketsql import count
from basketsql.engines.site import Site
from basketsql.engines.sqlfile import SqlFile
from basketsql.errors import BudgetError
from basketsql.sqltext import Name, Query, Raw, Relation, Table, expression, query, union_all
from basketsql.store.schema import Run

MAX_WORK = 2_000_000_000
"""Rows that counting may go through."""

_FILE = "queries/stratified"


@dataclass(frozen=True)
class Itemsets:
    """Itemsets to count, shaped as the lattice is."""

    table: Table
    depth: int


@dataclass
class Strata:
    site: Site
    baskets: Relation
    """key_1, items, and what `within` reads."""

    within: object = 0
    """An expression for a basket's stratum."""

    by_size: bool = True

    @cached_property
    def parts(self) -> Table:
        """The baskets of one stratum and band of sizes are counted as one part."""
        kinds = self.site.bring(query(f"{_FILE}:kinds", baskets=self.baskets, within=self.within))
        sizes = {"at_size": Raw("kinds.size"), "less_one": Raw("kinds.size - 1")}
        bands = {name: expression(f"{_FILE}:band", size=size) if self.by_size else 1 for name, size in sizes.items()}
        return self.site.local.make(query(f"{_FILE}:parts", kinds=kinds, **bands))

    def itemsets(self, tests: Table) -> Itemsets:
        """Those that the tests of evidence/1_chance.sql need."""
        (baskets,) = self.site.local.row(query(f"{_FILE}:baskets", parts=self.parts))
        wanted = count.ancestors(tests, "rest", "antecedent", "others", "whole")
        return affordable(self.site, wanted, words=baskets // 64 + self.parts.rows, more=50 * tests.rows)

    def counts(self, itemsets: Itemsets) -> Table:
        """id, part and support_count."""
        site, parts = self.site, self.parts
        with site.steps.leaving() as kept:
            in_order = query(f"{_FILE}:sorted", baskets=self.baskets, parts=site.send(parts), within=self.within)
            held = count.in_parts(site.steps.make(in_order), Name("part", "baskets"))
            counts = site.bring(count.totals(site.steps.make, held, site.send(itemsets.table), itemsets.depth))
            site.end_level()
            kept.append(counts)
        return counts

    def tables(self, tests: Table, counts: Table, are_pooled: bool = False) -> tuple[Query, Table]:
        """The 2×2 table of each test in each cell, and the cells. If the strata `are_pooled`, only sizes are apart."""
        stratum = 0 if are_pooled else Name("stratum", "parts")
        sql = SqlFile(self.site.local, _FILE, tests=tests, counts=counts, parts=self.parts, stratum=stratum)
        sql.make("sides")
        cells = sql.make("cells")
        sql.make("in_cells", "with_x", "pools")
        single = sql.query("tables", rows=sql.query("unpooled"), cell=Name("cell", "own"))
        pooled = sql.query("tables", rows=sql.values["pools"], cell=Name("pool", "own"))
        return sql.query("summed", single=single, pooled=pooled), cells

    def sums(self, tests: Table, counts: Table, are_pooled: bool = False) -> Table:
        """For each test: rule_id, rest, seen, expected and variance."""
        local = self.site.local
        with local.leaving() as kept:
            sums = local.make(query(f"{_FILE}:sums", tables=self.tables(tests, counts, are_pooled)[0]))
            kept.append(sums)
        return sums


def strata_of(run: Run, site: Site, baskets: Relation) -> Strata:
    """As the tests of a result have them."""
    return Strata(site, baskets, Raw(run.within_stored) if run.within_stored else 0, not run.ignores_size)


def weakest(*sums: Relation) -> Query:
    """For each rule of the tests' sums: rule_id, expected, variance and log_p."""
    return query(f"{_FILE}:weakest", sums=union_all(sums))


def affordable(site: Site, wanted: Query, words: int, more: int = 0) -> Itemsets:
    """The itemsets, unless counting them in so many words of baskets would run away."""
    itemsets = site.local.make(wanted)
    depth, work = site.local.row(query(f"{_FILE}:work", itemsets=itemsets, words=words))
    if work + more > MAX_WORK:
        raise BudgetError(
            f"Testing these rules would go through some {work + more:,} rows, and the limit is {MAX_WORK:,}. "
            "For a shortlist, mine with a higher support or a lower --max-size."
        )
    return Itemsets(itemsets, depth)
