import gzip
import re
import shutil
from collections import Counter
from itertools import combinations
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import basketsql
import oracle
from basketsql.analyses.explain import candidates
from basketsql.options.running import ALGORITHMS

WAYS = [{"plan": plan} for plan in ("auto", "lists", "bitmaps", "tree")] + [{"algorithm": a} for a in ALGORITHMS[1:]]
BASKETS = oracle.random_baskets(5, baskets=40, items=7)
FILTERS = {"with_": "i0", "without": "i3"}


def level(result, size, with_=None, limit=None):
    return result.explain(level=size, with_=with_, limit=limit)


def why(result, items):
    return result.explain(with_=items)


def script_of(result, size=None):
    return result.explain(sql=True, level=size)


def textbook(baskets, min_count, algorithm, size, with_=None, without=None):
    """{items: (count, verdict)} of a level, with items taken rarest first."""
    lines = Counter(item for basket in baskets for item in basket)
    baskets = [basket for basket in baskets if with_ in (None, *basket)]
    frequent = {items for items in oracle.itemsets(baskets, min_count) if without not in items}
    found = {}
    for items in combinations(sorted(lines, key=lambda item: (lines[item], item)), size):
        count, key = oracle.count(baskets, items), tuple(sorted(items))
        subsets = [tuple(sorted({*items} - {item})) in frequent for item in items]
        verdict = "frequent" if key in frequent else "left out" if key == (without,) else "infrequent"
        if size > 1 and algorithm.startswith("apriori"):
            if all(subsets[-2:]):
                found[key] = (count, verdict) if all(subsets) else (None, "pruned")
        elif count and (size == 1 or (subsets[-1] and items[-1:] in frequent)):
            found[key] = (count, verdict)
    return found


def listed(relation):
    rows = relation.fetchall()
    found = {tuple(items): (count, verdict) for items, count, verdict, _ in rows}
    assert len(found) == len(rows)
    return found


def uneven_baskets(seed):
    """Items in clusters, so that some joins are pruned."""
    clusters = ["i0 i1 x", "i0 i2 x", "x y z", "x y i0", "i1 y i2", "i2 i3 v w", "i0 u x", "i0 u v", "u y"]
    rare = ["i0 i1 u", "i0 v x y", "i1 i2 i3 v w"]
    return oracle.random_baskets(seed, baskets=30, items=5) + [items.split() for items in clusters * 3 + rare]


@pytest.fixture(scope="module")
def letters(fixtures):
    with basketsql.mine(fixtures / "letters.csv", min_support=0.4) as result:
        yield result


def test_the_textbook_example(letters):
    rows = letters.explain().select("size, joined, pruned, counted, frequent").fetchall()
    assert rows == [(1, 5, 0, 5, 5), (2, 10, 0, 10, 4), (3, 1, 0, 1, 0)]
    assert level(letters, 3).fetchall() == [(["A", "C", "D"], 1, "infrequent", None)]


def test_the_verb_in_python(letters):
    assert letters.explain().select("frequent").fetchall() == [(5,), (4,), (0,)]
    assert letters.explain(level=2, with_="B", limit=1).fetchall() == [(["A", "B"], 1, "infrequent", None)]
    assert "its subset {A, B} is in 1" in letters.explain(with_=["A", "B", "C"])
    assert "ATTACH" in letters.explain(sql=True)
    assert "ATTACH" not in letters.explain(sql=True, level=2)
    for options in ({"limit": 1}, {"sql": True, "with_": "A"}, {"sql": True, "level": 0}):
        with pytest.raises(basketsql.UsageError):
            letters.explain(**options)


def test_labelled_items_go_by_label_or_code():
    lines = [(1, "p1", "tea"), (1, "p2", "tea"), (2, "p1", "tea"), (2, "p2", "tea"), (2, "p3", "jam")]
    frame = pd.DataFrame(lines, columns=["basket", "code", "name"])
    result = basketsql.mine(frame, basket="basket", item="code", label="name", min_count=2, with_="p1")
    assert listed(result.explain(level=2)) == {("tea [p1]", "tea [p2]"): (2, "frequent")}
    assert "its subset {jam} is in 1" in result.explain(with_=["p1", "jam"])


@pytest.mark.parametrize("filters", [{}, FILTERS])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_candidates_are_the_textbooks_and_add_up_to_the_level(algorithm, filters):
    baskets, verdicts = uneven_baskets(len(algorithm)), Counter()
    result = basketsql.mine(baskets, min_count=3, algorithm=algorithm, no_rules=True, **filters)
    for size, joined, pruned, _, frequent, *_ in result.explain().fetchall():
        relation = level(result, size)
        assert listed(relation) == textbook(baskets, 3, algorithm, size, **filters)
        tally = Counter(verdict for _, verdict in listed(relation).values())
        assert (tally["frequent"], tally["pruned"]) == (frequent, pruned)
        assert tally.total() == joined or (algorithm == "fp-growth" and size > 1)
        verdicts += tally
        for items, _, verdict, subset in relation.fetchall():
            assert (subset is not None) == (verdict == "pruned")
            if subset:
                assert len({*items} - {*subset}) == size - len(subset) == 1
                assert oracle.count(baskets, subset + ["i0"] * bool(filters)) < 3
    assert verdicts["infrequent"]
    expected = [textbook(baskets, 3, algorithm, size, **filters).values() for size in range(1, size + 1)]
    assert verdicts["pruned"] == sum(verdict == "pruned" for level in expected for _, verdict in level)
    if not filters:
        assert bool(verdicts["pruned"]) == algorithm.startswith("apriori")


@pytest.mark.parametrize("algorithm", ["apriori", "ais"])
def test_with_and_limit_take_part_of_the_whole_list(algorithm):
    result = basketsql.mine(uneven_baskets(1), min_count=3, algorithm=algorithm, no_rules=True)
    for size, named in ((1, ["x"]), (2, []), (2, ["i1"]), (3, []), (3, ["y"]), (3, ["x", "i0"]), (4, ["i2"])):
        whole = [row for row in level(result, size).fetchall() if {*named} <= {*row[0]}]
        assert whole
        for limit in (None, 0, 3):
            assert level(result, size, named, limit).fetchall() == whole[:limit]


def test_an_itemset_that_was_never_joined(letters):
    assert level(letters, 3, ["a", "b", "c"]).fetchall() == [(["A", "B", "C"], None, "not generated", ["A", "B"])]
    assert level(letters, 4, list("ACDE")).fetchall()[0][2:] == ("not generated", ["A", "E"])


def test_why_names_a_smallest_infrequent_subset():
    baskets = uneven_baskets(2)
    result = basketsql.mine(baskets, min_count=4, no_rules=True)
    for items in oracle.subsets(["i0", "i1", "i2", "x", "y", "z"]):
        answer = why(result, items)
        rare = [subset for subset in oracle.subsets(items) if oracle.count(baskets, subset) < 4]
        cause = tuple(re.findall(r"\{(.*?)\}", answer)[-1].split(", "))
        assert ("missing" in answer) == bool(rare)
        assert cause in (rare or [items])
        assert len(cause) == len((rare or [items])[0])
        assert f"is in {oracle.count(baskets, cause)} of the" in answer


@pytest.mark.parametrize(
    ("options", "items", "answer"),
    [
        ({"without": "B"}, "BC", "--without left out {B}"),
        ({"max_size": 1}, "BC", "stopped at size 1"),
        ({"with_": "C"}, "AD", "it is in 1 of the baskets that hold {C}, and the minimum is 2"),
        ({"then": "C"}, "A", "in 3 of the 5 baskets. It is not listed because it lacks {C}"),
        ({"no_baskets": True}, "ABC", "{A, B} is in fewer than the minimum of 2 baskets. Counting it needs"),
    ],
)
def test_why_under_options(fixtures, options, items, answer):
    assert answer in why(basketsql.mine(fixtures / "letters.csv", min_count=2, **options), list(items))


def test_without_baskets():
    baskets = uneven_baskets(1)
    result = basketsql.mine(baskets, min_count=3, no_baskets=True)
    assert listed(level(result, 1)) == textbook(baskets, 3, "apriori", 1)
    assert listed(level(result, 3)) == {
        items: (count if verdict == "frequent" else None, verdict)
        for items, (count, verdict) in textbook(baskets, 3, "apriori", 3).items()
    }
    with pytest.raises(basketsql.InputError, match=r"What setm counted at level 2 .* no_baskets=True left them out"):
        level(basketsql.mine(baskets, min_count=3, no_baskets=True, algorithm="setm"), 2)


@pytest.mark.parametrize(("bound", "value"), [("MAX_CANDIDATES", 9), ("MAX_COST", 9)])
def test_a_large_level_is_refused_but_its_start_is_not(letters, monkeypatch, bound, value):
    monkeypatch.setattr(candidates, bound, value)
    with pytest.raises(basketsql.BudgetError, match=r"with_=ITEM.*limit=N"):
        level(letters, 2)
    assert [row[0] for row in level(letters, 2, limit=2).fetchall()] == [["A", "B"], ["A", "C"]]


def write_source(kind):
    with open("long.csv", "w") as long, open("baskets.csv", "w") as wide:  # noqa: PTH123
        long.write("order,product\n" + "".join(f"{n},{item}\n" for n, items in enumerate(BASKETS) for item in items))
        wide.write("".join(",".join(items) + "\n" for items in BASKETS))
    Path("baskets.dat.gz").write_bytes(gzip.compress("".join(" ".join(items) + "\n" for items in BASKETS).encode()))
    duckdb.connect().execute("COPY (FROM 'long.csv') TO 'long.parquet'")
    return kind


def replayed(result):
    """Replays the script, checks each statement's rows, and returns the connection."""
    script, connection = script_of(result), duckdb.connect()
    assert script.replace("\n", "").isprintable()
    attach, *statements = connection.extract_statements(script)
    connection.execute(attach)
    recorded = result.connection.sql("SELECT name, rows FROM steps ORDER BY step").fetchall()
    for statement, (name, rows) in zip(statements, recorded, strict=True):
        found = connection.execute(statement).fetchall()
        if rows is not None:
            assert (len(found) if statement.type == duckdb.StatementType.SELECT else found[0][0]) == rows, name
    return connection


@pytest.mark.parametrize("filters", [{}, {"then": "i0", "without": "i3"}], ids=["all", "filtered"])
@pytest.mark.parametrize(
    ("source", "way"),
    [
        *(("long.parquet", way) for way in WAYS),
        *((source, {}) for source in ("long.csv", "baskets.csv", "baskets.dat.gz")),
    ],
    ids=str,
)
def test_the_script_replays_with_the_same_counts(source, way, filters):
    layout = "basket" if source.startswith("baskets") else "long"
    result = basketsql.mine(write_source(source), layout=layout, min_count=4, max_size=4, **way, **filters)
    found = replayed(result).sql("SELECT CAST(items AS VARCHAR[]), support_count FROM lattice WHERE listed").fetchall()
    assert {tuple(items): count for items, count in found} == {
        items: count
        for items, count in oracle.itemsets(BASKETS, 4, 4).items()
        if not filters or ("i0" in items and "i3" not in items)
    }


def test_the_script_of_an_automatic_support_replays(fixtures):
    result = basketsql.mine(fixtures / "shop.csv", item="product")
    assert result.run.support_chosen
    found = replayed(result).sql("SELECT CAST(items AS VARCHAR[]), support_count FROM lattice WHERE listed").fetchall()
    assert {tuple(items): count for items, count in found} == oracle.stored_itemsets(result)
    for size, joined, pruned, _, frequent, *_ in result.explain().fetchall():
        tally = Counter(verdict for _, verdict in listed(result.explain(level=size)).values())
        assert (tally.total(), tally["pruned"], tally["frequent"]) == (joined, pruned, frequent)


def test_hostile_text_is_escaped_and_still_replays(tmp_path):
    item, file = "tea\x1b[2J\u202e\\n'; --", tmp_path / "a\x1b]0;x\x07\n-- b.csv"
    file.write_text(f"order,product\n1,{item}\n1,milk\n2,{item}\n2,milk\n3,milk\n", encoding="utf-8")
    result = basketsql.mine(file, min_count=2, with_=item, where="product <> '\x9b\n'")
    assert replayed(result).sql("SELECT count(*) FROM lattice WHERE listed").fetchall() == [(2,)]


def test_a_script_that_cannot_replay_says_so():
    assert "can't be replayed" in script_of(basketsql.mine(BASKETS, min_count=30, no_baskets=True))
    assert "read from memory or through a temporary copy" in script_of(basketsql.mine(BASKETS, min_count=30))
    duckdb.connect().execute("""COPY (SELECT 1 AS basket, 'a' AS "it\x1bem") TO 'odd.parquet'""")
    script = script_of(basketsql.mine("odd.parquet", basket="basket", item="it\x1bem", min_count=1))
    assert "unprintable characters" in script
    assert "\x1b" not in script


def test_statements_of_another_engine_are_marked_and_commented_out(fixtures):
    basketsql.mine(fixtures / "letters.csv", min_count=2, output="local.duckdb").close()
    with duckdb.connect(shutil.copy("local.duckdb", "remote.duckdb")) as connection:
        connection.execute("UPDATE steps SET engine = 'postgres' WHERE name = 'apriori/01_baskets'")
        connection.execute("UPDATE run SET engine = 'postgres', holds_baskets = false, algorithm = 'ais'")
    result = basketsql.open("remote.duckdb")
    (block,) = (block for block in script_of(result).split("\n\n") if "apriori/01_baskets" in block)
    assert re.match(r"-- \d+\. apriori/01_baskets: 5 rows, [\d.]+ s, ran on postgres\n", block)
    assert all(line.startswith("-- ") for line in block.splitlines())
    with pytest.raises(basketsql.InputError, match="stayed in the warehouse"):
        level(result, 2)
