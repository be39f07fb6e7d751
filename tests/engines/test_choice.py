"""What is refused before any engine starts."""

from pathlib import Path, PureWindowsPath

import pytest

import basketsql
from basketsql.engines.urls import is_url, spark_url, sqlite_url

NOWHERE = "postgresql://%2Fno-such-folder/db"
"""The path of a socket that does not exist."""


@pytest.mark.parametrize("engine", ["spark", NOWHERE])
@pytest.mark.parametrize(
    "option",
    [
        ["--algorithm", "fp-growth"],
        ["--algorithm", "apriori-tid"],
        ["--plan", "tree"],
        ["--memory-limit", "1GB"],
        ["--threads", "2"],
        ["--scratch-limit", "1GB"],
        ["--value", "price"],
        ["--lookup", "products.csv", "--on", "sku"],
    ],
    ids=" ".join,
)
def test_an_option_that_an_engine_cannot_honour_is_refused_by_name(run, engine, option):
    refused = run("mine", "--engine", engine, "--table", "lines", *option)
    assert refused.exit_code == 2
    assert option[0] in refused.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--engine", "analyst:hunter2", "--table", "t"], "--engine is duckdb, spark or"),
        (["--engine", "password=hunter2", "--table", "t"], "malformed"),
        (["host=/no-such-folder", "password=hunter2"], "can't be combined"),
        (["--engine", "spark"], "--table NAME or --query SQL"),
        ([NOWHERE], "--table NAME or --query SQL"),
        (["--engine", NOWHERE, "lines.csv"], "in place of a source"),
        (["--engine", NOWHERE, "--table", "t", "--scratch", "elsewhere"], "--scratch does not apply to PostgreSQL"),
        ([NOWHERE, "lines.csv"], "can't be combined"),
        (["--engine", "spark", "-"], "--engine spark reads"),
        (["-", "--scratch", "dbfs:/Volumes/tmp"], "only with --engine spark"),
        (["dbfs:/Volumes/sales"], "is read with --engine spark"),
        ([], "Name a source"),
    ],
)
def test_wrong_usage(run, arguments, message):
    refused = run("mine", *arguments)
    assert refused.exit_code == 2
    assert message in refused.stderr
    assert "hunter2" not in refused.output


@pytest.mark.parametrize("source", ["host=web1", "host=web1/lines.csv", "host=*/lines.csv"])
def test_the_folder_of_a_partition_is_no_address(source):
    Path("host=web1").mkdir()
    Path("host=web1/lines.csv").write_text("basket,item\n1,tea\n1,jam\n2,tea\n")
    assert basketsql.mine(source, basket="basket", item="item").run.baskets == 2


def test_paths_of_windows_as_urls():
    assert spark_url(PureWindowsPath(r"C:\my sales\5% #[1].csv")) == "file:///C:/my sales/5% #[1].csv"
    assert sqlite_url(PureWindowsPath(r"C:\my sales\#1.db")) == "file:///C:/my%20sales/%231.db"
    assert sqlite_url(PureWindowsPath(r"\\office\share\till.db")) == "file:////office/share/till.db"
    assert [is_url(place) for place in ("C:/tmp", "dbfs:/Volumes/tmp", "s3a://bucket")] == [False, True, True]


def test_an_address_in_place_of_a_result_is_not_repeated(run):
    refused = run("rules", "host=/no-such-folder password=hunter2")
    assert (refused.exit_code, "hunter2" in refused.output) == (1, False)
