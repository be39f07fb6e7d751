import os
import subprocess
import sys
from pathlib import Path

import pytest

import basketsql

SPILL = """
import basketsql
result = basketsql.open("r.duckdb", memory_limit="60MB", threads=1)
print(result.sql("SELECT count(DISTINCT range) FROM range(5000000)").fetchall(), flush=True)
input()
"""


def mine():
    basketsql.mine([["tea", "jam"], ["tea"]], output="r.duckdb").close()


@pytest.mark.parametrize(
    ("files", "is_old", "stays"),
    [
        (["result.duckdb"], False, False),
        (["lock", "brought.csv"], False, False),
        (["lock"], True, False),
        ([], True, False),
        (["lock"], False, True),
        ([], False, True),
        (["my notes.txt"], True, True),
    ],
)
def test_a_folder_with_no_marker_goes_unless_it_is_starting_or_not_ours(files, is_old, stays):
    folder = Path(".basketsql-abcd1234")
    folder.mkdir()
    for name in files:
        (folder / name).touch()
    if is_old:
        os.utime(folder, (0, 0))
    mine()
    assert folder.exists() == stays


def test_the_spill_of_a_killed_reader_goes_but_not_a_live_ones():
    mine()
    with subprocess.Popen([sys.executable, "-c", SPILL], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"[(5000000,)]\n"
            basketsql.open("r.duckdb").close()
            (spill,) = Path().glob(".spill-*")
        finally:
            process.kill()
    assert spill.exists()
    basketsql.open("r.duckdb").close()
    assert [path.name for path in Path().iterdir()] == ["r.duckdb"]
