"""A result file, open for reading."""

import sys
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from duckdb import DuckDBPyRelation

from basketsql.analyses import (
    baskets,
    bundles,
    compare,
    evaluate,
    explain,
    itemsets,
    next_visit,
    recommend,
    rules,
    score,
    substitutes,
)
from basketsql.analyses.baskets import BasketOptions
from basketsql.analyses.bundles import BundleOptions
from basketsql.analyses.compare.options import CompareOptions
from basketsql.analyses.evaluate import EvaluateOptions
from basketsql.analyses.evaluate.trials import Evaluation
from basketsql.analyses.explain.missing import why
from basketsql.analyses.explain.options import ExplainOptions
from basketsql.analyses.explain.script import statements
from basketsql.analyses.itemsets import ItemsetOptions
from basketsql.analyses.next_visit import NextOptions
from basketsql.analyses.own_query import users_query
from basketsql.analyses.recommend.options import RecommendOptions
from basketsql.analyses.rules import RuleOptions, ShortlistOptions
from basketsql.analyses.score import ScoreOptions
from basketsql.analyses.shortlist import Shortlist
from basketsql.analyses.substitutes import SubstituteOptions
from basketsql.columns import COLUMNS
from basketsql.errors import UsageError
from basketsql.options.kinds import Items, Options, item_names, method
from basketsql.options.running import ResourceOptions
from basketsql.options.spelling import for_caller
from basketsql.output.files import write_file
from basketsql.publishing import PublishOptions, publish
from basketsql.queries.context import Context
from basketsql.queries.question import Asked, Question
from basketsql.queries.screen import plain_table
from basketsql.report import ReportOptions
from basketsql.sqltext import Query
from basketsql.store.read import Store
from basketsql.store.schema import Run

if TYPE_CHECKING:
    import pandas

    from basketsql.report.notebook import Shown


@dataclass(frozen=True)
class Answer:
    context: Context
    statement: Query
    question: Question[Any]
    options: Options


class Result:
    """What `basketsql.mine` and `basketsql.open` return.

    Rows come as DuckDB relations, which have `.df()`, `.pl()`, `.arrow()` and `.fetchall()`.
    They work until `close` is called, even if the Result itself is gone.
    """

    def __init__(self, file: Path, resources: ResourceOptions | None = None, temporary: bool = False) -> None:
        self.store = Store(file, resources, temporary)
        self.connection = self.store.engine.connection
        self.run: Run = self.store.run
        self.path = None if temporary else file
        self._answers: dict[int, Answer] = {}
        """By the id of their rows."""

    @method(RuleOptions)
    def rules(self, options: RuleOptions) -> DuckDBPyRelation:
        """The stored rules, by lift, then confidence, then support count.

        `where` and `sort` may use any column of `rule_measures` and `rule_tests`, and it is then listed too.
        """
        return self._ask(rules.QUESTION, options)

    @method(ShortlistOptions)
    def shortlist(self, options: ShortlistOptions) -> Shortlist:
        """The rules that stand up, one for each itemset, by `adjusted_low`; and how many fell at each test.

        The filters choose the rules to consider, and do not ease the tests.
        """
        context = self.context(rules.QUESTION, options.on_note)
        with context.until_answered():
            asked = RuleOptions(**options.values(), shortlist=True)
            statement, verdicts = rules.rows_and_verdicts(context, asked)
            return Shortlist(**vars(verdicts), rules=self._kept(Answer(context, statement, rules.QUESTION, asked)))

    @method(BundleOptions)
    def bundles(self, options: BundleOptions) -> DuckDBPyRelation:
        """The sets of items to sell together, each with its own figures and its best rule."""
        return self._ask(bundles.QUESTION, options)

    @method(ItemsetOptions)
    def itemsets(self, options: ItemsetOptions) -> DuckDBPyRelation:
        """The frequent itemsets, commonest first."""
        return self._ask(itemsets.QUESTION, options)

    @method(ScoreOptions)
    def score(self, options: ScoreOptions) -> DuckDBPyRelation:
        """Any rule, frequent or not, and then its reverse: every measure, the 2×2 table, and the evidence."""
        return self._ask(score.QUESTION, options)

    @method(BasketOptions)
    def baskets(self, options: BasketOptions) -> DuckDBPyRelation:
        """The baskets that hold all of `with_` and none of `without`, with their items and facts."""
        return self._ask(baskets.QUESTION, options)

    @method(RecommendOptions)
    def recommend(self, options: RecommendOptions) -> DuckDBPyRelation:
        """The items that a basket lacks, ranked, each with the best rule that leads to it.

        By default the rules are every pair in the baskets and the longer stored rules, by a cautious confidence, and
        then the best-sellers. `for_` adds a customer's own history. `sort` and `shortlist` keep to stored rules.
        Unknown items and customers are reported to `on_note`, or else as warnings.
        """
        return self._ask(recommend.QUESTION, options)

    @method(CompareOptions)
    def compare(self, options: CompareOptions) -> DuckDBPyRelation:
        """The pairs whose strength differs between sets of baskets; or with `items`, the items that sell more or less.

        How many were compared, and how many could not be, is reported to `on_note`.
        """
        return self._ask(compare.QUESTION, options)

    @method(SubstituteOptions)
    def substitutes(self, options: SubstituteOptions) -> DuckDBPyRelation:
        """The pairs of items that the same customers buy in place of each other; or those of one item."""
        return self._ask(substitutes.QUESTION, options)

    @method(EvaluateOptions)
    def evaluate(self, options: EvaluateOptions) -> Evaluation:
        """Mine the earlier baskets with this result's settings, and try the outcome on the later ones."""
        with self.context(evaluate.QUESTION) as context:
            return evaluate.evaluation(context, options)

    @method(NextOptions)
    def next(self, options: NextOptions) -> DuckDBPyRelation:
        """What customers try for the first time on the visit after buying an item, sequences first."""
        return self._ask(next_visit.QUESTION, options)

    @for_caller()
    def sql(self, text: str, parameters: Sequence[object] | Mapping[str, object] | None = None) -> DuckDBPyRelation:
        """The rows of one query over the result's relations. Anything that would write is refused.

        `parameters` are the values of its `?` marks in order, or of its `$names`.
        """
        return users_query(self.store, text, parameters)

    @method(ExplainOptions)
    def explain(self, options: ExplainOptions) -> DuckDBPyRelation | str:
        """The work at each level, or a level's candidates. The statements, and why an itemset is there, are text."""
        if options.sql:
            return statements(Context(self.store), options.level)
        if options.with_ and not options.level:
            return why(Context(self.store), options.with_)
        return self._ask(explain.QUESTION, options)

    @for_caller()
    def script(self, rows: DuckDBPyRelation) -> str:
        """The statements that give the rows of a question, for a plain DuckDB client that has the result open."""
        if id(rows) not in self._answers:
            raise UsageError("These rows are not those that a question of this result gave. Use rows.sql_query().")
        answer = self._answers[id(rows)]
        return answer.context.script(answer.statement)

    @for_caller()
    def show(self, rows: DuckDBPyRelation | Shortlist) -> "Shown":
        """Display rows as the command line would: as a table in a notebook, and as printed text in a script.

        The rows of a question are worked out again, with its notes. Any others get a plain table of their first.
        """
        from basketsql.report.notebook import shown

        rows = rows.rules if isinstance(rows, Shortlist) else rows
        answer = self._answers.get(id(rows))
        if answer and not answer.context.why_no_script:
            notes: list[str] = []
            with self.context(answer.question, notes.append) as context:
                found = shown([*answer.question.shown(context, answer.options), *notes])
        else:
            declared = answer.context.columns if answer else COLUMNS
            found = shown(plain_table(rows, None, declared, "`result.frame(rows)` has them all"))
        if not hasattr(sys, "ps1"):  # A prompt or a notebook displays what is returned.
            print(found)
        return found

    def frame(self, rows: DuckDBPyRelation) -> "pandas.DataFrame":
        """Rows as a pandas frame in which sets of items are tuples, so that they work as keys of `groupby`."""
        frame = rows.df()
        for name, kind in zip(frame.columns, rows.types, strict=True):
            if kind.id == "list":
                frame[name] = frame[name].map(tuple, na_action="ignore")
        return frame

    @for_caller()
    def names(self, items: Items) -> list[str]:
        """How the result shows some items that are given by code or name, in any letter case."""
        return list(Context(self.store).items(item_names(items)).values())

    @for_caller()
    def export(self, relation: DuckDBPyRelation, path: str | PathLike[str]) -> None:
        """Write rows to a .csv, .json, .parquet, .xlsx or .graphml file."""
        answer = self._answers.get(id(relation))
        write_file(relation, path, self.store, answer.context.columns if answer else COLUMNS)

    @method(ReportOptions)
    def report(self, options: ReportOptions) -> None:
        """Write a self-contained HTML report."""
        from basketsql.report.page import write_report

        write_report(self.store, options)

    @method(PublishOptions)
    def publish(self, options: PublishOptions) -> dict[str, int]:
        """Write flat tables for a BI tool, into a database or as Parquet files. Returns the number of rows in each."""
        return publish(self.store, options)

    def close(self) -> None:
        self.store.close()

    def context(self, question: Question[Any], on_note: Callable[[str], None] | None = None) -> Context:
        """For asking it, if this result has what it needs."""
        question.check(self.run)
        return Context(self.store, question.columns, on_note)

    def _ask(self, question: Question[Asked], options: Asked) -> DuckDBPyRelation:
        context = self.context(question, getattr(options, "on_note", None))
        with context.until_answered():
            return self._kept(Answer(context, question.rows(context, options), question, options))

    def _kept(self, answer: Answer) -> DuckDBPyRelation:
        """The tables that the rows come from go when the rows do, and all that was derived from them."""
        context = answer.context
        rows = context.relation(answer.statement)
        context.keep_only_for(answer.statement)
        self._answers[id(rows)] = answer
        weakref.finalize(rows, self._answers.pop, id(rows)).atexit = False
        weakref.finalize(rows, context.close).atexit = False
        return rows

    def _repr_html_(self) -> str:
        from basketsql.report.notebook import summary_html

        return summary_html(self.store)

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
