"""A command for each question, and `basketsql sql`."""

import sys
from typing import Any

import click

from basketsql import UsageError
from basketsql.cli.arguments import opened, options_of, output_options, result_argument, single
from basketsql.cli.printing import Output, echo, print_blocks, say
from basketsql.columns import COLUMNS
from basketsql.queries.question import Question
from basketsql.queries.screen import plain_table


def command_for(question: Question[Any]) -> click.Command:
    def ask(path: str, format: str | None, output: str | None, script: bool = False, **given: Any) -> None:
        out, options = Output(format, output), question.options(**given)
        if script and (format or output):
            raise UsageError("--sql prints a script, so it goes with neither --format nor -o. Save it with > FILE.")
        notes: list[str] = []
        with opened(path) as result, result.context(question, notes.append) as context:
            if script:
                echo(context.script(question.rows(context, options)).encode(), nl=False)
            elif out.is_table:
                print_blocks(question.shown(context, options))
            else:
                out.export(context.relation(question.rows(context, options)), context.store, context.columns)
        say(*notes)

    help = "Print the statements in place of the answer."
    scripted = click.option("--sql", "script", is_flag=True, help=help)(ask) if question.has_script else ask
    command = result_argument(options_of(question.options)(output_options(scripted)))
    return click.command(question.name, short_help=question.summary, help=question.manual)(command)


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
            print_blocks(plain_table(relation, limit, {}, "-o FILE writes them all"))
        else:
            out.export(relation if limit is None else relation.limit(limit), result.store, COLUMNS)
