"""The tables that record a run. Each field is a column, annotated with its comment in the file."""

import json
from dataclasses import dataclass, fields
from datetime import datetime
from hashlib import sha256
from typing import Annotated as Column
from typing import Any, get_args

from basketsql.engines.base import ABILITIES
from basketsql.errors import InputError
from basketsql.options.kinds import Options
from basketsql.words import item_set_text, listed_plainly

FORMAT_VERSION = 3
LEAST_CUSTOMERS = 5
"""What is passed on names no item, pair or group that has fewer behind it, unless it is frequent."""


def digest_of(sources: list[str]) -> str:
    return sha256(repr(sorted(sources)).encode()).hexdigest()


@dataclass(frozen=True)
class Reason:
    """Why a line is dropped. Each is declared on the column of `Run` that counts such lines."""

    name: str
    """In a summary, and as a key of `dropped`."""

    verdict: int
    """Its number in sql/load/shaped.sql, which gives those up to 5. Later stages give the others."""

    words: str
    """After a number of lines, in a report."""


@dataclass(frozen=True)
class Totals:
    """One row per size of itemset: the work that it took."""

    size: Column[int, "The number of items in the level's itemsets."]
    joined: Column[int, "Itemsets generated. FP-growth generates none after level 1."]
    pruned: Column[int, "Of those, the ones not counted because a subset is infrequent."]
    counted: Column[int, "Candidates counted against the baskets."]
    frequent: Column[int, "Itemsets that reached min_count."]
    stored: Column[int, "Rows stored during the level to record where itemsets occur."]
    plan: Column[str, "The cover that the run counted with: lists, bitmaps or tree."]
    seconds: Column[float, "Elapsed time."]


@dataclass(frozen=True)
class Facts:
    """What is kept besides the items."""

    customer_column: Column[str | None, "The source's column that is the customer."]
    date_column: Column[str | None, "The source's column that is the date."]
    basket_columns: Column[list[str], "The kept columns that are facts about a basket."]
    item_columns: Column[list[str], "The kept columns that are facts about an item."]


@dataclass(frozen=True)
class Run(Facts):
    """One row: what was mined, from what, and how."""

    format_version: Column[int, "The version of this file's layout."]
    sources: Column[list[str], "The files or tables that were read."]
    layout: Column[str, "long, basket, onehot or table."]
    columns_chosen: Column[str, "How the source was understood."]
    lines_read: Column[int, "Input rows: lines_used + lines_dropped."]
    lines_used: Column[int, "Rows that went into baskets, repeats included."]
    lines_dropped: Column[int, "Rows left out, for any of the reasons that have a column here."]
    lines_filtered: Column[int, "Rows that failed --where.", Reason("filtered", 2, "left out by a filter")]
    lines_no_key: Column[int, "Rows with an empty basket key.", Reason("no key", 3, "with no basket number")]
    lines_no_item: Column[int, "Rows with no item.", Reason("no item", 5, "with no item")]
    lines_unmatched: Column[
        int, "Rows with no match in --lookup.", Reason("unmatched", 4, "not found in the product table")
    ]
    lines_repeated: Column[int, "Times that an item was in its basket already; it counts once."]
    baskets: Column[int, "The number of baskets, to which every support refers."]
    items: Column[int, "The number of distinct items."]
    itemsets: Column[int, "The number of frequent itemsets."]
    rules: Column[int, "The number of rules."]
    min_count: Column[int, "The fewest baskets that a frequent itemset is in."]
    min_support: Column[float, "The support asked for; otherwise min_count as a share of the baskets."]
    support_chosen: Column[bool, "Whether basketsql chose the support."]
    min_confidence: Column[float, "The lowest confidence of a stored rule."]
    min_lift: Column[float | None, "The lowest lift of a stored rule; null for no limit."]
    max_size: Column[int | None, "The most items in an itemset; null for no limit."]
    max_consequent: Column[int | None, "The most items in a consequent; null for no limit."]
    no_rules: Column[bool, "Whether only itemsets were asked for."]
    if_items: Column[list[str], "Items that every antecedent holds."]
    then_items: Column[list[str], "Items that every consequent holds."]
    with_items: Column[list[str], "Items that every itemset holds."]
    without_items: Column[list[str], "Items that no itemset holds."]
    algorithm: Column[str, "The algorithm that found the itemsets."]
    plan: Column[str, "The cover that the run counted with: lists, bitmaps or tree."]
    engine: Column[str, "Where it counted: duckdb, spark or postgres."]
    holds_baskets: Column[bool, "Whether this file has the relations transactions and baskets."]
    holds_values: Column[bool, "Whether it has each line's --value."]
    settings: Column[str, "The options that were given, as JSON."]
    notes: Column[list[str], "What the summary pointed out about the data."]
    advice: Column[str | None, "With no rules: which threshold to lower, and to what."]
    seconds: Column[float, "Elapsed time."]
    finished_at: Column[datetime | None, "When the run ended, in UTC."]
    lines_returned: Column[
        int,
        "Rows of an item whose quantities in its basket add up to zero or less.",
        Reason("returned", 6, "returned or voided"),
    ]
    lines_skipped: Column[
        int,
        "Rows below a header that are no data: totals, footers, the header again.",
        Reason("skipped", 7, "skipped as totals, footers or headers"),
    ]
    sources_sha256: Column[str | None, "A digest of the sources' whole names."]
    is_tested: Column[bool, "Whether this file has the evidence, and the relations shortlist and bundles."]
    within_column: Column[str | None, "The column or expression within whose values the rules are tested."]
    within_stored: Column[str | None, "The same as SQL on the engine's own table of baskets."]
    last_item: Column[int, "The highest id of an item in the engine's own tables."]
    ignores_size: Column[bool, "Whether they are tested without allowing for the size of baskets."]
    lines_replaced: Column[
        int,
        "Rows of a basket that came again in a later export, which took their place.",
        Reason("replaced", 8, "replaced by a later export"),
    ]
    season_columns: Column[list[str], "The date and the store that the tests allow for."]
    season_stored: Column[list[str], "Their names in the engine's own table of baskets."]
    fees: Column[list[str], "The items that are no products. They stay out of the shortlist, bundles and suggestions."]

    def came_from(self, sources: list[str]) -> bool:
        return digest_of(sources) == (self.sources_sha256 or digest_of(self.sources))

    def options(self, kind: type[Options]) -> dict[str, Any]:
        """Those that were given, of one class, by their names in Python."""
        given = json.loads(self.settings)
        return {name: given[name.rstrip("_")] for name in kind.declared() if name.rstrip("_") in given}

    @property
    def dropped(self) -> dict[str, int]:
        """The lines dropped, for each reason that occurred."""
        counts = {reason.name: getattr(self, column) for column, reason in REASONS.items()}
        return {reason: lines for reason, lines in counts.items() if lines}

    @property
    def required_items(self) -> list[str]:
        """The search went through only the baskets that hold these."""
        return sorted({*self.if_items, *self.then_items, *self.with_items})

    @property
    def item_scope(self) -> str:
        """The item filters of `mine`, as words to follow "only rules"; empty if there were none."""
        filters = {
            "with {} under “if”": self.if_items,
            "with {} under “then”": self.then_items,
            "with {}": self.with_items,
            "without {}": self.without_items,
        }
        return " and ".join(words.format(item_set_text(items)) for words, items in filters.items() if items)

    @property
    def alike(self) -> str:
        """What the baskets share that the tests compare, such as "size and store"."""
        shared = [None if self.ignores_size else "size", *self.seasons, self.within_column]
        return listed_plainly(list(dict.fromkeys(filter(None, shared))))

    @property
    def seasons(self) -> list[str]:
        """Of season and store, those that the tests allow for."""
        return list(dict.fromkeys("season" if name == self.date_column else "store" for name in self.season_columns))

    @property
    def why_no_rules(self) -> str | None:
        if self.no_rules:
            return "This result was mined with --no-rules. `basketsql itemsets` lists what it holds."
        return None if self.rules else f"Mining found no rules. {self.advice or ''}".strip()

    @property
    def joins(self) -> bool:
        """Whether candidates came from joining and pruning itemsets. Otherwise they came from the baskets."""
        return self.algorithm in ("apriori", "apriori-tid")

    def has_candidates(self, size: int) -> bool:
        """Whether a level's candidates can be worked out again."""
        return self.holds_baskets or (self.joins if size > 1 else not self.required_items)

    @property
    def why_no_baskets(self) -> str:
        if ABILITIES[self.engine].holds_baskets:
            return "--no-baskets left them out of this result. Mine again without it."
        return f"they stayed in the warehouse ({self.engine}), where this result was mined. Query them there."

    def need_baskets(self, action: str) -> None:
        if not self.holds_baskets:
            raise InputError(f"{action} needs the baskets, and {self.why_no_baskets}")


REASONS = {column.name: note for column in fields(Run) for note in get_args(column.type) if isinstance(note, Reason)}
"""By the column that counts their lines."""
