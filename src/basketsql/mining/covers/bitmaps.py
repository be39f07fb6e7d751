"""Bitmaps: a row for each itemset and block of 512 baskets. Best at middling density."""

from basketsql.mining.covers.cover import Cover
from basketsql.sqltext import Query, Table, query

BLOCK = 512


class Bitmaps(Cover):
    name = "bitmaps"

    def hits(self, size: int, frequent: Table, candidates: Table) -> Query:
        items = self.tables.get("items") or self._start(candidates if size == 2 else frequent, size)
        bitmaps = self.tables.get("bitmaps", items)
        both = {"item_bitmaps": items, "candidates": self.site.send(candidates)}
        if size > 2:
            narrowed = query("covers/bitmaps/bitmaps", bitmaps=bitmaps, frequent=self.site.send(frequent), **both)
            bitmaps = self.hold("bitmaps", narrowed)
        self.stored = bitmaps.rows
        return query("covers/bitmaps/overlaps", bitmaps=bitmaps, **both)

    def _start(self, pairs: Table, size: int) -> Table:
        used = self.site.send(self.site.local.make(query("covers/bitmaps/used_items", pairs=pairs)))
        occurrences = query("covers/occurrences", baskets=self.baskets, items=used, size=size)
        in_order = query("covers/bitmaps/sorted_baskets", occurrences=occurrences, items=used, size=size)
        items = self.hold("items", query("covers/bitmaps/item_bitmaps", baskets=self.hold("sorted", in_order)))
        self.release("sorted")
        return items
