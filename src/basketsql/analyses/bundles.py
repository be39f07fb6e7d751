"""The sets of items to sell together: see sql/analyses/bundles.sql."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from basketsql.analyses.rule_listing import RuleListingOptions, differing, need_evidence
from basketsql.columns import BUNDLES, SIDES
from basketsql.engines.site import Site
from basketsql.mining.bundles import counted_bundles, grouped, uncounted_bundles
from basketsql.options import kinds
from basketsql.options.kinds import Names, Switch, Text
from basketsql.options.spelling import is_on_command_line
from basketsql.output import table
from basketsql.output.text import item_set
from basketsql.queries.context import Context
from basketsql.queries.customers import Customers
from basketsql.queries.listing import listed
from basketsql.queries.question import PassedOn, Question
from basketsql.queries.screen import ANONYMOUS, MORE, Block, Page, only_known_customers, page
from basketsql.sqltext import Name, Query, Relation, Table, query
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.migrate import has_earlier_findings, how_to_refresh
from basketsql.store.views import bundle_view

MANUAL = """List the sets of items to sell together, each with the baskets, customers and value of the whole set.

A set grows from the best rule of a group that the shortlist's rules connect; the rest of the group is `related`.
Bundles are ranked by that rule's extra baskets: those beyond what chance would give. --across and --unlike form and
number them anew.

\b
Examples:
  basketsql bundles orders.rules.duckdb --with gin
  basketsql bundles orders.rules.duckdb --unlike -o bundles.xlsx
  basketsql rules orders.rules.duckdb --shortlist --where 'bundle = 1'
"""

ONE_LINE = 44
"""A set whose names are wider than this is shown with an item on each line."""

_FILE = "analyses/bundles"


@dataclass(kw_only=True, repr=False, eq=False)
class BundleOptions(RuleListingOptions):
    across: Text = kinds.text("COL", "Only sets in which no two items share this kept column.")
    unlike: Switch = kinds.switch("Only sets of items with unlike names: not one product in several designs.")
    with_: Names = kinds.names("ITEM", "Only sets with this item.")
    without: Names = kinds.names("ITEM", "Only sets without this item. Both repeat.")

    @property
    def forms_anew(self) -> bool:
        return bool(self.across or self.unlike)


def rows(context: Context, options: BundleOptions) -> Query:
    need_evidence(context.store)
    filters = context.filters(options)
    context.note_scope("rule", filters.with_)
    context.note(context.run.why_no_rules)
    context.note(how_to_refresh(context.run, context.store.file))
    if _are_groups(context, options):
        context.note("Each of its bundles is a whole group, and the figures are those of the group's best rule alone.")
    bundles = formed_anew(context, options) if options.forms_anew else _stored(context)
    sql = context.file(_FILE, bundles=bundles, **filters.names)
    for item, bundle in sql.fetch("only_related") if filters.with_ else ():
        context.note(f"{item!r} is in no set, but is related to bundle {bundle}.")
    return listed(context, sql.query("chosen"), options, {"bundle": "ASC"})


def _stored(context: Context) -> Relation:
    return query(f"{_FILE}:whole_groups") if has_earlier_findings(context.run) else Table("bundles")


def stored_sets(context: Context) -> Relation:
    """The stored bundles, where `items` is a set that the figures are true of even in an earlier format."""
    return context.file(_FILE).query("groups_as_sets") if has_earlier_findings(context.run) else Table("bundles")


def _are_groups(context: Context, options: BundleOptions) -> bool:
    return has_earlier_findings(context.run) and not options.forms_anew


def formed_anew(context: Context, options: BundleOptions) -> Relation:
    """From the shortlisted rules whose items all differ."""
    run, sql = context.run, context.file(_FILE)
    sql.make("shortlisted")
    ranked = sql.make("differing_rules", clashes=_clashes(context, sql.query("rule_members"), options))
    groups = grouped(context, run, Table("evidence"), ranked)
    if run.holds_baskets:
        customers = Customers(Site(context), BASKET_ITEMS, run.baskets)
        bundles = counted_bundles(groups, customers, run, _clashes(context, groups.table("members"), options))
    else:
        context.note("This result holds no baskets to count larger sets in, so each set is its best rule's items.")
        bundles = uncounted_bundles(groups)
    return bundle_view(context.measures, context.make(bundles), run.holds_values).rows


def _clashes(context: Context, members: Relation, options: RuleListingOptions) -> Table:
    """The pairs of items in one bundle that --across or --unlike keeps apart."""
    sql = context.file(_FILE, members=members)
    return sql.make("clashes", differing=differing(context, sql.make("pairs"), options))


def screen(context: Context, options: BundleOptions, more: str = MORE) -> Iterator[Block]:
    first = page(context, rows, options)
    *_, how_many = first.blocks("bundle", more=more)
    if not first.values["bundle"]:
        yield how_many
        return
    people = ["customers"] if any(first.values["customers"]) else []
    people += ["anonymous_baskets"] if only_known_customers(first) else []
    yield _table(first, people, "*" if _are_groups(context, options) else "")
    yield how_many
    among = f" in baskets of that {context.run.alike}" if context.run.alike else ""
    yield f"* Of the best rule alone: its items, and its lift and extra baskets against chance{among}."
    if not _are_groups(context, options):
        yield "The other figures are of the baskets that hold the whole set."
        if "anonymous_baskets" in people:
            yield ANONYMOUS
    if not options.unlike:
        yield from _hint_if_alike(context, options, first.values["items"])


def _table(first: Page, people: list[str], mark: str) -> list[table.Column]:
    """`mark` follows the headings of the set's own figures."""
    values = first.values
    of_rules = ({*left, *right} for left, right in zip(*(values[side] for side in SIDES), strict=True))
    names = [
        [table.cell([item]) + ("*" if item in of_rule else "") for item in items]
        for items, of_rule in zip(values["items"], of_rules, strict=True)
    ]
    fit = [table.width_of(", ".join(each)) <= ONE_LINE for each in names]

    def in_lines(sets: Sequence[list[str]]) -> list[list[str]]:
        return [(", " if fits else ",\n").join(each).split("\n") for each, fits in zip(sets, fit, strict=True)]

    texts = {"items": [own + _related(rest) for own, rest in zip(in_lines(names), values["related"], strict=True)]}
    if "codes" in values:
        texts["codes"] = in_lines([[table.cell([code]) for code in codes] for codes in values["codes"]])
    figures = [first.column("support_count", f"baskets{mark}")]
    figures += [first.column(name, name.removesuffix("_baskets")) for name in people]
    if "value" in values:
        is_large = all(abs(value) >= 100 for value in values["value"])
        figures.append(table.column(f"value{mark}", values["value"], "whole" if is_large else "ratio"))
    figures += first.column("adjusted_lift", "adj_lift*"), first.column("extra_baskets", "extra*")

    def spread(cells: Sequence[list[str]]) -> list[str]:
        """Over as many lines as each bundle's items take."""
        each_bundle = zip(cells, texts["items"], strict=True)
        return [cell for own, lines in each_bundle for cell, _ in zip_longest(own, lines, fillvalue="")]

    number, *figures = (
        replace(each, cells=spread([[cell] for cell in each.cells])) for each in (first.column("bundle"), *figures)
    )
    return [number, *(table.Column(heading, spread(cells)) for heading, cells in texts.items()), *figures]


def _related(items: list[str]) -> list[str]:
    """A line that names them if there is room, and otherwise counts them."""
    line = f"(related: {table.cell(items)})"
    return [line if table.width_of(line) <= ONE_LINE else f"({len(items):,} related)"] if items else []


def _hint_if_alike(context: Context, options: BundleOptions, sets: Sequence[list[str]]) -> Iterator[str]:
    sql = context.file(_FILE, sets=list(sets))
    clashes = _clashes(context, sql.query("set_members"), RuleListingOptions(unlike=True))
    (alike,) = sql.row("clashing", clashes=clashes)
    if 2 * alike > len(sets):
        yield f"Items have like names in {alike} of these {len(sets)}, as one product in several designs would."
        across = ["--across", options.across] if options.across else []
        command = shlex.join(["basketsql", "bundles", str(context.store.file), *across, "--unlike"])
        yield f"For unlike items: {command if is_on_command_line() else '`bundles(unlike=True)`'}"


def published(context: Context, passed_on: PassedOn, limit: int | None) -> dict[str, Query]:
    need_evidence(context.store)
    sets = {column: item_set(Name(column, "r")) for column in (*SIDES, "items", "related")}
    value = Name("value", "r") if context.run.holds_values else None
    sql = context.file(_FILE, bundles=_stored(context), value=value, **sets)
    return {"bundles": sql.query("published"), "bundle_items": sql.query("published_items")}


QUESTION = Question(
    "bundles",
    "List the sets of items to sell together.",
    MANUAL,
    BundleOptions,
    rows,
    columns=BUNDLES,
    screen=screen,
    published=published,
)
