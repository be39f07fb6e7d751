"""What a result is first shown by: at the end of `mine`, and in a notebook."""

from collections.abc import Iterable

from basketsql.analyses import bundles, rules
from basketsql.queries.context import Context
from basketsql.queries.screen import Block
from basketsql.sqltext import Table, row_count

TOP = 10
NOTHING_STANDS = "No rule stands up to the tests, so these are the top rules by lift. They could be chance."
UNTESTED = "These are the top rules by lift, untested against chance."


def has_bundles(context: Context) -> bool:
    return context.run.is_tested and context.row(row_count(Table("bundle_ids")))[0] > 0


def top_findings(context: Context, more: str) -> tuple[str | None, Iterable[Block]]:
    """The top bundles; or else a caution, and the top rules. `more` says how to list the rest of a question's rows."""
    if has_bundles(context):
        return None, bundles.screen(context, bundles.BundleOptions(limit=TOP), more.format("bundles"))
    if not context.run.rules:
        return None, []
    caution = NOTHING_STANDS if context.run.is_tested else UNTESTED
    return caution, rules.screen(context, rules.RuleOptions(limit=TOP), more.format("rules"))
