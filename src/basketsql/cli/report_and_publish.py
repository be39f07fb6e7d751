"""The commands that hand a result on: `report` and `publish`."""

from pathlib import Path
from typing import Any

import click

from basketsql.cli.arguments import opened, options_of, result_argument, single
from basketsql.cli.interrupts import OUTCOME
from basketsql.cli.printing import say
from basketsql.publishing import SCHEMA, PublishOptions, folder_named
from basketsql.publishing.targets.folder import file_of
from basketsql.report import ReportOptions
from basketsql.store.schema import LEAST_CUSTOMERS
from basketsql.words import counted


@click.command(short_help="Make a web page that can be mailed.")
@result_argument
@single("-o", "--output", metavar="FILE", help="Default: NAME.report.html, after the result.")
@options_of(ReportOptions)
def report(path: str, output: str | None, **options: Any) -> None:
    """Make one HTML page for people who don't write SQL: the bundles in plain words, an item search, charts
    and a table of rules.

    The page works offline and stays under 5 MB. It holds item names and counts, but no baskets, paths or queries.

    \b
    Example:
      basketsql report orders.rules.duckdb -o report.html --title 'Spring range review'
    """
    output = output or f"{Path(path).stem.removesuffix('.rules')}.report.html"
    with opened(path) as result:
        result.report(output, **options)
    say(f"Wrote {output}. Open it in a browser, or mail it; it holds no baskets.")


@click.command(short_help="Write flat tables for a BI tool, into DuckDB, PostgreSQL or Parquet files.")
@result_argument
@options_of(PublishOptions)
def publish(path: str, **options: Any) -> None:
    """Write the rules, the shortlist, the bundles and each item's recommendations as tables without arrays.

    In a database, a reader sees the earlier tables or the new ones. Views and grants on them stay, and no other table
    is touched. In a folder, each table is a Parquet file that is replaced whole, even while a BI tool reads it.

    \b
    Example:
      basketsql publish orders.rules.duckdb --to postgresql://etl@db/company
      basketsql publish orders.rules.duckdb --to tables/
    """
    if options.get("to") and not folder_named(options["to"]):
        click.get_current_context().meta[OUTCOME] = "The tables hold either all the earlier rows or all the new ones."
    with opened(path) as result:
        tables = result.publish(**options, on_note=say)
    folder, schema = folder_named(options["to"]), options["schema"] or SCHEMA
    for name, rows in tables.items():
        place = file_of(folder, name) if folder else f"{schema}.{name}"
        say(f"Published {place}: {counted(rows, 'row')}")
    say(f"To protect customers, the tables name a rare item or pair only if {LEAST_CUSTOMERS} of them bought it.")
