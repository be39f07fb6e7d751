"""Works out what a report, the published tables or a result without baskets may name: see sql/output/passing_on.sql."""

import re
from collections.abc import Collection, Sequence

from basketsql.engines.site import Site
from basketsql.queries.context import Context
from basketsql.queries.customers import COUNTED, Customers
from basketsql.queries.question import PassedOn
from basketsql.sources.layout import vocabulary
from basketsql.sqltext import Name, Query, Relation, Table, aliased, commas, expression, phrase, query, select
from basketsql.store.dataset import BASKET_ITEMS, CUSTOMER, Dataset
from basketsql.store.schema import LEAST_CUSTOMERS, Run

COUNTS_CUSTOMERS_SINCE = 3
"""A result without baskets of an earlier format chose the names that it holds by their baskets."""

_WHOSE = "(customer|cust|client|member|user|buyer|contact|recipient|billing|billto|shipping|shipto|kunden?)"
_PERSONAL = (
    vocabulary.CUSTOMER,
    re.compile(f"{_WHOSE}?e?mail(add?resse?)?"),
    re.compile(f"{_WHOSE}?((tele|mobile|cell)?phone|tel|telefon|mobile)(no|nr|number|nummer)?"),
    re.compile(f"(loyalty|loyaltycard|card)(id|no|number)|{_WHOSE}(name|address1?|street)|client|buyer|kunde"),
    re.compile(f"{_WHOSE}?(full|last|sur|family|nach|first|given|vor)name"),
    re.compile("name"),
)
"""The names of columns that say who a person is, the surest first."""


def personal(columns: Collection[str]) -> list[str]:
    return [column for pattern in _PERSONAL for column in columns if vocabulary.means(pattern, column)]


def storable_items(site: Site, dataset: Dataset, run: Run) -> Relation:
    """The items whose names go into a result."""
    if run.holds_baskets:
        return Table("item_supports")
    stored = {name: column for column, name in {**dataset.keys, **dataset.basket_facts}.items()}
    people = [CUSTOMER] if run.customer_column else []
    people += [stored[name] for name in personal(stored) if name != run.customer_column]
    if not people:
        return _named_items(site, _doubtful_items())
    buyers = select(dataset.baskets, ["items", _buyer(site, dataset.baskets, people, run)])
    return _named_items(site, _backed_items(site, buyers))


def passed_on(context: Context) -> PassedOn:
    run, site = context.run, Site(context)
    if run.holds_baskets:
        baskets = context.make(_with_buyers(context))
        return PassedOn(_named_items(site, _backed_items(site, baskets)), baskets)
    knew_people = run.customer_column or personal(run.basket_columns)
    if knew_people and run.format_version < COUNTS_CUSTOMERS_SINCE:
        return PassedOn(_named_items(site, select(_doubtful_items(), where=False)), None)
    return PassedOn(_named_items(site, _doubtful_items()), None)


def _with_buyers(context: Context) -> Query:
    """basket, items and buyer."""
    run = context.run
    columns = [Name(CUSTOMER, "stored")] if run.customer_column else []
    columns += [
        Name(name, "baskets") for name in personal(context.store.columns_of_baskets) if name != run.customer_column
    ]
    if not columns:
        nobody = phrase("CAST(NULL AS VARCHAR)")
        return select(BASKET_ITEMS, [aliased(context.store.basket_key, "basket"), "items", aliased(nobody, "buyer")])
    people = [f"person_{at}" for at in range(len(columns))]
    rows = query(
        "output/passing_on:with_people", basket=context.store.basket_key, people=commas(map(aliased, columns, people))
    )
    return select(rows, ["basket", "items", _buyer(Site(context), rows, people, run)])


def _buyer(site: Site, baskets: Relation, people: Sequence[str], run: Run) -> object:
    """The column `buyer`: the first of the columns `people` that has a value, other than a guest's id."""
    customers = Customers(site, select(baskets, [aliased(Name(people[0]), CUSTOMER)]), run.baskets)
    shared = {"visits": customers.visits, "shared": customers.shared_ids[0]}
    guests = site.steps.fetch(query("output/passing_on:guests", identity=_identity(CUSTOMER), **shared))
    first, *others = map(_identity, people)
    for (guest,) in guests:
        first = phrase("nullif($id, $guest)", id=first, guest=guest)
    return aliased(phrase("coalesce($ids)", ids=commas([first, *others])), "buyer")


def _identity(column: str) -> Query:
    return expression("output/passing_on:identity", value=Name(column))


def _doubtful_items() -> Query:
    return query("output/passing_on:doubtful_items", least=LEAST_CUSTOMERS)


def _backed_items(site: Site, baskets: Relation) -> Table:
    doubtful = site.send(site.local.make(_doubtful_items()))
    enough = {"customers": COUNTED, "least": LEAST_CUSTOMERS}
    return site.bring(query("output/passing_on:backed_items", baskets=baskets, doubtful=doubtful, **enough))


def _named_items(site: Site, backed: Relation) -> Table:
    return site.local.make(query("output/passing_on:named_items", backed=backed))
