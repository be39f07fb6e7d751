"""The command line: a thin layer over the Python API."""

import gc
import os
import sys
from io import TextIOWrapper
from typing import NoReturn

import click

from basketsql import BasketsqlError, BudgetError, EngineError
from basketsql.analyses import QUESTIONS
from basketsql.cli import interrupts, mine, profile, questions, report_and_publish
from basketsql.store.replace import watch_writes
from basketsql.words import visible

COMMANDS = (
    mine.mine,
    profile.profile,
    *map(questions.command_for, QUESTIONS),
    questions.sql,
    report_and_publish.report,
    report_and_publish.publish,
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> None:
        written = watch_writes()
        try:
            self._invoke(ctx)
        except BaseException as error:
            if not (isinstance(error, KeyboardInterrupt) or interrupts.asked.is_set()):
                raise
            files = ", ".join(map(str, written()))
            otherwise = ctx.meta.get(interrupts.OUTCOME, "Nothing was changed.")
            outcome = f"{files} was already written, and is complete." if files else otherwise
            _stop(f"Interrupted. {outcome}", interrupts.STATUS)

    def _invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BasketsqlError as error:
            if interrupts.asked.is_set():
                raise
            if isinstance(error, EngineError) and error.out_of_room:
                _stop(f"Error: Stopped: this {error.out_of_room}.", BudgetError.exit_status)
            _stop(f"Error: {error}", error.exit_status)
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
      basketsql bundles orders.rules.duckdb
    """


def _write_any_text() -> None:
    """Files and pipes get UTF-8, not the system's code page. A terminal gets escapes for what it can't show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def main() -> None:
    _write_any_text()
    # The data is in DuckDB, so the collector has little to find, and its passes are a tenth of a short run.
    gc.set_threshold(500_000)
    with interrupts.heeded():
        try:
            cli(prog_name="basketsql")
        finally:
            gc.freeze()
