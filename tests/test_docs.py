"""Runs the sh, python and sql blocks of each page, in order, beside a copy of fixtures/.

A text block right after an sh block is what that printed: each of its lines must be in the output, but for times.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import basketsql
from basketsql.cli import cli

ROOT = Path(__file__).parents[1]
BLOCK = r"^```(sh|python|sql)\n(.*?)^```(?:\n\n```text\n(.*?)^```)?"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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


@pytest.mark.parametrize("page", [*PAGES, ROOT / "sql/README.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_names_every_option():
    reference = (ROOT / "docs/commands.md").read_text(encoding="utf-8") + (ROOT / "docs/input.md").read_text("utf-8")
    options = {name for command in cli.commands.values() for option in command.params for name in option.opts}
    assert {name for name in options if name.startswith("--")} - set(re.findall(r"--[\w-]+", reference)) == set()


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
