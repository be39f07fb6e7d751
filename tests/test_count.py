"""The one counting operation, against the oracle."""

from collections import defaultdict

import pytest

import basketsql
import oracle
from basketsql import count
from basketsql.sqltext import Name, Table, With, select
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.read import Store


@pytest.mark.parametrize("lazily", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_itemsets_are_counted_in_each_part(seed, lazily, tmp_path):
    baskets = oracle.random_baskets(seed, baskets=300, items=7)
    lines = "".join(f"{at},s{at % 3},{item}\n" for at, basket in enumerate(baskets) for item in basket)
    (tmp_path / "s.csv").write_text(f"order,store,item\n{lines}")
    basketsql.mine("s.csv", keep="store", min_count=5, no_rules=True, output="r.duckdb").close()
    store, parts = Store(tmp_path / "r.duckdb"), With()
    held = count.in_parts(BASKET_ITEMS, Name("kept_1"))
    totals = count.totals(parts.make if lazily else store.make, held, Table("lattice"), store.measures.depth)
    names, found = dict(store.fetch(select(Table("lattice"), ["id", "items"]))), defaultdict(dict)
    for itemset, part, baskets_there in store.fetch(parts.around(totals) if lazily else totals):
        found[part][tuple(names[itemset])] = baskets_there
    frequent = oracle.itemsets(baskets, 5)
    for part in range(3):
        assert found[f"s{part}"] == {k: n for k, n in oracle.itemsets(baskets[part::3], 1).items() if k in frequent}
