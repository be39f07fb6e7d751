"""Parts the earlier baskets from the later ones: see sql/analyses/evaluate.sql."""

from dataclasses import dataclass
from datetime import datetime, time
from pathlib import Path

from basketsql.engines.site import Site
from basketsql.errors import InputError
from basketsql.queries.context import Context
from basketsql.queries.customers import Customers
from basketsql.sqltext import Name, expression
from basketsql.store.dataset import BASKET_ITEMS, CUSTOMER
from basketsql.store.extract import extract, extract_baskets
from basketsql.words import counted

FILE = "analyses/evaluate"


@dataclass(frozen=True)
class Split:
    split: str
    """Which baskets are the later ones, in words."""

    earlier_baskets: int
    later_baskets: int
    undated_baskets: int
    """These are in neither part."""


def set_aside(context: Context, copy: Path, file: Path, day: datetime | None) -> Split:
    """Write the earlier baskets to `copy`, and the tables `later` and `hidden` to `file`, their result."""
    run, key = context.run, context.store.basket_key
    if day and not run.date_column:
        raise InputError("--split needs the baskets' dates. Mine with --date COLUMN, or leave out --split.")
    who = key
    if run.customer_column:
        who = expression(f"{FILE}:who", basket=key, people=Customers(Site(context), BASKET_ITEMS, run.baskets).people)
    sql = context.file(FILE, basket=key, who=who, barred=[*run.without_items, *run.fees])
    sql.let(customer=Name(CUSTOMER, "later") if run.customer_column else None)
    if run.date_column and not day:
        day = next((day for (day,) in sql.fetch("last_fifth")), None)
    if day:
        sql.let(is_later=expression(f"{FILE}:from_day", day=str(day)))
        words = f"from {day.date() if day.time() == time() else day} on"
    else:
        sql.let(is_later=expression(f"{FILE}:in_fifth", text=who))
        words = "of a fifth of the customers" if run.customer_column else "in a fifth that their keys pick"
    later, hidden, (before,) = sql.make("later"), sql.make("hidden"), sql.row("earlier_count")
    if not (before and hidden.rows):
        lack = "none is earlier" if not before else "none of them has two products"
        span = "The dates run from {} to {}.".format(*sql.row("span")) if run.date_column else "It takes more baskets."
        raise InputError(f"There are {counted(later.rows, 'basket')} {words}, and {lack}. {span}")
    extract_baskets(context.store, copy, sql.query("earlier"))
    extract(context.store, file, {"later": later, "hidden": hidden})
    return Split(words, before, later.rows, run.baskets - before - later.rows)
