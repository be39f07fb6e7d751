"""Tries what the earlier baskets teach on the later ones: see sql/analyses/evaluate.sql."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import KW_ONLY, dataclass
from datetime import UTC, date, datetime

from basketsql.analyses.evaluate.split import FILE, set_aside
from basketsql.analyses.evaluate.trials import Evaluation, backtest
from basketsql.analyses.evaluate.wording import blocks
from basketsql.analyses.recommend.options import SUGGESTIONS
from basketsql.engines.workspace import workspace
from basketsql.errors import UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Option, Options
from basketsql.options.running import MineOptions
from basketsql.queries.context import Context
from basketsql.queries.question import Question
from basketsql.queries.screen import Block
from basketsql.session import build, plain_failures
from basketsql.sources.earlier import CARRIED, Earlier
from basketsql.sources.locate import Sources
from basketsql.sqltext import Query, aliased, commas, query
from basketsql.store.read import Store

MANUAL = """Mine the earlier baskets with the result's settings, and try the outcome on the later ones.

One item of each later basket is hidden. A hit is a basket whose hidden item is among the suggestions for the rest.
Three things are tried: the table for each product and the whole basket, both beside the best-sellers, and the basket
with its customer, beside what that customer bought most.
Without dates, the later baskets are those of a fifth of the customers, or else a fifth of the baskets.

\b
Example:
  basketsql evaluate orders.rules.duckdb --split 2026-10-01
"""


def _moment(value: object, option: str) -> datetime:
    try:
        moment = datetime.fromisoformat(str(value).strip())
    except ValueError:
        raise UsageError(f"{option} is a date with the year first, such as 2026-10-01; not {value!r}.") from None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


@dataclass(repr=False, eq=False)
class EvaluateOptions(Options):
    split: Option[str | date | None, datetime | None] = Option(
        "The first day of the later baskets. Default: the last fifth.", "DATE", _moment
    )
    _: KW_ONLY
    limit: Option[int | None, int] = kinds.count(
        "N", f"Suggestions for each basket. Default: {SUGGESTIONS}.", default=SUGGESTIONS
    )


def evaluation(context: Context, options: EvaluateOptions) -> Evaluation:
    """The earlier baskets are mined into a file of their own, so that nothing of the later ones can reach it."""
    store = context.store
    settings = {name: value for name, value in store.run.options(MineOptions).items() if name in CARRIED}
    again = MineOptions(**settings, memory_limit=store.resources.memory_limit, threads=store.resources.threads)
    with plain_failures(), workspace(store.engine.folder.parent) as folder:
        file, copy = folder / "result.duckdb", folder / "copy.duckdb"
        with context.leaving():
            split = set_aside(context, copy, file, options.split)
        build(file, Sources([], store.run.sources, "", earlier=Earlier(store, copy=copy)), again)
        with closing(Store(file, store.resources)) as earlier:
            return backtest(Context(earlier, on_note=context.on_note), split, options.limit)


def rows(context: Context, options: EvaluateOptions) -> Query:
    figures = vars(evaluation(context, options))
    return query(f"{FILE}:figures", figures=commas(aliased(figure, name) for name, figure in figures.items()))


def screen(context: Context, options: EvaluateOptions) -> Iterator[Block]:
    return blocks(evaluation(context, options), bool(context.run.customer_column))


QUESTION = Question(
    "evaluate",
    "Try the recommendations and the shortlist on later baskets.",
    MANUAL,
    EvaluateOptions,
    rows,
    needs=("baskets",),
    screen=screen,
    has_script=False,
)
