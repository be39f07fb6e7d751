"""What is behind a rule: its counts and measures, stored or not, and its baskets."""

from duckdb import DuckDBPyRelation

from basketsql import count
from basketsql.options.asking import BasketOptions, ScoreOptions
from basketsql.sqltext import Name, Raw, Table, With, aliased, commas, phrase, query, select
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.items import Found, item_filters
from basketsql.store.measures import CELLS, MEASURES, RULE_ID, RULES, VALUE
from basketsql.store.read import Store


def scored(store: Store, options: ScoreOptions) -> DuckDBPyRelation:
    run, filters = store.run, item_filters(store, options)
    sides = [filters.required, filters.if_, filters.then]
    counts, value = [stored_count(store, side) for side in sides], None
    if None in counts or run.holds_values:
        run.need_baskets("These items were not counted together in mining, so scoring them")
        counts, (value, _, _) = map(list, zip(*counted(store, sides), strict=True))
    both = query(
        "analysis/both_directions",
        antecedent=sorted(filters.if_.values()),
        consequent=sorted(filters.then.values()),
        **dict(zip(("together", "x", "y"), counts, strict=True)),
        baskets=run.baskets,
        value=value,
    )
    tests = ["p_value", "log10_p"]
    rules = store.measures.added(store.measures.usual(both), [*MEASURES, *tests])
    columns = [*RULES, *MEASURES, *tests, *CELLS, *VALUE * run.holds_values]
    return store.relation(select(rules, columns, order=Name(RULE_ID)))


def stored_count(store: Store, items: Found) -> int | None:
    """That of an item or of an itemset in the lattice."""
    found: int | None = store.row(query("store/items:stored_count", items=list(items.values())))[0]
    return found


def counted(store: Store, itemsets: list[Found]) -> list[tuple[int, float]]:
    """For each, the stored baskets that hold it, and its value there."""
    lists, steps = [sorted(itemset) for itemset in itemsets], With()
    given = select(Table("run"), [aliased(phrase("unnest($lists)", lists=lists), "items")])
    held = (count.with_values if store.run.holds_values else count.in_parts)(BASKET_ITEMS)
    rows = store.fetch(steps.around(count.of_lists(steps.make, held, given, max(map(len, lists)))))
    found = {tuple(items): (baskets, value) for items, baskets, value in rows}
    return [found[tuple(items)] for items in lists]


def baskets_behind(store: Store, options: BasketOptions) -> DuckDBPyRelation:
    store.run.need_baskets("Listing baskets")
    filters = item_filters(store, options)
    own = store.relation(select(Table("baskets"))).columns
    after_size = own.index("size") + 1
    contents = [Raw("coalesce(filled.items, []) AS items"), *[Raw("filled.value")] * store.run.holds_values]
    columns = [Name(column, "chosen") for column in own]
    chosen = query(
        "analysis/baskets_behind",
        required=list(filters.with_.values()),
        excluded=list(filters.without.values()),
        columns=commas([*columns[:after_size], *contents, *columns[after_size:]]),
        most=options.limit,
    )
    return store.relation(chosen)
