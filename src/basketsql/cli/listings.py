"""The commands that list a result's rows."""

import re
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import click

from basketsql import Result, Shortlist
from basketsql.cli import printing
from basketsql.cli.arguments import opened, options_of, output_options, result_argument, single
from basketsql.cli.printing import MORE, ROWS, Output, marking, page, paged, print_rules, say, shown_rows
from basketsql.options import asking
from basketsql.output import table
from basketsql.output.columns import Values, first_rows
from basketsql.store.measures import INTERVAL
from basketsql.words import counted


@click.command(short_help="List, filter, sort and export rules.")
@result_argument
@options_of(asking.RuleOptions)
@output_options
def rules(path: str, format: str | None, output: str | None, **options: Any) -> None:
    """List a result's rules, by lift, then confidence, then the number of baskets.

    --sort and --where take any column of the views rules, rule_measures and rule_tests, such as leverage,
    lift_low, p_adjusted or is_redundant; and value, if the result was mined with --value. Besides the usual
    formats, -o writes a network of the rules to a .graphml file.

    \b
    Examples:
      basketsql rules orders.rules.duckdb --shortlist
      basketsql rules orders.rules.duckdb --if gin --where 'confidence >= 0.5 AND len(consequent) = 1'
      basketsql rules orders.rules.duckdb --then milk --where 'NOT is_redundant' -o milk.xlsx
    """
    out, limit, named = Output(format, output), options["limit"], _named(options)
    notes: list[str] = []
    with opened(path) as result:
        is_short, run = options.pop("shortlist"), result.run
        options |= {"on_note": notes.append} | (page(limit, *marking(result) * (not is_short)) if out.is_table else {})
        chosen = result.shortlist(**options) if is_short else None
        relation = chosen.rules if chosen else result.rules(**options)
        if not out.is_table:
            out.export(result, relation)
        elif chosen:
            named += ["adjusted_lift", "extra_baskets", "bundle", *["customers"] * bool(run.customer_column)]
            print_rules(*paged(relation, limit), named)
        else:
            print_rules(*paged(relation, limit), named)
            notes += [printing.UNTESTED] * bool(run.rules and not run.is_tested)
        say(*notes, *(_account_for(chosen) if chosen and run.rules else ()))


@click.command(short_help="List the groups of items that sell together.")
@result_argument
@options_of(asking.BundleOptions)
@output_options
def bundles(path: str, format: str | None, output: str | None, **options: Any) -> None:
    """List the groups of items that the shortlist's rules connect, each with its best rule.

    They are ranked by that rule's extra baskets: those beyond what chance would give in baskets of that size.

    \b
    Examples:
      basketsql bundles orders.rules.duckdb --with gin
      basketsql rules orders.rules.duckdb --shortlist --where 'bundle = 1'
    """
    _list(path, Output(format, output), options, Result.bundles, printing.print_bundles)


@click.command(short_help="List the pairs that differ between seasons, stores or other sets of baskets.")
@result_argument
@options_of(asking.CompareOptions)
@output_options
def compare(path: str, format: str | None, output: str | None, **options: Any) -> None:
    """List the pairs whose strength really differs between sets of baskets, surest first.

    A pair is stronger, weaker, only here or only there: here is a, the group, and there is b, the rest. Differences
    in the size of baskets, or in how common an item is, are no change. --by, --a and --b take the columns of the view
    baskets: the key, size, the customer, the date, and those that `mine --keep` stored.

    \b
    Examples:
      basketsql compare orders.rules.duckdb --by store
      basketsql compare orders.rules.duckdb --by 'quarter(order_date)'
      basketsql compare orders.rules.duckdb --a 'month(order_date) = 12'
    """
    show = partial(printing.print_changes, is_grouped=bool(options["by"]), noun="pair" if options["all"] else "change")
    _list(path, Output(format, output), options, Result.compare, show)


def _list(
    path: str, out: Output, options: dict[str, Any], verb: Callable[..., Any], show: Callable[[Values, int], None]
) -> None:
    limit = options["limit"]
    notes: list[str] = []
    options |= {"on_note": notes.append} | (page(limit) if out.is_table else {})
    with opened(path) as result:
        if out.is_table:
            show(*paged(verb(result, **options), limit))
        else:
            out.export(result, verb(result, **options))
    say(*notes)


def _named(options: dict[str, Any]) -> list[str]:
    """The lesser columns that a table of rules shows because the options speak of them."""
    typed = re.sub(r"'[^']*'", "", " ".join([options["sort"] or "", *options["where"]]))
    return [
        *re.findall(r"\w+", typed.lower()),
        *INTERVAL * options.get("measures", False),
    ]


def _account_for(chosen: Shortlist) -> list[str]:
    lines = ["", f"Kept {chosen.kept:,} of {counted(chosen.considered, 'rule')} at α = {chosen.alpha:g}. Left out:"]
    lines += (f"  {number:>{len(f'{chosen.considered:,}')},} {reason}" for reason, number in chosen.fell.items())
    if chosen.considered and not chosen.kept:
        lines.append("More baskets, broader items or a lower --min-confidence when mining may give some that stand up.")
    return lines


@click.command(short_help="List frequent itemsets.")
@result_argument
@options_of(asking.ItemsetOptions)
@output_options
def itemsets(path: str, format: str | None, output: str | None, **options: Any) -> None:
    """List a result's frequent itemsets, commonest first.

    --sort and --where take the columns items, size, support_count and support.

    \b
    Example:
      basketsql itemsets orders.rules.duckdb --maximal --where 'size >= 3'
    """
    _list(path, Output(format, output), options, Result.itemsets, partial(printing.print_measures, noun="itemset"))


@click.command(short_help="List the baskets behind a rule, or those that break it.")
@result_argument
@options_of(asking.BasketOptions, with_=["--if", "--then"])
@output_options
def baskets(path: str, format: str | None, output: str | None, limit: int | None, **options: Any) -> None:
    """List the baskets that hold some items and lack others, with all that is in them.

    \b
    Examples, for the baskets behind gin ⇒ limes and for those that break it:
      basketsql baskets orders.rules.duckdb --with gin --with limes
      basketsql baskets orders.rules.duckdb --with gin --without limes
    """
    out = Output(format, output)
    with opened(path) as result:
        if not out.is_table:
            out.export(result, result.baskets(**options, limit=limit))
            return
        values, total = paged(result.baskets(**options, limit=shown_rows(limit) or 1, total=True), limit)
        # `basket` already spells the key's own columns. One of those may have taken the name items or value.
        names = ["basket", *list(values)[list(values).index("size") :]]
        own = ["basket", "size", "items", *["codes"] * options["codes"], *["value"] * result.run.holds_values]
        columns = [table.column(shown, values[name], None, True) for shown, name in zip(own, names, strict=False)]
        columns += [table.column(name, values[name]) for name in names[len(own) :]]
        printing.print_table(columns, total, "basket", MORE)


@click.command(short_help="Suggest items for a basket, or for a file of baskets.")
@result_argument
@click.argument("items", nargs=-1, metavar="[ITEM]...")
@click.option("--baskets", multiple=True, metavar="SOURCE", help="A file of baskets, read as by `mine`.")
@output_options
@options_of(asking.RecommendOptions)
def recommend(path: str, baskets: tuple[str, ...], format: str | None, output: str | None, **options: Any) -> None:
    """Rank the items that are not yet in a basket, each with the best rule that leads to it.

    The rules are every pair in the stored baskets, and the longer stored rules, by a cautious confidence. Best-sellers
    fill what is left. --sort and --shortlist keep to the stored rules.

    \b
    Examples:
      basketsql recommend orders.rules.duckdb spaghetti tomatoes
      basketsql recommend orders.rules.duckdb --each-item -o bought-together.csv
      basketsql recommend orders.rules.duckdb --baskets carts.csv --limit 3 -o offers.csv
    """
    out, limit, is_stored = Output(format, output), options["limit"], options["sort"] or options["shortlist"]
    # One basket's list is cut here, so that the table can say how many more there are.
    is_cut_here = out.is_table and options["items"] and is_stored and (limit or 0) >= 0
    with opened(path) as result:
        options |= {"limit": None if is_cut_here else limit, "baskets": list(baskets) or None, "on_note": say}
        also = marking(result) if out.is_table and options["sort"] and not options["shortlist"] else ()
        relation = result.recommend(**options, also=also)
        if not out.is_table:
            out.export(result, relation)
            return
        values, total = first_rows(relation, shown_rows(limit) if options["items"] else ROWS)
        for name in {"consequent", "consequent_codes", *["antecedent"] * options["each_item"]} & values.keys():
            del values[name]
        more = MORE if is_cut_here else "-o FILE writes them all"
        print_rules(values, total, ["rank", *_named(options)], more, "recommendation")
        if result.run.rules and not total and limit != 0:
            say("No rule with one item on the right leads to anything new. Mining at lower thresholds gives more.")


@click.command(short_help="Run a query on a result.")
@result_argument
@click.argument("query")
@single("--limit", type=click.IntRange(0), metavar="N", help="The first N rows.")
@output_options
def sql(path: str, query: str, limit: int | None, format: str | None, output: str | None) -> None:
    """Run one query on a result. A QUERY of - is read from standard input.

    The relations are shortlist, bundles, rules, rule_measures, rule_tests, itemsets, items, transactions, baskets,
    levels, steps and run; and rule_values, if the result was mined with --value. 'DESCRIBE rules' lists the
    columns of one.

    \b
    Example:
      basketsql sql orders.rules.duckdb "SELECT * FROM rules WHERE 'milk' IN consequent AND lift > 2"
    """
    out = Output(format, output)
    with opened(path) as result:
        relation = result.sql(sys.stdin.read() if query == "-" else query)
        if out.is_table:
            values, total = first_rows(relation, shown_rows(limit))
            printing.print_table([table.column(name, cells) for name, cells in values.items()], total, "row")
        else:
            out.export(result, relation if limit is None else relation.limit(limit))
