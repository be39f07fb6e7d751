"""The pairs whose strength differs between sets of baskets: see sql/analysis/compare.sql."""

from dataclasses import replace

from basketsql import count
from basketsql.analysis import typed
from basketsql.analysis.choosing import remark
from basketsql.analysis.listing import ItemsetListing, listing_of
from basketsql.engines.site import Site
from basketsql.errors import BudgetError, InputError, UsageError
from basketsql.mining.evidence import itemsets_of
from basketsql.mining.weighing import Scales
from basketsql.options.asking import ALPHA, CompareOptions
from basketsql.sqltext import Name, Query, Raw, Table, aliased, expression, phrase, query, render, row_count, select
from basketsql.store.dataset import BASKET_ITEMS, CUSTOMER
from basketsql.store.items import item_filters
from basketsql.store.read import Store
from basketsql.words import counted
from basketsql.words import typed as as_typed

MOST_GROUPS = 200
MOST_TABLES = 200_000_000
"""Tests × groups × sizes of basket."""

BASKETS = Table("baskets")


def changes(store: Store, options: CompareOptions) -> ItemsetListing:
    run, tell = store.run, options.on_note or (lambda note: None)
    run.need_baskets("Comparing")
    if run.max_size == 1:
        raise InputError("Comparing needs the frequent pairs, and this result was mined with --max-size 1.")
    filters = item_filters(store, options)
    with store.leaving() as kept:
        chosen = grouped_by(store, options.by) if options.by else _two_sets(store, options.a, options.b)
        groups = store.make(query("analysis/compare:groups", chosen=chosen))
        if groups.rows > MOST_GROUPS:
            raise UsageError(f"--by gives {groups.rows:,} groups, and the limit is {MOST_GROUPS}. Use a broader one.")
        if chosen.rows == store.row(select(groups, [phrase("coalesce(max(baskets), $all)", all=chosen.rows)]))[0]:
            raise InputError("--by gives every basket the same value, so there is nothing to compare.")
        rows, tests, uncomparable, habits = _tested(store, chosen, groups, options)
        kept.append(rows)
    remark(store, options, "rule", filters.with_, None)
    tell(
        f"Made {counted(tests, 'comparison')} of pairs that are in {counted(run.min_count, 'basket')} or more, on both "
        f"sides together. a is {'each group, and b the rest' if options.by else 'here, and b there'}."
    )
    if habits:
        tell(f"{counted(habits, 'difference')} could be a few customers' habits; `mine --no-customer` would list them.")
    elif not rows.rows:
        tell("No pair is shown to differ. That an item sells more, or that baskets are larger, is no change in a pair.")
    if uncomparable:
        more = "" if options.all else " --all lists them."
        tell(f"Another {uncomparable:,} can't be compared, since an item was not sold on one side.{more}")
    return listing_of(store, rows, Raw("antecedent || consequent"), filters, options, "rank")


def grouped_by(store: Store, text: str) -> Table:
    """Each basket with its group's value."""
    baskets = store.relation(select(BASKETS))
    for name, kind in zip(baskets.columns, baskets.types, strict=True):
        if name.casefold() == text.strip(' "').casefold():
            text = name if name.isidentifier() else render(Name(name))
            if str(kind).startswith(("DATE", "TIMESTAMP")):
                raise UsageError(
                    f"--by on a date takes a unit, such as {as_typed('--by', f'month({text})')}; "
                    "or year, quarter, week, dayname or hour."
                )
            return store.make(select(BASKETS, ["basket", aliased(Name(name), "value")]))
    return _valued(store, text, "--by")


def _two_sets(store: Store, a: str | None, b: str | None) -> Table:
    """The baskets of either set. Those of b have no value."""
    in_a = _valued(store, a, "--a")
    in_b = _valued(store, b, "--b") if b else in_a
    sides = query("analysis/compare:sides", a=in_a, b=in_b, is_rest=not b)
    counts = (phrase(f"count(*) FILTER ({test})") for test in ("in_a", "in_b", "in_a AND in_b"))
    here, there, both = store.row(select(sides, counts))
    if both:
        raise InputError(f"--a and --b both hold {counted(both, 'basket')}. The two sets must not overlap.")
    if not (here and there):
        raise InputError(f"No basket {'passes --a' if not here else 'passes --b' if b else 'is left beside --a'}.")
    return store.make(select(sides, ["basket", Raw("CASE WHEN in_a THEN 'a' END AS value")], Raw("in_a OR in_b")))


def _valued(store: Store, text: str | None, option: str) -> Table:
    known = store.columns_of_baskets
    value: object = typed.condition(store, text, known, option).sql
    value = value if option == "--by" else phrase("CAST($value AS BOOLEAN)", value=value)
    with typed.blamed_on_where(text, known, option):
        return store.make(select(BASKETS, ["basket", aliased(value, "value")]))


def _tested(store: Store, chosen: Table, groups: Table, options: CompareOptions) -> tuple[Table, int, int, int]:
    """The rows to list; and how many tests, pairs that can't be compared, and changes that repeats explain."""
    run = store.run
    within = Name(run.within_stored) if run.within_stored else 0
    (strata,) = store.row(select(BASKET_ITEMS, [phrase("count(DISTINCT $within) + 1", within=within)]))
    facts = {"customer": Name(CUSTOMER) if run.customer_column else None, "within": within, "basket": store.basket_key}
    places = store.make(query("analysis/compare:places", chosen=chosen, groups=groups, strata=strata, **facts))
    scales = Scales(Site(store), places, replace(run, baskets=places.rows, within_stored="place"))
    pairs, parts, span = store.make(query("analysis/compare:pairs")), scales.parts, 1000 * strata
    (bands,) = store.row(select(parts, [phrase("count(DISTINCT (place % $strata, less_one))", strata=strata)]))
    if pairs.rows * groups.rows * bands > MOST_TABLES:
        raise BudgetError(
            f"Comparing {pairs.rows // 2:,} pairs in {counted(groups.rows, 'group')} would take "
            f"{pairs.rows * groups.rows * bands:,} tables, and the limit is {MOST_TABLES:,}. "
            "Use fewer groups, or mine with a higher support."
        )
    counts = scales.counts(*itemsets_of(scales, pairs))
    banded = query("evidence/2_size:banded", counts=counts, parts=parts, stratum=Name("place", "parts"))
    sided = store.make(query("analysis/compare:sided", banded=banded, groups=groups, span=span))
    scores = store.make(query("analysis/compare:scores", tables=scales.tables(pairs, sided), span=span))
    totals = store.make(query("analysis/compare:totals", counts=counts, parts=parts, groups=groups, strata=strata))
    compared = store.make(
        query("analysis/compare:compared", totals=totals, pairs=pairs, scores=scores, min_count=run.min_count)
    )
    (tests,) = store.row(row_count(select(compared, where=Name("is_comparable"))))

    def p_adjusted(square: str) -> Query:
        return expression("analysis/compare:p_adjusted", square=Name(square), tests=tests)

    # Repeats can only raise a p-value, so they are counted where it is below 1.
    hopeful = select(compared, [Raw("unnest([rule_id, y]) AS id")], phrase("$p < 1", p=p_adjusted("square")))
    kish = store.make(_kish(scales, hopeful, totals, groups.rows + 1, strata))
    given = {"p_adjusted": p_adjusted("fair"), "alpha": float(options.alpha or ALPHA), "every": options.all}
    rows = store.make(query("analysis/compare:changes", compared=compared, kish=kish, groups=groups, **given))
    unfair = phrase("is_comparable AND $p <= $alpha", p=p_adjusted("square"), alpha=given["alpha"])
    fair = phrase("p_adjusted <= $alpha", alpha=given["alpha"])
    (before,), (after,) = (
        store.row(row_count(select(of, where=passes))) for of, passes in ((compared, unfair), (rows, fair))
    )
    return rows, tests, compared.rows - tests, before - after


def _kish(scales: Scales, wanted: Query, totals: Table, numbers: int, strata: int) -> Query:
    steps, regulars = scales.site.local, select(scales.baskets, where=scales.is_regular)
    visits = steps.make(query("analysis/compare:visits", regulars=regulars, numbers=numbers, strata=strata))
    held = count.in_parts(visits, Name("part", "baskets"))
    counts = count.totals(steps.make, held, steps.make(count.ancestors(wanted)), 2)
    return query("analysis/compare:kish", counts=counts, totals=totals, numbers=numbers)
