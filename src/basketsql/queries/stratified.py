"""Counts itemsets among like baskets, those of one size and one stratum: see sql/queries/stratified.sql."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from basketsql import count
from basketsql.engines import tuning
from basketsql.engines.site import Site
from basketsql.engines.sqlfile import SqlFile
from basketsql.errors import BudgetError
from basketsql.sqltext import (
    Expression,
    Name,
    Query,
    Raw,
    Relation,
    Table,
    expression,
    phrase,
    query,
    select,
    union_all,
)
from basketsql.store.schema import Run

MAX_WORK = 2_000_000_000
"""Rows that counting may go through."""

MOST_TABLES, BYTES_PER_TABLE = 8_000_000, 400
"""Of one batch."""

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
        in_order = query(f"{_FILE}:sorted", baskets=self.baskets, parts=self.site.send(self.parts), within=self.within)
        return counts_at(self.site, in_order, itemsets, Name("part", "baskets"))

    def over_tables(
        self, tests: Table, counts: Relation, summary: Callable[[Query, Table], Query], are_pooled: bool = False
    ) -> Table:
        """A `summary` of the 2×2 table of each test in each cell, and of the cells, in batches that fit in memory.

        If the strata `are_pooled`, only sizes are apart.
        """
        local, stratum = self.site.local, 0 if are_pooled else Name("stratum", "parts")
        sql = SqlFile(local, _FILE, tests=tests, counts=counts, parts=self.parts, stratum=stratum)
        room = min(MOST_TABLES, local.engine.memory // BYTES_PER_TABLE)
        with local.leaving() as kept:
            cells = sql.make("sides", "cells")
            pools = sql.make("in_cells", "with_x", "pools")
            batches: list[Relation] = [tests]
            if tests.rows * cells.rows > room:
                sql.make("batched", room=room)
                batches = [sql.query("batch", number=number) for (number,) in sql.fetch("batches")] or batches

            def tables(batch: Relation) -> Query:
                single = sql.query("tables", tests=batch, rows=sql.query("unpooled"), cell=Name("cell", "own"))
                pooled = sql.query("tables", tests=batch, rows=pools, cell=Name("pool", "own"))
                return sql.query("summed", single=single, pooled=pooled)

            with local.tuned(tuning.AS_WRITTEN):
                summaries = [local.make(summary(tables(batch), cells)) for batch in batches]
            whole = summaries[0] if len(summaries) == 1 else local.make(union_all(summaries))
            kept.append(whole)
        return whole

    def sums(self, tests: Table, counts: Table, are_pooled: bool = False) -> Table:
        """For each test: rule_id, rest, seen, expected and variance."""
        return self.over_tables(tests, counts, lambda tables, _: query(f"{_FILE}:sums", tables=tables), are_pooled)


def counts_at(
    site: Site, baskets: Relation, itemsets: Itemsets, part: object = 0, summary: Callable[[Query], Query] = select
) -> Table:
    """Counts where the baskets are, and brings back a `summary` of id, part and support_count."""
    with site.steps.leaving() as kept:
        held = count.in_parts(baskets if isinstance(baskets, Table) else site.steps.make(baskets), part)
        counts = site.bring(summary(count.totals(site.steps.make, held, site.send(itemsets.table), itemsets.depth)))
        kept.append(counts)
        site.end_level()
    return counts


def strata_of(run: Run, site: Site, baskets: Relation) -> Strata:
    """As the tests of a result have them."""
    return Strata(site, baskets, Raw(run.within_stored) if run.within_stored else 0, not run.ignores_size)


def weakest(*sums: Relation) -> Query:
    """For each rule of the tests' sums: rule_id, expected, variance and log_p."""
    return query(f"{_FILE}:weakest", sums=union_all(sums), log_p=log_p("seen"))


def log_p(seen: str) -> Expression:
    """A bound on the log of the p-value, on a row that has this column, `expected` and `variance`."""
    return expression(f"{_FILE}:log_p", extra=phrase("$seen - expected", seen=Name(seen)))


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
