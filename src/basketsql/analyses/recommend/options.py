"""The options of `recommend`."""

from dataclasses import KW_ONLY, dataclass

from basketsql.analyses.rule_listing import RuleListingOptions
from basketsql.analyses.shortlist import Testing
from basketsql.errors import UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Clauses, Count, Names, Option, Switch
from basketsql.options.reading import ReadingOptions

SUGGESTIONS = 5


@dataclass(repr=False, eq=False)
class RecommendOptions(ReadingOptions, Testing, RuleListingOptions):
    items: Names = kinds.arguments("[ITEM]...", "The items of one basket.")
    _: KW_ONLY
    baskets: Option[object, object] = Option(
        "In place of items: a file of baskets, or any other source that `mine` takes.",
        "SOURCE",
        lambda source, option: (list(source) or None) if isinstance(source, tuple) else source,
        repeats=True,
    )
    each_item: Switch = kinds.switch("In place of a basket: what to show beside every item, with codes.")
    where: Clauses = kinds.conditions("Use only the rules that pass, such as 'lift_low > 1'. Repeats.")
    limit: Count = kinds.count(
        "N", f"The most items for each basket. Default: {SUGGESTIONS}; with --sort or --shortlist, all.", least=0
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if [bool(self.items), self.baskets is not None, self.each_item].count(True) != 1:
            raise UsageError("Give one of these: the items of a basket, a file of baskets with --baskets, --each-item.")
        if self.baskets is None:
            self.refuse("stored items; options for reading go with --baskets", *ReadingOptions.declared())
