"""The options of `profile`, `mine` and `open`: what to find, and how to run."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from os import PathLike
from typing import Any

from basketsql.errors import UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Count, File, Names, Option, Options, Share, Switch, Text, Word
from basketsql.options.reading import SourceOptions
from basketsql.thresholds import Number
from basketsql.words import flag

ALGORITHMS = ("apriori", "apriori-tid", "ais", "setm", "fp-growth")
PLANS = ("auto", "lists", "bitmaps", "tree")
MAX_ITEMSETS = 10_000_000
MAX_RULES = 50_000_000

Callback = Option[Callable[[Any], None] | None, Callable[[Any], None] | None]


@dataclass(kw_only=True, repr=False, eq=False)
class ItemOptions(Options):
    if_: Names = kinds.names("ITEM", "Only rules with this item on the left.")
    then: Names = kinds.names("ITEM", "Only rules with this item on the right.")
    with_: Names = kinds.names("ITEM", "Only rules with this item on either side.")
    without: Names = kinds.names("ITEM", "Only rules without this item. All four repeat.")


@dataclass(kw_only=True, repr=False, eq=False)
class MiningOptions(ItemOptions):
    min_support: Share = kinds.share(
        "SHARE",
        "Share of baskets, as 0.01 or 1%. Default: from the data.",
        lambda share: 0 < share <= 1,
        "is a share of the baskets, above 0 and at most 1, such as 0.05 or 5%; not {}. "
        "For a number of baskets, use --min-count.",
    )
    min_count: Count = kinds.count("N", "The same as a number of baskets.")
    min_confidence: Option[Number | None, Fraction] = kinds.share(
        "SHARE",
        "Default: 0.1. 0 keeps every rule.",
        lambda share: 0 <= share <= 1,
        "is from 0 to 1, such as 0.5 or 50%; not {}.",
        default=0.1,
    )
    min_lift: Share = kinds.share(
        "X", "Keep only rules with this much lift.", lambda lift: lift >= 0, "can't be negative; a lift of 1 is chance."
    )
    max_size: Count = kinds.count("K", "Most items in an itemset or a rule. Default: no limit.")
    max_consequent: Count = kinds.count("K", "Most items on the right of a rule.")
    no_rules: Switch = kinds.switch("Find itemsets only.")
    algorithm: Word = kinds.choice(ALGORITHMS, "Default: apriori. All give the same answer.", default="apriori")
    plan: Word = kinds.choice(PLANS, "How apriori counts. Default: auto.", default="auto")
    max_itemsets: Option[int | None, int] = kinds.count(
        "N", "Refuse a larger job. Default: 10 million.", default=MAX_ITEMSETS
    )
    max_rules: Option[int | None, int] = kinds.count(
        "N", "Refuse a larger job. Default: 50 million.", default=MAX_RULES
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ItemOptions.declared():  # An empty name clears the filter that a result would carry over.
            setattr(self, name, filter(None, getattr(self, name)))
        if self.min_support is not None and self.min_count is not None:
            raise UsageError("Give --min-support or --min-count, not both.")
        if self.plan != "auto" and self.algorithm != "apriori":
            raise UsageError(f"--plan goes with --algorithm apriori only, not with {self.algorithm}.")
        for name in ("min_lift", "max_consequent", "if_", "then"):
            if self.no_rules and getattr(self, name):
                raise UsageError(f"{flag(name)} is about rules, so it does not go with --no-rules.")


@dataclass(kw_only=True, repr=False, eq=False)
class ResourceOptions(Options):
    memory_limit: Text = kinds.size("Such as 2GB; the rest spills. Default: half of memory.")
    threads: Count = kinds.count("N", "Default: one per core.")


@dataclass(repr=False, eq=False)
class OpenOptions(ResourceOptions):
    path: Option[str | PathLike[str], str | PathLike[str] | None] = kinds.python("The result file.")


@dataclass(kw_only=True, repr=False, eq=False)
class EngineOptions(ResourceOptions):
    engine: Text = Option("Where to count. A URL is postgresql://... Default: duckdb.", "duckdb|spark|URL")
    scratch: File = Option("Where to spill. Default: beside the result.", "FOLDER", kinds.path)
    scratch_limit: Text = kinds.size("Most that may be spilled. Default: 90% of free space.")


@dataclass(repr=False, eq=False)
class ProfileOptions(EngineOptions, SourceOptions):
    source: Option[object, object] = kinds.python(
        "A path, a glob, a folder, a postgresql:// URL, a frame, a relation, a cursor, an Arrow stream or a list of "
        "baskets. Or a stored result, alone or in a list with what to add to it."
    )


@dataclass(repr=False, eq=False)
class MineOptions(MiningOptions, ProfileOptions):
    _: KW_ONLY
    within: Text = kinds.text(
        "COL", "Test the rules only among baskets that share the value of this column, or of SQL such as hour(date)."
    )
    ignore_season: Switch = kinds.switch("Test the rules without allowing for the date or a recognised store.")
    ignore_size: Switch = kinds.switch("Test the rules without allowing for the size of baskets.")
    fee: Names = kinds.names("ITEM", "An item that is no product, and stays out of the findings. Repeats.")
    no_fees: Switch = kinds.switch("Take postage, tips and the like for products.")
    no_shortlist: Switch = kinds.switch("Skip the tests. A command that needs them works them out from the baskets.")
    no_baskets: Switch = kinds.switch("Leave the baskets out of the result.")
    output: Option[str | PathLike[str] | bool | None, str | PathLike[str] | bool | None] = kinds.python(
        "The result file, or True for its default name. Without it, nothing is left on disk."
    )
    on_step: Callback = kinds.python("Called with a Step as each statement begins.")
    on_level: Callback = kinds.python("Called with a Level as each level ends.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.no_rules:
            self.refuse("--no-rules, which leaves no rule to test", "within", "ignore_size", "ignore_season")
        self.fee = list(filter(None, self.fee))
        if self.within:
            self.keep = [*self.keep, self.within]
