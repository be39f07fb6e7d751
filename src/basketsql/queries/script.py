"""Statements as a script that DuckDB can run and a terminal can show."""

import re
import textwrap
from collections.abc import Sequence

from basketsql.engines.steps import Step
from basketsql.sqltext import description

# A string with backslash escapes, a plain string, or a quoted name.
_QUOTED = r"""\b[eE]'(?:[^'\\]|''|\\.)*'|'(?:[^']|'')*'|"(?:[^"]|"")*\""""
TOKEN = re.compile(rf"{_QUOTED}|\w+|\S", re.DOTALL)


INTRODUCTION = "Run this in a DuckDB client that has the result open, read-only. The last statement gives the rows."


def script_of(steps: Sequence[Step]) -> str:
    """Each statement stands under the name of its file under sql/, and what that says of it."""
    parts = [f"{comment(INTRODUCTION)}\nSET TimeZone = 'UTC';"]
    for step in steps:
        said = description(step.name)
        parts.append(f"{comment(f'{step.name}: {said}' if said else step.name)}\n{printable(step.sql)};")
    return "\n\n".join(parts) + "\n"


def printable(sql: str) -> str:
    """Strings that a terminal would obey or hide become escape strings, which mean the same to DuckDB."""

    def escaped(match: re.Match[str]) -> str:
        token = match[0]
        if token.isprintable() or not token.startswith("'"):
            return spelled_out(token)
        return "e" + spelled_out(token.replace("\\", "\\\\"))

    return "\n".join(map(spelled_out, TOKEN.sub(escaped, sql).split("\n")))


def spelled_out(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else "".join(f"\\x{byte:02x}" for byte in each.encode()) for each in text)


def comment(text: str) -> str:
    return textwrap.fill(spelled_out(text), 110, initial_indent="-- ", subsequent_indent="-- ")
