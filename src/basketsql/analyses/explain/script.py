"""The statements of a run, as a script that DuckDB can replay and a terminal can show."""

import textwrap
from collections.abc import Iterator
from itertools import pairwise

from basketsql.engines.base import Row
from basketsql.engines.duckdb import ATTACH_SCRATCH
from basketsql.engines.workspace import FRAME, PREFIX
from basketsql.errors import UsageError
from basketsql.queries.context import Context
from basketsql.queries.script import TOKEN, comment, printable, spelled_out
from basketsql.sources.stored import AS_EARLIER
from basketsql.sqltext import query
from basketsql.store.sharing import WITHHELD
from basketsql.words import counted


def statements(context: Context, level: int | None = None) -> str:
    """Each statement as it ran, under a comment with its file, level, rows and time; or only those of one level."""
    steps = context.fetch(query("analyses/explain/run:steps"))
    if level is not None:
        size, last = level, max(context.store.levels)
        if size > last:
            raise UsageError(f"There is no level {size}: the search ended at level {last}.")
        header = comment(f"The statements of level {size}. They read tables that earlier statements made.")
        return "\n\n".join([header, *(_step(step) for step in steps if step[2] == size)]) + "\n"
    header = "\n".join(comment(paragraph) for paragraph in _introduction(steps))
    return "\n\n".join([header, f"{ATTACH_SCRATCH};", *map(_step, steps)]) + "\n"


def _introduction(steps: list[Row]) -> Iterator[str]:
    yield "The statements of this run, in order. Each comment names the file under sql/ that one came from."
    texts = [sql for _, _, _, _, sql, _, _ in steps]
    if engines := sorted({engine for _, _, _, engine, *_ in steps} - {"duckdb"}):
        yield (
            f"Those that ran on {' and '.join(engines)} are marked and commented out. The others read rows that "
            "were brought from there, so this script is for reading, not for replaying."
        )
    elif WITHHELD in texts:
        yield "This result holds no baskets, nor the statements that read them, so this script can't be replayed."
    elif any(sql.endswith(AS_EARLIER) for sql in texts):
        yield "Baskets were taken from an earlier result, as it was then, so this script can't be replayed."
    elif any(PREFIX in sql or FRAME in sql for sql in texts):
        yield (
            "The source was read from memory or through a temporary copy, which is gone. To replay this script in "
            "an empty DuckDB database, put the same rows where its first statements look for them."
        )
    else:
        yield "Replayed in an empty DuckDB database, with the source where it was, they give the same counts."
        yield "To see them afterwards: SELECT items, support_count FROM lattice WHERE listed"
    # Neither a quoted name nor the key of a struct can be written with escapes.
    words = pairwise(token for sql in texts for token in [*TOKEN.findall(sql), ";"])
    if any(not word.isprintable() and (not word.endswith("'") or after == ":") for word, after in words):
        yield "A column's name has unprintable characters. They are spelled out here; put them back to replay."


def _step(step: Row) -> str:
    number, name, level, engine, sql, rows, seconds = step
    facts = [
        *([f"level {level}"] if level else []),
        *([] if rows is None else [counted(rows, "row")]),
        f"{seconds:.3f} s",
        *([] if engine == "duckdb" else [f"ran on {engine}"]),
    ]
    text = printable(sql) + ";"
    title = spelled_out(f"-- {number}. {name}: {', '.join(facts)}")
    return f"{title}\n{text if engine == 'duckdb' else textwrap.indent(text, '-- ')}"
