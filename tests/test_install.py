"""Installed outside the checkout, it mines, answers each question and reports."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from basketsql.analyses import QUESTIONS

ROOT = Path(__file__).parents[1]

ASKED = {
    "score": ["--if", "gin", "--then", "tonic water"],
    "baskets": ["--with", "gin"],
    "recommend": ["gin"],
    "compare": ["--by", "month(order_date)"],
}

pytestmark = pytest.mark.xdist_group("install")  # One worker builds the packages.


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    call(sys.executable, "-m", "build", "--outdir", folder, ROOT)  # The wheel is built from the source distribution.
    return folder


def use(command, fixtures, **options):
    assert "tonic water" in call(*command, "mine", fixtures / "shop.csv", "--item", "product", **options)
    answers = {
        each.name: call(*command, each.name, "shop.rules.duckdb", *ASKED.get(each.name, ()), **options)
        for each in QUESTIONS
    }
    assert all(answers.values()) and "beat the best-sellers" in answers["evaluate"]
    call(*command, "report", "shop.rules.duckdb", "-o", "report.html", **options)
    assert "tonic water" in Path("report.html").read_text(encoding="utf-8")


def test_the_wheel_in_a_new_environment_with_only_its_own_dependencies(dist, fixtures):
    call(sys.executable, "-m", "venv", "--without-pip", "new")
    call(sys.executable, "-m", "pip", "--python", "new", "install", "--no-compile", *dist.glob("*.whl"))
    use(["new/bin/basketsql"], fixtures)
    call("new/bin/basketsql", "rules", "shop.rules.duckdb", "-o", "rules.xlsx")


def test_a_git_url(fixtures, absent):
    if not (ROOT / ".git").exists():
        absent("this is no git checkout")
    package = f"git+{ROOT.as_uri()}"
    call(sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site", package)
    installed = {"env": os.environ | {"PYTHONPATH": "site"}}
    folder = call(sys.executable, "-c", "import basketsql; print(basketsql.sqltext.SQL_FOLDER)", **installed)
    assert folder.strip() == str(Path("site/basketsql/sql").absolute())
    use([sys.executable, "-m", "basketsql"], fixtures, **installed)
