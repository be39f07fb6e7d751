"""Turns the options of `rules` and `itemsets` into listings."""

from collections.abc import Iterator

from basketsql.analysis import condensed, typed
from basketsql.analysis.listing import ItemsetListing, RuleListing, among, listing_of
from basketsql.analysis.testing import need_evidence
from basketsql.errors import InputError, UsageError
from basketsql.options.asking import (
    TOTAL,
    BundleOptions,
    ItemsetOptions,
    ListingOptions,
    RuleChoice,
    RuleListingOptions,
)
from basketsql.sqltext import Name, Query, Relation, Table, phrase, query, select
from basketsql.store.dataset import BASKET_ITEMS, LATTICE
from basketsql.store.items import Found, item_filters
from basketsql.store.measures import EVIDENCE, ITEMSETS, MEASURES, RULE_ID, RULE_KEYS, RULES, TESTS, VALUE
from basketsql.store.read import Store
from basketsql.words import counted
from basketsql.words import typed as as_typed

RULE_ORDER = {"lift": "DESC", "confidence": "DESC", "support_count": "DESC", "antecedent": "ASC", "consequent": "ASC"}
ITEMSET_ORDER = {"support_count": "DESC", "size": "ASC", "items": "ASC"}


def rule_listing(store: Store, options: RuleListingOptions | None = None, value: bool = True) -> RuleListing:
    """The columns are those of `rules`, those asked for, and any others that `sort` and `where` use."""
    options = options or RuleListingOptions()
    filters = item_filters(store, options)
    keys = _holding(RULE_KEYS, "antecedent_id", filters.if_, {})
    keys = _holding(keys, "consequent_id", filters.then, {})
    keys = _holding(keys, "itemset_id", filters.with_, filters.without)
    if options.across:
        keys = across(store, keys, options.across)
    remark(store, options, "rule", filters.required, store.run.why_no_rules)

    money = VALUE * store.run.holds_values
    known = (*RULES, *MEASURES, *TESTS, *money, *EVIDENCE, RULE_ID)
    order = typed.order(options.sort, known)
    shown = {*RULES, *money * value, *order}
    if isinstance(options, RuleChoice):
        shown.update(MEASURES * options.measures, TESTS * options.tests)
    shown.update(typed.condition(store, options.where, known).columns)
    for column in ("p_value", "p_adjusted"):
        if column in order:  # Tiny p-values are all 0 as doubles.
            order.setdefault("log10_p", order[column])
    columns, also = [column for column in known if column in shown], typed.checked(options.also, (*known, TOTAL))
    if {*shown, *also} & set(EVIDENCE):
        need_evidence(store)
    order = typed.then_by(order, RULE_ORDER)
    listing = RuleListing(store, keys, columns, order, options.where, known, TOTAL in also, options.codes)
    return listing.showing(*(column for column in also if column != TOTAL))


def itemset_listing(store: Store, options: ItemsetOptions) -> ItemsetListing:
    run, filters = store.run, item_filters(store, options)
    lattice = _holding(Table("lattice"), "id", filters.with_, filters.without)
    for kind in ("closed", "maximal", "generators"):
        if getattr(options, kind):
            lattice = among(lattice, "id", condensed.others(store, kind), wanted=False)
    empty = None if run.itemsets else f"Mining found no itemsets. {run.advice or 'Lower --min-support or --min-count.'}"
    remark(store, options, "rule" if run.if_items or run.then_items else "itemset", filters.with_, empty)
    rows = query("views/itemsets", lattice=lattice, baskets=run.baskets)
    order = typed.then_by(typed.order(options.sort, ITEMSETS), ITEMSET_ORDER)
    is_counted = TOTAL in typed.checked(options.also, (*ITEMSETS, TOTAL))
    return ItemsetListing(store, rows, ITEMSETS, order, options.where, ITEMSETS, is_counted, options.codes)


def bundle_listing(store: Store, options: BundleOptions) -> ItemsetListing:
    need_evidence(store)
    filters = item_filters(store, options)
    remark(store, options, "rule", filters.with_, store.run.why_no_rules)
    return listing_of(store, Table("bundles"), Name("items"), filters, options, "bundle")


def picked(store: Store, where: str | None) -> Query:
    """The stored baskets that pass a condition on the view `baskets`."""
    if where is None:
        return select(BASKET_ITEMS)
    known = store.columns_of_baskets
    with typed.blamed_on_where(where, known):
        keys = store.make(select(Table("baskets"), ["basket"], typed.condition(store, where, known).sql))
    if not keys.rows:
        raise InputError(f"--where: none of the {counted(store.run.baskets, 'stored basket')} passes.")
    return select(BASKET_ITEMS, where=phrase("$key IN (SELECT basket FROM $keys)", key=store.basket_key, keys=keys))


def across(store: Store, rules: Relation, name: str, itemsets: Table = LATTICE) -> Query:
    """The rules whose sides share no value of a kept fact about items."""
    kept = store.run.item_columns
    shown = store.relation(select(Table("items"))).columns[-len(kept) :]
    for own, column in zip(kept, shown, strict=False):
        if own.casefold() == name.strip().casefold():
            return query("analysis/listing:across", rules=rules, fact=Name(column, "items"), itemsets=itemsets)
    if name.strip().casefold() in map(str.casefold, store.run.basket_columns):
        raise UsageError(
            f"--across takes a fact about items, and {name!r} is one about baskets. `compare --by` uses it."
        )
    others = f" It has {', '.join(kept)}." if kept else ""
    raise UsageError(
        f"--across: this result keeps no {name!r} for its items.{others} Mine with {as_typed('--keep', name)}."
    )


def _holding(rows: Relation, column: str, required: Found, excluded: Found) -> Relation:
    """The rows whose itemset in `column` holds all that is required and nothing that is excluded."""
    for items, wanted in ((required, True), (excluded, False)):
        if items:
            ids = query("analysis/listing:holding", items=list(items.values()), every=wanted)
            rows = among(rows, column, ids, wanted)
    return rows


def remark(store: Store, options: ListingOptions, noun: str, named: Found, why_empty: str | None) -> None:
    if options.on_note:
        for note in filter(None, (*_notes(store, noun, named), why_empty)):
            options.on_note(note)


def _notes(store: Store, noun: str, named: Found) -> Iterator[str]:
    """Whoever reads a listing may not know how the result was narrowed, and may take an empty one for an answer."""
    run = store.run
    if run.item_scope:
        yield f"This result was mined only for {noun}s {run.item_scope}."
    rare = query("analysis/listing:rare_items", names=list(named.values()), min_count=run.min_count)
    for item, baskets in store.fetch(rare) if named else ():
        yield (
            f"{item!r} is in {counted(baskets, 'basket')}, and mining needed {run.min_count:,}. To see what "
            f"goes with it, mine again with {as_typed('--with', item)} and a lower --min-count."
        )
