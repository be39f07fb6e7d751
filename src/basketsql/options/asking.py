"""The options of the verbs that read a result."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import UTC, date, datetime
from fractions import Fraction
from os import PathLike

from basketsql.errors import UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Clauses, Count, Items, Names, Option, Options, Share, Switch, Text
from basketsql.options.reading import ReadingOptions
from basketsql.options.running import ItemOptions
from basketsql.thresholds import Number

ALPHA = Fraction(1, 20)
TOTAL = "total_rows"
SCHEMA = "basketsql"
SUGGESTIONS = 5
REPORT_TITLE = "What sells together"
REPORT_RULES = 4000


def _alpha() -> Share:
    help = f"The risk of any fluke in the list. Default: {float(ALPHA)}."
    rule = "is above 0 and below 1, such as 0.05 or 1%; not {}."
    option: Share = kinds.share("SHARE", help, lambda level: 0 < level < 1, rule)
    return option


@dataclass(kw_only=True, repr=False, eq=False)
class CodeOptions(Options):
    codes: Switch = kinds.switch("Add the items' codes beside their names.")


@dataclass(kw_only=True, repr=False, eq=False)
class ListingOptions(CodeOptions):
    where: Clauses = kinds.conditions("Only rows that pass, such as 'support_count >= 20'. Repeats.")
    sort: Option[str | Sequence[str] | None, str | None] = Option(
        "Best first; add asc or desc to choose, and commas for several.",
        "COLUMN",
        lambda value, option: value if isinstance(value, str) else ",".join(value),
    )
    limit: Count = kinds.count("N", "The first N rows.", least=0)
    also: Option[Items, tuple[str, ...]] = Option(
        f"Further columns to list. {TOTAL} is the number of rows before the limit.",
        check=lambda value, option: kinds.item_names(value),
        default=(),
        python_only=True,
    )
    on_note: Option[Callable[[str], None] | None, Callable[[str], None] | None] = kinds.python(
        "Called with each remark on the rows, such as that an item was too rare to be mined."
    )


@dataclass(kw_only=True, repr=False, eq=False)
class RuleListingOptions(ListingOptions):
    across: Text = kinds.text("COL", "Only where no item on the right shares this kept column with one on the left.")


@dataclass(kw_only=True, repr=False, eq=False)
class BundleOptions(ListingOptions):
    with_: Names = kinds.names("ITEM", "Only bundles with this item.")
    without: Names = kinds.names("ITEM", "Only bundles without this item. Both repeat.")


@dataclass(kw_only=True, repr=False, eq=False)
class RuleChoice(RuleListingOptions, ItemOptions):
    measures: Switch = kinds.switch("Add every column of rule_measures.")
    tests: Switch = kinds.switch("Add every column of rule_tests.")


@dataclass(kw_only=True, repr=False, eq=False)
class Testing(Options):
    shortlist: Switch = kinds.switch("Only the rules that stand up to testing.")
    alpha: Share = _alpha()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.alpha is not None and not self.shortlist:
            raise UsageError("--alpha goes with --shortlist.")


@dataclass(kw_only=True, repr=False, eq=False)
class RuleOptions(Testing, RuleChoice):
    pass


@dataclass(repr=False, eq=False)
class ShortlistOptions(RuleChoice):
    alpha: Option[Number | None, Fraction | None] = _alpha()


@dataclass(kw_only=True, repr=False, eq=False)
class ItemsetOptions(ListingOptions):
    with_: Names = kinds.names("ITEM", "Only itemsets with this item.")
    without: Names = kinds.names("ITEM", "Only itemsets without this item. Both repeat.")
    closed: Switch = kinds.switch("Only those to which no item can be added without losing a basket.")
    maximal: Switch = kinds.switch("Only those that are in no larger frequent itemset.")
    generators: Switch = kinds.switch("Only those from which no item can be taken without gaining a basket.")

    def __post_init__(self) -> None:
        if self.closed + self.maximal + self.generators > 1:
            raise UsageError("Give only one of --closed, --maximal and --generators.")


@dataclass(repr=False, eq=False)
class ScoreOptions(CodeOptions):
    if_: Names = kinds.names("ITEM", "An item on the left.")
    then: Names = kinds.names("ITEM", "An item on the right. Both repeat.")

    def __post_init__(self) -> None:
        if not (self.if_ and self.then):
            raise UsageError("A rule has an item on each side: give both --if and --then.")


@dataclass(repr=False, eq=False)
class BasketOptions(CodeOptions):
    with_: Names = kinds.names("ITEM", "Only baskets with this item.")
    without: Names = kinds.names("ITEM", "Only baskets without this item. Both repeat.")
    _: KW_ONLY
    limit: Count = kinds.count("N", "The first N baskets.", least=0)
    total: Switch = Option(f"Add {TOTAL}, the number of baskets before the limit.", default=False, python_only=True)


@dataclass(repr=False, eq=False)
class RecommendOptions(ReadingOptions, Testing, RuleListingOptions):
    items: Names = Option(
        "The items of one basket.", check=lambda value, option: kinds.item_names(value), default=(), python_only=True
    )
    _: KW_ONLY
    baskets: Option[object, object] = kinds.python("In place of items: any source that `mine` takes.")
    each_item: Switch = kinds.switch("In place of a basket: what to show beside every item, with codes.")
    where: Clauses = kinds.conditions("Use only the rules that pass, such as 'lift_low > 1'. Repeats.")
    limit: Count = kinds.count(
        "N", f"The most items for each basket. Default: {SUGGESTIONS}; with --sort or --shortlist, all.", least=0
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if bool(self.items) + (self.baskets is not None) + self.each_item != 1:
            raise UsageError("Give one of these: the items of a basket, a file of baskets with --baskets, --each-item.")
        if self.baskets is None:
            self.refuse("stored items; options for reading go with --baskets", *ReadingOptions.declared())


@dataclass(repr=False, eq=False)
class CompareOptions(ListingOptions):
    by: Text = kinds.text("COL", "Each value of a kept column against the rest. A date takes a unit: 'month(day)'.")
    _: KW_ONLY
    a: Text = kinds.text("SQL", "One set of baskets, such as \"country = 'France'\".")
    b: Text = kinds.text("SQL", "The set to compare it with. Default: the rest.")
    all: Switch = kinds.switch("List every pair: also those with no change shown, or that can't be compared.")
    alpha: Share = _alpha()
    with_: Names = kinds.names("ITEM", "Only pairs with this item.")
    without: Names = kinds.names("ITEM", "Only pairs without this item. Both repeat.")
    where: Clauses = kinds.conditions("Only rows that pass, such as 'support_count_a >= 20'. Repeats.")

    def __post_init__(self) -> None:
        if bool(self.by) == bool(self.a) or (self.b and not self.a):
            raise UsageError("Say what to compare: either --by COLUMN, or --a CONDITION and perhaps --b CONDITION.")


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


@dataclass(repr=False, eq=False)
class ExplainOptions(Options):
    sql: Switch = kinds.switch("The statements as they ran, for DuckDB to replay; with --level, just that level's.")
    level: Count = kinds.count("K", "List the candidates of K items, with verdicts.")
    _: KW_ONLY
    with_: Names = kinds.names(
        "ITEM", "Only candidates that hold it; repeats. Without --level, say why just this itemset is there or missing."
    )
    limit: Count = kinds.count("N", "The first N candidates.", least=0)

    def __post_init__(self) -> None:
        if self.sql and (self.with_ or self.limit is not None):
            raise UsageError("--sql goes with no other option than --level.")
        if self.limit is not None and self.level is None:
            raise UsageError("--limit goes with --level.")


@dataclass(repr=False, eq=False)
class PublishOptions(Options):
    to: kinds.File = Option(
        "A DuckDB file, a folder for Parquet files, or a postgresql:// URL.", "FILE|FOLDER/|URL", kinds.path
    )
    _: KW_ONLY
    schema: kinds.Word = Option(f"In a database. Default: {SCHEMA}.", "NAME", kinds.text("", "").check, SCHEMA)
    limit: Count = kinds.count("N", f"Suggestions for each item. Default: {SUGGESTIONS}.")
    on_note: Option[Callable[[str], None] | None, Callable[[str], None] | None] = kinds.python(
        "Called with each remark, in place of a warning."
    )

    def __post_init__(self) -> None:
        if not self.to:
            raise UsageError("Say where to publish, with --to FILE.duckdb, --to FOLDER/ or --to postgresql://...")
        if len(self.schema.encode()) > 63:
            raise UsageError("--schema is a name of at most 63 bytes.")


@dataclass(repr=False, eq=False)
class ReportOptions(Options):
    path: Option[str | PathLike[str], str | PathLike[str] | None] = kinds.python("The page to write.")
    _: KW_ONLY
    title: Text = Option(f"The page's heading. Default: {REPORT_TITLE}.", "TEXT")
    by: Text = kinds.text("COL", "Add the changes that `compare --by` finds, such as by store or 'month(day)'.")
    limit: Count = kinds.count("N", f"Most rules on the page. Default: {REPORT_RULES:,}.")
