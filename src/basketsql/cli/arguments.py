"""What every command takes: options made from the API's own declarations, and a result to open."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar

import click

import basketsql
from basketsql.cli import interrupts
from basketsql.cli.progress import waiting
from basketsql.options.kinds import Options
from basketsql.options.running import ResourceOptions
from basketsql.options.spelling import for_command_line
from basketsql.queries.screen import ROWS
from basketsql.words import flag

F = TypeVar("F", bound=Callable[..., Any])


def single(*names: str, **settings: Any) -> Callable[[F], F]:
    """An option with one value. Click by itself would keep the last of several, in silence."""

    def only(context: click.Context, option: click.Parameter, values: tuple[object, ...]) -> object:
        if len(values) > 1:
            raise basketsql.UsageError(f"{option.opts[-1]} takes one value, and was given {len(values)}.")
        return values[0] if values else None

    return click.option(*names, multiple=True, callback=only, **settings)


def options_of(kind: type[Options]) -> Callable[[F], F]:
    """Their values are checked by the API, whose messages then keep the command line's spelling."""

    def decorate(command: F) -> F:
        command = for_command_line()(command)
        for name, option in reversed(kind.declared().items()):
            names = [flag(name), *option.aliases, name]
            if option.python_only:
                continue
            if option.is_argument:
                command = click.argument(name, nargs=-1, metavar=option.metavar)(command)
            elif option.metavar is None:
                if option.default is None:
                    names[0] += f"/{flag(f'no_{name}')}"
                command = click.option(*names, is_flag=True, default=option.default, help=option.help)(command)
            elif option.repeats:
                command = click.option(*names, multiple=True, metavar=option.metavar, help=option.help)(command)
            else:
                kind_of_value = int if option.is_number else str
                command = single(*names, type=kind_of_value, metavar=option.metavar, help=option.help)(command)
        return command

    return decorate


def output_options(command: F) -> F:
    to_file = "Write every row to a .csv, .json, .parquet or .xlsx file."
    formats = f"Default: table, which shows the first {ROWS} rows. csv and json hold every row."
    command = single("-o", "--output", metavar="FILE", help=to_file)(command)
    return single("--format", type=click.Choice(["table", "csv", "json"]), help=formats)(command)


def summary_option(command: F) -> F:
    help = "json prints the summary as one object on standard output, in place of the tables."
    return single("--format", type=click.Choice(["table", "json"]), help=help)(command)


def result_argument(command: Callable[..., None]) -> Callable[..., None]:
    """RESULT, and the options that `opened` opens it with."""

    @options_of(ResourceOptions)
    @wraps(command, updated=())
    def call(**options: Any) -> None:
        command(**{name: value for name, value in options.items() if name not in ResourceOptions.declared()})

    vars(call)["__click_params__"] += vars(command)["__click_params__"]  # The help lists the command's own first.
    return click.argument("path", metavar="RESULT")(call)


@contextmanager
def opened(path: str) -> Iterator[basketsql.Result]:
    given = click.get_current_context().params
    resources = {name: given[name] for name in ResourceOptions.declared()}
    with basketsql.open(path, **resources) as result, interrupts.stopping(result.connection), waiting("Working"):
        yield result
