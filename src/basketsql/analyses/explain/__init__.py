"""The work behind a result: its levels, their candidates, why an itemset is missing, and the statements that ran."""

from collections.abc import Iterator

from basketsql.analyses.explain import candidates
from basketsql.analyses.explain.options import ExplainOptions
from basketsql.analyses.explain.screen import candidate_blocks, level_blocks, notes
from basketsql.analyses.explain.script import statements
from basketsql.errors import UsageError
from basketsql.queries.context import Context
from basketsql.queries.question import Question
from basketsql.queries.screen import Block, shown_rows
from basketsql.sqltext import Query, query

MANUAL = """Show each level of the search as a textbook would, or why an itemset is missing.

\b
Example:
  basketsql explain orders.rules.duckdb
  basketsql explain orders.rules.duckdb --level 3 --with tea
  basketsql explain orders.rules.duckdb --with tea --with milk --with lemon
  basketsql explain orders.rules.duckdb --sql > orders.sql
"""


def rows(context: Context, options: ExplainOptions) -> Query:
    """Without a level, the items are one itemset."""
    if options.sql:
        raise UsageError("--sql goes with no other option than --level. Save the script with > FILE.")
    level = options.level or len(context.items(options.with_))
    if not level:
        return query("analyses/explain/run:levels")
    found = candidates.candidates(context, level, options.with_, options.limit)
    for note in notes(context.run, level):
        context.note(note)
    return found


def screen(context: Context, options: ExplainOptions) -> Iterator[Block]:
    named = list(context.items(options.with_).values())
    if options.sql:
        yield statements(context, options.level).encode()
    elif options.level or named:
        yield from candidate_blocks(context, options.level or len(named), named, shown_rows(options.limit))
    else:
        yield from level_blocks(context)


QUESTION = Question(
    "explain",
    "Show the work at each level, a level's candidates, or the SQL.",
    MANUAL,
    ExplainOptions,
    rows,
    screen=screen,
    has_script=False,
)
