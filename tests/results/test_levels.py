"""Mining a result at the level of a kept column gives what mining the exports at that level does."""

import random
from collections import Counter

import pandas as pd
import pytest

import basketsql

READ = {"basket": "order_id", "value": "price"}


def lines(seed):
    """Some products have no type, some types are spelled two ways, and one type spans two departments."""
    rng = random.Random(seed)
    types = {f"p{n}": rng.choice([None, *(f"type {k}" for k in range(8))]) for n in range(40)}
    types |= {"p0": "type 0", "p1": "type 0", "p2": "Type 1", "p3": "type 1"}
    rows = []
    for order in range(200):
        facts = (order, f"c{rng.randrange(40)}", f"2026-03-{1 + order // 8:02}", rng.choice("NS"))
        for product in rng.choices([*types, "p0", "p0", "p3"], k=rng.randint(1, 6)):
            kind = types[product]
            department = "odd" if product == "p1" else kind and f"department {int(kind[-1]) // 3}"
            rows.append((*facts, product, f"name of {product}", kind, department, rng.randint(1, 9)))
    columns = ["order_id", "customer_id", "date", "store", "product", "name", "type", "department", "price"]
    return pd.DataFrame(rows, columns=columns)


def rows(result, relation):
    return result.sql(f"FROM {relation} ORDER BY ALL").fetchall()


def products(seed=0, **options):
    keep = ["name", "type", "department"]
    basketsql.mine(lines(seed), **READ, item="product", keep=keep, output="p.duckdb", **options).close()
    return "p.duckdb"


@pytest.mark.parametrize("seed", range(3))
def test_a_level_of_a_result_equals_that_level_of_the_exports(seed):
    level = basketsql.mine(products(seed, min_count=50, without="p5"), item="Type", output="t.duckdb")
    direct = basketsql.mine(lines(seed), **READ, item="type", keep="department")
    unnumbered = [f"(SELECT * EXCLUDE (rule_id) FROM {view})" for view in ("rule_values", "shortlist")]
    for relation in ("transactions", "baskets", "items", "itemsets", *unnumbered):
        assert rows(level, relation) == rows(direct, relation), relation
    for figure in ("lines_read", "lines_used", "dropped", "lines_repeated", "min_count", "item_columns"):
        assert getattr(level.run, figure) == getattr(direct.run, figure), figure

    known = lines(seed).dropna()
    assert level.run.dropped == {"no item": len(lines(seed)) - len(known)}
    assert level.sql("SELECT sum(value) FROM transactions").fetchall() == [(known["price"].sum(),)]
    commonest = Counter(known[known["type"] == "type 0"]["department"]).most_common(1)[0][0]
    assert level.sql("SELECT department FROM items WHERE item = 'type 0'").fetchall() == [(commonest,)]
    for result in (level, direct):
        assert f"department has several values for 1 item. Each keeps its commonest, as in type 0 → {commonest}." in (
            result.run.notes
        )


def test_a_level_is_a_result_like_any_other_but_takes_no_exports():
    basketsql.mine(products(), item="type", output="t.duckdb").close()
    with basketsql.open("t.duckdb") as level:
        assert rows(basketsql.mine("t.duckdb"), "transactions") == rows(level, "transactions")
        assert level.evaluate().tried > 0
    coarser = basketsql.mine("t.duckdb", item="department", no_baskets=True, min_count=1)
    assert {item for (item,) in rows(coarser, "(SELECT item FROM items)")} == {f"department {n}" for n in range(3)}
    lines(1).to_csv("more.csv", index=False)
    with pytest.raises(basketsql.InputError, match="at the level of type"):
        basketsql.mine(["t.duckdb", "more.csv"])


def test_credit_notes_stay_netted():
    bought = [(1, "c", "2026-01-01", "tea", "drinks", 2, 10), (1, "c", "2026-01-01", "gin", "drinks", 1, 20)]
    columns = ["order_id", "customer_id", "date", "product", "type", "quantity", "price"]
    export = pd.DataFrame([*bought, (2, "c", "2026-01-05", "tea", "drinks", -1, -5)], columns=columns)
    basketsql.mine(export, **READ, item="product", keep="type", output="p.duckdb").close()
    basketsql.mine("p.duckdb", item="type", output="t.duckdb").close()
    for result in (basketsql.open("t.duckdb"), basketsql.mine("t.duckdb")):
        assert rows(result, "transactions") == [("1", "drinks", 25)]
        assert (result.run.lines_used, result.run.dropped) == (2, {"returned": 1})


def test_the_summary_names_the_command_and_the_products_are_never_overwritten(run, fixtures):
    done = run("mine", fixtures / "shop.csv", "--item", "product", "--keep", "category", "-o", "p.duckdb")
    assert "basketsql mine p.duckdb --item category -o category.rules.duckdb" in done.stderr
    for options, message in ((["--item", "category"], "Name another result"), (["--item", "sku"], "--keep sku")):
        refused = run("mine", "p.duckdb", *options)
        assert (refused.exit_code, message in refused.stderr) == (2, True)
