import csv
import html
import json
import random
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pytest

import basketsql
from basketsql.report.rendering import percent, times


def page_of(result, **options):
    result.report("report.html", **options)
    return Path("report.html").read_text("utf-8")


def words(page):
    return " ".join(html.unescape(re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", "", page)).split())


def rules_in(page):
    data = json.loads(re.search('id="data">(.*?)</script>', page)[1])
    rules = [dict(zip(data["columns"], row, strict=True)) for row in data["rules"]]
    for rule in rules:
        for side in ("antecedent", "consequent"):
            rule[side] = [data["items"][index][0] for index in rule[side]]
    return rules


def test_the_numbers_equal_the_views(shop):
    rules = rules_in(page_of(shop))
    columns = [*shop.sql("SELECT * EXCLUDE (rule_id) FROM rules").columns, "lift_low", "lift_high"]
    held = [(rule["antecedent"], rule["consequent"], *(float(rule[name]) for name in columns[2:])) for rule in rules]
    assert sorted(held) == sorted(shop.sql("FROM rule_measures").select(*columns).fetchall())
    shortlist = [(rule["antecedent"], rule["consequent"]) for rule in rules if rule["shortlist"]]
    assert shortlist == [row[:2] for row in shop.shortlist().rules.fetchall()]


def test_a_rule_is_put_in_words_with_the_counts_of_the_source(shop, fixtures):
    orders = defaultdict(set)
    for line in csv.DictReader((fixtures / "shop.csv").read_text().splitlines()):
        orders[line["product"]].add(line["order_id"])
    gin, tonic, baskets = orders["gin"], orders["tonic water"], len(set().union(*orders.values()))
    text = words(page_of(shop))
    assert (
        f"Of the {len(gin)} baskets with gin, {len(gin & tonic)} also had tonic water: "
        f"{len(gin & tonic) / len(gin):.0%}, against {len(tonic) / baskets:.1%} of all baskets."
    ) in text
    assert "What a rule does not prove" in text


def test_the_groceries_example(data):
    with basketsql.mine(data / "real" / "groceries.csv", min_support=0.006, min_confidence=0.25) as result:
        text = words(page_of(result))
    assert "Of the 160 baskets with herbs, 69 also had root vegetables: 43%, against 11% of all baskets." in text


def test_nothing_private_is_in_the_page(tmp_path):
    Path("secret-folder").mkdir()
    lines = [f"secret-key-{order},{item},x" for order in range(30) for item in ("tea", "jam", "egg")[: 1 + order % 3]]
    Path("secret-folder/till.csv").write_text("\n".join(["order_id,product,secret_column", *lines]))
    with basketsql.mine(
        "secret-folder/till.csv", item="product", where="secret_column <> 'secret' AND product <> 'egg'"
    ) as result:
        page = page_of(result)
        assert "till.csv" in page and "10 left out by a filter" in page
        assert "secret" not in page + result._repr_html_() and str(tmp_path) not in page
        result.run = replace(result.run, sources=[r"C:\secret\till.csv", "postgresql://secret/secret"])
        assert "secret" not in page_of(result)
    assert "Plotly, Inc." in words(page) and "Permission is hereby granted" in words(page)


def test_a_cut_page_says_so_and_holds_the_shortlist_and_the_top_of_each_order(shop):
    page = page_of(shop, limit=150)
    rules = rules_in(page)
    assert len(rules) == 150
    assert f"holds 150 of the {shop.run.rules:,} rules: the top 7 by each column" in words(page)
    assert sum(rule["shortlist"] for rule in rules) == shop.shortlist().kept
    for name in ("support_count", "value", "confidence"):
        top = shop.sql(f"SELECT {name} FROM rule_values ORDER BY 1 DESC LIMIT 7").fetchall()
        assert sorted(((rule[name],) for rule in rules), reverse=True)[:7] == top


@pytest.mark.parametrize("by", ["customer_id", "left(Order_ID, 4)", "basket"])
def test_changes_by_a_key_or_a_customer_are_refused(shop, by):
    with pytest.raises(basketsql.UsageError, match="passed on"):
        page_of(shop, by=by)


def test_very_many_long_names_stay_under_five_megabytes():
    chance = random.Random(1)
    names = [f"{index:05}" + "".join(chance.choices("<&'漢", k=240)) for index in range(6000)]
    with basketsql.mine([names[start : start + 2] for start in range(0, 6000, 2)] * 2, min_count=2) as result:
        page = page_of(result)
    assert len(page.encode()) < 5_000_000
    assert f"holds {len(rules_in(page)):,} of the 6,000 rules" in words(page)
    assert "Cut at 200 characters" in page


def test_thin_data_shows_the_top_rules_by_lift(fixtures):
    with basketsql.mine(fixtures / "market.csv", min_count=2) as result:
        text = words(page_of(result))
    assert "The data is too thin to rule out chance" in text
    assert re.search("Of the .*?baskets\\.", text)[0] == (
        "Of the 2 baskets with Coke, 2 also had Diaper and Milk: 100%, against 60% of all baskets."
    )


@pytest.mark.parametrize(("options", "advice"), [({"min_count": 4}, "--min-count 3"), ({"no_rules": True}, "without")])
def test_with_no_rules_it_says_what_to_try(fixtures, options, advice):
    with basketsql.mine(fixtures / "market.csv", **options) as result:
        assert re.search(f"No rules were found What to try.*{advice}", words(page_of(result)))
        assert "<table" not in result._repr_html_()


@pytest.mark.parametrize(
    ("by", "label", "group"),
    [
        ("month(order_date)", "month", "March"),
        ("monthname(order_date)", "month", "March"),
        ("date_trunc('month', order_date)", "month", "March 2026"),
    ],
)
def test_a_month_is_named_in_words(shop, by, label, group):
    text = words(page_of(shop, by=by))
    assert f"What differs by {label}" in text and f"Only in {group} " in text


def test_the_command(run, fixtures):
    run("mine", fixtures / "market.csv")
    assert run("report", "market.rules.duckdb", "--title", "Q1 <review>").exit_code == 0
    assert "<h1>Q1 &lt;review&gt;</h1>" in Path("market.report.html").read_text("utf-8")
    for wrong in (["-o", "market.rules.duckdb"], ["-o", "x.pdf"], ["--limit", 0], ["--limit", 10_001]):
        assert run("report", "market.rules.duckdb", *wrong).exit_code == 2
    Path("link.html").symlink_to("market.rules.duckdb")
    assert run("report", "market.rules.duckdb", "-o", "link.html").exit_code == 1


def test_rounding():
    shares = {0: "0%", 0.00004: "0.004%", 0.0114: "1.1%", 0.125: "13%", 0.996: "99.6%", 0.99999: "99.9%", 1: "100%"}
    assert {share: percent(share) for share in shares} == shares
    assert [times(lift) for lift in (10 / 9, 3.96, 1234.5)] == ["1.11×", "4.0×", "1,235×"]


def test_the_heading_names_the_item_filters(fixtures):
    basketsql.mine(fixtures / "market.csv", with_="beer").report("page.html")
    assert "only rules <bdi>with Beer</bdi>" in Path("page.html").read_text(encoding="utf-8")
