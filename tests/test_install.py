"""Installed outside the checkout, it mines, evaluates and reports."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

pytestmark = pytest.mark.xdist_group("install")  # One worker builds the packages.


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    call(sys.executable, "-m", "build", "--sdist", "--wheel", "--outdir", folder, ROOT)
    return folder


def test_the_wheel_in_a_new_environment_with_only_its_own_dependencies(dist, fixtures):
    call(sys.executable, "-m", "venv", "--without-pip", "new")
    call(sys.executable, "-m", "pip", "--python", "new", "install", "--no-compile", *dist.glob("*.whl"))
    assert "Diaper" in call("new/bin/basketsql", "mine", fixtures / "market.csv")
    call("new/bin/basketsql", "mine", fixtures / "shop.csv", "--item", "product")
    assert "beat the best-sellers" in call("new/bin/basketsql", "evaluate", "shop.rules.duckdb")
    call("new/bin/basketsql", "report", "market.rules.duckdb", "-o", "report.html")
    call("new/bin/basketsql", "rules", "market.rules.duckdb", "-o", "rules.xlsx")
    assert "Diaper" in Path("report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", ["source distribution", "git"])
def test_other_ways_to_install(dist, fixtures, absent, kind):
    if kind == "git" and not (ROOT / ".git").exists():
        absent("this is no git checkout")
    package = f"git+{ROOT.as_uri()}" if kind == "git" else next(dist.glob("*.tar.gz"))
    call(sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site", package)
    script = """
import basketsql, sys
result = basketsql.mine(sys.argv[1], item="product")
result.report("report.html")
print(result.evaluate().verdict, basketsql.sqltext.SQL_FOLDER)"""
    output = call(sys.executable, "-c", script, fixtures / "shop.csv", env=os.environ | {"PYTHONPATH": "site"})
    assert "beat the best-sellers" in output and str(Path("site/basketsql/sql").absolute()) in output
    assert "tonic water" in Path("report.html").read_text(encoding="utf-8")
