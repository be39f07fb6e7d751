"""Each file under fixtures/cases stands for a kind of awkward input."""

import json
import re
from pathlib import Path

import pytest

from basketsql.errors import InputError

FOLDER = Path(__file__).parents[2] / "fixtures" / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


def options(args):
    pairs = list(zip(args[::2], args[1::2], strict=True))
    return {name[2:]: text for name, text in pairs} | {"basket": [t for n, t in pairs if n == "--basket"]}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_case(read, case):
    if "error" in case:
        expected = re.sub(r"--(\w+)", r"\1=", case["error"])  # The cases use the command line's spelling.
        with pytest.raises(InputError, match="(?i)" + expected):
            read(FOLDER / case["file"], **options(case["args"]))
    else:
        assert read(FOLDER / case["file"], **options(case["args"])).baskets == sorted(case["baskets"])


def test_dropped_lines_are_counted_by_reason(read):
    counts = read(FOLDER / "missing_values.csv").loaded.accounting
    assert (counts.lines_read, counts.lines_used, counts.dropped) == (21, 18, {"no key": 1, "no item": 2})


def test_receipts_that_repeat_across_stores_are_not_merged_on_a_guess(read):
    with pytest.raises(InputError, match=r"basket=\['store', 'receipt'\]"):
        read(FOLDER / "two_column_key.csv")
    assert "more than one store" in read(FOLDER / "two_column_key.csv", basket="receipt").notes
