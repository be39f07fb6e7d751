"""A result file, open for reading."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import Self

from duckdb import DuckDBPyRelation

from basketsql import beside
from basketsql.analysis import choosing, recommend, score, typed
from basketsql.analysis.compare import changes
from basketsql.analysis.evaluate import Evaluation
from basketsql.analysis.explain.candidates import candidates
from basketsql.analysis.explain.missing import why
from basketsql.analysis.explain.script import statements
from basketsql.analysis.shortlist import Shortlist, shortlist_of
from basketsql.errors import UsageError
from basketsql.options import asking
from basketsql.options.kinds import Items, item_names, method
from basketsql.options.running import ResourceOptions
from basketsql.output.files import write_file
from basketsql.output.publish import publish
from basketsql.sqltext import Name, Table, select
from basketsql.store.items import find_items
from basketsql.store.read import Store
from basketsql.store.schema import Run


class Result:
    """What `basketsql.mine` and `basketsql.open` return.

    Rows come as DuckDB relations, which have `.df()`, `.pl()`, `.arrow()` and `.fetchall()`.
    They work until `close` is called, even if the Result itself is gone.
    """

    def __init__(self, file: Path, resources: ResourceOptions | None = None, temporary: bool = False) -> None:
        self._store = Store(file, resources, temporary)
        self.connection = self._store.engine.connection
        self.run: Run = self._store.run
        self.path = None if temporary else file

    @method(asking.RuleOptions)
    def rules(self, options: asking.RuleOptions) -> DuckDBPyRelation:
        """The stored rules, by lift, then confidence, then support count.

        `where` and `sort` may use any column of `rule_measures` and `rule_tests`, and it is then listed too.
        """
        listing = choosing.rule_listing(self._store, options)
        return shortlist_of(listing, options).rules if options.shortlist else listing.relation(options.limit)

    @method(asking.ShortlistOptions)
    def shortlist(self, options: asking.ShortlistOptions) -> Shortlist:
        """The rules that stand up, one for each itemset, by `adjusted_low`; and how many fell at each test.

        The filters choose the rules to consider, and do not ease the tests.
        """
        return shortlist_of(choosing.rule_listing(self._store, options), options)

    @method(asking.BundleOptions)
    def bundles(self, options: asking.BundleOptions) -> DuckDBPyRelation:
        """The groups of items that sell together, each with its best rule, by that rule's extra baskets."""
        return choosing.bundle_listing(self._store, options).relation(options.limit)

    @method(asking.ItemsetOptions)
    def itemsets(self, options: asking.ItemsetOptions) -> DuckDBPyRelation:
        """The frequent itemsets, commonest first."""
        return choosing.itemset_listing(self._store, options).relation(options.limit)

    @method(asking.ScoreOptions)
    def score(self, options: asking.ScoreOptions) -> DuckDBPyRelation:
        """Any rule, frequent or not, and then its reverse: every measure, the 2×2 table, and the evidence."""
        return score.scored(self._store, options)

    @method(asking.BasketOptions)
    def baskets(self, options: asking.BasketOptions) -> DuckDBPyRelation:
        """The baskets that hold all of `with_` and none of `without`, with their items and facts."""
        return score.baskets_behind(self._store, options)

    @method(asking.RecommendOptions)
    def recommend(self, options: asking.RecommendOptions) -> DuckDBPyRelation:
        """The items that a basket lacks, ranked, each with the best rule that leads to it.

        By default the rules are every pair in the baskets and the longer stored rules, by a cautious confidence, and
        then the best-sellers. `sort` and `shortlist` keep to stored rules. Unknown items are reported to `on_note`,
        or else as warnings.
        """
        rules = recommend.Recommender(self._store, options)
        if options.each_item:
            return self._store.relation(rules.for_each_item())
        if options.items:
            return rules.for_items(options.items)
        loaded = beside.load_beside(self._store, options.baskets, options)
        return rules.for_baskets(loaded.dataset, loaded.chosen, loaded.notes.told(), loaded.accounting.dropped)

    @method(asking.CompareOptions)
    def compare(self, options: asking.CompareOptions) -> DuckDBPyRelation:
        """The pairs whose strength differs between sets of baskets, surest first.

        How many were compared, and how many could not be, is reported to `on_note`.
        """
        return changes(self._store, options).relation(options.limit)

    @method(asking.EvaluateOptions)
    def evaluate(self, options: asking.EvaluateOptions) -> Evaluation:
        """Mine the earlier baskets with this result's settings, and try the outcome on the later ones."""
        return beside.evaluate(self._store, options)

    def sql(self, text: str, parameters: Sequence[object] | Mapping[str, object] | None = None) -> DuckDBPyRelation:
        """The rows of one query over the result's relations. Anything that would write is refused.

        `parameters` are the values of its `?` marks in order, or of its `$names`.
        """
        return typed.users_query(self._store, text, parameters)

    @method(asking.ExplainOptions)
    def explain(self, options: asking.ExplainOptions) -> DuckDBPyRelation | str:
        """The work at each level, or a level's candidates. The statements, and why an itemset is there, are text."""
        if options.sql:
            return statements(self._store, options.level)
        if options.level:
            return candidates(self._store, options.level, options.with_, options.limit)
        if options.with_:
            return why(self._store, options.with_)
        return self._store.relation(select(Table("levels"), order=Name("size")))

    def names(self, items: Items) -> list[str]:
        """How the result shows some items that are given by code or name, in any letter case."""
        return list(find_items(self._store, item_names(items)).values())

    def export(self, relation: DuckDBPyRelation, path: str | PathLike[str]) -> None:
        """Write rows to a .csv, .json, .parquet, .xlsx or .graphml file."""
        write_file(relation, path, self._store)

    @method(asking.ReportOptions)
    def report(self, options: asking.ReportOptions) -> None:
        """Write a self-contained HTML report."""
        from basketsql.output.report.page import write_report

        write_report(self._store, options)

    @method(asking.PublishOptions)
    def publish(self, options: asking.PublishOptions) -> dict[str, int]:
        """Write flat tables for a BI tool, into a database or as Parquet files. Returns the number of rows in each."""
        return publish(self._store, options)

    def close(self) -> None:
        self._store.close()

    def _repr_html_(self) -> str:
        from basketsql.output.report.page import notebook_html

        return notebook_html(self._store)

    def __fspath__(self) -> str:
        """So that it can be a source of `mine`."""
        if not self.path:
            raise UsageError("This result has no file. Mine it with output=PATH.")
        return str(self.path)

    def __repr__(self) -> str:
        run, where = self.run, f" {self.path}" if self.path else ""
        return f"<basketsql.Result{where}: {run.baskets:,} baskets, {run.itemsets:,} itemsets, {run.rules:,} rules>"

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()
