import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from basketsql.cli import cli

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def absent():
    """Call with a reason when something that a test needs is missing: a skip, but a failure in CI."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def data(absent):
    folder = Path(os.environ.get("BASKETSQL_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        absent(f"the public data sets are not in {folder}; set BASKETSQL_DATA")
    return folder


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "fixtures"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COLUMNS", raising=False)


@pytest.fixture
def run():
    """Run the command line in this process; the result has exit_code, stdout and stderr."""
    return lambda *args, **options: CliRunner().invoke(cli, list(map(str, args)), catch_exceptions=False, **options)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In a parallel run, one worker takes all the tests that start Spark or a server."""
    for item in items:
        if item.path.parent.name == "engines":
            item.add_marker(pytest.mark.xdist_group("engines"))
        if item.path.parent.name == "engines" or "absent" in item.fixturenames or "dist" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
