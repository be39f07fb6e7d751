"""`basketsql mine`."""

import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import basketsql
from basketsql.analyses.overview import has_bundles, top_findings
from basketsql.cli.arguments import options_of, single, summary_option
from basketsql.cli.printing import print_blocks, say
from basketsql.cli.progress import progress
from basketsql.cli.summary import accounting_line, as_json, fact_lines, source_line
from basketsql.options.running import MineOptions
from basketsql.queries.context import Context
from basketsql.words import counted, listed, percent


@click.command(short_help="Read baskets, mine them and store the result.")
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@single("-o", "--output", metavar="RESULT", help="Default: the result among the sources, or else NAME.rules.duckdb.")
@options_of(MineOptions)
@summary_option
@click.option("-q", "--quiet", is_flag=True, help="Print nothing but errors.")
def mine(sources: tuple[str, ...], output: str | None, format: str | None, quiet: bool, **options: Any) -> None:
    """Read baskets, mine them, store the result, and print the top bundles of items that sell together.

    SOURCE is a file, a folder, a glob, a postgresql:// URL, or - for standard input. It may also be a result, whose
    baskets are then mined again, with those of any other sources.

    \b
    Examples:
      basketsql mine orders.csv --basket order_id --item product --min-support 0.5%
      basketsql mine orders.rules.duckdb today.csv
    """
    with progress(not quiet) as callbacks:
        result = basketsql.mine(list(sources), output=output or True, **callbacks, **options)
    with result:
        if format == "json":
            counts = "SELECT (SELECT count(*) FROM shortlist), (SELECT count(*) FROM bundles)"
            kept, groups = result.sql(counts).fetchall()[0] if result.run.is_tested else (None, None)
            more = {"settings": json.loads(result.run.settings), "shortlist": kept, "bundles": groups}
            click.echo(as_json(result.run, result=result.path, **more))
        if quiet or format == "json":
            return
        assert result.path
        say(*_summary(result.run, result.path), "")
        run, typed = result.run, shlex.quote(str(result.path))
        with Context(result.store) as context:
            caution, findings = top_findings(context, "`basketsql {}` lists them all")
            say(*filter(None, [caution]))
            print_blocks(findings)
            say(*_next_steps(run, typed, has_bundles(context)), *_levels(result, typed))


def _summary(run: basketsql.Run, path: Path) -> Iterator[str]:
    yield source_line(run.sources, run.columns_chosen)
    yield from fact_lines(run)
    yield accounting_line(run.lines_read, run.lines_used, run.dropped, run.lines_repeated)
    yield f"Baskets  {run.baskets:,}, with {counted(run.items, 'distinct item')}"
    chosen = ", chosen from the data; set it with --min-support or --min-count" if run.support_chosen else ""
    yield f"Support  at least {counted(run.min_count, 'basket')} ({percent(run.min_count / run.baskets)}){chosen}"
    found = counted(run.itemsets, "itemset")
    if not run.no_rules:
        found += f" and {counted(run.rules, 'rule')} at confidence {run.min_confidence:g} or more"
        found += f" and lift {run.min_lift:g} or more" if run.min_lift else ""
    yield f"Found    {found}, in {run.seconds:.1f} s"
    if run.fees:
        yield f"Fees     {listed(run.fees, 12)}: left out of the findings and suggestions (--no-fees keeps them in)"
    holds = "it holds every basket, so mind who gets it" if run.holds_baskets else "it holds no baskets"
    yield f"Wrote    {path}; {holds}" + (" (--no-baskets leaves them out)" if run.holds_baskets else "")
    yield from (f"Note     {note}" for note in run.notes)


def _levels(result: basketsql.Result, typed: str) -> list[str]:
    """The finest kept column is the likeliest to show something, and the coarsest to be what links cross."""
    names = result.run.item_columns
    if not (names and result.run.holds_baskets):
        return []
    values = result.sql("SELECT count(DISTINCT COLUMNS(*)) FROM items").fetchall()[0][-len(names) :]
    finest, *coarser = (name for _, name in sorted(zip(values, names, strict=True), reverse=True))
    other = re.sub(r"\W+", "_", finest) + ".rules.duckdb"
    across = [
        f"Then, for links across groups: basketsql bundles {other} --across {shlex.quote(name)}"
        for name in coarser[-1:]
    ]
    return [f"At the level of a kept column: basketsql mine {typed} --item {shlex.quote(finest)} -o {other}", *across]


def _next_steps(run: basketsql.Run, result: str, has_bundles: bool) -> list[str]:
    if run.no_rules:
        return [f"Next: basketsql itemsets {result} --maximal"]
    if run.advice:
        return [f"No rules. {run.advice}"]
    if not has_bundles:
        return [f"For what the tests say of them: basketsql rules {result} --shortlist"]
    return [f"Next: basketsql bundles {result}, or every rule that stands up: basketsql rules {result} --shortlist"]
