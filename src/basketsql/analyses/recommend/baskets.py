"""The baskets to recommend for, with the result's ids for their items: see sql/analyses/recommend/baskets.sql."""

from collections.abc import Sequence

from basketsql.analyses.recommend.options import OF_READING, RecommendOptions
from basketsql.engines.site import Site
from basketsql.errors import InputError
from basketsql.options.reading import SourceOptions
from basketsql.queries.context import Context
from basketsql.session import plain_failures
from basketsql.sources.load import load
from basketsql.sources.locate import resolve
from basketsql.sqltext import Table
from basketsql.store.dataset import CUSTOMER, key_text
from basketsql.store.items import Found
from basketsql.words import listed

_FILE = "analyses/recommend/baskets"


def typed_basket(context: Context, names: Sequence[str]) -> tuple[Table, list[str]]:
    """With the names of the items that the result has."""
    known: Found = {}
    unknown = []
    for name in names:
        try:
            known |= context.items([name])
        except InputError as error:
            unknown.append(str(error))
    if unknown and not known:
        raise InputError("\n".join(unknown))
    for message in unknown:
        context.warn(f"{message} It is left out of the basket.")
    return context.file(_FILE).make("typed", items=list(known) or [None]), list(known.values())


def new_baskets(context: Context, options: RecommendOptions) -> tuple[Table, Table | None]:
    """They are read as `mine` would. With each one's customer, if the source has those and they are of use."""
    store, sources = context.store, resolve(options.baskets)
    store.inputs += sources.files
    context.why_no_script = "the baskets of --baskets are not in the result."
    reading = SourceOptions(**{name: getattr(options, name) for name in OF_READING})
    is_personal = options.is_cautious and not options.no_customer
    is_personal = is_personal and context.run.holds_baskets and bool(context.run.customer_column)
    with plain_failures(), store.working():
        loaded = load(Site(context), sources, reading, facts=is_personal)
    new, notes = loaded.dataset, loaded.notes.told()
    sql = context.file(_FILE, names=new.items, transactions=new.transactions(new.items))
    held = sql.make("held")
    customers = None
    if CUSTOMER in new.basket_facts:
        customers = sql.make("customers", basket=key_text(new.keys), baskets=new.baskets)
    context.drop(*new.tables)
    if dropped := loaded.accounting.dropped:
        notes.append("Lines dropped: " + ", ".join(f"{lines:,} {why}" for why, lines in dropped.items()) + ".")
    if unknown := sql.fetch("unknown_items"):
        names = listed([name for name, _ in unknown], 10)
        if not unknown[0][1]:
            raise InputError(
                f"The result has none of these baskets' items: {names}. They were read as {loaded.chosen}; "
                f"the result was mined as {context.run.columns_chosen}."
            )
        notes.append(f"Items that the result does not have are left out of their baskets: {names}.")
    for note in notes:
        context.warn(note)
    return held, customers
