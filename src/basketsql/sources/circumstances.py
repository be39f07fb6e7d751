"""What the tests allow for, among the facts that are stored with each basket: the season, the store, and --within."""

from dataclasses import dataclass, replace

from basketsql.engines.site import Site
from basketsql.errors import EngineError, InputError, UsageError
from basketsql.sources.expressions import UserSql
from basketsql.sources.facts import columns_in
from basketsql.sources.fields import Field, matching
from basketsql.sources.layout import vocabulary as words
from basketsql.sqltext import Name, Sql, aliased, phrase, render, select
from basketsql.store.dataset import CUSTOMER, DATE, Dataset


@dataclass(frozen=True)
class Within:
    name: str
    sql: Sql
    """On the stored baskets, for the engine that has them."""

    stored: str
    """The same in DuckDB's SQL."""

    columns: list[str]


def season_of(dataset: Dataset, within: Within | None) -> dict[str, str]:
    """The date and the columns that name a store: each as it is stored, with the source's name."""
    facts = {column: name for column, name in dataset.basket_facts.items() if column != CUSTOMER}
    season = {column: name for column, name in facts.items() if column == DATE or words.means(words.STORE, name)}
    is_store_alone = within and list(season) == [within.stored] != [DATE]  # Then --within has allowed for all of it.
    return {} if is_store_alone else season


def within_of(site: Site, dataset: Dataset, text: str) -> Within:
    facts = [Field(name, "", column) for column, name in {**dataset.keys, **dataset.basket_facts}.items() if name]
    used = {name: _fact(facts, name, dataset) for name in columns_in(facts, text)}
    names = list(dict.fromkeys(fact.name for fact in used.values()))
    if text in used:
        column = str(used[text].sql)
        return Within(used[text].name, Name(column), column, names)
    typed, there = UserSql(text, "--within"), site.steps
    columns = {use: Name(str(used[use[0]].sql)) for use in typed.uses}
    if not columns:
        raise UsageError(f"--within takes a column, or an expression on columns; not: {text}")
    read = select(dataset.baskets, [aliased(column, f"c{at}") for at, column in enumerate(columns.values())])
    types = [kind for _, kind in there.engine.columns(there.render(read))]
    value = phrase("($value)", value=replace(typed, columns=columns, types=dict(zip(columns, types, strict=True))))
    try:
        there.fetch(select(dataset.baskets, [1], phrase("$value IS NULL", value=value), limit=1))
    except EngineError as error:
        raise UsageError(f"--within failed: {error.reason.splitlines()[0]}") from None
    return Within(text, value, render(value), names)


def _fact(facts: list[Field], name: str, dataset: Dataset) -> Field:
    if found := matching(facts, name):
        return found[-1]
    if name.casefold() in map(str.casefold, dataset.item_facts.values()):
        raise InputError(f"--within: {name!r} is a fact about items, and varies within baskets.")
    raise InputError(f"--within: this result keeps no {name!r} for its baskets. Mine the exports again with it.")
