"""Rules to list, computed no further than the listing needs: see sql/analyses/rules.sql."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from basketsql.columns import EVIDENCE, INTERVAL, MEASURES, P_VALUES, RULE_ID, RULES, TESTS, VALUE
from basketsql.errors import InputError, UsageError
from basketsql.mining.evidence import weigh_later
from basketsql.options import kinds
from basketsql.options.kinds import Switch, Text
from basketsql.output import table
from basketsql.queries import user_sql
from basketsql.queries.context import Context
from basketsql.queries.listing import TOTAL, Listing, ListingOptions
from basketsql.queries.screen import MORE, Block, Page
from basketsql.sqltext import Name, Relation, Table, query
from basketsql.store.dataset import LATTICE
from basketsql.store.items import Found
from basketsql.store.measures import KEYS, RULE_KEYS
from basketsql.store.read import Store
from basketsql.store.schema import Run
from basketsql.words import typed

ORDER = {"lift": "DESC", "confidence": "DESC", "support_count": "DESC", "antecedent": "ASC", "consequent": "ASC"}
USUAL = ("antecedent", "consequent", "support_count", "confidence", "lift")
LEGENDS = {
    "?": "? Not shown to be more than chance: it does not pass the shortlist's tests.",
    "~": "~ Not shown to be more than selling on the same days or in the same stores.",
    "·": "· Not tested, since it has several items on the right or holds a fee.",
    "*": "* Popular anyway: a best-seller, or no likelier here than in any other basket.",
    "↓": "↓ Avoidance: these are together less often than their numbers would give.",
}
_MARKS = {"passed": "", "season": "~", "several_consequents": "·", "fee": "·"}


@dataclass(kw_only=True, repr=False, eq=False)
class RuleListingOptions(ListingOptions):
    across: Text = kinds.text("COL", "Only where no item on the right shares this kept column with one on the left.")
    unlike: Switch = kinds.switch("Only where the names on the two sides are unlike: not one product in two designs.")


class RuleListing(Listing):
    """`rows` has the columns KEYS."""

    def showing(self, *columns: str) -> "RuleListing":
        return replace(self, columns=list(dict.fromkeys([*self.columns, *columns])))

    def of(self, rules: Relation) -> "RuleListing":
        """Of other rules, which have passed the condition already."""
        return replace(self, rows=rules, where=self.context.condition(None, ()))

    def rows_with(self, columns: Sequence[str]) -> Relation:
        return self.context.measures.of(self.rows, columns)

    def first(self, limit: int) -> Relation:
        """Choose the rules by the columns that decide, then work out the others for those rules alone."""
        wanted, deciding = [*self.columns, *self.order], {*self.order, *self.where.columns}
        if deciding & P_VALUES.keys():
            deciding |= P_VALUES.keys() & wanted
        carried = [column for column in (*TESTS, *VALUE) if column in deciding]
        rows = self.passing([*KEYS, *carried, *self.deciding])
        chosen = self.leading(rows, [*KEYS, *carried], limit, is_costly=bool(carried or self.where.columns))
        return self.context.measures.of(chosen, [column for column in wanted if column not in carried])


def rule_listing(context: Context, options: RuleListingOptions, shown: Collection[str] = VALUE) -> RuleListing:
    """The columns are those of `rules`, those to be `shown`, and any others that the options use."""
    filters = context.filters(options)
    keys = holding(RULE_KEYS, "antecedent_id", filters.if_, {})
    keys = holding(keys, "consequent_id", filters.then, {})
    keys = holding(keys, "itemset_id", filters.with_, filters.without)
    keys = differing(context, keys, options)
    known = (*RULES, *MEASURES, *TESTS, *(VALUE if context.run.holds_values else ()), *EVIDENCE, *RULE_ID)
    order, where = user_sql.order(options.sort, known, context.columns), context.condition(options.where, known)
    wanted = {*RULES, *shown, *order, *where.columns}
    for column in ("p_value", "p_adjusted"):
        if column in order:  # Tiny p-values are all 0 as doubles.
            order.setdefault("log10_p", order[column])
    columns, also = [column for column in known if column in wanted], user_sql.checked(options.also, (*known, TOTAL))
    if EVIDENCE.keys() & {*wanted, *also}:
        need_evidence(context.store)
    listing = RuleListing(context, keys, columns, user_sql.then_by(order, ORDER), where, TOTAL in also, options.codes)
    return listing.showing(*(column for column in also if column != TOTAL))


def need_evidence(store: Store) -> None:
    """Runs the tests on a result that was mined without them. What they find lasts as long as it is open."""
    if store.has_evidence:
        return
    if not store.run.holds_baskets:
        cause = "by an earlier release" if store.run.format_version == 1 else "without them"
        raise InputError(
            f"The shortlist's tests need the baskets, and this result holds none and was mined {cause}. "
            "Mine again, without --no-shortlist: the evidence is then stored, even with --no-baskets."
        )
    weigh_later(store)


def holding(rows: Relation, column: str, required: Found, excluded: Found) -> Relation:
    """The rows whose itemset in `column` holds all that is required and nothing that is excluded."""
    for section, items in (("holding", required), ("lacking", excluded)):
        if items:
            rows = query(f"analyses/rules:{section}", rows=rows, id=Name(column, "r"), items=list(items.values()))
    return rows


def differing(context: Context, rules: Relation, options: RuleListingOptions, itemsets: Table = LATTICE) -> Relation:
    """The rules that pass --across and --unlike."""
    if options.across:
        rules = query("analyses/rules:across", rules=rules, fact=item_fact(context, options.across), itemsets=itemsets)
    if options.unlike:
        sql = context.file("queries/alike", rules=rules, itemsets=itemsets)
        sql.make("words")
        rules = sql.query("unlike_rules", pairs=sql.make("links"))
    return rules


def item_fact(context: Context, name: str) -> Name:
    kept = context.run.item_columns
    shown = list(context.types(Table("items")))[-len(kept) :]
    for own, column in zip(kept, shown, strict=False):
        if own.casefold() == name.strip().casefold():
            return Name(column, "items")
    if name.strip().casefold() in map(str.casefold, context.run.basket_columns):
        raise UsageError(
            f"--across takes a fact about items, and {name!r} is one about baskets. `compare --by` uses it."
        )
    others = f" It has {', '.join(kept)}." if kept else ""
    raise UsageError(
        f"--across: this result keeps no {name!r} for its items.{others} Mine with {typed('--keep', name)}."
    )


def marking(run: Run) -> list[str]:
    """The columns that `rule_blocks` marks rules by."""
    return ["lift_high", "verdict"] if run.is_tested else ["lift_high"]


def rule_blocks(
    page: Page, options: ListingOptions, named: Collection[str] = (), more: str = MORE, noun: str = "rule"
) -> Iterator[Block]:
    """Of the lesser columns, only those are shown that are `named`, or that the options speak of."""
    values, spoken = page.values, re.sub(r"'[^']*'", "", f"{options.sort or ''} {options.where or ''}")
    hidden = {*RULES, *INTERVAL, *EVIDENCE} - {*USUAL, *named, *re.findall(r"\w+", spoken.lower())}
    columns = page.columns({*hidden, "popular_anyway"})
    marks = [_mark(dict(zip(values, row, strict=True))) for row in zip(*values.values(), strict=True)]
    if any(marks):
        columns.insert([each.heading for each in columns].index("lift") + 1, table.Column("", marks))
    yield from page.blocks(noun, columns, more)
    yield from (legend for mark, legend in LEGENDS.items() if mark in marks)


def _mark(rule: dict[str, Any]) -> str:
    if rule.get("popular_anyway"):
        return "*"
    if rule["lift_high"] < 1:
        return "↓"
    return _MARKS.get(rule.get("verdict", "passed"), "?")
