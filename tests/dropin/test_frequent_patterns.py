"""Frame against frame with the installed mlxtend; against the oracle where mlxtend is wrong."""

import inspect
import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from mlxtend import frequent_patterns as theirs
from pandas.testing import assert_frame_equal

import oracle
from basketsql import BasketsqlError, BudgetError
from basketsql import mlxtend as ours
from basketsql.mlxtend import arrays, splitting
from basketsql.mlxtend.frequent_patterns import METRICS

pytestmark = pytest.mark.filterwarnings("ignore")

MINERS = ["apriori", "fpgrowth", "fpmax"]
OFF_EVERY_BOUNDARY = 1e-7


def onehot(baskets):
    return ours.TransactionEncoder().set_output(transform="pandas").fit_transform(baskets)


def random_frame(seed):
    return onehot([*oracle.random_baskets(seed, baskets=20 + 7 * seed, items=6), []])


def with_nulls(seed):
    frame = random_frame(seed).astype(float)
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < 0.08)


def in_order(frame):
    sides = [column for column in ("itemsets", "antecedents", "consequents") if column in frame]
    keys = [[sorted(map(repr, side)) for side in row] for row in zip(*(frame[side] for side in sides), strict=True)]
    return frame.iloc[sorted(range(len(frame)), key=keys.__getitem__)].reset_index(drop=True)


def assert_same(found, expected):
    assert len(expected)
    assert_frame_equal(in_order(found), in_order(expected), rtol=1e-9, atol=1e-12)


def table(*itemsets):
    return pd.DataFrame(itemsets, columns=["itemsets", "support"])


@pytest.fixture(scope="module")
def groceries(data):
    return onehot([line.split(",") for line in (data / "real/groceries.csv").read_text().splitlines()])


@pytest.mark.parametrize("name", [*MINERS, "association_rules"])
def test_signatures_and_defaults(name):
    def signature(module):
        return [(p.name, p.kind, p.default) for p in inspect.signature(getattr(module, name)).parameters.values()]

    assert signature(ours) == signature(theirs)


@pytest.mark.parametrize("seed", range(6))
def test_itemsets_on_random_data(seed):
    frame = random_frame(seed)
    options = {"min_support": 0.1 + OFF_EVERY_BOUNDARY, "use_colnames": seed % 2, "max_len": [None, 1, 3][seed % 3]}
    assert_frame_equal(ours.apriori(frame, **options), theirs.apriori(frame, **options), check_exact=True)
    assert_same(ours.fpgrowth(frame, **options), theirs.fpgrowth(frame, **options))
    options["max_len"] = None
    assert_same(ours.fpmax(frame, **options), theirs.fpmax(frame, **options))


@pytest.mark.parametrize("seed", range(4))
def test_fpmax_under_max_len_lists_the_short_maximal_itemsets(seed):
    baskets = oracle.random_baskets(seed, baskets=40, items=8)
    frequent = set(map(frozenset, oracle.itemsets(baskets, 4)))
    maximal = {one for one in frequent if not any(one < other for other in frequent)}
    shortest = min(map(len, maximal))
    for max_len in {max(1, shortest - 1), shortest}:
        found = ours.fpmax(onehot(baskets), 0.1, use_colnames=True, max_len=max_len)
        assert set(found["itemsets"]) == {one for one in maximal if len(one) <= max_len}


def test_groceries(groceries):
    itemsets = theirs.fpgrowth(groceries, 0.001, use_colnames=True)
    found = ours.apriori(groceries, 0.001, use_colnames=True)
    assert_same(found, itemsets)
    assert_same(ours.fpmax(groceries, 0.001), theirs.fpmax(groceries, 0.001))
    # No rule is within 1e-7 below one half, and rounding loses mlxtend none at that threshold.
    expected = theirs.association_rules(itemsets, min_threshold=0.5 - OFF_EVERY_BOUNDARY)
    assert len(expected) == 5829
    assert_same(ours.association_rules(found, min_threshold=0.5), expected)


@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame.astype(int),
        lambda frame: frame.astype(float),
        lambda frame: frame.astype(object),
        lambda frame: frame.astype("boolean"),
        lambda frame: frame.astype("bool[pyarrow]"),
        lambda frame: frame.astype(pd.SparseDtype(bool, False)),
        lambda frame: frame.astype(pd.SparseDtype(bool, True)),
        lambda frame: frame.astype(int).astype(pd.SparseDtype(int, 0)),
        lambda frame: frame.astype(float).astype(pd.SparseDtype(float)),
        lambda frame: frame.astype({"i0": int, "i2": pd.SparseDtype(bool, False), "i4": "Int8"}),
        lambda frame: pd.DataFrame(np.asfortranarray(frame), columns=frame.columns, copy=False),
        lambda frame: frame.set_axis(["same"] * len(frame)),
    ],
)
def test_every_kind_of_frame(convert, monkeypatch):
    monkeypatch.setattr(arrays, "BLOCK_CELLS", 100)
    frame = random_frame(3)
    options = {"min_support": 0.1, "use_colnames": True, "max_len": 2}
    assert_frame_equal(ours.apriori(convert(frame), **options), theirs.apriori(frame, **options))


def test_names_are_kept_exactly():
    names = [7, "7", " tea", "tea", "Tea", ("a", 1), 2.5, None, "'; --", pd.Timestamp("2020-01-01")]
    frame = pd.DataFrame(True, index=[0, 1], columns=pd.Index(names, dtype=object))
    itemsets = ours.apriori(frame, use_colnames=True, max_len=2)
    assert [(item, type(item)) for (item,) in itemsets["itemsets"][:10]] == [(name, type(name)) for name in names]
    for support_only in (False, True):
        found = ours.association_rules(itemsets, support_only=support_only)
        pairs = {(left, right) for (left,), (right,) in zip(found["antecedents"], found["consequents"], strict=True)}
        assert pairs == {(left, right) for left in names for right in names if left != right}


def test_numpy_names_are_not_made_integers():
    a, b = np.float64(1.5), np.str_("b")
    found = ours.association_rules(table(({a}, 0.5), ({b}, 1), ({a, b}, 0.5)))
    assert found[["antecedents", "consequents"]].to_numpy().tolist() == [[{1.5}, {"b"}]]


@pytest.mark.parametrize("name", MINERS)
@pytest.mark.parametrize("min_support", [0.07, Fraction(7, 100), np.float64(0.07)])
def test_seven_of_a_hundred_pass(name, min_support):
    frame = pd.DataFrame({"a": np.arange(100) < 7, "b": np.arange(100) < 6})
    assert getattr(ours, name)(frame, min_support).to_numpy().tolist() == [[0.07, {0}]]


@pytest.mark.parametrize("seed", range(4))
def test_rules_exactly_at_the_threshold_pass(seed):
    baskets = oracle.random_baskets(seed, baskets=30, items=5)
    itemsets = ours.apriori(onehot(baskets), 0.1, use_colnames=True)
    both, left, right = random.Random(seed).choice(sorted(oracle.rules(baskets, 3).values()))
    for metric, threshold in (("confidence", Fraction(both, left)), ("lift", Fraction(both * 30, left * right))):
        found = ours.association_rules(itemsets, metric=metric, min_threshold=float(threshold))
        sides = zip(found["antecedents"], found["consequents"], strict=True)
        expected = oracle.rules(baskets, 3, **{f"min_{metric}": threshold})
        assert {(tuple(sorted(a)), tuple(sorted(c))) for a, c in sides} == expected.keys()


@pytest.mark.parametrize("metric", METRICS)
def test_rules_by_every_metric(metric):
    for seed in (1, 2):
        itemsets = theirs.apriori(random_frame(seed).assign(always=True), 0.1, use_colnames=True)
        values = theirs.association_rules(itemsets, min_threshold=0)[metric]
        options = {"metric": metric, "min_threshold": values[values < np.inf].median() - OFF_EVERY_BOUNDARY}
        assert_same(ours.association_rules(itemsets, **options), theirs.association_rules(itemsets, **options))


def test_row_order_where_mlxtend_defines_it():
    itemsets = theirs.apriori(random_frame(2), 0.1).sample(frac=1, random_state=0)
    found, expected = (module.association_rules(itemsets, min_threshold=0) for module in (ours, theirs))
    assert_frame_equal(found, expected)
    found.loc[0, "lift"] = 0


@pytest.mark.parametrize(
    "options",
    [
        {"return_metrics": ["lift", "support"]},
        {"return_metrics": []},
        {"support_only": True, "min_threshold": 0.2},
        {"support_only": True, "min_threshold": 0.2, "return_metrics": ["lift"], "metric": "unused"},
        {"num_itemsets": 5, "min_threshold": 0.51},
        {"metric": "conviction", "min_threshold": np.inf},
        {"metric": "leverage", "min_threshold": -1},
    ],
)
def test_options_of_rules(options):
    itemsets = theirs.apriori(random_frame(2), 0.1, use_colnames=True)
    assert_same(ours.association_rules(itemsets, **options), theirs.association_rules(itemsets, **options))


@pytest.mark.parametrize(
    "itemsets",
    [
        table((("a",), 0.61), (["b"], 0.5), ({"a", "b"}, 0.333)),
        table(({1}, np.pi / 4), ({2}, np.e / 4), ({1, 2}, 2**-1.5), ({3}, 0.1)).assign(length=1),
        table(({1}, 0.5), ({2}, 0.5), ({1, 2}, 0.1), ((2, 1), 0.25)),
        table(({1}, 0.0), ({2}, 0.5), ({1, 2}, 0.0)),
        table(({1}, 6), ({2}, 4), ({1, 2}, 3)),
    ],
)
def test_frames_made_by_hand(itemsets):
    found, expected = (module.association_rules(itemsets, min_threshold=0) for module in (ours, theirs))
    assert_same(found, expected)


def test_missing_subsets_need_support_only():
    maximal = theirs.fpmax(random_frame(2), 0.1, use_colnames=True)
    for module in (ours, theirs):
        with pytest.raises(KeyError, match="support_only=True"):
            module.association_rules(maximal)
    options = {"support_only": True, "min_threshold": 0.1}
    assert_same(ours.association_rules(maximal, **options), theirs.association_rules(maximal, **options))
    with pytest.raises(BasketsqlError, match=r"has \{1, 2\} but not \{2\}"):
        ours.association_rules(table(({1}, 0.5), ({1, 2}, 0.5)))


@pytest.mark.parametrize("seed", [1, 2, 9])
def test_null_values(seed):
    frame, options = with_nulls(seed), {"null_values": True, "use_colnames": seed != 2}
    found, expected = (module.fpgrowth(frame, 0.3001, **options) for module in (ours, theirs))
    assert_same(found, expected)
    known = set(expected["itemsets"])
    maximal = [not any(items < other for other in known) for items in expected["itemsets"]]
    assert_same(ours.fpmax(frame, 0.3001, **options), expected[maximal])
    whole = [known >= set(map(frozenset, oracle.subsets(items))) and len(items) < 4 for items in expected["itemsets"]]
    options = {"num_itemsets": len(frame), "df_orig": frame, "null_values": True, "min_threshold": 0.4001}
    found, expected = (module.association_rules(expected[whole], **options) for module in (ours, theirs))
    # Rounding gives mlxtend a huge conviction where confidence is exactly 1.
    expected.loc[expected["conviction"] > 1e12, "conviction"] = np.inf
    assert_same(found, expected)


def test_empty_results():
    frame = pd.DataFrame({"a": [True, False, False], "b": [False, False, True]})
    for name in MINERS:
        for empty in (frame, frame.iloc[:0], frame.iloc[:, :0]):
            assert_frame_equal(getattr(ours, name)(empty, 0.9), theirs.apriori(empty, 0.9))
    items = theirs.apriori(frame, 0.1)
    for options in ({}, {"support_only": True}, {"return_metrics": ["lift"]}):
        assert_frame_equal(ours.association_rules(items, **options), theirs.association_rules(items, **options))


PAIR = table(({1}, 0.5), ({2}, 0.5), ({1, 2}, 0.5))
ONES = pd.DataFrame({"a": [1, 1], "b": [1, 0]})


@pytest.mark.parametrize(
    ("name", "frame", "options", "kind", "message"),
    [
        ("apriori", ONES, {"min_support": 0}, ValueError, "within the interval"),
        ("fpgrowth", ONES, {"min_support": 5}, ValueError, "within the interval"),
        ("apriori", ONES * 2, {}, ValueError, "True, False, 0, 1. Found value 2"),
        ("apriori", ONES.assign(c="tea"), {}, ValueError, "Found value tea"),
        ("fpmax", (ONES * 2).astype(pd.SparseDtype(int, 0)), {}, ValueError, "Found value 2"),
        ("fpmax", ONES.assign(c=[3, np.nan]), {"null_values": True}, ValueError, "0, 1, NaN. Found value 3"),
        ("fpgrowth", ONES.assign(c=np.nan), {}, ValueError, "NaN values are not permitted"),
        ("association_rules", PAIR.iloc[:0], {}, ValueError, "is empty"),
        ("association_rules", PAIR[["support"]], {}, ValueError, "columns 'support' and 'itemsets'"),
        ("association_rules", PAIR, {"metric": "best"}, ValueError, "Metric must be"),
        ("association_rules", PAIR, {"return_metrics": ["lfit"]}, KeyError, "lfit"),
        ("association_rules", PAIR, {"null_values": True}, TypeError, "df_orig must be provided"),
        ("association_rules", PAIR, {"null_values": True, "df_orig": ONES}, TypeError, "num_itemsets must be"),
    ],
)
def test_errors_are_mlxtends_and_ours(name, frame, options, kind, message):
    for module in (theirs, ours):
        with pytest.raises(kind, match=message) as caught:
            getattr(module, name)(frame, **options)
    assert isinstance(caught.value, BasketsqlError)


@pytest.mark.parametrize(
    ("name", "frame", "options", "message"),
    [
        ("apriori", [[1, 0]], {}, "pandas DataFrame, not list"),
        ("apriori", ONES, {"max_len": -1}, "max_len"),
        ("apriori", ONES, {"n_jobs": 0}, "n_jobs"),
        ("apriori", ONES.set_axis(["a", "a"], axis=1), {"use_colnames": True}, "Several columns are named 'a'"),
        ("apriori", ONES.astype("boolean").shift(), {}, "NaN values"),
        ("apriori", ONES.assign(day=pd.Timestamp("2020-01-01")), {}, "column 'day'"),
        ("association_rules", table((1, 0.5)), {}, "a set in 'itemsets'"),
        ("association_rules", table(({1}, None)), {}, "a number in 'support'"),
        ("association_rules", PAIR, {"null_values": True, "df_orig": ONES, "num_itemsets": 2}, "no column 1"),
    ],
)
def test_other_bad_input(name, frame, options, message):
    with pytest.raises(BasketsqlError, match=message):
        getattr(ours, name)(frame, **options)


def test_options_that_only_change_how_it_runs(capsys):
    frame = random_frame(1)
    assert_frame_equal(ours.apriori(frame, 0.2, verbose=1, low_memory=True, n_jobs=1), theirs.apriori(frame, 0.2))
    assert "Itemset size 2" in capsys.readouterr().out


def test_budgets(monkeypatch):
    with pytest.raises(BudgetError, match="Raise min_support, or set max_len"):
        ours.fpgrowth(pd.DataFrame(np.ones((3, 60), bool)))
    with pytest.raises(BudgetError, match="up to 70 items"):
        ours.association_rules(table((range(70), 1)), support_only=True)
    monkeypatch.setattr(splitting, "MAX_RULES", 11)
    with pytest.raises(BudgetError, match="over 11 rules"):
        ours.association_rules(table(*((items, 1) for size in (1, 2, 3) for items in combinations("abc", size))))


@pytest.mark.parametrize("support_only", [False, True])
def test_itemsets_reloaded_from_csv_are_called_strings(support_only):
    pd.DataFrame({"support": [0.5], "itemsets": [frozenset("a")]}).to_csv("itemsets.csv")
    with pytest.raises(ValueError, match=r"holds strings, such as \"frozenset\(\{'a'\}\)\""):
        ours.association_rules(pd.read_csv("itemsets.csv"), support_only=support_only)
