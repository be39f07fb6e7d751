"""Gathers the shortlist's rules into bundles: see sql/evidence/5_bundles.sql."""

from collections.abc import Callable

from basketsql.engines.site import Site
from basketsql.engines.sqlfile import SqlFile
from basketsql.sqltext import Query, Table

Keep = Callable[[str, Query], object]
"""Makes a table of the result."""


def keep_with_bundles(site: Site, judged: Table, ranked: Table, keep: Keep) -> None:
    """Makes the tables `bundle_ids` and `evidence`."""
    sql = SqlFile(site.local, "evidence/5_bundles", judged=judged, ranked=ranked)
    sql.make("bundled")
    keep("bundle_ids", sql.query("bundle_ids"))
    keep("evidence", sql.query("evidence"))
