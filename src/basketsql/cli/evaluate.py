"""`basketsql evaluate`."""

from collections.abc import Iterator
from typing import Any

import click

from basketsql import Evaluation
from basketsql.cli.arguments import opened, options_of, output_options, result_argument
from basketsql.cli.printing import Output, page_width, print_lines, print_paragraphs
from basketsql.options.asking import EvaluateOptions
from basketsql.output import table
from basketsql.words import counted, percent


@click.command(short_help="Try the recommendations and the shortlist on later baskets.")
@result_argument
@options_of(EvaluateOptions)
@output_options
def evaluate(path: str, format: str | None, output: str | None, **options: Any) -> None:
    """Mine the earlier baskets with the result's settings, and try the outcome on the later ones.

    One item of each later basket is hidden. A hit is a basket whose hidden item is among the suggestions for the rest.
    Without dates, the later baskets are those of a fifth of the customers, or else a fifth of the baskets.

    \b
    Example:
      basketsql evaluate orders.rules.duckdb --split 2026-10-01
    """
    out = Output(format, output)
    with opened(path) as result:
        found = result.evaluate(**options)
        if not out.is_table:
            columns = ", ".join(f"${name} AS {name}" for name in vars(found))
            out.export(result, result.sql(f"SELECT {columns}", vars(found)))
            return
    undated = f" The {found.undated_baskets:,} with no date are in neither part." * bool(found.undated_baskets)
    print_paragraphs(
        f"Mined {counted(found.earlier_baskets, 'basket')}, and kept back the {found.later_baskets:,} {found.split}."
        f"{undated} In the {found.tried:,} of those that have two items or more, one was hidden and "
        f"{found.suggestions} suggested."
    )
    print_lines(["", *table.lines(_methods(found), page_width()), ""])
    print_paragraphs("Coverage is the share of the items that were suggested at all.", *_held(found), found.verdict)


def _methods(found: Evaluation) -> list[table.Column]:
    def cells(name: str) -> list[str]:
        figures = (getattr(found, prefix + name) for prefix in ("", "best_seller_"))
        return [table.cell(figure, "confidence") for figure in figures]

    intervals = [f"{low} to {high}" for low, high in zip(cells("hit_rate_low"), cells("hit_rate_high"), strict=True)]
    numbers = {"hits": cells("hits"), "hit rate": cells("hit_rate"), "95% interval": intervals}
    return [
        table.Column("suggesting", ["recommendations", "best-sellers"]),
        *(table.Column(heading, each, True) for heading, each in (numbers | {"coverage": cells("coverage")}).items()),
    ]


def _held(found: Evaluation) -> Iterator[str]:
    if found.held is None or found.shortlisted is None:
        return
    if not found.testable:
        yield f"The earlier baskets shortlist {counted(found.shortlisted, 'rule')}, and the later ones test none."
        return
    untested = found.shortlisted - found.testable
    yield (
        f"Of {counted(found.testable, 'shortlisted rule')}, {found.held:,} ({percent(found.held / found.testable)}) "
        "still have an adjusted lift above 1; of flukes, about half would."
        + f" Another {untested:,} can't be tested, since the later baskets lack their items."
        * bool(untested)
    )
