import html
import re

import basketsql


def cells(page):
    rows = re.findall(r"(?s)<tr>(.*?)</tr>", page)
    return [
        [html.unescape(re.sub("<[^>]*>", "", cell)) for cell in re.findall(r"<t[hd] .*</t[hd]>", row)] for row in rows
    ]


def as_lines(rows):
    return [" ".join(" ".join(row).split()) for row in rows]


def printed(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_a_result_shows_what_mine_ends_on(run, fixtures):
    ending = run("mine", fixtures / "shop.csv", "--item", "product", "--fee", "gin").stdout
    page = basketsql.open("shop.rules.duckdb")._repr_html_()
    rows = as_lines(cells(page))
    assert rows[0].startswith("bundle items") and len(rows) > 3 and set(rows) <= set(printed(ending))
    assert "gin" not in " ".join(rows) and "Fees, left out of the findings: gin" in page


def test_rules_that_could_be_chance_say_so_and_names_stay_text():
    page = basketsql.mine([["<b>egg</b>", "tea"]] * 2)._repr_html_()
    assert "They could be chance" in page and "<b>" not in page
    assert ["<b>egg</b>", "tea", "2"] in [row[:3] for row in cells(page)]


def test_show_displays_a_listing_as_the_command_line_does(run, fixtures, capsys):
    result = basketsql.mine(fixtures / "shop.csv", item="product", output="r.duckdb")
    for rows, command in (
        (result.rules(then="milk", limit=3), ["rules", "--then", "milk", "--limit", 3]),
        (result.shortlist(), ["rules", "--shortlist"]),
        (result.recommend("gin"), ["recommend", "gin"]),
    ):
        table = as_lines(cells(result.show(rows)._repr_html_()))
        assert len(table) > 3 and set(table) <= set(printed(capsys.readouterr().out))
        assert set(table) <= set(printed(run(command[0], "r.duckdb", *command[1:]).stdout))


def test_show_displays_any_other_rows():
    result = basketsql.mine([["jam", "tea"]] * 3 + [["tea"]])
    rows = result.rules().filter("confidence < 1").select("antecedent, confidence")
    assert cells(result.show(rows)._repr_html_()) == [["antecedent", "confidence"], ["tea", "75.0%"]]


def test_sets_of_items_in_a_frame_are_keys():
    result = basketsql.mine([["egg", "jam", "tea"]] * 2)
    rules = result.frame(result.rules())
    sizes = rules.groupby("antecedent").size()
    assert (sizes[("egg",)], sizes[("egg", "jam")], len(sizes)) == (3, 1, 6)
    assert len(rules.merge(result.frame(result.itemsets()), left_on="consequent", right_on="items")) == 12
