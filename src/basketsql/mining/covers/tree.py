"""Tree: a row for each itemset and node of the FP-tree. Best on dense data, where baskets share paths."""

from basketsql.mining.covers.cover import Cover
from basketsql.sqltext import Name, Query, Table, aliased, query, select


class Tree(Cover):
    name = "tree"

    def lay_paths(self, items: Table) -> Table:
        """The distinct baskets, from which the planner can tell how large the tree would be."""
        if "paths" not in self.tables:
            occurrences = query("covers/occurrences", baskets=self.baskets, items=items, size=2)
            self.hold("paths", query("covers/tree/paths", occurrences=occurrences))
        return self.tables["paths"]

    def hits(self, size: int, frequent: Table, candidates: Table) -> Query:
        nodes = self._nodes(frequent)
        climb = query("covers/tree/hits", nodes=nodes, ancestors=self.tables["ancestors"], candidates=candidates)
        hits = self.hold("nodes", climb)
        self.stored = hits.rows
        return select(hits, ["id", aliased(Name("weight"), "baskets")])

    def grow(self, frequent: Table) -> Query:
        """(parent, item, support_count) of every extension of the frequent itemsets, with no candidates."""
        nodes = self._nodes(frequent, lazily=True)
        bases = self.hold("bases", query("covers/tree/bases", nodes=nodes, ancestors=self.tables["ancestors"]))
        self.release("nodes")
        self.stored = bases.rows
        return query("covers/tree/base_counts", bases=bases)

    def _nodes(self, frequent: Table, lazily: bool = False) -> Table | Query:
        """Where the frequent itemsets are in the tree. At first they are items, and the tree is built."""
        if "ancestors" not in self.tables:
            steps = self.hold("steps", query("covers/tree/path_steps", paths=self.lay_paths(frequent)))
            self.hold("nodes", query("covers/tree/item_nodes", path_steps=steps))
            self.hold("ancestors", query("covers/tree/ancestors", path_steps=steps))
            self.release("paths", "steps")
        elif "bases" in self.tables:
            nodes = query("covers/tree/nodes", bases=self.tables["bases"], frequent=frequent)
            if lazily:
                return nodes
            self.hold("nodes", nodes)
            self.release("bases")
        return self.tables["nodes"]
