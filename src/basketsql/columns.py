"""The columns of a result's views. A question declares its further ones in the same way, in its own module."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Column:
    meaning: str
    """Its comment in the result file, and its line in a workbook."""

    style: str = ""
    """How its numbers are rounded: share, percent, ratio, small, whole or p."""

    smallest_first: bool = False
    """Whether the best value is the smallest."""

    heading: str | None = None
    """In a terminal, if that is not its name."""

    codes: str | None = None
    """If it holds items: the column that --codes adds beside it."""

    is_set: bool = False
    """Whether it holds a list of items, and not one."""


Columns = dict[str, Column]

RULES = {
    "antecedent": Column(
        "The items on the left (if), sorted.", smallest_first=True, heading="if", codes="antecedent_codes", is_set=True
    ),
    "consequent": Column(
        "The items on the right (then), sorted.",
        smallest_first=True,
        heading="then",
        codes="consequent_codes",
        is_set=True,
    ),
    "support_count": Column("The number of baskets that hold all of the items.", "whole", heading="baskets"),
    "antecedent_count": Column("The number of baskets that hold the antecedent.", "whole"),
    "consequent_count": Column("The number of baskets that hold the consequent.", "whole"),
    "support": Column("support_count as a share of all baskets.", "share"),
    "confidence": Column("The share of the baskets with the antecedent that also hold the consequent.", "percent"),
    "lift": Column("confidence over the consequent's share of all baskets; 1 is chance.", "ratio"),
    "leverage": Column("support less what independence would give; 0 is chance.", "small"),
    "conviction": Column(
        "How often the rule would fail by chance over how often it does; infinite at confidence 1.", "ratio"
    ),
}
FURTHER = {
    "jaccard": Column("Of the baskets with either side, the share with both."),
    "cosine": Column("The geometric mean of the confidences in both directions."),
    "kulczynski": Column("The mean of the confidences in both directions."),
    "imbalance": Column("How unequally common the two sides are, from 0 (equally) towards 1."),
    "certainty": Column("The share of the way from the consequent's own share to 1 that confidence goes; 0 is chance."),
    "zhang": Column("From -1 (never together) to 1 (the consequent never comes without the antecedent); 0 is chance."),
    "odds_ratio": Column("The odds of the consequent with the antecedent over its odds without; 1 is chance.", "ratio"),
    "phi": Column("The correlation of the two sides, from -1 to 1; 0 is chance."),
    "chi_squared": Column("Pearson's statistic for the 2×2 table, with no continuity correction.", "ratio"),
}
INTERVAL = {
    "lift_low": Column("The lower end of a 95% interval for lift.", "ratio"),
    "lift_high": Column("The upper end of a 95% interval for lift.", "ratio"),
}
P_VALUES = {
    "p_value": Column(
        "Fisher's exact test, one-sided: how often chance would put the sides together this much or more.",
        "p",
        smallest_first=True,
    ),
    "log10_p": Column(
        "The base-10 logarithm of p_value, which still tells rules apart where that is 0.", "ratio", smallest_first=True
    ),
    "p_adjusted": Column(
        "p_value after Holm's correction over the stored rules; not corrected for the search.", "p", smallest_first=True
    ),
}
IMPROVEMENTS = {
    "improvement": Column(
        "confidence less the best of any rule with this consequent and a smaller antecedent, even empty."
    ),
    "is_redundant": Column("Whether improvement is not above zero, compared exactly.", smallest_first=True),
}
VALUE = {
    "value": Column(
        "The sum of --value over the lines of the rule's items, in the baskets that hold them all.", "ratio"
    ),
}
EVIDENCE = {
    "expected_count": Column(
        "The support_count that chance would give in baskets of these sizes and seasons.", "ratio"
    ),
    "adjusted_lift": Column("support_count over expected_count; for a longer rule, that of its weakest item.", "ratio"),
    "adjusted_low": Column(
        "A cautious estimate of adjusted_lift, which discounts few baskets and few customers.", "ratio"
    ),
    "extra_baskets": Column("support_count less expected_count.", "whole", heading="extra"),
    "customers": Column("The customers behind the rule's baskets, a basket with none as one; null if none are known."),
    "anonymous_baskets": Column(
        "Those of the rule's baskets that have no known customer.", "whole", heading="anonymous"
    ),
    "bundle": Column(
        "The bundle whose group holds all of the rule's items; null if it links two.", smallest_first=True
    ),
    "rank": Column("The rule's place on the shortlist.", smallest_first=True),
    "stands_up": Column("Whether it passes all of the shortlist's tests at α = 0.05."),
    "verdict": Column(
        "passed, or why the rule is not on the shortlist, such as chance or season.", smallest_first=True
    ),
}
RULE_ID = {"rule_id": Column("The rule's number in this file, by which the views of rules join.", smallest_first=True)}
BUNDLES = {
    "bundle": Column("The bundle's number, by the extra baskets of its best rule.", smallest_first=True),
    "items": Column("The names of the set to sell, sorted.", smallest_first=True, codes="codes", is_set=True),
    "rules": Column("The number of shortlisted rules among the items of its group."),
    "support_count": Column("The number of baskets that hold the whole set.", "whole", heading="baskets"),
    "value": Column("The sum of --value over the lines of the set's items, in the baskets that hold it all.", "ratio"),
    "customers": Column("The customers behind the set's baskets, a basket with none as one; null if none are known."),
    "anonymous_baskets": Column("Those of the set's baskets that have no known customer.", "whole"),
    "related": Column("The rest of its group, sorted.", smallest_first=True, codes="related_codes", is_set=True),
}
ITEMSETS = {
    "items": Column("The items' names, sorted.", smallest_first=True, codes="codes", is_set=True),
    "size": Column("The number of items in the itemset."),
    "support_count": Column("The number of baskets that hold all of the items.", "whole", heading="baskets"),
    "support": Column("support_count as a share of all baskets.", "share"),
}
ITEMS = {
    "item": Column("The item's name as shown.", smallest_first=True, codes="code"),
    "code": Column("The item's code; its name, unless it was mined with --label."),
    "support_count": Column("The number of baskets that hold the item.", "whole", heading="baskets"),
    "support": Column("support_count as a share of all baskets.", "share"),
}
BASKETS = {
    "basket": Column("The basket's key as text."),
    "size": Column("The number of distinct items in the basket."),
}
TRANSACTIONS = {
    "basket": Column("The basket's key as text."),
    "item": Column("The item's name as shown.", smallest_first=True, codes="code"),
    "value": Column("The sum of --value over the basket's lines of the item; null without --value."),
}

MEASURES = FURTHER | INTERVAL
TESTS = P_VALUES | IMPROVEMENTS
COLUMNS = BUNDLES | ITEMS | ITEMSETS | RULES | MEASURES | TESTS | VALUE | EVIDENCE | RULE_ID
"""Where views share a name, it has its meaning for a rule."""

SIDES = ("antecedent", "consequent")
FINDINGS = ("expected_count", "adjusted_lift", "extra_baskets", "customers", "bundle", "adjusted_low")
"""What the shortlist shows of the evidence."""
