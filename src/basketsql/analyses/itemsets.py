"""The frequent itemsets, or the closed, maximal or generator ones: see sql/analyses/itemsets.sql."""

from dataclasses import dataclass

from basketsql.analyses.rule_listing import holding
from basketsql.errors import InputError, UsageError
from basketsql.options import kinds
from basketsql.options.kinds import Names, Switch
from basketsql.queries.context import Context
from basketsql.queries.listing import ListingOptions, listed
from basketsql.queries.question import Question
from basketsql.sqltext import Query, query
from basketsql.store.dataset import LATTICE

MANUAL = """List a result's frequent itemsets, commonest first.

--sort and --where take the columns items, size, support_count and support.

\b
Example:
  basketsql itemsets orders.rules.duckdb --maximal --where 'size >= 3'
"""


@dataclass(kw_only=True, repr=False, eq=False)
class ItemsetOptions(ListingOptions):
    with_: Names = kinds.names("ITEM", "Only itemsets with this item.")
    without: Names = kinds.names("ITEM", "Only itemsets without this item. Both repeat.")
    closed: Switch = kinds.switch("Only those to which no item can be added without losing a basket.")
    maximal: Switch = kinds.switch("Only those that are in no larger frequent itemset.")
    generators: Switch = kinds.switch("Only those from which no item can be taken without gaining a basket.")

    def __post_init__(self) -> None:
        if len(self.chosen) > 1:
            raise UsageError("Give only one of --closed, --maximal and --generators.")

    @property
    def chosen(self) -> list[str]:
        return [kind for kind in ("closed", "maximal", "generators") if getattr(self, kind)]


def rows(context: Context, options: ItemsetOptions) -> Query:
    run, filters, sql = context.run, context.filters(options), context.file("analyses/itemsets")
    lattice = holding(LATTICE, "id", filters.with_, filters.without)
    for kind in options.chosen:
        if kind != "generators" and (cause := _cut_short(context)):
            raise InputError(
                f"Can't tell which itemsets are {kind}: that depends on their supersets, and {cause} "
                "--generators works on any result."
            )
        lattice = sql.query("without", lattice=lattice, others=sql.query(f"not_{kind}"))
    context.note_scope("rule" if run.if_items or run.then_items else "itemset", filters.with_)
    if not run.itemsets:
        context.note(f"Mining found no itemsets. {run.advice or 'Lower --min-support or --min-count.'}")
    itemsets = query("views/itemsets", lattice=lattice, baskets=run.baskets)
    return listed(context, itemsets, options, {"support_count": "DESC", "size": "ASC", "items": "ASC"})


def _cut_short(context: Context) -> str | None:
    sql, size = context.file("analyses/itemsets"), context.run.max_size
    if left_out := sql.fetch("frequent_left_out"):
        return f"those with {left_out[0][0]!r} were never counted. Mine again with no --without."
    if size and sql.row("uncounted", size=size)[0]:
        return f"mining stopped at size {size}, before they ran out. Mine again with a higher --max-size."
    return None


QUESTION = Question("itemsets", "List frequent itemsets.", MANUAL, ItemsetOptions, rows, noun="itemset")
