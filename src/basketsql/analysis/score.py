"""What is behind a rule: its counts and measures, stored or not, and its baskets."""

from duckdb import DuckDBPyRelation

from basketsql import count
from basketsql.analysis.listing import with_codes
from basketsql.engines.site import Site
from basketsql.mining.weighing import Scales
from basketsql.options.asking import TOTAL, BasketOptions, ScoreOptions
from basketsql.sqltext import Name, Query, Raw, Table, With, aliased, commas, phrase, query, select
from basketsql.store.dataset import BASKET_ITEMS, line_values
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
    with store.leaving() as kept:
        evidence = store.make(
            (_weighed if run.holds_baskets else _stored)(store, filters.if_, filters.then, counts[0] or 0)
        )
        kept.append(evidence)
    rows = query("analysis/score:with_evidence", rules=select(rules, [*columns, RULE_ID]), evidence=evidence)
    return store.relation(with_codes(rows, store.relation(rows).columns) if options.codes else rows)


def _weighed(store: Store, left: Found, right: Found, together: int) -> Query:
    """The shortlist's later tests, on a rule and its reverse."""
    run, scales, whole = store.run, Scales(Site(store), BASKET_ITEMS, store.run), sorted(left | right)
    tests = [
        {
            "rule_id": number,
            "lists": [sorted(side.keys() - {item}), sorted(side), [i for i in whole if i != item], whole],
        }
        for number, side in ((1, left), (2, right))
        for item in side
    ]
    given = query("analysis/score:given", tests=tests)
    itemsets = store.make(query("count/inputs:prefixes", lists=select(given, [Raw("unnest(lists) AS items")])))
    ids = store.make(query("analysis/score:tests", given=given, itemsets=itemsets))
    rules = query("analysis/score:rules", tests=ids, together=together)
    wanted = store.make(select(ids, [aliased(Name("whole"), "id")]))
    weighed = scales.weighed(rules, scales.by_size(ids, itemsets, len(whole))[1], wanted, itemsets, len(whole))
    share: object = None
    if run.holds_values and run.customer_column:
        hits = count.hits(store.make, count.with_values(BASKET_ITEMS), itemsets, len(whole))
        regular = {"visits": scales.visits, "shared": scales.shared_ids[0]}
        share = query("analysis/score:top_value", hits=hits, wanted=wanted, **regular)
    return select(weighed, [Raw("*"), aliased(share, "top_customer_value_share")])


def _stored(store: Store, left: Found, right: Found, together: int) -> Query:
    """Without baskets, there is only the evidence of the rules that were tested in mining."""
    if not store.has_evidence:
        return query("analysis/score:unknown")
    return query("analysis/score:stored", lefts=sorted(left.values()), rights=sorted(right.values()))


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
    own = store.columns_of_baskets
    after_size = own.index("size") + 1
    contents = [Raw("filled.items"), *[Raw("filled.value")] * store.run.holds_values]
    columns: list[object] = [Name(column, "baskets") for column in own]
    columns += [aliased(phrase("(SELECT count(*) FROM chosen)"), TOTAL)] * options.total
    chosen = query(
        "analysis/baskets_behind",
        basket=store.basket_key,
        line_values=line_values(store.run.holds_values),
        required=list(filters.with_),
        excluded=list(filters.without),
        columns=commas([*columns[:after_size], *contents, *columns[after_size:]]),
        most=options.limit,
    )
    return store.relation(with_codes(chosen, store.relation(chosen).columns) if options.codes else chosen)
