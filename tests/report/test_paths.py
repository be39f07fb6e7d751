"""The ways that a reader takes through the page: going back, tapping, typing and printing."""

from datetime import date, timedelta

import pyarrow as pa
import pytest
from playwright.sync_api import expect

import basketsql
from browsing import AS_PRINTED, click_on, column

HUMMUS, PITA = "חומוס", "פיתה"
LEFT_OF = """(paragraph, texts) => texts.map((text) => {
    const range = document.createRange(), at = paragraph.textContent.indexOf(text);
    range.setStart(paragraph.firstChild, at);
    range.setEnd(paragraph.firstChild, at + text.length);
    return range.getBoundingClientRect().left;
})"""


@pytest.fixture(scope="package")
def gappy(tmp_path_factory):
    """The page of a synthetic shop that opened on 20 September, and was shut for all of November.

    Each day has a basket for each of twelve pairs, and December's have a second one with mulled wine.
    """
    days = [day for day in (date(2025, 9, 20) + timedelta(at) for at in range(103)) if day.month != 11]
    pairs = [(HUMMUS, PITA), *((f"left {letter}", f"right {letter}") for letter in "abcdefghijk")]
    baskets = [(day, pair) for day in days for pair in pairs]
    baskets += [(day, ("mulled wine",)) for day in days if day.month == 12 for _ in range(3)]
    lines = [{"order_id": at, "day": day, "item": item} for at, (day, items) in enumerate(baskets) for item in items]
    page = tmp_path_factory.mktemp("gappy") / "r.html"
    basketsql.mine(pa.Table.from_pylist(lines), date="day").report(page, by="date_trunc('month', day)")
    return page.read_bytes()


def go_back(page):
    page.evaluate("history.back()")


def test_back_returns_to_the_sort_the_item_and_the_place(visit, shop):
    page = visit(shop)
    box, matches, every = page.get_by_role("combobox"), page.locator("#matches"), f"{shop.run.rules:,} rules"
    page.locator("th[data-column=support_count] button").click()
    commonest = column(page, "support_count")
    box.fill("gin")
    box.press("Enter")
    link = page.locator("#leads-to > button")
    link.click()
    expect(matches).to_contain_text("with gin under “If”")
    go_back(page)
    expect(matches).to_have_text(every)
    expect(link).to_be_in_viewport()
    expect(box).to_have_value("gin")
    assert column(page, "support_count") == commonest

    page.locator("#leads-to li button").first.click()
    expect(box).to_have_value("tonic water")
    click_on(page, page.locator("#commonest .point").first)
    expect(matches).to_contain_text("with milk")
    go_back(page)
    expect(matches).to_have_text(every)
    expect(page.locator("#commonest + .picked")).to_be_empty()
    go_back(page)
    expect(page.locator("#item-summary strong")).to_have_text("gin")
    page.evaluate("history.go(2)")
    expect(matches).to_contain_text("with milk")


def test_a_comma_in_a_filter(visit, shop):
    page = visit(shop)
    for label, typed, read, condition in (
        ("Min. lift", "2,5", "lift 2.5 or more", "lift >= 2.5"),
        ("Min. value", "1,000", "value 1000 or more", "value >= 1000"),
        ("Min. baskets", "many", "“many” is not a number", "FALSE"),
    ):
        page.get_by_label(label).focus()
        page.keyboard.type(typed)
        rules = len(shop.rules(where=f"lift > 0 AND {condition}").fetchall())
        expect(page.locator("#matches")).to_have_text(f"{rules} of {shop.run.rules:,} rules: {read}")
        page.get_by_role("button", name="Clear filters").click()


def test_a_trend_marks_part_months_keeps_empty_ones_and_answers_a_tap(visit, gappy, browser):
    can_tap = browser.browser_type.name == "chromium"
    page = visit(gappy, width=390, touch=can_tap)
    trend = page.locator("#bundles .trend").first
    expect(trend).to_contain_text("Share of baskets with the set, by month")
    figures = [
        "Sep 2025, part: 11 of 132 baskets, 8.3%",
        "Oct 2025: 31 of 372 baskets, 8.3%",
        "Nov 2025: no baskets at all",
        "Dec 2025: 31 of 465 baskets, 6.7%",
    ]
    for bar, figure in zip(trend.locator("i").all(), figures, strict=True):
        bar.tap() if can_tap else bar.click()
        expect(trend.locator("output")).to_have_text(figure)
    expect(trend.locator(".part")).to_have_count(1)


def test_a_month_and_a_right_to_left_name_read_as_words(visit, gappy):
    page = visit(gappy, width=2400)
    expect(page.locator("#changes h2")).to_have_text("What differs by month")
    expect(page.locator("#changed-items .finding").first).to_contain_text("Only in December 2025")
    page.get_by_role("combobox").fill(HUMMUS)
    sentence = page.locator("#leads-to li p").first
    sentence.evaluate("paragraph => paragraph.style.whiteSpace = 'nowrap'")
    places = sentence.evaluate(LEFT_OF, ["baskets with", HUMMUS, "73 also", PITA, "100%"])
    assert places == sorted(places)


def test_print_unfolds_the_lists_or_says_what_is_folded(visit, gappy):
    page = visit(gappy)
    last, summary = page.locator("#bundles .finding").last, page.locator("#bundles summary")
    page.evaluate(AS_PRINTED)
    expect(last).to_be_hidden()
    expect(summary).to_be_visible()
    assert "not printed" in summary.evaluate("summary => getComputedStyle(summary, '::after').content")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(last).to_be_visible()
    expect(page.locator("main details:not([open])")).to_have_count(0)
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(last).to_be_hidden()


def test_an_item_has_what_replaces_it_and_what_comes_next(visit, regulars):
    page = visit(regulars)
    item, other, together, _, customers, _ = regulars.substitutes().fetchall()[0]
    for asked, shown in ((item, other), (other, item)):
        page.get_by_role("combobox").fill(asked)
        first = page.locator("#replaced-by li").first
        expect(first.get_by_role("button")).to_have_text(shown)
        expect(first).to_contain_text(f"{customers} customers bought both")
        expect(first).to_contain_text(f"only {together} time" if together else "never")
    item, following, customers, *_, days, _ = regulars.next(where="order_matters").fetchall()[0]
    page.get_by_role("combobox").fill(item)
    first = page.locator("#followed-by li").first
    expect(first).to_contain_text(f"{customers} customers bought {following} for the first time")
    expect(first).to_contain_text(f"typically {int(days + 0.5)} days later")
    expect(first.locator(".badge")).to_have_text("In this order")
