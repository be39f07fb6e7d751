import gc
import tempfile
from fractions import Fraction
from pathlib import Path

import duckdb
import pytest

import basketsql
import oracle

BASKETS = [[*basket, "all"] for basket in oracle.random_baskets(4, baskets=40, items=6)]


@pytest.fixture(scope="module")
def result():
    return basketsql.mine(BASKETS, min_count=2, min_confidence=0.2)


def sides(relation):
    return [(tuple(left), tuple(right)) for left, right, *_ in relation.fetchall()]


def in_order():
    rules = oracle.rules(BASKETS, 2, Fraction(1, 5))

    def key(rule):
        both, left, right = rules[rule]
        return -Fraction(both, left * right), -Fraction(both, left), -both, rule

    return sorted(rules, key=key)


@pytest.mark.parametrize("limit", [None, 0, 1, 7, 50, 10**30])
def test_rules_come_in_the_total_order(result, limit):
    assert sides(result.rules(limit=limit)) == in_order()[:limit]


@pytest.mark.parametrize(
    "sort",
    ["phi", "p_value", "p_adjusted", "improvement", "is_redundant", "antecedent", "support asc, consequent desc"],
)
def test_a_limit_gives_the_start_of_the_whole_listing(result, sort):
    options = {"sort": sort, "where": "support_count > 2", "tests": True}
    assert result.rules(limit=9, **options).fetchall() == result.rules(**options).fetchall()[:9]


def test_sorting_puts_the_best_first_unless_told(result):
    def column(name, sort):
        return [value for (value,) in result.rules(sort=sort).select(name).fetchall()]

    assert column("p_value", "P_Value") == sorted(column("p_value", "p_value desc"))
    assert column("jaccard", "jaccard") == sorted(column("jaccard", "jaccard:asc"), reverse=True)


def test_p_adjusted_is_over_all_stored_rules_whatever_is_listed(result):
    listed = result.rules(then="i5", where="p_value < 0.5", tests=True, limit=30)
    stored = result.sql("SELECT * EXCLUDE (rule_id) FROM rule_tests").fetchall()
    assert all(row in stored for row in listed.select("* EXCLUDE (verdict)").fetchall())
    assert listed.fetchall()


def test_item_filters_all_hold(result):
    wanted = [
        (left, right)
        for left, right in in_order()
        if "i0" in left and "i5" in right and "all" in left + right and not {"i1", "i2"} & {*left, *right}
    ]
    assert sides(result.rules(if_="I0", then=["i5"], with_="all", without=["i1", "i2"])) == wanted != []


def test_where_may_use_names_subqueries_and_comments(result):
    wanted = [rule for rule in in_order() if "i0" in rule[0]][:5]
    where = "'i0' IN antecedent AND lift <= (SELECT max(lift) FROM rules) AND 'p_value' <> '$rows' -- note"
    assert sides(result.rules(where=where, limit=5)) == wanted
    assert result.rules(where=where).columns == result.rules().columns


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sort": "lfit"}, "Did you mean 'lift'"),
        ({"sort": "value"}, "`value`"),
        ({"sort": "lift; COPY rules TO 'out.csv'"}, "`sort` takes"),
        ({"where": "confidnce > 1"}, "Did you mean 'confidence'"),
        ({"where": "lift >"}, "`where` takes"),
        ({"where": ""}, "`where` takes"),
        ({"where": "true) OR (true"}, "`where` takes"),
        ({"where": "true FROM rules"}, "`where` takes"),
        ({"where": "true; COPY rules TO 'out.csv'"}, "`where` takes"),
        ({"where": "EXISTS (WITH c AS (COPY rules TO 'out.csv') FROM c)"}, "`where`"),
        ({"where": "nonesuch(lift)"}, "`where` failed"),
        ({"where": "antecedent LIKE 'i%'"}, "'milk' IN antecedent"),
        ({"where": "size > 2"}, r"len\(antecedent\)"),
        ({"limit": -1}, "`limit`"),
        ({"if_": "i0", "then": "i0"}, "both sides"),
        ({"with_": "i0", "without": "i0"}, "left out"),
        ({"shortlist": True, "alpha": 5}, "`alpha`"),
        ({"shortlist": True, "where": "lfit > 1"}, "Did you mean 'lift'"),
    ],
)
def test_wrong_options_are_named(result, options, message):
    with pytest.raises(basketsql.UsageError, match=message):
        result.rules(**options).fetchall()
    assert not list(Path().iterdir())


def test_itemsets_come_commonest_first(result):
    counts = oracle.itemsets(BASKETS, 2)
    wanted = sorted(counts, key=lambda items: (-counts[items], len(items), items))
    assert [tuple(row[0]) for row in result.itemsets().fetchall()] == wanted
    found = result.itemsets(with_="i0", without="all", where="size > 1", limit=4).fetchall()
    assert [tuple(row[0]) for row in found] == [s for s in wanted if "i0" in s and "all" not in s and len(s) > 1][:4]


def test_a_relation_outlives_its_result():
    relations = [basketsql.mine([["a", "b"]] * 30 + [["c"]] * 30).rules(shortlist=short) for short in (False, True)]
    gc.collect()
    assert [len(relation.df()) for relation in relations] == [2, 1]


def test_a_large_query_spills_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with basketsql.mine(BASKETS, min_count=20, memory_limit="60MB", threads=1) as result:
        assert not list(tmp_path.iterdir())
        assert result.sql("SELECT count(DISTINCT range) FROM range(5000000)").fetchall() == [(5_000_000,)]
        assert list(tmp_path.iterdir())
    assert not list(tmp_path.iterdir())


def test_the_views_work_without_basketsql(fixtures):
    source = fixtures / "shop.csv"
    basketsql.mine(source, item="product", value="quantity", min_support=0.02, output="shop.duckdb").close()
    connection = duckdb.connect()
    connection.execute("ATTACH 'shop.duckdb' AS elsewhere (READ_ONLY)")
    ((rules,),) = connection.sql("SELECT rules FROM elsewhere.run").fetchall()
    for view in ("rules", "rule_measures", "rule_tests", "rule_values"):
        assert len(connection.sql(f"FROM elsewhere.{view}").fetchall()) == rules > 0
        comments = connection.sql(f"SELECT comment FROM duckdb_columns() WHERE table_name = '{view}'").fetchall()
        assert all(comment for (comment,) in comments)


def test_explain_reports_and_exports_are_methods(fixtures, tmp_path):
    result = basketsql.mine(fixtures / "letters.csv", min_support=0.4)
    assert repr(result) == "<basketsql.Result: 5 baskets, 9 itemsets, 8 rules>"
    assert result.explain().select("frequent").fetchall() == [(5,), (4,), (0,)]
    assert len(result.explain(level=2).fetchall()) == 10
    assert "{B, E}" in result.explain(with_=["B", "E"])
    assert "CREATE TABLE" in result.explain(sql=True)
    assert "<table" in result._repr_html_()
    result.report("page.html")
    result.export(result.rules(), "rules.parquet")
    assert (tmp_path / "page.html").stat().st_size
    assert duckdb.sql("FROM 'rules.parquet'").fetchall() == result.rules().fetchall()


def test_a_rare_item_can_be_mined_at_a_count_that_is_refused_for_the_whole_shop():
    baskets = [[f"i{n}" for n in range(30)]] * 4 + [["caviar", "i0", "blinis"]] * 4
    with pytest.raises(basketsql.BudgetError):
        basketsql.mine(baskets, min_count=4, max_itemsets=1000)
    result = basketsql.mine(baskets, min_count=4, max_itemsets=1000, if_="caviar", max_consequent=1)
    found = result.rules(where="len(antecedent) = 1").select("consequent, lift").fetchall()
    assert found == [(["blinis"], 2), (["i0"], 1)]
