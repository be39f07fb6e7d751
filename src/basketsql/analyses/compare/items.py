"""The items that sell more or less: see sql/analyses/compare/items.sql."""

from basketsql.analyses.compare.sides import Sides
from basketsql.sqltext import Table
from basketsql.words import counted

LEAST_BASKETS = 30
LEAST_RATIO = 1.25
LINES_PER_CUSTOMER = 5


def changed_items(sides: Sides) -> Table:
    sql = sides.file(
        "items", basket_count=sides.baskets.rows, least=LEAST_BASKETS, ratio=LEAST_RATIO, cap=LINES_PER_CUSTOMER
    )
    common = sql.make("bought", "sold", "sizes", "common")
    sql.let(tests=common.rows * sides.groups.rows)
    mirrors = sides.file("mirrors", found=sql.make("tested", "found"))
    sql.let(outliers=mirrors.make("outliers"))
    others = sides.context.make(sql.query("sold", bought=sql.query("other_bought")), "other_sold")
    again = sql.query("found", tested=sql.query("tested", sold=others, sides=sql.query("other_sides")))
    sides.context.note(
        f"Compared {counted(common.rows, 'item')}: those in {LEAST_BASKETS} baskets or more, on both sides together."
    )
    return sql.make("changes", mirrors=mirrors.make("mirrors", found_again=again))
