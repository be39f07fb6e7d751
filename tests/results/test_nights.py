"""Exports that overlap. Whether they are added night by night or mined in one run, the shop's final state results."""

import csv
import json
import random
import re
import shlex
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

import pytest

import basketsql

FOLDER = Path(__file__).parents[2] / "fixtures" / "cases" / "nights"
CASES = json.loads((FOLDER / "cases.json").read_text())
HEADER = "order_id,order_date,customer_id,product,quantity,price"
VALUE = ["--value", "quantity * price"]
RESULT = "r.duckdb"


def write(name, *rows, header=HEADER):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("\n".join([header, *rows]) + "\n")
    return name


def values(file=RESULT):
    with basketsql.open(file) as result:
        found = {}
        for basket, item, value in result.sql("FROM transactions").fetchall():
            found.setdefault(basket, {})[item] = value
        run = result.run
        assert run.lines_read == run.lines_used + sum(run.dropped.values())
        assert (
            run.lines_used
            == result.sql("SELECT sum(len(coalesce(line_items, items))) FROM basket_items").fetchall()[0][0]
        )
        assert {item for (item,) in result.sql("SELECT item FROM items").fetchall()} == {
            i for b in found.values() for i in b
        }
        return found


def rows(query):
    with basketsql.open(RESULT) as result:
        return result.sql(query).fetchall()


@pytest.fixture(params=["night by night", "in one run"])
def mine(request, run):
    """Mines some exports into RESULT, and returns the last command's outcome."""

    def mine(files, *options):
        options = ("--no-shortlist", *options)
        if request.param == "in one run":
            return run("mine", *reversed(files), *options, "-o", RESULT)
        done = run("mine", files[0], *options, "-o", RESULT)
        for file in files[1:]:
            assert done.exit_code == 0, done.stderr
            done = run("mine", RESULT, file, "--no-shortlist", *(options[-2:] if "--overlap" in options else ()))
        return done

    return mine


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(mine, case):
    done = mine(sorted((FOLDER / case["file"]).iterdir()), *case["args"])
    if case["file"].startswith("restarted"):
        assert done.exit_code == 1
        assert "--basket order_date --basket order_id" in done.stderr
    else:
        assert done.exit_code == 0, done.stderr
        assert Counter(frozenset(each.items()) for each in values().values()) == Counter(
            frozenset(each.items()) for each in case["values"]
        )


@pytest.mark.parametrize("way", ["changes", "window", "whole"])
@pytest.mark.parametrize("seed", range(2))
def test_orders_that_change_end_as_the_shop_has_them(mine, way, seed):
    rng, prices = random.Random(seed), {"tea": 10, "jam": 5, "bun": 2, "egg": 1, "gin": 20}
    orders, changed_on, files = {}, {}, []
    for night in range(5):
        day = date(2026, 1, 1) + timedelta(night)
        for number in rng.sample(sorted(orders), min(4, len(orders))):
            order, changed_on[number] = orders[number], night
            item, quantity = rng.choice(order["lines"])
            match rng.choice(["refund", "zero", "cancel", "extend", "exchange" if way == "whole" else "extend"]):
                case "refund" if quantity > 0 and (item, -quantity) not in order["lines"]:
                    order["lines"].append((item, -quantity))
                case "zero":
                    order["lines"] = [(own, 0 if own == item else units) for own, units in order["lines"]]
                case "cancel":
                    order["status"] = "cancelled"
                case "extend":
                    order["lines"].append((rng.choice(list(prices)), 1))
                case "exchange":
                    order["lines"] = [line for line in order["lines"] if line[0] != item] + [("gin", 1)]
        for number in range(10 * night, 10 * night + 10):
            lines = [(item, rng.randint(1, 3)) for item in rng.sample(list(prices), rng.randint(1, 3))]
            orders[number], changed_on[number] = {"day": day, "status": "paid", "lines": lines}, night
        since = {"changes": night, "window": night - 2, "whole": 0}[way]
        exported = [
            f"{number},{order['day']},c{number % 7},{item},{quantity},{prices[item]},{order['status']}"
            for number, order in orders.items()
            if changed_on[number] >= since
            for item, quantity in order["lines"]
        ]
        files.append(write(f"{rng.random()}.csv", *exported, header=f"{HEADER},status"))
    done = mine(files, *VALUE, "--where", "status = 'paid'")
    assert done.exit_code == 0, done.stderr
    expected = {}
    for number, order in orders.items():
        net = Counter()
        for item, quantity in order["lines"] if order["status"] == "paid" else ():
            net[item] += quantity
        expected[str(number)] = {item: quantity * prices[item] for item, quantity in (+net).items()}
    assert values() == {number: basket for number, basket in expected.items() if basket}


TEA_AND_JAM = ["1,2026-01-13,c1,tea,1,10", "1,2026-01-13,c1,jam,1,5"]
LATER = "2,2026-01-14,c2,egg,1,1"


@pytest.mark.parametrize(
    ("overlap", "expected"), [("replace", {"tea": 10, "bun": 2}), ("add", {"tea": 20, "jam": 5, "bun": 2})]
)
def test_an_unclear_overlap_is_refused_until_the_option_settles_it(mine, overlap, expected):
    files = [write("1.csv", *TEA_AND_JAM), write("2.csv", TEA_AND_JAM[0], "1,2026-01-13,c1,bun,1,2", LATER)]
    done = mine(files, *VALUE)
    assert done.exit_code == 1 and f"--overlap {overlap}" in done.stderr
    said = mine(files, *VALUE, "--overlap", overlap).stderr
    assert values()["1"] == expected
    assert ("Replaced 1 basket" if overlap == "replace" else "Continued 1 basket") in said


def test_a_remembered_replace_settles_what_is_unclear_but_not_numbers_that_begin_again(run):
    run("mine", write("1.csv", *TEA_AND_JAM), *VALUE, "--overlap", "replace", "-o", RESULT)
    run("mine", RESULT, write("2.csv", "1,2026-01-13,c1,bun,1,2", LATER))
    assert values() == {"1": {"bun": 2}, "2": {"egg": 1}}
    again = write("3.csv", "1,2026-03-01,c1,gin,1,20")
    assert "began again" in run("mine", RESULT, again).stderr
    run("mine", RESULT, again, "--overlap", "replace")
    assert values()["1"] == {"gin": 20}


@pytest.mark.parametrize("key", [[], ["--basket", "order_id"]])
@pytest.mark.parametrize(
    ("again", "place"),
    [
        (["1,2026-01-13,c1,tea,1,10,south"], "store"),
        (["1,2026-01-14,c9,tea,1,10,north"], "order_date"),
        ([f"{order},2026-01-14,,tea,1,10,north" for order in range(11)], "order_date"),
    ],
)
def test_numbers_that_begin_again_get_advice_that_works(mine, run, key, again, place):
    first = [f"{order},2026-01-13,c1,tea,1,10,north" for order in range(20)]
    files = [write(name, *lines, header=f"{HEADER},store") for name, lines in (("1.csv", first), ("2.csv", again))]
    advice = shlex.split(re.search(r"add (--basket .*?)\. ", mine(files, *key).stderr)[1])
    assert advice == ["--basket", place, "--basket", "order_id"]
    mine(files, *advice)
    assert len(values()) == 20 + len(again)


def test_a_third_export_is_judged_against_the_whole_basket(mine):
    parts = [TEA_AND_JAM[:1], TEA_AND_JAM[1:], [TEA_AND_JAM[1], LATER]]
    assert "--overlap" in mine([write(f"{at}.csv", *lines) for at, lines in enumerate(parts)]).stderr


@pytest.mark.parametrize("bought", [2, 3])
def test_a_refund_that_stays_in_the_window_counts_once(mine, bought):
    refund, day_3 = "1,2026-01-14,c1,jam,-1,5", "3,2026-01-15,c3,egg,1,1"
    nights = [[f"1,2026-01-13,c1,jam,{bought},5"], [refund, LATER], [refund, LATER, day_3]]
    mine([write(f"{at}.csv", *lines) for at, lines in enumerate(nights)], *VALUE)
    assert values()["1"] == {"jam": 5 * (bought - 1)}


def test_an_older_export_fills_a_gap_but_undoes_nothing(run):
    run("mine", write("new.csv", *TEA_AND_JAM, "1,2026-01-13,c1,jam,-1,5", LATER), *VALUE, "-o", RESULT)
    for options in ([], ["--overlap", "replace"]):
        assert "ends before the stored history" in run("mine", RESULT, write("old.csv", *TEA_AND_JAM), *options).stderr
    run("mine", RESULT, write("gap.csv", "0,2026-01-12,c0,bun,1,2", *TEA_AND_JAM, "1,2026-01-13,c1,jam,-1,5"))
    assert values() == {"0": {"bun": 2}, "1": {"tea": 10}, "2": {"egg": 1}}


def test_undated_exports_go_by_their_names(run):
    header = "order_id,product,price"
    files = [write(f"day{day}.csv", f"1,tea,{day}", header=header) for day in (10, 9, 2)]
    run("mine", *files, "--value", "price", "-o", RESULT)
    assert values() == {"1": {"tea": 10}}


@pytest.mark.parametrize("name", ["part-0000{}-a1.csv", "sales000{}_part_00.csv", "data_0_{}_0.csv", "n={}/part-0.csv"])
def test_parts_are_one_export(run, name):
    for part in (0, 1):
        write(f"in/{name.format(part)}", *(f"{order},2026-01-13,c1,tea,1,10" for order in range(part, 30)))
    assert run("mine", "in", *VALUE, "-o", RESULT).exit_code == 0
    assert values() == {"0": {"tea": 10}} | {str(order): {"tea": 20} for order in range(1, 30)}


@pytest.mark.parametrize(("first", "second"), [("{}", "{}.0"), ("{}.0", "{}"), ("00{}", "{}")])
def test_keys_items_and_customers_that_a_spreadsheet_respelled(mine, first, second):
    def line(form, order, day, item, quantity):
        return f"{form.format(order)},2026-01-{day},{form.format(7)},{form.format(item)},{quantity},10"

    old = [line(first, 1, 13, 105, 1), line(first, 2, 13, 105, 1)]
    new = [line(second, 1, 13, 105, 3), line(second, 3, 14, 105, -1)]
    assert "spells them" in mine([write("1.csv", *old), write("2.csv", *new)], *VALUE).stderr
    assert values() == {first.format(1): {first.format(105): 30}, first.format(2): {first.format(105): 0}}


def test_a_continued_basket_keeps_its_customer_and_kept_values(mine):
    header = f"{HEADER},channel"
    first = write("1.csv", *(f"{line},web" for line in TEA_AND_JAM), "0,2026-01-13,c0,tea,1,10,till", header=header)
    second = write("2.csv", "1,2026-01-13,c0,bun,1,2,phone", f"{LATER},web", header=header)
    assert mine([first, second], "--keep", "channel").exit_code == 0
    assert rows("SELECT size, customer_id, channel FROM baskets WHERE basket = '1'") == [(3, "c1", "web")]


@pytest.mark.parametrize("seed", range(3))
def test_credit_notes_come_off_the_latest_purchases(mine, seed):
    rng, lines = random.Random(seed), []
    for order in range(90):
        sign, day = rng.choice([1, 1, -1]), f"2026-01-{1 + order // 9:02}"
        customer = rng.choice(["c1", "c2", "c3", ""])
        for item in rng.choices(["tea", "jam", "bun"], k=2):
            lines.append((order, day, customer, item, sign * rng.randint(1, 4), rng.randint(1, 9)))
    files = [write(f"{at}.csv", *(",".join(map(str, line)) for line in lines[at : at + 60])) for at in (0, 60, 120)]
    said = mine(files, *VALUE, "--no-shortlist").stderr

    worth, unmatched = Counter(), 0
    for order, day, customer, item, quantity, price in lines:
        if quantity > 0:
            worth[order, day, customer, item] += quantity * price
    for _, day, customer, item, quantity, price in (line for line in lines if line[4] < 0):
        owed = -quantity * price
        for purchase in sorted(worth, reverse=True):
            if customer and purchase[1] <= day and purchase[2:] == (customer, item):
                taken = min(owed, worth[purchase])
                worth[purchase], owed = worth[purchase] - taken, owed - taken
        unmatched += owed
    expected = {(str(order), item): value for (order, _, _, item), value in worth.items()}
    assert {(order, item): value for order, items in values().items() for item, value in items.items()} == expected
    assert f"Returns worth {unmatched:,.2f} found no purchase" in said


def test_a_credit_note_waits_for_its_purchase_and_needs_a_customer(run):
    credit = write("1.csv", "C1,2026-01-14,c1,jam,-1,5", LATER)
    run("mine", credit, *VALUE, "-o", RESULT)
    run("mine", RESULT, write("0.csv", *TEA_AND_JAM))
    run("mine", RESULT, "--min-count", 1)
    assert values()["1"] == {"tea": 10, "jam": 0}
    assert "needs a customer" in run("mine", "0.csv", credit, *VALUE, "--no-customer", "-o", RESULT).stderr
    assert values()["1"] == {"tea": 10, "jam": 5}


def test_online_retails_cancelled_order_earns_nothing(data):
    result = basketsql.mine(
        data / "real/online_retail", item="StockCode", value="Quantity * UnitPrice", min_support=0.1
    )
    earned = dict(result.sql("SELECT item, sum(value) FROM transactions GROUP BY item").fetchall())
    net = Counter()
    for file in (data / "real/online_retail").glob("*.csv"):
        for line in csv.DictReader(file.read_text().splitlines()):
            net[line["StockCode"]] += int(line["Quantity"]) * float(line["UnitPrice"])
    assert (earned["23843"], earned["23166"]) == (0, pytest.approx(net["23166"], abs=50))
