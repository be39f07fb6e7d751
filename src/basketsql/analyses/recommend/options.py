"""The options of `recommend`."""

from dataclasses import KW_ONLY, dataclass

from basketsql.analyses.rule_listing import RuleListingOptions
from basketsql.analyses.shortlist import Testing
from basketsql.errors import UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Clauses, Count, Names, Option, Switch, Text
from basketsql.options.reading import ReadingOptions

SUGGESTIONS = 5
OF_READING = (*ReadingOptions.declared(), "customer", "no_customer")


@dataclass(repr=False, eq=False)
class RecommendOptions(ReadingOptions, Testing, RuleListingOptions):
    items: Names = kinds.arguments("[ITEM]...", "The items of one basket.")
    _: KW_ONLY
    for_: Option[str | int | None, str | None] = Option(
        "The id of the basket's customer, whose own purchases then count too.",
        "CUSTOMER",
        lambda value, option: str(value),
    )
    baskets: Option[object, object] = Option(
        "In place of items: a file of baskets, or any other source that `mine` takes.",
        "SOURCE",
        lambda source, option: (list(source) or None) if isinstance(source, tuple) else source,
        repeats=True,
    )
    customer: Text = kinds.text("COL", "Whose each of --baskets is. Recognised by name where that is certain.")
    no_customer: Switch = kinds.switch("Don't use a recognised customer in --baskets.")
    each_item: Switch = kinds.switch("In place of a basket: what to show beside every item, with codes.")
    where: Clauses = kinds.conditions("Use only the rules that pass, such as 'lift_low > 1'. Repeats.")
    limit: Count = kinds.count(
        "N", f"The most items for each basket. Default: {SUGGESTIONS}; with --sort or --shortlist, all.", least=0
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.for_ is not None and self.baskets is not None:
            raise UsageError("--for is the customer of one basket. With --baskets, name a column: --customer COLUMN.")
        if self.each_item:
            self.refuse("--each-item, whose table is the same for everyone", "for_")
        if [bool(self.items) or self.for_ is not None, self.baskets is not None, self.each_item].count(True) != 1:
            raise UsageError(
                "Give one of these: the items of a basket or --for CUSTOMER or both, a file of baskets with --baskets, "
                "--each-item."
            )
        if self.baskets is None:
            self.refuse("stored items; options for reading go with --baskets", *OF_READING)
        if not self.is_cautious:
            self.refuse("--sort and --shortlist, which keep to the stored rules", "for_", "customer")

    @property
    def is_cautious(self) -> bool:
        """Whether suggestions are ranked by their cautious confidence."""
        return not (self.sort or self.shortlist)
