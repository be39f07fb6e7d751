"""From baskets to the tables of a result: the lattice and the rules."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from basketsql.engines import tuning
from basketsql.engines.site import Site
from basketsql.mining.baskets import Baskets, holding, observations, shape_of, with_counts
from basketsql.mining.job import Job
from basketsql.mining.lattice import Lattice, Level
from basketsql.mining.planning import no_rules
from basketsql.mining.planning.fitting import find_itemsets, full_budget
from basketsql.mining.rules import RuleMaker
from basketsql.options.running import MiningOptions
from basketsql.queries.stratified import Itemsets, counts_at
from basketsql.sqltext import Table, aliased, query, select, union_all
from basketsql.store.dataset import Dataset
from basketsql.store.items import ItemFilters, item_filters
from basketsql.store.schema import Totals
from basketsql.store.write import store_lattice, store_supports


@dataclass(frozen=True)
class Mined:
    items: int
    repeats: int
    min_count: int
    max_size: int | None
    filters: ItemFilters
    levels: list[Totals]
    itemsets: int
    rules: int
    notes: list[str]
    advice: str | None
    subsets: list[Table]
    """For the tests."""


def mine_baskets(site: Site, dataset: Dataset, options: MiningOptions, on_level: Callable[[Level], None]) -> Mined:
    local = site.local
    filters = item_filters(local, options)
    with local.log.shareable(), local.tuned(tuning.AS_WRITTEN):
        baskets = with_counts(site, dataset.baskets)
        shape = shape_of(site, baskets)
        store_supports(local, baskets.item_counts)

        # Under item filters, an itemset is worth having only if it is frequent together with the items asked
        # for. So search just the baskets that hold those, then count what was found among all baskets.
        job = Job(
            site,
            holding(site, baskets, list(filters.required)) if filters.required else baskets,
            items=dataset.items.rows,
            min_count=1,
            budget=full_budget(options),
            memory=local.engine.memory,
            max_size=options.max_size,
            excluded=list(filters.without),
            algorithm=options.algorithm,
            plan=options.plan,
            on_level=on_level,
        )
        with local.tuned(tuning.SMALL_PARTS, baskets.count < tuning.FEW_BASKETS):
            lattice, max_size = find_itemsets(job, options, baskets.count)
        if filters.required and lattice.depth:
            _recount(site, lattice, baskets)
        notes = observations(site, baskets, shape, lattice.levels[0].frequent)
        with local.tuned(tuning.SMALL_PARTS, lattice.itemsets > tuning.MANY_ITEMSETS):
            frequent = [level.frequent for level in lattice.levels]
            itemsets = store_lattice(local, frequent, list(filters.required.values()))
    if max_size != options.max_size:
        notes.append(
            f"So many items go together that no support keeps the result small, so itemsets stop at {max_size} "
            "items. Give --max-size or a support to change that."
        )
    with local.log.shareable(), local.tuned(tuning.EITHER_SIDE):
        maker = RuleMaker(lattice, options, filters, baskets.count)
        rules = maker.store()
        advice = None if rules or options.no_rules else no_rules.advice(replace(job, max_size=max_size), maker)
        subsets = [lattice.subsets(size) for size in range(1, lattice.depth + 1)] if rules else []
    for steps in (site.steps, local):
        steps.drop(*(table for table in steps.live if table not in (dataset.baskets, *subsets)))
    site.end_level()
    plan = lattice.cover.name if lattice.cover else options.plan.replace("auto", "lists")
    levels = [
        Totals(
            one.size,
            one.joined,
            one.joined - one.counted,
            one.counted,
            one.frequent.rows,
            one.stored,
            plan,
            one.seconds,
        )
        for one in lattice.levels
    ]
    counts = (baskets.item_counts.rows, shape.repeats)
    return Mined(*counts, lattice.min_count, max_size, filters, levels, itemsets, rules, notes, advice, subsets)


def _recount(site: Site, lattice: Lattice, baskets: Baskets) -> None:
    """Replace each count by that among other baskets, which include those that the lattice was mined from."""
    local, levels = site.local, lattice.levels[: lattice.depth]
    sized = [select(level.frequent, ["id", "parent", "item", aliased(level.size, "size")]) for level in levels]
    counts = counts_at(site, baskets.table, Itemsets(local.make(union_all(sized), "itemsets"), len(levels)))
    for level in levels:
        level.frequent = local.make(query("count/inputs:recounted", counts=counts, frequent=level.frequent))
