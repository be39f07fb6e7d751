"""A job that would run away is refused, and what the refusal suggests does fit."""

import re
from itertools import accumulate
from pathlib import Path

import pytest

import basketsql
import oracle
from basketsql.mining.planning.budget import Outlook
from basketsql.options.running import ALGORITHMS

ORDINARY = [[f"p{n % 7}", f"p{n % 11}", f"q{n % 3}"] for n in range(300)]


def named(count):
    return [f"x{n}" for n in range(count)]


def refusal(source, **options):
    with pytest.raises(basketsql.BudgetError) as caught:
        basketsql.mine(source, memory_limit="2GB", **options)
    return str(caught.value)


def suggestions(message):
    """Each suggested option, as keyword arguments."""
    found = re.findall(r"(\w+)=(\d+|True)", message.partition("fits:")[2])
    assert found
    return [{name: True if value == "True" else int(value)} for name, value in found]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_three_equal_baskets_of_sixty(algorithm):
    assert "60 items are frequent all together" in refusal([named(60)] * 3, min_count=2, algorithm=algorithm)


@pytest.mark.parametrize("others", [[], ORDINARY], ids=["alone", "among others"])
@pytest.mark.parametrize("way", [{}, {"plan": "tree"}, {"algorithm": "ais"}, {"algorithm": "apriori-tid"}], ids=str)
def test_two_equal_baskets_of_fifty_thousand(others, way):
    assert ("min_count=" if others else "max_size=1") in refusal([named(50_000)] * 2 + others, min_count=2, **way)


@pytest.mark.parametrize("copies", [1, 2])
def test_one_huge_basket_of_rare_items_is_harmless(copies):
    result = basketsql.mine([named(50_000) * copies, *ORDINARY], min_count=2)
    assert oracle.stored_itemsets(result) == oracle.itemsets(ORDINARY, 2)


@pytest.mark.parametrize(
    ("file", "options", "support"),
    [
        ("fimi/connect.dat.gz", {}, 0.1),
        ("real/online_retail_slice.xlsx", {"basket": "InvoiceNo", "item": "StockCode"}, 0.01),
    ],
)
def test_public_data_at_too_low_a_support(data, file, options, support):
    advice = suggestions(refusal(data / file, min_support=support, **options))[0]
    assert basketsql.mine(data / file, **options, **advice).run.rules > 0


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("limit", ["max_itemsets", "max_rules"])
def test_the_limit_is_exact_and_every_suggestion_fits(seed, limit):
    baskets = oracle.random_baskets(seed, baskets=40, items=8)
    size = len(oracle.itemsets(baskets, 2) if limit == "max_itemsets" else oracle.rules(baskets, 2, min_confidence=0.5))
    options = {"min_count": 2, "min_confidence": 0.5}
    assert getattr(basketsql.mine(baskets, **options, **{limit: size}).run, limit.removeprefix("max_")) == size
    options[limit] = size - 1
    for advice in suggestions(refusal(baskets, **options)):
        assert getattr(basketsql.mine(baskets, **options | advice).run, limit.removeprefix("max_")) < size


def test_rules_are_refused_before_they_are_made():
    assert "at least 128,878,020 confident rules" in refusal([named(17)] * 2, min_count=2)  # 3^17 - 2^18 + 1


def test_rules_that_lift_discards_do_not_count():
    baskets = oracle.random_baskets(1, baskets=40, items=8)
    kept = len(oracle.rules(baskets, 2, min_lift=2))
    assert basketsql.mine(baskets, min_count=2, min_confidence=0, min_lift=2, max_rules=kept + 1).run.rules == kept


def test_bounds_on_a_family_of_four():
    outlook = Outlook(known=[4], families=[(4, 3, 1)], max_size=None)
    assert list(accumulate(outlook.at_most())) == [4, 10, 14, 15]
    assert list(outlook.at_least()) == [4, 3, 1]


def test_scratch_space_running_out_is_a_refusal(run, data):
    limits = ["--memory-limit", "100MB", "--scratch-limit", "1MB", "--threads", 1]
    done = run("mine", data / "fimi/T10I4D100K.dat.gz", "--min-count", 20, "--algorithm", "setm", *limits)
    assert (done.exit_code, done.stdout) == (3, "")
    assert "scratch space" in done.stderr
    assert not list(Path().iterdir())
