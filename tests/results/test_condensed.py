import pytest

import basketsql
import oracle

KINDS = ("closed", "maximal", "generators")


def expected(baskets, min_count, kind):
    counts = oracle.itemsets(baskets, min_count)

    def qualifies(items):
        larger = [counts[other] for other in counts if set(items) < set(other)]
        smaller = [len(baskets), *(counts[other] for other in counts if set(other) < set(items))]
        return {
            "closed": counts[items] not in larger,
            "maximal": not larger,
            "generators": counts[items] not in smaller,
        }

    return {items for items in counts if qualifies(items)[kind]}


def found(result, kind, **options):
    return {tuple(row[0]) for row in result.itemsets(**{kind: True}, **options).fetchall()}


@pytest.mark.parametrize("seed", range(5))
def test_equal_the_oracle(seed):
    baskets = [[*basket, *["always"] * (seed % 2)] for basket in oracle.random_baskets(seed, baskets=30, items=6)]
    whole = basketsql.mine(baskets, min_count=2, no_rules=True)
    filtered = basketsql.mine(baskets, min_count=2, no_rules=True, with_="i5")
    for kind in KINDS:
        wanted = expected(baskets, 2, kind)
        assert found(whole, kind) == wanted
        assert found(filtered, kind) == found(whole, kind, with_="i5") == {items for items in wanted if "i5" in items}


BASKETS = [["a", "b", "c"]] * 3 + [["a", "d"]] * 2 + [["a", "e"]] * 2 + [["b", "rare"]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"max_size": 2}, "`max_size`"),
        ({"max_size": 1}, "`max_size`"),
        ({"max_size": 2, "with_": "b"}, "`max_size`"),
        ({"without": "c"}, "'c'"),
    ],
)
def test_refused_where_supersets_were_not_counted(options, cause):
    result = basketsql.mine(BASKETS, min_count=2, **options)
    for kind in ("closed", "maximal"):
        with pytest.raises(basketsql.InputError, match=cause):
            result.itemsets(**{kind: True})
    assert found(result, "generators") == expected(BASKETS, 2, "generators") & oracle.stored_itemsets(result).keys()


@pytest.mark.parametrize(
    ("baskets", "options"),
    [
        (BASKETS, {"max_size": 9}),
        (BASKETS, {"max_size": 3}),
        (BASKETS[3:], {"max_size": 2}),
        (BASKETS, {"without": "rare"}),
    ],
)
def test_answered_where_the_limit_cut_nothing(baskets, options):
    result = basketsql.mine(baskets, min_count=2, **options)
    for kind in KINDS:
        assert found(result, kind) == expected(baskets, 2, kind)
