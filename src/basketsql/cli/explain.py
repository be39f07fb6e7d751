"""`basketsql explain`."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

import click
from duckdb import DuckDBPyRelation

from basketsql import Result, Run, UsageError
from basketsql.cli.arguments import opened, options_of, output_options, result_argument
from basketsql.cli.printing import Output, echo, page_width, print_lines, print_paragraphs, say, shown_rows
from basketsql.options.asking import ExplainOptions
from basketsql.output import table
from basketsql.output.columns import first_rows
from basketsql.store.schema import Totals
from basketsql.words import braced, counted

_JOINING = (
    "joined: made from two frequent itemsets that differ in their last item. pruned: dropped uncounted, as a subset "
    "is infrequent. counted: the rest."
)
_EXTENDING = (
    "joined: made by extending a frequent itemset in a basket by a later item of that basket. None is pruned, so all "
    "are counted."
)
ALGORITHMS = {
    "apriori": (
        "Apriori (Agrawal and Srikant, 1994)",
        f"{_JOINING} stored: rows kept to record where itemsets occur, in the form that the plan names.",
    ),
    "apriori-tid": (
        "AprioriTid (Agrawal and Srikant, 1994)",
        f"{_JOINING} stored: the size of C′, a row for each basket and candidate in it.",
    ),
    "ais": (
        "AIS (Agrawal, Imieliński and Swami, 1993)",
        f"{_EXTENDING} stored: a row for each basket and frequent itemset in it.",
    ),
    "setm": (
        "SETM (Houtsma and Swami, 1995)",
        f"{_EXTENDING} stored: a row for each basket and candidate in it.",
    ),
    "fp-growth": (
        "FP-growth (Han, Pei and Yin, 2000)",
        "After level 1 there are no candidates to join, prune or count: each frequent itemset grows by the items "
        "that are frequent in its conditional pattern base. stored: the nodes of those bases.",
    ),
}


@click.command(short_help="Show the work at each level, a level's candidates, or the SQL.")
@result_argument
@options_of(ExplainOptions)
@output_options
def explain(path: str, format: str | None, output: str | None, **options: Any) -> None:
    """Show each level of the search as a textbook would, or why an itemset is missing.

    \b
    Example:
      basketsql explain orders.rules.duckdb
      basketsql explain orders.rules.duckdb --level 3 --with tea
      basketsql explain orders.rules.duckdb --with tea --with milk --with lemon
      basketsql explain orders.rules.duckdb --sql > orders.sql
    """
    if options["sql"] and (format or output):
        raise UsageError("--sql goes with no other option than --level. Save the script with > FILE.")
    out = Output(format, output)
    with opened(path) as result:
        named = result.names(options["with_"])
        if named and options["level"] is None and not options["sql"]:
            options["level"] = len(named)
        asked = ExplainOptions(**options)
        if asked.sql:
            echo(str(result.explain(**options)).encode(), nl=False)
        elif not out.is_table:
            out.export(result, _rows(result, **options))
            say(*(_notes(result.run, asked.level) if asked.level else ()))
        elif asked.level:
            _print_candidates(result, asked.level, named, shown_rows(asked.limit))
        else:
            _print_levels(result)


def _rows(result: Result, **options: Any) -> DuckDBPyRelation:
    return cast(DuckDBPyRelation, result.explain(**options))


def _levels(result: Result) -> dict[int, Totals]:
    return {row[0]: Totals(*row) for row in _rows(result).fetchall()}


def _print_levels(result: Result) -> None:
    run, levels = result.run, list(_levels(result).values())
    title, legend = ALGORITHMS[run.algorithm]
    chosen = ", a support that was chosen automatically" if run.support_chosen else ""
    print_paragraphs(
        f"{title} on {counted(run.baskets, 'basket')}. Frequent means in {run.min_count:,} or more{chosen}."
    )
    columns = [table.Column("level", [*(str(level.size) for level in levels), "all"], numeric=True)]
    for name in ("joined", "pruned", "counted", "frequent", "stored"):
        counts = [getattr(level, name) for level in levels]
        columns.append(table.column(name, [*counts, sum(counts)], as_measure=True))
    seconds = [level.seconds for level in levels]
    columns.append(table.column("plan", [*(level.plan for level in levels), None]))
    columns.append(table.Column("seconds", [f"{each:.3f}" for each in (*seconds, sum(seconds))], numeric=True))
    print_lines(["", *table.lines(columns, page_width()), ""])
    print_paragraphs(legend)
    print_paragraphs(*_scope(run), _ending(run, levels[-1]))
    print_paragraphs("--level K lists a level's candidates; --sql prints the statements.")


def _ending(run: Run, last: Totals) -> str:
    if not last.frequent:
        return f"The search ended at level {last.size}, where nothing is frequent."
    if last.size == run.max_size:
        return f"The search stopped at size {run.max_size} (--max-size)."
    return f"The search ended at level {last.size}, whose itemsets give no candidate of {last.size + 1} items."


def _print_candidates(result: Result, size: int, named: list[str], rows: int) -> None:
    run, level = result.run, _levels(result).get(size)
    if len(named) == size and level and not run.has_candidates(size):
        print_paragraphs(str(result.explain(with_=named)))
        return
    values, found = first_rows(_rows(result, level=size, with_=named, limit=rows + 1), rows)
    if level:
        print_paragraphs(_headline(run, level))
    if found and rows:
        if found <= rows:
            values = _by_name(values)
        if not any(values["infrequent_subset"]):
            del values["infrequent_subset"]
        columns = [table.column(name, cells, name.replace("_", " "), True) for name, cells in values.items()]
        print_lines([*[""] * bool(level), *table.lines(columns, page_width()), ""])
    noun = "itemset" if run.algorithm == "fp-growth" else "candidate"
    holding = f" with {braced(named)}" if named else ""
    if len(named) == size:
        print_paragraphs(str(result.explain(with_=named)))
        return
    if found <= rows:
        print_paragraphs(f"{counted(found, noun)}{holding}.")
    else:
        total = f"of {counted(level.joined, noun)}" if level and level.joined and not named else f"{noun}s{holding}"
        print_paragraphs(f"The first {rows:,} {total}; --with ITEM narrows them, and --limit N or -o FILE lists more.")
    if named and not found:
        print_paragraphs(str(result.explain(with_=named)))
    print_paragraphs(*_notes(run, size))


def _by_name(values: dict[str, Sequence[Any]]) -> dict[str, Sequence[Any]]:
    """A long list comes in the order of the search, so that its start is cheap. A whole one reads better sorted."""
    order = sorted(range(len(values["items"])), key=values["items"].__getitem__)
    return {name: [cells[row] for row in order] for name, cells in values.items()}


def _headline(run: Run, level: Totals) -> str:
    work = f"{level.joined:,} joined, {level.pruned:,} pruned, {level.counted:,} counted,"
    if level.size == 1:
        work = f"{level.counted:,} counted,"
    elif run.algorithm == "fp-growth":
        work = "of the itemsets found in the conditional bases,"
    elif not run.joins:
        work = f"{level.counted:,} found in the baskets and counted,"
    name = ALGORITHMS[run.algorithm][0].partition(" (")[0]
    return f"{name}, level {level.size}: {work} {level.frequent:,} frequent (in {run.min_count:,} or more baskets)."


def _notes(run: Run, size: int) -> Iterator[str]:
    yield from _scope(run)
    if size > 1 and not run.holds_baskets:
        yield f"Where a count is blank, it needs the baskets, and {run.why_no_baskets}"


def _scope(run: Run) -> Iterator[str]:
    if names := run.required_items:
        yield f"The search went through only the baskets that hold {braced(names)}, and these figures are of those."
