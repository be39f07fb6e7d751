"""Lists: a row for each basket and itemset in it. Best on sparse data with many items."""

from basketsql.mining.covers.cover import Cover
from basketsql.sqltext import Query, Table, aliased, query, select


class Lists(Cover):
    name = "lists"

    def hits(self, size: int, frequent: Table, candidates: Table) -> Query:
        if size == 2:
            hits = self._start(candidates, size)
        else:
            used = self.site.local.make(query("covers/lists/siblings", frequent=frequent, candidates=candidates))
            below = self.tables.get("hits") or self._start(used, size)
            sent = {"siblings": self.site.send(used), "candidates": self.site.send(candidates)}
            hits = self.hold("hits", query("covers/lists/hits", hits=below, **sent))
            self.site.local.drop(used)
        self.stored = hits.rows
        return select(hits, ["id", aliased(1, "baskets")])

    def _start(self, pairs: Table, size: int) -> Table:
        found = query("covers/lists/pair_hits", baskets=self.baskets, pairs=self.site.send(pairs), size=size)
        return self.hold("hits", found)
