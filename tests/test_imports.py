"""import-linter checks the layers. This checks the modules inside them, lazy imports included."""

from graphlib import TopologicalSorter

import grimp


def test_there_is_no_import_cycle():
    graph = grimp.build_graph("basketsql", cache_dir=None)
    order = list(
        TopologicalSorter(
            {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
        ).static_order()
    )
    assert order.index("basketsql.sqltext") < order.index("basketsql.result") < order.index("basketsql.cli")
