"""Runs that serve an open result: a backtest, and reading new baskets."""

from contextlib import closing

from basketsql.analysis.evaluate import Evaluation, backtest, set_aside
from basketsql.engines.site import Site
from basketsql.engines.workspace import workspace
from basketsql.options.asking import EvaluateOptions
from basketsql.options.reading import ReadingOptions, SourceOptions
from basketsql.options.running import MineOptions
from basketsql.session import build, plain_failures
from basketsql.sources.earlier import CARRIED, Earlier
from basketsql.sources.lines import Loaded
from basketsql.sources.load import load
from basketsql.sources.locate import Sources, resolve
from basketsql.store.read import Store


def evaluate(store: Store, options: EvaluateOptions) -> Evaluation:
    """The earlier baskets are mined into a file of their own, so that nothing of the later ones can reach it."""
    store.run.need_baskets("Evaluating")
    settings = {name: value for name, value in store.run.options(MineOptions).items() if name in CARRIED}
    again = MineOptions(**settings, memory_limit=store.resources.memory_limit, threads=store.resources.threads)
    with plain_failures(), workspace(store.engine.folder.parent) as folder:
        file, copy = folder / "result.duckdb", folder / "copy.duckdb"
        split = set_aside(store, copy, file, options.split)
        build(file, Sources([], store.run.sources, "", earlier=Earlier(store, copy=copy)), again)
        with closing(Store(file, store.resources)) as earlier:
            return backtest(earlier, split, options.limit)


def load_beside(store: Store, source: object, options: ReadingOptions) -> Loaded:
    """New baskets, read as `mine` would, in scratch tables beside a result."""
    reading = SourceOptions(**{name: getattr(options, name) for name in ReadingOptions.declared()})
    sources = resolve(source)
    store.inputs += sources.files
    with plain_failures(), store.working():
        return load(Site(store), sources, reading, facts=False)
