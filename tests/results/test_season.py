"""Items that sell at the same times or in the same stores are no finding, and a true pair of one season is."""

import math
import random
from datetime import date, datetime, timedelta
from pathlib import Path

import pandas as pd
import pytest

import basketsql
import oracle

START = date(2026, 1, 5)
STAPLES = [f"i{n}" for n in range(30)]


def mine(baskets, facts, **options):
    rows = [(at, item, *(each[at] for each in facts.values())) for at, basket in enumerate(baskets) for item in basket]
    lines = pd.DataFrame(rows, columns=["basket", "item", *facts])
    return basketsql.mine(lines, basket="basket", item="item", **{"min_count": 10, "max_size": 3} | options)


def found(result):
    return {frozenset(left + right) for left, right, *_ in result.shortlist().rules.fetchall()}


def shop(seed, on_sale, days=140, each_day=40, stores="N"):
    """Baskets of two to six items. `on_sale(day, store)` gives the items that can be had besides the staples."""
    rng, baskets, facts = random.Random(seed), [], {"date": [], "store": []}
    for day in range(days):
        for _ in range(each_day):
            store = rng.choice(stores)
            shelves = STAPLES + list(on_sale(day, store)) * 8
            baskets.append({rng.choice(shelves) for _ in range(rng.randint(2, 6))})
            facts["date"].append(START + timedelta(day))
            facts["store"].append(store)
    return baskets, facts if len(stores) > 1 else {"date": facts["date"]}


CASES = {
    "Saturdays": (lambda day, store: "xy" if day % 7 == 5 else "", "N"),
    "one fortnight": (lambda day, store: "xy" if 70 <= day < 84 else "", "N"),
    "one store's range": (lambda day, store: "xy" if store == "A" else "", "ABCDEF"),
    "an offer that moves": (lambda day, store: "xy" if store == "ABCDEF"[day // 7 % 6] else "", "ABCDEF"),
}


@pytest.mark.parametrize("case", CASES)
def test_being_on_sale_together_is_no_finding(case):
    on_sale, stores = CASES[case]
    baskets, facts = shop(1, on_sale, stores=stores)
    assert found(mine(baskets, facts, ignore_season=True)) == {frozenset("xy")}
    result = mine(baskets, facts)
    assert found(result) == set()
    seasonal = result.rules(where="verdict = 'season'").select("antecedent, consequent").fetchall()
    assert sorted(seasonal) == [(["x"], ["y"]), (["y"], ["x"])]
    assert result.shortlist().season == 2
    assert result.score("x", "y").select("verdict").fetchall() == [("season",)] * 2


def test_a_true_pair_of_one_season_is_found():
    baskets, facts = shop(2, lambda day, store: "")
    rng = random.Random(2)
    for basket in baskets:
        basket |= set(rng.sample(STAPLES, min(20, int(rng.expovariate(1 / 4)))))
    for basket in baskets[-28 * 40 :]:
        basket |= rng.choices([{"wine", "pies"}, {"wine"}, {"pies"}, set()], [9, 3, 3, 85])[0]
    assert found(mine(baskets, facts)) == {frozenset({"wine", "pies"})}


@pytest.mark.parametrize("seed", range(3))
def test_the_figures_equal_an_independent_count(seed):
    rng = random.Random(seed)
    baskets, facts = shop(seed, lambda day, store: "xz" if day < 9 or store == "A" else "", 30, 12, "ABC")
    for basket in baskets:
        basket |= {"y"} if "x" in basket and rng.random() < 0.9 else set()
        basket |= {"w"} if {"x", "z"} <= basket else set()
    baskets[0], baskets[1] = {"x"}, {"x", "y", *STAPLES}
    facts["date"][1:6] = [date(2027, 1, 1), None, None, None, None]
    facts["store"][5:9] = [None] * 4
    weeks = [day and day.isocalendar()[:2] for day in facts["date"]]
    ways = [facts["date"], facts["store"], list(zip(facts["store"], weeks, strict=True))]

    def expected(left, right, ways):
        tests = []
        for item in left:
            factor = max((oracle.season_factor(baskets, places, (item, right)) for places in ways), default=1)
            tests.append(oracle.sized_test(baskets, left, item, right, factor=factor))
        return max(tests, key=lambda test: (round(test[0], 6), test[1]))

    result = mine(baskets, facts)
    columns = "antecedent, consequent[1], expected_count"
    rows = result.sql(f"SELECT {columns} FROM evidence JOIN rules USING (rule_id) WHERE within_log_alpha <= 0")
    assert len(rows) >= 2
    for left, right, stored in rows.fetchall():
        assert stored == pytest.approx(expected(left, right, ways)[1])
    for left in (["x"], ["x", "z"]):
        seen, (log_p, _) = oracle.count(baskets, [*left, "w"]), expected(left, "w", ways)
        lifts = [seen / expected(left, "w", ways[:known])[1] for known in (0, 1, 3)]
        scored = result.score(left, "w").select("lift_after_size, lift_after_season, lift_after_store, p_fair")
        assert scored.fetchall()[0] == pytest.approx((*lifts, math.exp(log_p)), rel=1e-4)


def test_score_goes_through_the_allowances_and_ends_in_its_verdict(run):
    baskets, facts = shop(3, CASES["one store's range"][0], stores="ABCDEF")
    mine(baskets, facts, output="r.duckdb").close()
    said = run("score", "r.duckdb", "--if", "x", "--then", "y").stdout
    steps = ("a lift of", "after the size of baskets", "after the season", "after the store")
    assert [said.index(step) for step in steps] == sorted(said.index(step) for step in steps)
    assert said.splitlines()[-1] == "Verdict: not on the shortlist, since the season or the store could explain it."
    listed = run("rules", "r.duckdb", "--if", "x", "--then", "y", "--where", "lift > 3")
    assert "on the same days or in the same stores" in listed.stdout


def test_a_rule_with_several_items_on_the_right_is_said_to_be_untested(run, fixtures):
    run("mine", fixtures / "shop.csv", "--item", "product", "-o", "r.duckdb")
    listed = run("rules", "r.duckdb", "--where", "len(consequent) > 1", "--tests").stdout
    assert "Not tested" in listed
    assert "several_consequents" in listed
    assert "more than chance" not in listed


def mornings():
    """Coffee and toast are sold before noon."""
    baskets, facts = shop(4, lambda day, store: "")
    rng, hours = random.Random(4), [8 + at % 12 for at in range(len(baskets))]
    for basket, hour in zip(baskets, hours, strict=True):
        for item in ("coffee", "toast"):
            if hour < 10 and rng.random() < 0.5 and basket - {"coffee"}:
                basket.remove(min(basket - {"coffee"}))
                basket.add(item)
    times = [datetime(*day.timetuple()[:3], hour) for day, hour in zip(facts["date"], hours, strict=True)]
    return baskets, {"date": times}


def test_within_takes_an_expression_and_works_on_a_result():
    baskets, facts = mornings()
    first = mine(baskets, facts, output="r.duckdb")
    assert frozenset({"coffee", "toast"}) in found(first)
    first.close()
    hours = [time.hour for time in facts["date"]]
    anew = basketsql.mine("r.duckdb", within="hour(date)", output="again.duckdb")
    for result in (mine(baskets, facts, within="hour(date)"), anew, basketsql.mine("again.duckdb")):
        assert frozenset({"coffee", "toast"}) not in found(result)
        assert result.sql("FROM baskets").columns == ["basket", "basket_key", "size", "date"]
        expected, verdict = result.score("coffee", "toast").select("expected_count, verdict").fetchall()[0]
        assert expected == pytest.approx(oracle.sized_test(baskets, ["coffee"], "coffee", "toast", hours)[1])
        assert verdict == "within"


@pytest.mark.parametrize("within", ["hour(time)", "hour < 10"])
def test_within_reads_a_files_text_as_a_time_or_a_number(within):
    baskets, facts = mornings()
    rows = [f"{at},{item},{t:%H:%M},{t.hour}" for at, t in enumerate(facts["date"]) for item in baskets[at]]
    Path("lines.csv").write_text("\n".join(["order_id,product,time,hour", *rows]))
    result = basketsql.mine("lines.csv", within=within, min_count=10)
    assert result.score("coffee", "toast").select("verdict").fetchall()[0] == ("within",)


@pytest.mark.parametrize(
    ("within", "message"),
    [
        ("hour(dat)", "no column 'dat'"),
        ("hours(date)", "failed.*hours"),
        ("max(date)", "failed"),
        ("1 + 1", "a column"),
    ],
)
def test_a_faulty_within_is_named(within, message):
    with pytest.raises(basketsql.BasketsqlError, match=message):
        mine(["ab", "ab"], {"date": [START] * 2}, within=within)


def test_a_result_without_baskets_does_not_quote_the_expression():
    baskets, facts = shop(5, CASES["Saturdays"][0], days=28, stores=["secret", "other"])
    result = mine(baskets, facts, within="store = 'secret'", no_baskets=True)
    assert result.run.within_column == "store"
    assert "secret" not in str([result.sql(f"FROM {table}").fetchall() for table in ("run", "steps")])


@pytest.mark.parametrize(("name", "least"), [("online_retail", 1800), ("journey", 1150)])
def test_public_data_gives_findings_and_none_when_shuffled_within_its_seasons(data, name, least):
    from shuffles import placed_lines, shuffled_within

    def kept(lines):
        return basketsql.mine(lines, basket="basket", item="item", item_case="keep").shortlist().kept

    real = placed_lines(name)
    assert kept(real) >= least
    first = real.tail(300_000)  # Shuffling is slow. benchmarks/evidence.py shuffles every line.
    groups = first["store"] if name == "journey" else first["date"].dt.to_period("W")
    assert kept(shuffled_within(first, groups, 0)) == 0
