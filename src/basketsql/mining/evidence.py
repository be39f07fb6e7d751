"""Tests every rule that has one item on the right, and keeps the evidence, the shortlist and the bundles."""

from collections.abc import Callable
from math import comb, log

from basketsql import count
from basketsql.engines.site import Site
from basketsql.errors import BudgetError
from basketsql.mining.weighing import Scales
from basketsql.sqltext import Query, Relation, Table, aliased, phrase, query, row_count, select
from basketsql.store.measures import LOG_ALPHA, Measures
from basketsql.store.schema import Run
from basketsql.words import counted, percent, typed

MAX_WORK = 2_000_000_000
"""Rows that counting may go through."""

FEW_CUSTOMERS = 200


def weigh(
    site: Site, baskets: Table, run: Run, measures: Measures, subsets: Relation, keep: Callable[[str, Query], object]
) -> list[str]:
    """`keep` makes the tables `bundle_ids` and `evidence`. Returns what the user should know."""
    local, scales, depth = site.local, Scales(site, baskets, run), measures.depth
    rules = select(query("views/rule_keys"), where=phrase("consequent_id <= $items", items=run.last_item))
    tests = local.make(query("evidence/1_chance:tests", rules=rules, subsets=subsets))
    tables = query(
        "evidence/1_chance:tables", rules=rules, tests=tests, baskets=run.baskets, bars=_bars(site, run, depth)
    )
    chance = local.make(query("evidence/1_chance:verdicts", tested=query("views/fisher", tables=tables)), "chance")

    tests = local.make(_among(tests, select(chance, ["rule_id"], phrase("items_log_alpha IS NOT NULL"))), "passing")
    itemsets, longest = itemsets_of(scales, tests)
    by_size, within = scales.by_size(tests, itemsets, longest)

    # Customers matter only to the rules that have come this far.
    is_plain = run.ignores_size and not run.within_column
    hopeful = query("evidence/3_customers:hopeful", tests=tests, tested=within, chance=chance, every=is_plain)
    wanted = local.make(hopeful if run.customer_column else select(hopeful, where=False))
    counting = _itemsets(site, wanted, words=run.baskets) if wanted.rows else (itemsets, longest)
    weighed = scales.weighed(rules, within, wanted, *counting)
    stages = {"chance": chance, "by_size": by_size, "within": within, "weighed": weighed}
    judged = local.make(
        query("evidence/4_shortlist:judged", **stages, ignores_size=run.ignores_size, is_plain=is_plain)
    )

    best = shortlisted(measures, verdicts(rules, judged, run, LOG_ALPHA))
    ranked = local.make(query("evidence/4_shortlist:ranked", rules=best, evidence=judged))
    bundled = local.make(query("evidence/4_shortlist:bundled", ranked=ranked))
    keep("bundle_ids", query("evidence/4_shortlist:bundle_ids", bundled=bundled))
    keep("evidence", query("evidence/4_shortlist:evidence", judged=judged, bundled=bundled))
    return _about_customers(scales, judged) if wanted.rows else []


def verdicts(rules: Relation, evidence: Table, run: Run, log_alpha: float) -> Query:
    return query(
        "evidence/4_shortlist:verdicts", rules=rules, evidence=evidence, items=run.last_item, log_alpha=log_alpha
    )


def passed(judged: Relation) -> Query:
    return select(judged, where=phrase("verdict = 'passed'"))


def shortlisted(measures: Measures, judged: Relation) -> Query:
    return query("evidence/4_shortlist:best_of_itemset", rules=measures.of(passed(judged), ()))


def fee_notes(site: Site, baskets: Table) -> list[str]:
    return [
        f"{item!r} behaves like a fee: it is in {pairs} of the 20 pairs that earn most, and is about "
        f"{percent(share, 2)} of their value. If it is no product, add {typed('--without', item)}."
        for item, pairs, share in site.local.fetch(query("evidence/fee", held=count.with_values(baskets)))
    ]


def possible_rules(run: Run, items: int, size: int) -> int:
    """The one-consequent rules of `size` items that mining could have found, given its item filters."""
    required = len(run.required_items)
    if not required <= size <= items:
        return 0
    return comb(items - required, size - required) * (1 if run.then_items else size - len(run.if_items))


def _bars(site: Site, run: Run, depth: int) -> list[float]:
    """The smallest rules get half of α, the next size a quarter, and so on. Each size shares its part equally."""
    (items,) = site.local.row(query("evidence/1_chance:searched", min_count=run.min_count, without=run.without_items))
    possible = [possible_rules(run, items, size) if size > 1 else 0 for size in range(1, max(depth, 1) + 1)]
    return [-log(2 ** sum(map(bool, possible[: at + 1])) * max(rules, 1)) for at, rules in enumerate(possible)]


def _among(rows: Relation, rules: Relation) -> Query:
    return select(rows, where=phrase("rule_id IN $rules", rules=rules))


def itemsets_of(scales: Scales, tests: Table) -> tuple[Table, int]:
    ids = select(tests, [aliased(phrase("unnest([rest, antecedent, others, whole])"), "id")])
    return _itemsets(scales.site, ids, words=scales.run.baskets // 64 + scales.parts.rows, more=tests.rows * 50)


def _itemsets(site: Site, ids: Relation, words: int, more: int = 0) -> tuple[Table, int]:
    """The itemsets to count and the size of the largest, unless counting them would run away."""
    itemsets = site.local.make(count.ancestors(ids))
    longest, work = site.local.row(query("evidence/2_size:work", itemsets=itemsets, words=words))
    if work + more > MAX_WORK:
        raise BudgetError(
            f"Testing these rules would go through some {work + more:,} rows, and the limit is {MAX_WORK:,}. "
            "For a shortlist, mine with a higher support or a lower --max-size."
        )
    return itemsets, longest


def _about_customers(scales: Scales, judged: Table) -> list[str]:
    run, notes = scales.run, []
    if shared := scales.shared_ids[1]:
        notes.append(
            f"In {percent(shared / run.baskets, 2)} of the baskets, {run.customer_column} is an id with far too many "
            "baskets for one customer, such as a guest's. Each of those counts as a customer of its own."
        )
    lost = phrase("items_log_alpha <= $at AND within_log_alpha <= $at AND log_alpha > $at", at=LOG_ALPHA)
    if scales.visits.rows < FEW_CUSTOMERS and (
        rules := scales.site.local.row(row_count(select(judged, where=lost)))[0]
    ):
        notes.append(
            f"With only {counted(scales.visits.rows, 'customer')}, the shortlist loses {counted(rules, 'rule')} that "
            "could be the habit of a few. --no-customer tests the baskets as if each had its own."
        )
    return notes
