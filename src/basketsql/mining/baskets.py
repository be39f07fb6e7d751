"""The baskets that a search runs on, and what is known of them before it starts."""

from dataclasses import dataclass, replace

from basketsql.engines.site import Site
from basketsql.sqltext import Table, all_of, phrase, query, select
from basketsql.words import listed


@dataclass(frozen=True)
class Baskets:
    table: Table
    """At the site: one row per basket, with a list of its distinct `items`."""

    item_counts: Table
    """Local: item, support_count, company."""

    count: int
    """The table may leave out those that hold no frequent pair."""


@dataclass(frozen=True)
class Shape:
    sizes: dict[int, int]
    """The number of baskets of each size."""

    lines: int
    most_lines: int
    """The lines of the basket that has most."""

    @property
    def occurrences(self) -> int:
        return sum(size * baskets for size, baskets in self.sizes.items())

    @property
    def repeats(self) -> int:
        """Lines whose item was in their basket already."""
        return self.lines - self.occurrences


def with_counts(site: Site, table: Table) -> Baskets:
    return Baskets(table, site.bring(query("apriori/02_item_counts", baskets=table)), table.rows)


def holding(site: Site, baskets: Baskets, items: list[int]) -> Baskets:
    """The baskets that hold all of these items."""
    wanted = all_of(phrase("list_contains(source.items, $item)", item=item) for item in items)
    return with_counts(site, site.steps.make(select(baskets.table, ["items", "line_items"], wanted), "holding"))


def trimmed(site: Site, baskets: Baskets, frequent: Table) -> Baskets:
    """The same baskets, where that pays, without the items that are rarer than any `frequent` one."""
    if not (site.steps.can.counts_in_arrays and frequent.rows):
        return baskets
    (rarest,) = site.local.row(select(frequent, [phrase("min(item)")]))
    return replace(baskets, table=site.steps.make(query("speedups/trimmed", baskets=baskets.table, rarest=rarest)))


def shape_of(site: Site, baskets: Baskets) -> Shape:
    rows = site.steps.fetch(query("planning/items:basket_sizes", baskets=baskets.table))
    sizes = {size: count for size, count, _, _ in rows}
    return Shape(sizes, sum(int(row[2]) for row in rows), max((row[3] for row in rows), default=0))


def observations(site: Site, baskets: Baskets, shape: Shape, items: Table) -> list[str]:
    """What a user should know about the baskets before trusting any rule. Only the counted `items` are named."""
    notes = []
    if max(shape.sizes) == 1:
        notes.append(
            "Every basket has one item. The basket column may be a line number, or the separator may be another: "
            "check --basket and --delimiter."
        )
    elif 2 * shape.most_lines > shape.lines and (baskets.count == 1 or shape.lines >= 20):
        notes.append(
            f"One basket holds {shape.most_lines:,} of the {shape.lines:,} lines. "
            "The basket column may be the wrong one, or hold a placeholder: check --basket."
        )
    every = query("planning/items:items_in_every_basket", item_counts=items, baskets=baskets.count)
    if baskets.count > 1 and (names := [name for (name,) in site.local.fetch(every)]):
        notes.append(
            f"In every basket: {listed(names, 5)}. "
            "Such an item says nothing and doubles the itemsets; --without leaves it out."
        )
    return notes
