import inspect
import json
import re
import tempfile
from pathlib import Path

import click
import pytest

import basketsql
import oracle
from basketsql.analyses import QUESTIONS
from basketsql.cli import cli
from basketsql.options.spelling import for_caller
from basketsql.words import typed

BASKETS = [["tea", "jam"], ["tea", "jam", "jam"], ["tea"], ["egg", "tea"]]


def test_without_output_nothing_is_left_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = basketsql.mine(BASKETS, min_count=2)
    assert list(tmp_path.iterdir()) == []
    assert oracle.stored_itemsets(result) == oracle.itemsets(BASKETS, 2)


def test_mining_again_to_a_file_that_is_open_gives_the_new_result():
    first = basketsql.mine(BASKETS, min_count=2, output="r.duckdb")
    second = basketsql.mine(BASKETS, min_count=1, output="r.duckdb")
    assert oracle.stored_itemsets(first) == oracle.itemsets(BASKETS, 2)
    assert oracle.stored_itemsets(second) == oracle.itemsets(BASKETS, 1)
    assert oracle.stored_itemsets(basketsql.open("r.duckdb")) == oracle.itemsets(BASKETS, 1)
    assert [path.name for path in Path().iterdir()] == ["r.duckdb"]


def test_items_holds_rare_items_and_counts_repeats_once():
    result = basketsql.mine(BASKETS, min_count=3)
    items = result.sql("SELECT item, support_count, support FROM items ORDER BY item").fetchall()
    assert items == [("egg", 1, 0.25), ("jam", 2, 0.5), ("tea", 4, 1.0)]
    assert result.run.lines_repeated == 1
    assert any("In every basket: 'tea'" in note for note in result.run.notes)


def test_no_baskets_leaves_no_key_in_the_file():
    Path("s.csv").write_text("order,item\nSECRET-1,a\nSECRET-1,b\nSECRET-2,a\n")
    basketsql.mine("s.csv", output="r.duckdb", no_baskets=True).close()
    assert b"SECRET" not in Path("r.duckdb").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_suport": 0.1}, "Did you mean 'min_support'"),
        ({"min_support": 0.1, "min_count": 2}, "not both"),
        ({"min_count": 2.5}, "whole number"),
        ({"min_confidence": 50}, "from 0 to 1"),
        ({"plan": "tree", "algorithm": "ais"}, "algorithm='apriori' only"),
        ({"memory_limit": "plenty"}, "such as 500MB"),
        ({"no_rules": True, "then": "tea"}, "`then` is about rules.*no_rules=True"),
        ({"if_": "tea", "then": "TEA"}, "both sides"),
        ({"with_": "tea", "without": "tea"}, "left out"),
    ],
)
def test_wrong_usage(options, message):
    with pytest.raises(basketsql.UsageError, match=message):
        basketsql.mine(BASKETS, **options)


DOCS = Path(__file__).parents[1] / "docs"
ASKED = [question.name for question in QUESTIONS]
VERBS = ["mine", "profile", *ASKED, "report", "publish"]
RESOURCES = {"--memory-limit", "--threads"}
ABOUT_LINES = {"--where", "--value", "--customer", "--no-customer", "--date", "--keep"}


def flags_in(text):
    return set(re.findall(r"(?<![\w-])(?:--[a-z][a-z-]*|-[oq]\b)", text))


def table_under(heading):
    section = (DOCS / "commands.md").read_text().split(f"# {heading}\n")[1].split("\n## ")[0]
    rows = [line for line in section.splitlines() if line.startswith("|")]
    return [re.split(r"(?<!\\)\|", row)[1:-1] for row in rows[2:]]


def listing_options(verb):
    found, commands = set(), ""
    for options, cell, _ in table_under("Listing"):
        if cell.strip() != "the same":
            commands = cell.strip()
        with_all, _, with_last_two = commands.partition("; the last two on")
        if commands.startswith("all but"):
            applies = f"`{verb}`" not in commands
        elif commands == "all that list rows":
            applies = verb in ASKED
        else:
            applies = commands == "all that take a `RESULT`" or f"`{verb}`" in with_all
        if applies:
            found |= flags_in(options)
        elif f"`{verb}`" in with_last_two:
            found |= flags_in(",".join(options.split(",")[-2:]))
    return found


def documented(verb):
    mining = flags_in(" ".join(row[0] for row in table_under("`mine`")))
    reading = flags_in((DOCS / "input.md").read_text()) - mining - {"--sql"}
    if verb == "mine":
        return mining | reading
    if verb == "profile":
        return reading | flags_in(" ".join(row[0] for row in table_under("`mine`") if "`profile`" in row[2]))
    usage = " ".join(row[0] for row in table_under("Commands and Python") if f"`{verb} " in row[0])
    found = listing_options(verb) | flags_in(usage)
    return found | (reading - ABOUT_LINES) if "--baskets" in found else found


def function_for(verb):
    return getattr(basketsql, verb) if verb in ("mine", "profile") else getattr(basketsql.Result, verb)


@pytest.mark.parametrize("verb", VERBS)
def test_a_command_has_the_options_that_the_manual_gives_it(verb):
    options = [option for option in cli.commands[verb].params if isinstance(option, click.Option)]
    spellings = [{*option.opts, *option.secondary_opts} for option in options]
    promised = documented(verb)
    assert promised - set().union(*spellings) == set()
    assert [names for names in spellings if not names & promised] == []


@pytest.mark.parametrize("verb", VERBS)
def test_a_function_has_the_options_that_the_manual_gives_its_command(verb):
    def keywords(flags):
        names = {flag[2:].replace("-", "_") for flag in flags if flag.startswith("--")}
        return {name + "_" if name in ("if", "with", "for") else name for name in names}

    promised = keywords(documented(verb)) - {"format", "quiet", "no_header"}
    if verb not in ("mine", "profile"):
        promised -= keywords(RESOURCES)
    if verb != "explain":
        promised -= {"sql"}
    if verb == "baskets":  # Its command takes these as other names for --with.
        promised -= {"if_", "then"}
    only_in_python = {"self", "source", "path", "item", "items", "also", "on_note", "on_step", "on_level"}
    parameters = set(inspect.signature(function_for(verb)).parameters)
    assert promised - parameters == set()
    assert parameters - promised - only_in_python == set()


@pytest.mark.parametrize("verb", VERBS)
def test_each_parameter_is_typed_and_described(verb):
    function = function_for(verb)
    parameters = [each for name, each in inspect.signature(function).parameters.items() if name != "self"]
    assert [each.name for each in parameters if each.annotation is each.empty] == []
    assert [each.name for each in parameters if f"{each.name}: " not in function.__doc__] == []


@pytest.fixture(scope="module")
def shop(fixtures, tmp_path_factory):
    path = tmp_path_factory.mktemp("api") / "shop.duckdb"
    with basketsql.mine(fixtures / "shop.csv", item="product", min_count=20, max_size=2, output=path) as result:
        yield result


NEEDED = {
    "score": (["--if", "gin", "--then", "limes"], {"if_": "gin", "then": "limes"}),
    "baskets": (["--with", "gin"], {"with_": "gin"}),
    "recommend": (["gin"], {"items": "gin"}),
    "compare": (["--a", "size > 4", "--all"], {"a": "size > 4", "all": True}),
}


@pytest.mark.parametrize("verb", ASKED)
def test_a_question_gives_the_same_rows_in_python_and_as_json(verb, shop, regulars, run):
    shop = regulars if verb in ("next", "substitutes") else shop
    arguments, options = NEEDED.get(verb, ([], {}))
    printed = json.loads(run(verb, shop.path, *arguments, "--format", "json").stdout)
    answer = getattr(shop, verb)(**options)
    if isinstance(answer, basketsql.Evaluation):
        rows = [vars(answer)]
    else:
        rows = [dict(zip(answer.columns, row, strict=True)) for row in answer.fetchall()]
    assert rows
    assert printed == json.loads(json.dumps(rows, default=str))


def in_python(write):
    with pytest.raises(basketsql.UsageError) as raised, for_caller("output"):
        raise basketsql.UsageError(write())
    return str(raised.value)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("--alpha goes with --shortlist.", "`alpha` goes with `shortlist`."),
        ("Give both --if and --then.", "Give both `if_` and `then`."),
        ("Add --layout long, or see --layout above.", "Add layout='long', or see `layout` above."),
        ("Add --header or --no-header.", "Add header=True or header=False."),
        ("Mine without --no-shortlist: it's slow.", "Mine without no_shortlist=True: it's slow."),
        ("Try --min-count 5 (1%) and --min-confidence 0.25.", "Try min_count=5 (1%) and min_confidence=0.25."),
        ("Add --basket COLUMN --item COLUMN if so.", "Add basket=COLUMN, item=COLUMN if so."),
        ("Add --delimiter space --ignore column1.", "Add delimiter='space', ignore='column1'."),
        ("Use --where 'lift > 1' or --to FOLDER/, then.", "Use where='lift > 1' or to='FOLDER/', then."),
        ("The baskets' --date and the items' --label.", "The baskets' `date` and the items' `label`."),
        ("Name it with -o (see --scratch-limit).", "Name it with `output` (see `scratch_limit`)."),
    ],
)
def test_a_message_names_options_as_python_does(written, read):
    assert in_python(lambda: written) == read


@pytest.mark.parametrize(
    "message",
    [
        "There is no item 'tea --with milk' or \"it's --all\".",
        "old--with.csv, exports/--all and --limit.csv are missing.",
        "Run `basketsql rules RESULT --limit 5 -o x.csv`.",
        "Parser Error\nLINE 1: SELECT 1 --limit 5",
        "There is no --such-option.",
    ],
)
def test_what_is_no_option_stays_as_it_is(message):
    assert in_python(lambda: message) == message


@pytest.mark.parametrize("value", ["and", "SKU", "007", "o'k", "\\", "", "a.b", "x --all", "St."])
def test_a_typed_value_is_never_taken_for_prose(value):
    assert in_python(lambda: f"Add {typed('--item', value)} or not.") == f"Add item={value!r} or not."


def test_advice_works_when_pasted_and_the_command_line_keeps_its_own(run):
    Path("s.csv").write_text("member,date,item\nann,2026-01-01,tea\nann,2026-01-01,jam\nann,2026-01-02,tea\n")
    for verb in ("mine", "profile"):
        assert "Add --basket member --basket date for" in run(verb, "s.csv").stderr
    with pytest.raises(basketsql.InputError) as raised:
        basketsql.mine("s.csv")
    advice = re.search("Add (.*) for what was bought on one day", str(raised.value))[1]
    assert advice == "basket=['member', 'date']"
    assert eval(f"basketsql.mine('s.csv', {advice})").run.baskets == 2


def test_report_and_publish_speak_to_each_caller(shop, run):
    assert "--limit is at most" in run("report", shop.path, "--limit", 10**9).stderr
    assert "with --to FILE.duckdb," in run("publish", shop.path).stderr
    with pytest.raises(basketsql.UsageError, match="`limit` is at most"):
        shop.report("r.html", limit=10**9)
    with pytest.raises(basketsql.UsageError, match=r"with to='FILE\.duckdb',"):
        shop.publish(None)


def test_a_question_s_notes_are_respelled_and_stored_ones_are_not(run):
    result, notes = basketsql.mine(BASKETS, min_count=2, output="r.duckdb"), []
    result.rules(with_="egg", on_note=notes.append)
    assert "with with_='egg' and a lower `min_count`." in " ".join(notes)
    assert "with --with egg and a lower --min-count." in run("rules", "r.duckdb", "--with", "egg").stderr
    assert "--without leaves it out" in " ".join(result.run.notes)


def test_a_warning_is_respelled():
    Path("carts.csv").write_text("order,item,quantity\n1,jam,1\n1,egg,1\n1,egg,-1\n")
    with pytest.warns(UserWarning, match="returns='keep' counts them"):
        basketsql.mine(BASKETS, min_count=2).recommend(baskets="carts.csv")


@pytest.mark.parametrize(
    ("verb", "options", "message"),
    [
        ("rules", {"alpha": 7}, "above 0 and below 1"),
        ("rules", {"alpha": 0.1}, "`alpha` goes with `shortlist`"),
        ("shortlist", {"thn": "tea"}, "Did you mean 'then'"),
        ("itemsets", {"limit": -1}, "0 or more"),
        ("rules", {"also": "lfit"}, "Did you mean 'lift'"),
        ("recommend", {"items": "tea", "sheet": 1}, "go with `baskets`"),
    ],
)
def test_wrong_usage_of_a_method(verb, options, message):
    with pytest.raises(basketsql.UsageError, match=message):
        getattr(basketsql.mine(BASKETS), verb)(**options)


def test_what_comes_back_is_of_an_exported_class():
    seen = []
    result, profile = basketsql.mine(BASKETS, on_step=seen.append, on_level=seen.append), basketsql.profile(BASKETS)
    kinds = {type(each) for each in (result, result.run, result.shortlist(), profile, profile.accounting, *seen)}
    assert kinds <= {getattr(basketsql, name) for name in basketsql.__all__}


def test_sql_takes_parameters_and_still_writes_nothing():
    result = basketsql.mine([["o'k", "tea"], ["tea"]])
    assert result.sql("SELECT support_count FROM items WHERE item = ?;", ["o'k"]).fetchall() == [(1,)]
    assert result.sql("SELECT item FROM items WHERE support > $least", {"least": 0.5}).fetchall() == [("tea",)]
    for writing in ("COPY (SELECT ?) TO 'x.csv'", "WITH c AS (COPY (SELECT 1) TO 'x.csv') SELECT ?"):
        with pytest.raises(basketsql.UsageError):
            result.sql(writing, [1])
    assert not Path("x.csv").exists()
