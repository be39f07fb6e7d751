"""What the baskets' customers have bought before: see sql/analyses/recommend/history.sql."""

from basketsql.analyses.recommend.pairs import Pairs
from basketsql.engines.site import Site
from basketsql.errors import InputError
from basketsql.queries.context import Context
from basketsql.queries.customers import Customers
from basketsql.sqltext import Query, Relation, expression, query
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.schema import Run
from basketsql.words import counted, listed

_FILE = "analyses/recommend/history"


class History:
    def __init__(self, context: Context, pairs: Pairs, asked: Relation) -> None:
        """`asked` has the `customer` of each basket to recommend for, which is its `part`."""
        customers = Customers(Site(context), BASKET_ITEMS, context.run.baskets)
        self.sql = sql = context.file(_FILE, spelled=expression(f"{_FILE}:spelled"), sides=pairs.sides)
        sql.make("buyers", asked=asked, visits=customers.visits, shared=customers.shared_ids[0])
        self.regulars = sql.make("regulars")
        weighed = pairs.sql.query("weighed", baskets=sql.query("baskets"))
        self.habits = sql.make("habits", weighed=weighed, doubt=pairs.doubt)

    def strangers(self) -> list[str]:
        """A sentence on the customers that the result lacks, and one on each id that is no one customer's."""
        found = self.sql.fetch("strangers")
        unknown = [buyer for buyer, baskets in found if baskets is None]
        noun = "customer" if len(unknown) == 1 else "customers"
        return [
            *([f"The result has no baskets of the {noun} {listed(unknown, 5)}."] if unknown else []),
            *(
                f"{buyer!r} has {counted(baskets, 'basket')}, so many that it is taken for an id that customers share."
                for buyer, baskets in found
                if baskets is not None
            ),
        ]


def typed_customer(customer: str) -> Query:
    return query(f"{_FILE}:typed", customer=customer)


def popular_anyway() -> object:
    return expression(f"{_FILE}:popular_anyway")


def need_customers(run: Run, option: str) -> None:
    if not run.holds_baskets:
        raise InputError(f"{option} needs the customers' baskets, and {run.why_no_baskets}")
    if not run.customer_column:
        raise InputError(
            f"{option} needs to know who bought what, and this result has no customers. "
            "Mine the exports again with --customer COLUMN."
        )
