"""What customers try next: planted sequels, data that holds none, and the sums against a count in Python."""

import csv
import math
import random
import statistics
import subprocess
import sys
from collections import Counter, defaultdict
from datetime import date, timedelta
from pathlib import Path

import duckdb
import pytest

import basketsql
from basketsql.analyses import next_visit

SEQUEL, TASTE = ("coffee grinder", "coffee beans"), ("green tea", "jasmine tea")


@pytest.fixture(scope="module")
def lines(fixtures):
    """Order, day, customer and product."""
    _, *rows = csv.reader((fixtures / "regulars.csv").read_text().splitlines())
    return [(order, date.fromisoformat(day), customer, product) for order, day, customer, product in rows]


def mined(lines, **options):
    with Path("s.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("order_id", "order_date", "customer_id", "product"), *lines])
    return basketsql.mine("s.csv", max_size=2, no_shortlist=True, **options)


def found(result, *item, **options):
    return {
        row[:2]: row[2] for row in result.next(*item, **options).select("item, next_item, order_matters").fetchall()
    }


def shuffled(lines, group, seed):
    """The products are dealt anew within each group of lines."""
    rng, products = random.Random(seed), defaultdict(list)
    for line in lines:
        products[group(line)].append(line[3])
    for each in products.values():
        rng.shuffle(each)
    return [(*line[:3], products[group(line)].pop()) for line in lines]


def counted(lines, item, next_item, days):
    """customers, expected, confidence, adjusted_lift and median_days, one visit at a time."""
    histories = defaultdict(lambda: defaultdict(set))
    for _, day, customer, product in lines:
        histories[customer][day].add(product)
    everyone, yet_to_try, audience, gaps = defaultdict(Counter), defaultdict(Counter), set(), []
    for customer, visits in histories.items():
        known, past = set(), []
        for day in sorted(visits):
            looked = [each for each in past if (day - each).days <= days] if days else past[-1:]
            purchases, new = [each for each in looked if item in visits[each]], visits[day] - known
            if purchases and next_item not in known:
                audience.add(customer)
            if purchases and next_item in new:
                gaps.append((day - max(purchases)).days)
            if looked and new:
                band = len(new) if len(new) <= 4 else 4 + math.ceil(math.log(len(new) / 4, 1.3))
                cells = {"all": 1, "had": int(bool(purchases)), "tried": int(next_item in new)}
                everyone[day.isocalendar()[:2], band].update(cells)
                if next_item not in known:
                    yet_to_try[day.isocalendar()[:2], band].update(cells)
            known |= new
            past.append(day)
    expected = max(
        sum(each["had"] * each["tried"] / each["all"] for each in strata.values()) for strata in (everyone, yet_to_try)
    )
    return len(gaps), expected, len(gaps) / len(audience), len(gaps) / expected, statistics.median(gaps)


def test_the_fixture_comes_from_its_generator(fixtures):
    made = subprocess.run([sys.executable, fixtures / "make_regulars.py"], capture_output=True, check=True).stdout
    assert made == (fixtures / "regulars.csv").read_bytes()


def test_a_sequel_is_told_from_a_taste(regulars, run):
    assert found(regulars) == {SEQUEL: True, TASTE: False}
    assert found(regulars, "Coffee Grinder") == {SEQUEL: True}
    shown = run("next", regulars.path)
    assert "sequence" in shown.stdout and "taste" in shown.stdout and "--item COL -o OTHER" in shown.stderr


@pytest.mark.parametrize("days", [None, 7, 30])
def test_the_sums_equal_a_count_in_python(lines, days):
    split = [(f"{order}-{at % 2}", *rest) for at, (order, *rest) in enumerate(lines)]  # Two orders make one visit.
    columns = "item, next_item, customers, expected, confidence, adjusted_lift, median_days"
    rows = mined(split).next(days=days).select(columns).fetchall()
    assert rows
    for item, next_item, *figures in rows:
        assert figures == pytest.approx(counted(lines, item, next_item, days))


@pytest.mark.parametrize("seed", range(2))
def test_nothing_is_found_once_each_week_is_shuffled(lines, seed):
    result = mined(shuffled(lines, lambda line: line[1].isocalendar()[:2], seed))
    assert found(result) == found(result, days=30) == {}


@pytest.mark.parametrize("seed", range(2))
def test_order_never_matters_once_each_customer_is_shuffled(lines, seed):
    result = mined(shuffled(lines, lambda line: line[2], seed))
    assert not any([*found(result).values(), *found(result, days=30).values()])


def test_seasons_a_replaced_code_and_trolleys_are_no_sequels():
    rng, lines = random.Random(1), []
    for customer in range(400):
        size = 8 if customer % 4 == 0 else 2
        for day in rng.sample(range(84), 8):
            goods = [f"good {each}" for each in rng.sample(range(60), size)]
            goods += ["old code" if day < 42 else "new code", f"season {day // 21}"][: rng.randrange(3)]
            lines += [(f"{customer}-{day}", date(2025, 1, 6) + timedelta(day), customer, good) for good in goods]
    assert found(mined(lines)) == {}


def test_a_launch_is_no_sequence():
    """Fans buy a red bag on half of their visits. From week 20 a blue one comes with it, as soon as they see it."""
    rng, lines = random.Random(3), []
    for customer in range(1500):
        is_fan = customer < 500
        for week in range(0, 40, 4):
            items = {f"item {rng.randrange(400)}" for _ in range(rng.randint(1, 4))}
            if is_fan and rng.random() < 0.6:
                items |= {"red bag", "blue bag"} if week >= 20 else {"red bag"}
            elif is_fan and week == 20:
                items.add("blue bag")
            day = date(2026, 1, 5) + timedelta(weeks=week)
            lines += [(f"{customer}-{week}", day, f"C{customer}", item) for item in items]
    assert found(mined(lines)) == {("red bag", "blue bag"): False}


def test_two_stores_ranges_are_no_sequels():
    rng, lines = random.Random(1), ["order_id,order_date,customer_id,store,product"]
    for customer in range(600):
        store = "north" if customer % 4 else "south"
        for day in rng.sample(range(56), 5):
            order = f"{customer}-{day},{date(2025, 1, 6) + timedelta(day)},{customer},{store}"
            lines += [f"{order},{store} {good}" for good in rng.sample(range(15), 3)]
    Path("s.csv").write_text("\n".join(lines))
    assert found(basketsql.mine("s.csv", max_size=2)) == {}
    assert found(basketsql.mine("s.csv", max_size=2, ignore_season=True)) != {}


def test_fees_shared_ids_and_undated_orders_stay_out(lines):
    notes, result = [], mined(lines, fee=["coffee beans", "green tea"])
    assert found(result) == found(result, "green tea", on_note=notes.append) == {}
    assert "is a fee" in notes[0]
    others = [(f"g{order}", day, "guest", product) for order, day, _, product in lines[::3]]
    others += [(f"u{order}", None, customer, product) for order, _, customer, product in lines[::50]]
    rows = mined(lines + others).next().select("customers, expected").fetchall()
    assert rows == [pytest.approx(counted(lines, *pair, None)[:2]) for pair in (SEQUEL, TASTE)]


def test_an_item_with_too_few_buyers_says_so(lines):
    notes, result = [], mined([*lines, (*lines[0][:3], "saffron")])
    assert found(result, "saffron", on_note=notes.append) == {}
    assert "too few buyers" in notes[0]
    with pytest.raises(basketsql.UsageError, match="one item"):
        result.next(["green tea", "milk"])


def test_it_says_which_option_is_missing(lines):
    result = mined(lines[:200], no_customer=True)
    with pytest.raises(basketsql.InputError, match="customer=COLUMN"):
        result.next()
    assert "next" not in result.publish("tables/")


def test_too_much_work_is_refused_and_not_published(regulars, monkeypatch):
    monkeypatch.setattr(next_visit, "MOST_PAIRS", 100)
    monkeypatch.setattr(next_visit, "MOST_PAIRS_TO_PUBLISH", 100)
    with pytest.raises(basketsql.BudgetError, match="one item"):
        regulars.next()
    assert found(regulars, "coffee grinder") == {SEQUEL: True}
    with pytest.warns(UserWarning, match="`next` was not published"):
        assert "next" not in regulars.publish("tables/")


def test_what_is_published_has_five_people_behind_it_and_is_never_stale(regulars, lines):
    assert regulars.publish("tables/")["next"] == 2
    assert duckdb.sql("SELECT item, next_item FROM 'tables/next.parquet'").fetchall() == [SEQUEL, TASTE]

    def respelled(customer):
        """One name, in a letter case of its own."""
        return "".join(each.upper() if int(customer[1:]) >> at & 1 else each for at, each in enumerate("margarethe"))

    result = mined([(order, day, respelled(customer), product) for order, day, customer, product in lines])
    assert found(result) and result.publish("tables/")["next"] == 0
