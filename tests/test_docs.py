"""Runs the sh, python and sql blocks of each page, in order, beside a copy of fixtures/.

A text block right after an sh block is what that printed: each of its lines must be in the output, but for times.
"""

import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import duckdb
import pytest

import basketsql
from basketsql.cli import cli

ROOT = Path(__file__).parents[1]
BLOCK = r"^```(sh|python|sql)\n(.*?)^```(?:\n\n```text\n(.*?)^```)?"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE, INPUT = ROOT / "docs/commands.md", ROOT / "docs/input.md"


def blocks(page):
    return re.findall(BLOCK, page.read_text(encoding="utf-8"), re.M | re.S)


def lines_of(text):
    timeless = re.sub(r"(?m)\d+\.\d s\b| \d+\.\d{3}$", "", text)
    return {" ".join(line.split()) for line in timeless.splitlines()} - {"...", ""}


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run(page, fixtures):
    shutil.copytree(fixtures, "fixtures")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    names = {}
    for language, code, shown in blocks(page):
        if language == "sh":
            done = subprocess.run(["bash", "-eo", "pipefail", "-c", code], env=environment, capture_output=True)
            assert done.returncode == 0, f"{code}\n{done.stderr.decode()}"
            assert lines_of(shown) - lines_of((done.stdout + done.stderr).decode()) == set(), code
        elif language == "python":
            exec(code, names)
        else:
            if not Path("shop.rules.duckdb").exists():
                basketsql.mine("fixtures/shop.csv", basket="order_id", item="product", output=True).close()
            with basketsql.open("shop.rules.duckdb") as result:
                assert result.connection.execute(code).fetchall(), f"no rows from {code}"


@pytest.mark.parametrize("page", [*PAGES, ROOT / "sql/README.md", ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8"))
    assert [target for target, _ in links if not (page.parent / target).exists()] == []
    assert [link for link in links if link[1] and link[1] not in anchors(page.parent / (link[0] or page.name))] == []


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def flags(text):
    return set(re.findall(r"(?<![\w-])--[a-z][\w-]*|(?<=`)-[a-z]\b", text))


def reading_flags():
    """Those of the page on input, but for what it says of `explain`."""
    return flags(re.sub(r"`explain [^`]*`", "", INPUT.read_text(encoding="utf-8")))


def options_of(command):
    """Each option's spellings."""
    return [
        {*option.opts, *option.secondary_opts}
        for option in cli.commands[command].params
        if option.opts[0].startswith("-")
    ]


def taken_by(command):
    return set().union(*options_of(command))


def rows_under(heading):
    """The cells of the first table of the reference that has this heading row."""
    table = re.search(rf"(?m)^{re.escape(heading)}.*\n.*\n((?:\|.*\n)+)", REFERENCE.read_text(encoding="utf-8"))[1]
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in table.splitlines()]


def commands_in(words):
    """Such as "`rules`, `bundles`", "all that list rows" or "all that list rows but `score`"."""
    wanted, _, excepted = words.partition(" but ")
    on_results = {name for name in cli.commands if name not in ("mine", "profile")}
    listing = on_results - {"report", "publish"}
    groups = {"all that take a `RESULT`": on_results, "all that list rows": listing, "all": listing}
    named, left_out = (set(re.findall(r"`([a-z]+)`", part)) for part in (wanted, excepted))
    assert named | left_out <= set(cli.commands) and (named or wanted in groups), f"Which commands are {words!r}?"
    return groups.get(wanted, named) - left_out


def documented():
    """The flags of each command: those in a row that is about it."""
    found = defaultdict(set)
    for usage, _, meaning in rows_under("| Command | Python |"):
        if usage:
            found[usage.strip("`").split()[0]] |= flags(usage + meaning)
    for options, _, meaning in rows_under("| Option | Default |"):
        found["mine"] |= flags(options)
        if "`profile`" in meaning:
            found["profile"] |= flags(options)
    commands = set()
    for options, about, _ in rows_under("| Option | Commands |"):
        first, _, others = about.partition("; the last two on ")
        commands = commands if first == "the same" else commands_in(first)
        for command in commands:
            found[command] |= flags(options)
        for command in commands_in(others) if others else ():
            found[command] |= flags(" ".join(options.split(",")[-2:]))
    return found


@pytest.mark.parametrize("command", cli.commands)
def test_each_option_is_documented_for_its_command(command):
    known, reading = documented()[command], reading_flags()
    if command in ("mine", "profile"):
        known |= reading & taken_by("profile")
    if command == "recommend":  # It reads --baskets by the options of Input.
        known |= reading & (taken_by("profile") - taken_by("rules"))
    assert sorted(max(names, key=len) for names in options_of(command) if not names & known) == []


def test_each_documented_option_is_in_the_product():
    found = documented()
    assert set(found) == set(cli.commands)
    assert [(command, flag) for command in found for flag in sorted(found[command] - taken_by(command))] == []
    assert reading_flags() - taken_by("mine") == set()
    assert flags(REFERENCE.read_text(encoding="utf-8")) - set().union(*map(taken_by, cli.commands)) <= {"--help"}


def test_the_shop_fixture_comes_from_its_generator(fixtures):
    made = subprocess.run([sys.executable, fixtures / "make_shop.py"], capture_output=True, check=True).stdout
    assert made == (fixtures / "shop.csv").read_bytes()


def test_the_tables_of_the_worked_example_are_those_that_the_steps_make():
    page = ROOT / "sql/README.md"
    test_examples_run(page, ROOT / "fixtures")
    replayed = duckdb.connect()
    replayed.execute(Path("five.sql").read_text(encoding="utf-8"))
    replayed.execute("ATTACH 'five.rules.duckdb' AS stored (READ_ONLY); CREATE VIEW rules AS FROM stored.rules")
    tables = re.findall(r"(?m)^`([\w.]+)`\n\n((?:\|.*\n)+)", page.read_text(encoding="utf-8"))
    assert len(tables) == 8
    for name, table in tables:
        heading, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        columns = [f"{'list_sort' * (column == 'items')}({column})::VARCHAR" for column in heading if column != "is"]
        found = replayed.sql(f"SELECT {', '.join(columns)} FROM {name}").fetchall()
        assert sorted(found) == sorted(tuple(row[: len(columns)]) for row in rows), name
