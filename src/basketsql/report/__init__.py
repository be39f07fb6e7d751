"""A result as HTML: a page that can be mailed, and tables for notebooks. Importing either loads Jinja."""

from dataclasses import KW_ONLY, dataclass
from os import PathLike

from basketsql.options import kinds
from basketsql.options.kinds import Count, Option, Options, Text

REPORT_TITLE = "What sells together"
REPORT_RULES = 4000


@dataclass(repr=False, eq=False)
class ReportOptions(Options):
    path: Option[str | PathLike[str], str | PathLike[str] | None] = kinds.python("The page to write.")
    _: KW_ONLY
    title: Text = Option(f"The page's heading. Default: {REPORT_TITLE}.", "TEXT")
    by: Text = kinds.text("COL", "Add the changes that `compare --by` finds, such as by store or 'month(day)'.")
    largest: Count = kinds.count("N", "Only the N groups of --by that have most baskets.")
    limit: Count = kinds.count("N", f"Most rules on the page. Default: {REPORT_RULES:,}.")
