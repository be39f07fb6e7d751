"""The public views of a result file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from basketsql import columns as declared
from basketsql.columns import COLUMNS, FINDINGS, MEASURES, RULE_ID, RULES, SIDES, TESTS, VALUE, Columns
from basketsql.sqltext import DUCKDB, Joined, Name, Query, Relation, Table, aliased, commas, phrase, query, select
from basketsql.store.dataset import CUSTOMER, DATE, ITEM_NAMES, Dataset, key_text
from basketsql.store.measures import RULE_KEYS, Measures

_FACTS = {CUSTOMER: "Who bought the basket.", DATE: "The earliest date on the basket's lines."}
_RULE_VIEWS: dict[str, tuple[str, Columns]] = {
    "rules": ("One row per rule: antecedent ⇒ consequent.", {}),
    "rule_measures": ("One row per rule, with further measures. One that would be 0/0 is null.", MEASURES),
    "rule_tests": ("One row per rule, with its significance and redundancy.", TESTS),
    "rule_values": ("One row per rule, with what its items earned.", VALUE),
}


@dataclass(frozen=True)
class View:
    rows: Relation
    meaning: str = ""
    """The engine's own views have none."""

    columns: Mapping[str, str] | None = None
    """The meaning of each."""


def rule_views(measures: Measures, has_values: bool) -> dict[str, View]:
    """Each comes after those that it reads."""
    views = {RULE_KEYS.name: View(query("views/rule_keys"))}
    for name, (meaning, added) in _RULE_VIEWS.items():
        columns = _meanings(RULES | added | RULE_ID)
        rows = measures.added(Table("rules"), added) if added else select(measures.of(RULE_KEYS, ()), columns)
        if has_values or added != VALUE:
            views |= _unnested(name, View(rows, meaning, columns))
    return views


def evidence_views(measures: Measures, has_values: bool) -> dict[str, View]:
    meanings = _meanings(COLUMNS)
    shown = [*RULES, "lift_low", *FINDINGS, "rank", *RULE_ID]
    listed = select(RULE_KEYS, where=phrase("rule_id IN (SELECT rule_id FROM evidence WHERE rank IS NOT NULL)"))
    shortlist = select(measures.of(listed, shown), shown, order=Name("rank"))
    return {
        **_unnested("shortlist", View(shortlist, "One row per rule that stands up.", {c: meanings[c] for c in shown})),
        **_unnested("bundles", bundle_view(measures, Table("bundle_ids"), has_values)),
    }


def bundle_view(measures: Measures, bundle_ids: Table, has_values: bool) -> View:
    own = _meanings(declared.BUNDLES)
    shown = ["bundle", "items", "rules", "extra_baskets", *(VALUE if has_values else ()), *SIDES, "support_count"]
    shown += ["confidence", "adjusted_lift", *RULE_ID, "customers", "anonymous_baskets", "related"]
    keys = select(RULE_KEYS, where=phrase("rule_id IN (SELECT rule_id FROM $ids)", ids=bundle_ids))
    rows = query(
        "views/bundles",
        rules=measures.of(keys, [column for column in shown if column not in own]),
        bundle_ids=bundle_ids,
        columns=commas(Name(column, "bundle_ids" if column in own else "best") for column in shown),
    )
    about = {column: own.get(column) or f"Of its best rule. {COLUMNS[column].meaning}" for column in shown}
    return View(rows, "One row per set of items to sell together.", about)


def _unnested(name: str, view: View) -> dict[str, View]:
    """DuckDB 1.4.0 and 1.4.1 see a stored view's WITH only at its top, so each inner one becomes a view of its own."""
    views: dict[str, View] = {}

    def emptied(outer: Query) -> Query:
        return replace(outer, values={hole: lifted(value) for hole, value in outer.values.items()})

    def lifted(value: object) -> object:
        if isinstance(value, Joined):
            return replace(value, parts=[lifted(part) for part in value.parts])
        if not isinstance(value, Query):
            return value
        inner = emptied(value)
        if not inner.statement(DUCKDB).startswith("WITH"):
            return inner
        part = f"part_{len(views) + 1}_of_{name}"
        views[part] = View(inner)
        return select(Table(part))

    rows = emptied(view.rows) if isinstance(view.rows, Query) else view.rows
    return views | {name: replace(view, rows=rows)}


def item_views(dataset: Dataset, baskets: int) -> dict[str, View]:
    names = dict(
        zip(
            dataset.item_facts, _free(dataset.item_facts.values(), [*_meanings(declared.ITEMS), "item_id"]), strict=True
        )
    )
    facts = select(
        Table("item_facts") if names else ITEM_NAMES, ["item_id", *(aliased(Name(c), names[c]) for c in names)]
    )
    columns = _meanings(declared.ITEMS) | dict.fromkeys(names.values(), "A kept fact about the item, as in the source.")
    itemsets = query("views/itemsets", lattice=Table("lattice"), baskets=baskets)
    return {
        "items": View(query("views/items", facts=facts, baskets=baskets), "One row per item, rare ones too.", columns),
        "itemsets": View(itemsets, "One row per frequent itemset.", _meanings(declared.ITEMSETS)),
        "subsets": View(query("views/subsets")),
    }


def basket_views(dataset: Dataset, has_times: bool) -> dict[str, View]:
    """A fact that is a part of the key is shown once: a date as a date, and not as it was spelled."""
    date = dataset.basket_facts.get(DATE)
    keys = {DATE if name == date else column: name for column, name in dataset.keys.items() if name}
    facts = {column: name for column, name in dataset.basket_facts.items() if name not in keys.values()}
    own = _meanings(declared.BASKETS)
    names = dict(zip([*keys, *facts], _free([*keys.values(), *facts.values()], own), strict=True))

    def shown(column: str) -> object:
        is_day = column == DATE and not has_times
        return aliased(phrase("CAST($date AS DATE)", date=Name(column)) if is_day else Name(column), names[column])

    columns = [*map(shown, keys), aliased(phrase("len(baskets.items)"), "size"), *map(shown, facts)]
    own |= {names[key]: "A column of the basket's key, as in the source." for key in keys}
    own |= {names[fact]: _FACTS.get(fact, "A kept fact about the basket, as in the source.") for fact in facts}
    baskets = query("views/baskets", basket=key_text(dataset.keys), columns=commas(columns))
    lines = dataset.transactions(ITEM_NAMES)
    return {
        "transactions": View(
            lines, "One row per basket and item in it, rare items too.", _meanings(declared.TRANSACTIONS)
        ),
        "baskets": View(baskets, "One row per basket, empty ones too.", own),
    }


def _meanings(columns: Columns) -> dict[str, str]:
    return {name: column.meaning for name, column in columns.items()}


def _free(names: Iterable[str], own: Iterable[str]) -> list[str]:
    """The source's names, with _key added to any that the view already has."""
    taken, free = {*own, ""}, []
    for name in names:
        while name.lower() in taken:
            name += "_key"
        taken.add(name.lower())
        free.append(name)
    return free
