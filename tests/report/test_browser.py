import csv
from itertools import combinations

import pytest
from playwright.sync_api import expect

import basketsql
from basketsql.report.rendering import percent, times
from browsing import click_on, column, downloaded

PUNCTUATION = {"tea's; DROP TABLE items; --", 'jam, 12" $size', "=1+1", "<b>egg</b>"}


def count(result, condition):
    return result.sql(f"SELECT count(*) FROM rules WHERE {condition}").fetchall()[0][0]


def test_search_answers_in_both_directions_by_keyboard(visit, shop):
    page = visit(shop)
    box = page.get_by_role("combobox")
    box.fill("CÓFF")
    assert page.locator("[role=option] bdi").all_text_contents() == ["coffee", "coffee filters"]
    box.press("ArrowDown")
    box.press("Enter")
    expect(box).to_have_value("coffee filters")
    for panel, (_, _, both, baskets, *_) in zip(
        ("#leads-to", "#comes-from"), shop.score("coffee filters", "coffee").fetchall(), strict=True
    ):
        first = page.locator(f"{panel} li").first
        assert first.get_by_role("button").all_text_contents() == ["coffee"]
        expect(first).to_contain_text(f"Of the {baskets} baskets with")
        expect(first).to_contain_text(f", {both} also had")
    page.locator("#leads-to > button").press("Enter")
    expect(page.locator("#matches")).to_contain_text(f"""{count(shop, "'coffee filters' IN antecedent")} of""")
    box.fill("p101")
    expect(page.locator("#item-summary")).to_contain_text("sourdough (P101)")
    box.fill("caviar")
    expect(page.locator("#item-summary")).to_contain_text("No item on this page matches")


def test_sort_filter_and_download(visit, shop):
    page = visit(shop)
    assert column(page, "lift")[:5] == [times(lift) for (lift,) in shop.shortlist().rules.select("lift").fetchall()[:5]]
    counts = [f"{count:,}" for (count,) in shop.sql("SELECT support_count FROM rules ORDER BY 1 DESC").fetchall()]
    heading = page.locator("th[data-column=support_count] button")
    heading.press("Enter")
    assert column(page, "support_count") == counts[:20]
    page.get_by_role("button", name="Next", exact=True).click()
    assert column(page, "support_count") == counts[20:40]
    heading.click()
    assert column(page, "support_count") == counts[::-1][:20]

    page.get_by_label("Item name has").fill("spag")
    page.get_by_label("Min. baskets").fill("20")
    page.get_by_label("Min. confidence").fill("25")
    page.get_by_label("Min. lift").fill("1.1")
    expected = shop.rules(with_="spaghetti", where="support_count >= 20 AND confidence >= 0.25 AND lift >= 1.1")
    rows = [
        (row["antecedent"].split(", "), row["consequent"].split(", "), *(float(row[c]) for c in expected.columns[2:]))
        for row in downloaded(page)
    ]
    assert len(rows) > 20
    for row, wanted in zip(sorted(rows), sorted(expected.fetchall()), strict=True):
        assert row[:2] == wanted[:2] and row[2:] == pytest.approx(wanted[2:], rel=1e-12)
    assert column(page, "confidence") == [percent(row[6]) for row in rows[:20]]
    expect(page.locator("#scatter .trace").last.locator(".point")).to_have_count(len(rows))

    page.get_by_label("Min. lift").press("ControlOrMeta+a")
    page.keyboard.type("1000")
    expect(page.locator("#page")).to_have_text("No rule passes these filters.")
    expect(page.locator("#scatter .trace")).to_have_count(1)
    page.get_by_role("button", name="Clear filters").click()
    page.get_by_label("Shortlist only").check()
    assert len(column(page, "lift")) == shop.shortlist().kept


def test_a_click_on_each_chart_narrows_the_table(visit, shop):
    page = visit(shop)
    matches = page.locator("#matches")
    click_on(page, page.locator("#scatter .point").last)
    (strongest,) = shop.rules(limit=1).select("lift").fetchall()
    expect(matches).to_contain_text("at the chosen dot")
    assert times(strongest[0]) in column(page, "lift")
    expect(page.locator("#scatter + .picked")).to_contain_text("also had")

    for item, shape in (
        ("milk", page.locator("#commonest .point").first),
        ("gin", page.locator("#network .annotation-text").get_by_text("gin", exact=True)),
    ):
        page.mouse.move(0, 0)
        expect(page.locator(".hovertext")).to_have_count(0)
        page.wait_for_timeout(500)  # Two clicks in quick succession would be a double click.
        click_on(page, shape)
        rules = count(shop, f"'{item}' IN antecedent || consequent")
        expect(matches).to_have_text(f"{rules} of {shop.run.rules:,} rules: with {item}")


def test_punctuation_is_text_everywhere(visit, fixtures):
    with basketsql.mine(fixtures / "cases" / "punctuation.csv", min_count=1) as result:
        page = visit(result)
        result.export(result.rules(), "rules.csv")
    assert set(page.locator("#commonest .ytick text").all_text_contents()) == PUNCTUATION
    assert {"<b>egg</b>", 'jam, 12" $size'} <= set(column(page, "antecedent"))
    page.get_by_role("combobox").fill("<b>")
    expect(page.locator("#item-summary strong")).to_have_text("<b>egg</b>")
    page.get_by_role("combobox").press("Escape")
    click_on(page, page.locator("#commonest .point").last)
    expect(page.locator(".hovertext")).to_contain_text("<b>egg</b> is in 3 baskets")
    page.get_by_role("button", name="Clear filters").click()
    with open("rules.csv", encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        exported = [(row["antecedent"], row["consequent"]) for row in csv.DictReader(file)]
    assert [(row["antecedent"], row["consequent"]) for row in downloaded(page)] == exported
    assert ("'=1+1", "<b>egg</b>") in exported


def test_markup_in_names_is_never_obeyed(visit):
    names = ["</script><h6>", "<a href=x>y</a>", "<img src=x>", "&amp; %{x}", "$$x$$ {{7}}", "<!--<script>"]
    with basketsql.mine([names[:2], names[2:4], names[4:]] * 40) as result:
        page = visit(result)
    expect(page.locator("h6, img, svg a")).to_have_count(0)
    for labels in ("#network .annotation-text", "#commonest .ytick text", ".finding h3 bdi"):
        shown = {text.replace(" ", "") for text in page.locator(labels).all_text_contents()} - {""}
        assert shown == {name.replace(" ", "") for name in names}


def test_a_phone(visit, shop):
    page = visit(shop, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    boxes = [label.bounding_box() for label in page.locator("#network .annotation-text:not(:empty)").all()]
    assert len(boxes) >= 10
    for a, b in combinations(boxes, 2):
        assert any(
            a[at] + a[size] <= b[at] or b[at] + b[size] <= a[at] for at, size in (("x", "width"), ("y", "height"))
        )


def test_the_shortlist_shows_without_scripts(visit, shop):
    page = visit(shop, scripts=False)
    expect(page.locator(".finding").first).to_be_visible()
    expect(page.locator("#rules")).to_be_hidden()


def test_a_page_with_no_rules_shows_the_commonest_items(visit, fixtures):
    with basketsql.mine(fixtures / "market.csv", min_count=4) as result:
        expect(visit(result).locator("#commonest .point")).to_have_count(3)  # The others are too rare to be named.
