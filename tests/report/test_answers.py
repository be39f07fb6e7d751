"""What a category manager asks of the page, against counts from the source."""

import csv
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from playwright.sync_api import expect

import basketsql
from browsing import AS_PRINTED, click_on, column, downloaded

SIDES = ("antecedent", "consequent")
ASK = """code => {
    const box = document.getElementById("item-search");
    box.value = code;
    box.dispatchEvent(new Event("input"));
    const rows = (id) => [...document.querySelectorAll(`#${id} li`)].map((row) =>
        ["button", "strong", ".badge", "p"].map((part) => row.querySelector(part).textContent));
    return [rows("leads-to"), rows("comes-from")];
}"""


@pytest.fixture(scope="session")
def retail(data, tmp_path_factory):
    """The result and its page."""
    options = {"item": "StockCode", "label": "Description", "value": "Quantity * UnitPrice", "min_count": 100}
    options["max_size"] = 3
    result, page = basketsql.mine(data / "real/online_retail", **options), tmp_path_factory.mktemp("page") / "r.html"
    result.report(page)
    assert page.stat().st_size < 5_000_000
    return result, page.read_bytes()


@pytest.fixture(scope="session")
def holders(data):
    """The invoices that hold each code. M and m, which have no digit, are one."""
    net, holders = Counter(), defaultdict(set)
    for file in (data / "real/online_retail").glob("*.csv"):
        for invoice, code, _, quantity, *_ in list(csv.reader(file.read_text("utf-8").splitlines()))[1:]:
            net[invoice, "M" if code == "m" else code] += int(quantity)
    for (invoice, code), quantity in net.items():
        if quantity > 0:
            holders[code].add(invoice)
    return holders


@pytest.fixture(scope="session")
def suggested(retail):
    return retail[0].recommend(each_item=True, on_note=print).select("code, suggestion").fetchall()


def test_the_fifty_commonest_items_are_answered_from_their_baskets(visit, retail, holders, suggested):
    (result, content), baskets = retail, len(set().union(*holders.values()))
    codes, page = dict(result.sql("SELECT item, code FROM items").fetchall()), visit(content)
    names = {code: name for name, code in codes.items()}
    shortlist = {
        (*left, *right) for left, right in result.sql("SELECT antecedent, consequent FROM shortlist").fetchall()
    }
    offered = {codes[name] for _, name in suggested}
    products = [code for code in holders if names[code] not in result.run.fees]
    for code in sorted(products, key=lambda code: -len(holders[code]))[:50]:
        leads, follows = page.evaluate(ASK, code)
        assert {row[0] for row in [*leads, *follows]}.isdisjoint(result.run.fees)
        assert [row[0] for row in leads[:5]] == [other for own, other in suggested if own == code]
        for rows, is_left in ((leads, True), (follows, False)):
            for name, lift, badge, sentence in rows:
                left, right = (code, codes[name]) if is_left else (codes[name], code)
                both = len(holders[left] & holders[right])
                assert (
                    f"Of the {len(holders[left]):,} baskets with {names[left]}, {both:,} also had {names[right]}:"
                    in sentence
                )
                assert float(lift[:-1]) == pytest.approx(
                    both * baskets / len(holders[left]) / len(holders[right]), abs=0.051
                )
                assert (badge == "Shortlisted") == ((names[left], names[right]) in shortlist)
        most = max(len(holders[code] & theirs) for other, theirs in holders.items() if other in offered - {code})
        assert most <= max(len(holders[code] & holders[codes[row[0]]]) for row in leads)


def test_each_order_begins_with_the_true_top(visit, retail):
    result, page = retail[0], visit(retail[1])
    assert page.locator("#table th button").count() == 7
    for name in ("value", "support_count", "confidence", "lift", "lift_low"):
        for _ in range(2):
            page.locator(f"th[data-column={name}] button").click()
        top = [figure for (figure,) in result.rules(sort=name, limit=20).select(name).fetchall()]
        shown = [float(cell.rstrip("%×").replace(",", "")) / (100 if "%" in cell else 1) for cell in column(page, name)]
        assert shown == pytest.approx(top, rel=0.01)


def test_rare_and_misspelt_items(visit, retail):
    page = visit(retail[1])
    box, summary = page.get_by_role("combobox"), page.locator("#item-summary")
    box.fill("regency cakestnd")
    summary.get_by_role("button").first.click()
    expect(summary).to_contain_text("REGENCY CAKESTAND 3 TIER (22423)")
    box.fill("85123A")
    assert summary.text_content().count("85123A") == 1
    box.fill(retail[0].sql("SELECT min(item) FROM items WHERE support_count = 20").fetchall()[0][0])
    expect(summary).to_contain_text("too rare for a rule, which needs 100")
    box.fill("21120")
    expect(summary).to_contain_text("fewer than 5 customers bought is too rare")
    expect(summary.get_by_role("button")).to_have_count(0)


def test_an_items_rules_open_on_the_pairs_just_shown(visit, retail):
    page = visit(retail[1])
    for at, panel, other in ((0, "#leads-to", "consequent"), (1, "#comes-from", "antecedent")):
        shown = page.evaluate(ASK, "22423")[at]
        page.locator(f"{panel} > button").click()
        assert len(shown) >= 5
        assert list(zip(column(page, other), column(page, "lift"), strict=True))[: len(shown)] == [
            (name, lift) for name, lift, _, _ in shown
        ]
        sizes = [
            f"{left} + {right}".count(" + ")
            for left, right in zip(*(column(page, side) for side in SIDES), strict=True)
        ]
        assert sizes == sorted(sizes)


def test_the_tooltip_is_of_the_rule_that_was_picked(visit, retail):
    page = visit(retail[1])
    page.locator("#scatter").scroll_into_view_if_needed()
    for crowded in (400, 1500):
        page.mouse.move(0, 0)
        expect(page.locator(".hovertext")).to_have_count(0)
        page.wait_for_timeout(500)  # Two clicks in quick succession would be a double click.
        click_on(page, page.locator("#scatter .trace").first.locator(".point").nth(crowded))
        page.wait_for_timeout(500)
        picked, tooltip = (
            "".join(page.locator(text).text_content().split()) for text in ("#scatter + .picked", ".hovertext")
        )
        assert tooltip.partition("Lift")[0] == picked[picked.index("Ofthe") :]


def test_the_switch_for_unlike_items_and_what_was_allowed_for(visit, retail):
    result, page = retail[0], visit(retail[1])
    expect(page.locator("#allowed")).to_contain_text("size and season; customers who buy the same again")
    expect(page.locator("#allowed")).to_contain_text("DOTCOM POSTAGE")
    for is_unlike in (False, True):
        page.get_by_label("Only unlike items").set_checked(is_unlike)
        shown = page.locator("#findings .finding:visible h3").evaluate_all(
            "sets => sets.map((set) => [...set.querySelectorAll('bdi')].map((item) => item.textContent))"
        )
        listed = result.bundles(unlike=is_unlike, limit=8).select("items").fetchall()
        assert [sorted(items) for items in shown] == [sorted(items) for (items,) in listed]


@pytest.fixture(scope="session")
def groceries(data, tmp_path_factory):
    page = tmp_path_factory.mktemp("page") / "r.html"
    basketsql.mine(data / "real/groceries.csv").report(page)
    return page.read_bytes()


def test_an_answer_lists_only_what_is_likelier_and_explains_its_marks(visit, groceries):
    page = visit(groceries)
    leads, follows = page.evaluate(ASK, "canned beer")
    assert len(leads) >= 5 and "whole milk" not in [row[0] for row in leads]
    for _, lift, mark, _ in [*leads, *follows]:
        assert float(lift[:-1]) > 1
        expect(page.locator("#answers .caveat").first).to_contain_text(f"{mark}:")


def test_all_words_must_be_in_one_name(visit, groceries):
    page = visit(groceries)
    page.get_by_label("Item name has").fill("cream cheese")
    rows = downloaded(page)
    assert rows and all("cream cheese" in row["antecedent"] + row["consequent"] for row in rows)
    page.get_by_role("combobox").fill("yoghurt")
    expect(page.locator("#item-summary button").first).to_have_text("yogurt")


def test_a_rule_that_is_shortlisted_in_the_search_is_so_in_the_table(visit, shop):
    page = visit(shop)
    marked = {
        (item, row[0])
        for item in ("gin", "tonic water")
        for row in page.evaluate(ASK, item)[0]
        if row[2] == "Shortlisted"
    }
    page.get_by_role("combobox").press("Escape")
    page.get_by_label("Item name has").fill("tonic")
    page.get_by_label("Shortlist only").check()
    assert (
        marked
        == set(zip(column(page, "antecedent"), column(page, "consequent"), strict=True))
        == {("gin", "tonic water")}
    )


def test_filters_hold_after_back_and_after_a_click_and_are_named(visit, shop):
    page = visit(shop)
    page.get_by_label("Min. value").fill("500")
    rules = shop.rules(where="value >= 500").fetchall()
    expect(page.locator("#matches")).to_have_text(f"{len(rules)} of {shop.run.rules:,} rules: value 500 or more")
    page.wait_for_timeout(300)
    page.goto("about:blank")
    page.evaluate("setTimeout(() => history.back())")
    page.wait_for_selector("html.drawn")
    page.wait_for_timeout(300)
    expect(page.get_by_label("Min. value")).to_have_value("500")
    expect(page.locator("#matches")).to_contain_text(f"{len(rules)} of")
    click_on(page, page.locator("#commonest .point").first)
    with_milk = sum("milk" in rule[0] + rule[1] for rule in rules)
    expect(page.locator("#matches")).to_have_text(
        f"{with_milk} of {shop.run.rules:,} rules: with milk; value 500 or more"
    )
    page.evaluate(AS_PRINTED)
    expect(page.locator("#filters")).to_be_hidden()
    expect(page.locator("#matches")).to_be_visible()


def test_on_a_phone_no_chart_moves_and_next_goes_to_the_top(visit, shop, browser):
    can_tap = browser.browser_type.name == "chromium"
    page = visit(shop, width=390, touch=can_tap)
    place = "document.getElementById('commonest').getBoundingClientRect().top + scrollY"
    before = page.evaluate(place)
    for shape, words in (
        (page.locator("#scatter .point").last, "chosen dot"),
        (page.locator("#commonest .point").first, "with milk"),
    ):
        shape.evaluate("shape => shape.scrollIntoView({block: 'center'})")
        box = shape.bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) if can_tap else click_on(
            page, shape
        )
        page.wait_for_timeout(600)
        expect(page.locator("#matches")).to_contain_text(words)
        assert page.evaluate(place) == pytest.approx(before, abs=0.5)
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.locator("#table tbody tr").first).to_be_in_viewport()


def test_the_bundles_lead_with_their_trends_and_the_changes_follow(visit, shop, fixtures):
    orders, months = defaultdict(set), {}
    for line in csv.DictReader(Path(fixtures / "shop.csv").read_text().splitlines()):
        orders[line["product"]].add(line["order_id"])
        months[line["order_id"]] = line["order_date"][5:7], line["customer_id"]
    both, page = orders["pasta sauce"] & orders["spaghetti"], visit(shop, by="month(order_date)")
    first = page.locator("#bundles .finding").first
    expect(first.locator("h3")).to_have_text("pasta sauce, spaghetti and parmesan")
    expected, extra, value = shop.sql(
        "SELECT expected_count, b.extra_baskets, value FROM bundles b JOIN shortlist USING (rule_id) WHERE b.bundle = 1"
    ).fetchall()[0]
    customers = len({months[order][1] for order in both})
    expect(first).to_contain_text(
        f"{len(both)} against {expected:.0f} expected in baskets of this size, season and store, "
        f"from {customers} customers."
    )
    whole = both & orders["parmesan"]
    buyers = len({months[order][1] for order in whole})
    expect(first).to_contain_text(f"{len(whole)} baskets held all 3, from {buyers} customers.")
    expect(first).to_contain_text(f"earned {value:,.0f}.")
    expect(first).to_contain_text(f"+{extra:.0f} extra")
    bars = first.locator(".trend i").evaluate_all("bars => bars.map((bar) => bar.title.split(' ')[2])")
    assert bars == [str(sum(months[order][0] == month for order in whole)) for month in ("01", "02", "03")]
    expect(page.locator("#changed-pairs .finding").first).to_contain_text("Only in March")
    drawn = set(page.locator("#network .annotation-text").all_text_contents()) - {""}
    assert {name.replace(" ", "") for name in drawn} == {
        name.replace(" ", "") for (name,) in shop.sql("SELECT unnest(items || related) FROM bundles").fetchall()
    }
