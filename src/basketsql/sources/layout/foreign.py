"""The formats of other mining tools. They look like baskets, but their declarations and weights are no items."""

import re
from collections.abc import Sequence

from basketsql.errors import InputError

_ORANGE_TYPE = r"[dcst]|discrete|continuous|string|text|time|basket"
_ORANGE_FLAG = r"|[cmiw]|class|meta|ignore|weight|\w+=\S*"


def refuse_foreign(name: str, lines: list[str], ignored: Sequence[str] = ()) -> None:
    filled = [line.strip() for line in lines if line.strip() and not line.startswith(("%", "#"))]
    if any(re.match(r"(?i)@(relation|attribute)\s", line) for line in filled[:3]):
        raise InputError(f"{name} is an ARFF file, which is not read. Save it from Weka as CSV, and mine that.")
    weighted = r"\d+( \d+)*:[\d.]+:[\d.]+( [\d.]+)*|(\d+ |-1 )+-2"
    is_weighted = any(" " in line for line in filled) and all(re.fullmatch(weighted, line) for line in filled)
    if is_weighted or any(re.match("@(CONVERTED_FROM|ITEM=)", line) for line in filled[:3]):
        raise InputError(
            f"{name} is in a format of SPMF that has more than items. Remove the lines that begin with @, each line's "
            "end from its first colon, and any -1 and -2, so that a line is only a basket's items."
        )
    events = [line.split() for line in filled[:-1]]
    if len({len(event) for event in events}) > 1 and all(_is_event(event) for event in events) and not ignored:
        raise InputError(
            f"{name} is in cSPADE's format for sequences: a sequence, a time and a count come before the items. To "
            "mine each line as a basket, add --layout basket --delimiter space --ignore column1 --ignore column2 "
            "--ignore column3."
        )
    if len(lines) > 3 and "\t" in lines[1]:
        types, flags = ([cell.strip() for cell in line.split("\t")] for line in lines[1:3])
        typed = sum(re.fullmatch(_ORANGE_TYPE, cell) is not None for cell in types)
        if 2 * typed > len(types) and all(re.fullmatch(_ORANGE_FLAG, cell) for cell in flags) and "" in flags:
            raise InputError(f"{name} is an Orange table. Remove lines 2 and 3, which hold its types and flags.")


def _is_event(cells: list[str]) -> bool:
    return len(cells) > 3 and cells[0].isdecimal() and cells[1].isdecimal() and cells[2] == str(len(cells) - 3)
