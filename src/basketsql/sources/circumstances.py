"""What the tests allow for, among the facts that are stored with each basket: the season, the store, and --within."""

from dataclasses import dataclass, replace

from basketsql.engines.site import Site
from basketsql.engines.steps import Steps
from basketsql.errors import EngineError, InputError, UsageError
from basketsql.sources.expressions import UserSql
from basketsql.sources.facts import columns_in
from basketsql.sources.fields import Field, matching
from basketsql.sources.layout import vocabulary as words
from basketsql.sqltext import Name, Sql, Table, aliased, expression, phrase, render, select
from basketsql.store.dataset import CUSTOMER, DATE, Dataset

Columns = dict[tuple[str, str], object]
"""The SQL for each column that an expression names, and each use of it."""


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
    typed = UserSql(text, "--within")
    if not typed.uses:
        raise UsageError(f"--within takes a column, or an expression on columns; not: {text}")
    columns: Columns = {(name, use): Name(str(used[name].sql)) for name, use in typed.uses}
    try:
        value = _bound(site.steps, dataset.baskets, typed, columns, {})
    except EngineError as error:
        try:  # A function such as hour() does not tell what its column is used as.
            value = _bound(site.steps, dataset.baskets, typed, columns, {"any": "date"})
        except EngineError:
            raise UsageError(f"--within failed: {error.reason.splitlines()[0]}") from None
    return Within(text, value, render(value), names)


def _bound(there: Steps, baskets: Table, typed: UserSql, columns: Columns, meant: dict[str, str]) -> Sql:
    """The expression, with each column of text read as what it is used as. It has been tried on the baskets."""

    def types_of(columns: Columns) -> dict[tuple[str, str], str]:
        read = select(baskets, [aliased(column, f"c{at}") for at, column in enumerate(columns.values())])
        return {use: kind for use, (_, kind) in zip(columns, there.engine.columns(there.render(read)), strict=True)}

    columns = dict(columns)
    for (name, use), kind in types_of(columns).items():
        if (reading := meant.get(use, use)) in ("date", "number") and Field(name, kind, "").is_text:
            columns[name, use] = expression(f"load/facts:text_as_{reading}", text=columns[name, use])
    value = phrase("($value)", value=replace(typed, columns=columns, types=types_of(columns)))
    there.fetch(select(baskets, [1], phrase("$value IS NULL", value=value), limit=1))
    return value


def _fact(facts: list[Field], name: str, dataset: Dataset) -> Field:
    if found := matching(facts, name):
        return found[-1]
    if name.casefold() in map(str.casefold, dataset.item_facts.values()):
        raise InputError(f"--within: {name!r} is a fact about items, and varies within baskets.")
    raise InputError(f"--within: this result keeps no {name!r} for its baskets. Mine the exports again with it.")
