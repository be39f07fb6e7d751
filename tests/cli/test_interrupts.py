"""Ctrl-C at awkward moments, each made certain by a change to the process before `main` runs."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

import basketsql

AFTER_RENAMING = """
rename = pathlib.Path.replace
pathlib.Path.replace = lambda *paths: (rename(*paths), signal.raise_signal(signal.SIGINT))
"""
AS_AN_IMPORT_ERROR = """
def failing(*arguments, **options):
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        raise ImportError("initialization failed")
basketsql.profile = failing
"""
# As in a call that never comes back to Python: the handler there has no effect.
STUCK = """
def stuck(*arguments, **options):
    signal.signal(signal.SIGINT, lambda *arguments: None)
    print("stuck", flush=True)
    time.sleep(600)
basketsql.profile = stuck
"""


def start(change, *arguments):
    heed = "signal.signal(signal.SIGINT, signal.default_int_handler)"
    code = f"import atexit, pathlib, signal, time, basketsql.cli\n{heed}\n{change}\nbasketsql.cli.main()"
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_after_a_file_is_replaced_it_says_so(fixtures):
    mining = ["mine", fixtures / "letters.csv", "--min-count", "2"]
    for command, file in ((mining, "r.duckdb"), (["itemsets", "r.duckdb"], "i.csv")):
        process = start(AFTER_RENAMING, *command, "-o", file)
        assert (
            process.communicate()[1] == f"Interrupted. {Path(file).resolve()} was already written, and is complete.\n"
        )
        assert process.returncode == 130
    assert basketsql.open("r.duckdb").run.itemsets == len(Path("i.csv").read_bytes().splitlines()) - 1 == 9


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("atexit.register(signal.raise_signal, signal.SIGINT)", ""),
        ("import gc; gc.freeze = lambda: signal.raise_signal(signal.SIGINT)", ""),
        (AS_AN_IMPORT_ERROR, "Interrupted. Nothing was changed.\n"),
    ],
    ids=["at exit", "after the command", "in a library"],
)
def test_there_is_no_traceback(fixtures, change, said):
    process = start(change, "profile", fixtures / "letters.csv")
    assert process.communicate()[1] == said
    assert process.returncode in (130, -signal.SIGINT)


def test_a_second_one_ends_a_process_that_is_stuck():
    with start(STUCK, "profile", "lines.csv") as process:
        try:
            assert process.stdout.readline() == "stuck\n"
            process.send_signal(signal.SIGINT)
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.5)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()
