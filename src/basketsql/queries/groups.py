"""What a user's SQL says of each stored basket: see sql/queries/groups.sql."""

from basketsql.errors import InputError, UsageError
from basketsql.queries.context import Context
from basketsql.sqltext import Name, Query, Table, query, render
from basketsql.words import counted, typed


def valued(context: Context, text: str | None, option: str, is_condition: bool = False) -> Table:
    """basket and value, from an expression on the view `baskets`."""
    value = context.condition(text, context.store.columns_of_baskets, option).sql
    return context.make(query("queries/groups:holding" if is_condition else "queries/groups:valued", value=value))


def grouped_by(context: Context, text: str, option: str = "--by") -> Table:
    """The same, where a column's name needs no quotes."""
    for name, kind in context.types(Table("baskets")).items():
        if name.casefold() == text.strip(' "').casefold():
            text = render(Name(name))
            if kind.startswith(("DATE", "TIMESTAMP")):
                example = typed(option, f"month({name if name.isidentifier() else text})")
                raise UsageError(
                    f"{option} on a date takes a unit, such as {example}; or year, quarter, week, dayname or hour."
                )
    return valued(context, text, option)


def picked(context: Context, where: str | None) -> Query:
    """The rows of `basket_items` that pass a condition on the view `baskets`."""
    holding = valued(context, where, "--where", is_condition=True)
    rows = query("queries/groups:picked", holding=holding, basket=context.store.basket_key)
    if not context.fetch(query("queries/groups:any", holding=holding)):
        raise InputError(f"--where: none of the {counted(context.run.baskets, 'stored basket')} passes.")
    return rows
