"""What `explain` shows in a terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

from basketsql.analyses.explain.candidates import candidates
from basketsql.analyses.explain.missing import why
from basketsql.output import table
from basketsql.queries.context import Context
from basketsql.queries.screen import Block, page_of
from basketsql.store.schema import Run, Totals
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


def level_blocks(context: Context) -> Iterator[Block]:
    run, levels = context.run, list(context.store.levels.values())
    title, legend = ALGORITHMS[run.algorithm]
    chosen = ", a support that was chosen automatically" if run.support_chosen else ""
    yield (f"{title} on {counted(run.baskets, 'basket')}. Frequent means in {run.min_count:,} or more{chosen}.")
    columns = [table.Column("level", [*(str(level.size) for level in levels), "all"], numeric=True)]
    for name in ("joined", "pruned", "counted", "frequent", "stored"):
        counts = [getattr(level, name) for level in levels]
        columns.append(table.column(name, [*counts, sum(counts)], ""))
    seconds = [level.seconds for level in levels]
    columns.append(table.column("plan", [*(level.plan for level in levels), None]))
    columns.append(table.Column("seconds", [f"{each:.3f}" for each in (*seconds, sum(seconds))], numeric=True))
    yield from ("", columns, "")
    yield (legend)
    yield from _scope(run)
    yield _ending(run, levels[-1])
    yield ("--level K lists a level's candidates; --sql prints the statements.")


def _ending(run: Run, last: Totals) -> str:
    if not last.frequent:
        return f"The search ended at level {last.size}, where nothing is frequent."
    if last.size == run.max_size:
        return f"The search stopped at size {run.max_size} (--max-size)."
    return f"The search ended at level {last.size}, whose itemsets give no candidate of {last.size + 1} items."


def candidate_blocks(context: Context, size: int, named: list[str], rows: int) -> Iterator[Block]:
    run, level = context.run, context.store.levels.get(size)
    if len(named) == size and level and not run.has_candidates(size):
        yield (why(context, named))
        return
    first = page_of(context, candidates(context, size, named, rows + 1), rows)
    values, found = first.values, first.total
    if level:
        yield (_headline(run, level))
    if found and rows:
        if found <= rows:
            values = _by_name(values)
        if not any(values["infrequent_subset"]):
            del values["infrequent_subset"]
        columns = [table.column(name.replace("_", " "), cells, "") for name, cells in values.items()]
        yield from ("", columns, "") if level else (columns, "")
    noun = "itemset" if run.algorithm == "fp-growth" else "candidate"
    holding = f" with {braced(named)}" if named else ""
    if len(named) == size:
        yield (why(context, named))
        return
    if found <= rows:
        yield (f"{counted(found, noun)}{holding}.")
    else:
        total = f"of {counted(level.joined, noun)}" if level and level.joined and not named else f"{noun}s{holding}"
        yield (f"The first {rows:,} {total}; --with ITEM narrows them, and --limit N or -o FILE lists more.")
    if named and not found:
        yield (why(context, named))
    yield from notes(run, size)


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


def notes(run: Run, size: int) -> Iterator[str]:
    yield from _scope(run)
    if size > 1 and not run.holds_baskets:
        yield f"Where a count is blank, it needs the baskets, and {run.why_no_baskets}"


def _scope(run: Run) -> Iterator[str]:
    if names := run.required_items:
        yield f"The search went through only the baskets that hold {braced(names)}, and these figures are of those."
