"""How much more often two items meet because they sell on the same days or in the same stores."""

from collections.abc import Sequence

from basketsql.engines import tuning
from basketsql.engines.site import Site
from basketsql.engines.sqlfile import SqlFile
from basketsql.sqltext import Expression, Name, Query, Relation, Table, commas, expression, phrase, query
from basketsql.store.dataset import DATE

_FILE = "evidence/2_season"
BY_DAY, BY_STORE, BY_STORE_AND_WEEK = 1, 2, 3


def day_of(has_dates: bool) -> Expression:
    """On a row of `baskets`."""
    return expression(f"{_FILE}:day", date=Name(DATE, "baskets") if has_dates else None)


def store_of(columns: Sequence[str]) -> Expression:
    """The same, from the stored columns of the season."""
    stores = [phrase("CAST($store AS VARCHAR)", store=Name(name, "baskets")) for name in columns if name != DATE]
    return expression(f"{_FILE}:store", columns=commas(stores or [""]))


def factors(site: Site, baskets: Relation, columns: Sequence[str], links: Table) -> Table:
    """For each `item` and `consequent` of the links. `columns` are the baskets' date, their store, or both."""
    has_dates, has_stores = DATE in columns, any(name != DATE for name in columns)
    ways = {BY_DAY: has_dates, BY_STORE: has_stores, BY_STORE_AND_WEEK: has_dates and has_stores}
    here = SqlFile(site.local, _FILE, links=links, ways=[way for way, is_known in ways.items() if is_known])
    there = SqlFile(site.steps, _FILE, baskets=baskets, day=day_of(has_dates), store=store_of(columns))
    with site.local.leaving() as kept:
        with site.steps.leaving() as brought:
            here.let(kinds=site.bring(there.query("kinds")))
            there.let(**{name: site.send(here.make(name)) for name in ("stamps", "places", "pairs", "paired")})
            with site.local.tuned(tuning.AS_WRITTEN):
                there.make("lines", "sold", "offered", "in_places", "together", "in_own_baskets")
            found = here.make("factors", sums=site.bring(there.query("sums")))
            brought.append(found)
            site.end_level()
        kept.append(found)
    return found


def raised(sums: Table, links: Table, found: Table, factor: str = "largest") -> Query:
    """The tests' sums, where the season raises what is expected. `factor` may also be by_day."""
    return query(f"{_FILE}:raised", sums=sums, links=links, factors=found, factor=Name(factor, "factors"))
