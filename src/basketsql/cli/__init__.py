"""The command line: a thin layer over the Python API."""

import gc
import os
import signal
import sys
from typing import NoReturn

import click

from basketsql import BasketsqlError
from basketsql.cli import explain, listings, mine, profile, score
from basketsql.words import visible

COMMANDS = (
    mine.mine,
    profile.profile,
    listings.rules,
    listings.itemsets,
    score.score,
    listings.baskets,
    listings.recommend,
    explain.explain,
    listings.sql,
    listings.report,
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BasketsqlError as error:
            _stop(f"Error: {error}", error.exit_status)
        except KeyboardInterrupt:
            _stop("Interrupted. Nothing was changed.", 130)
        except BrokenPipeError:
            _abandon_output()
        except OSError as error:
            _abandon_output()
            _stop(f"Error: {error.filename or 'Can’t write'}: {error.strerror or error}.", 1)


def _stop(message: str, status: int) -> NoReturn:
    click.echo("\n".join(map(visible, message.split("\n"))), err=True)
    raise click.exceptions.Exit(status)


def _abandon_output() -> None:
    """Python would try the broken stream once more as it exits, and print a second error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    cls=Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="basketsql")
def cli() -> None:
    """Find what sells together: exact association rules, mined in SQL.

    \b
    Example:
      basketsql mine orders.csv
      basketsql rules orders.rules.duckdb --shortlist
    """


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The data is in DuckDB, so the collector has little to find, and its passes are a tenth of a short run.
    gc.set_threshold(500_000)
    try:
        cli(prog_name="basketsql")
    finally:
        gc.freeze()
