"""The pairs whose strength differs: see sql/analyses/compare/pairs.sql."""

from basketsql import count
from basketsql.analyses.compare.sides import Sides, allows_for_month
from basketsql.engines.site import Site
from basketsql.engines.sqlfile import SqlFile
from basketsql.errors import InputError
from basketsql.queries.stratified import Strata
from basketsql.sqltext import Name, Relation, Table, expression
from basketsql.words import counted


def changed_pairs(sides: Sides) -> Table:
    context, run = sides.context, sides.context.run
    if run.max_size == 1:
        raise InputError(
            "Comparing pairs needs the frequent ones, and this result was mined with --max-size 1. "
            "`compare --items` needs none."
        )
    sql = sides.file("pairs", min_count=run.min_count)
    strata = Strata(Site(context), sql.make("placed"), Name("place", "baskets"), not run.ignores_size)
    pairs = sql.make("places", "pairs")
    counts = strata.counts(strata.itemsets(pairs))
    sql.let(counts=counts, parts=strata.parts)

    def scores(tests: Table, counts: Relation | None = None, tables: str = "tables") -> Table:
        return strata.over_tables(
            tests,
            counts or sql.query("needed_counts", tests=tests),
            lambda in_cells, cells: sql.query("scores", tables=sql.query(tables, in_cells=in_cells, cells=cells)),
        )

    sql.let(scores=scores(pairs, counts))
    sql.make("totals", "one_way")
    (tests,) = sql.row("comparisons")
    for name in ("square", "fair"):
        sql.let(**{f"{name}_p": expression(f"{sql.path}:p_adjusted", square=Name(name), tests=tests)})

    sql.let(reversed_scores=scores(sql.make("hopeful", "reversed_pairs")))
    regulars = sql.make("compared", "regulars")
    hopeful = context.make(count.ancestors(sql.table("hopeful"), "rule_id", "y"))
    sql.make("kish", by_customer=count.totals(context.make, count.in_parts(regulars, Name("part")), hopeful, 2))

    mirrors = sides.file("mirrors", found=sql.make("tested", "found"))
    sql.let(outliers=mirrors.make("outliers"))
    sql.let(other_scores=scores(sql.make("contested"), tables="other_tables"))
    changes = sql.make("changes", mirrors=mirrors.make("mirrors", found_again=sql.query("found_again")))
    _remark(sides, sql, tests)
    return changes


def _remark(sides: Sides, sql: SqlFile, tests: int) -> None:
    context, run = sides.context, sides.context.run
    context.note(
        f"Made {counted(tests, 'comparison')} of pairs that are in {counted(run.min_count, 'basket')} or more, on both "
        f"sides together{', allowing for the month' if allows_for_month(run) else ''}."
    )
    if habits := sql.row("habits")[0]:
        context.note(
            f"Among the pairs, {counted(habits, 'difference')} could be a few customers' habits; "
            "`mine --no-customer` would list them."
        )
    elif not sql.table("found").rows:
        context.note(
            "No pair is shown to differ. That an item sells more, or that baskets are larger, is no change in a pair."
        )
    if unsold := sql.table("compared").rows - tests:
        more = "" if sides.options.all else " --all lists them."
        context.note(f"Another {unsold:,} can't be compared, since an item was not sold on one side.{more}")
