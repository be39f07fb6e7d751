import os
from pathlib import Path

import pytest
from click.testing import CliRunner

import basketsql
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


@pytest.fixture(scope="session", autouse=True)
def bytecode_is_kept():
    """Or each command that a test starts would compile the whole package again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COLUMNS", raising=False)


@pytest.fixture
def run():
    """Run the command line in this process; the result has exit_code, stdout and stderr."""
    return lambda *args, **options: CliRunner().invoke(cli, list(map(str, args)), catch_exceptions=False, **options)


@pytest.fixture(scope="session")
def regulars(fixtures, tmp_path_factory):
    """The result of the synthetic shop whose customers come back."""
    with basketsql.mine(fixtures / "regulars.csv", output=tmp_path_factory.mktemp("regulars") / "r.duckdb") as result:
        yield result


def needs_more_than_duckdb(item):
    """Fixtures that depend on the engine ask for a server or for Spark only as they run, so go by the parameter."""
    chosen = item.callspec.params if hasattr(item, "callspec") else {}
    if {"source_on", "company"} & set(item.fixturenames):
        return chosen.get("engine", chosen.get("company")) != "duckdb" or "server" in item.fixturenames
    return bool({"server", "java"} & set(item.fixturenames))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In a parallel run, one worker takes all the tests that start Spark or a server, and one those of a browser.

    Files with slow tests go first, so that no worker is left alone with one at the end.
    """
    for item in items:
        is_remote = item.path.parent.name == "engines" and needs_more_than_duckdb(item)
        if is_remote:
            item.add_marker(pytest.mark.xdist_group("engines"))
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("browsers"))
        if is_remote or {"absent", "dist"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow_files)
