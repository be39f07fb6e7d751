"""Messages are written in the command line's spelling. This names their options as a Python caller would."""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from basketsql.errors import BasketsqlError, EngineError
from basketsql.words import TYPED

DECLARED: dict[str, Any] = {}
"""Each `Option` by its flag. They enter themselves."""

_ON_COMMAND_LINE = ContextVar("on_command_line", default=False)

# Text in quotes or backticks, a set of items, and an engine's echo of some SQL.
_KEPT = r"""(?<!\w)(?:'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*")|`[^`\n]*`|\{[^{}\n]*\}|LINE \d+:.*"""
_START, _END = r"(?<![^\s(])", r"(?![\w/-]|\.\w)"
_QUOTED = r"""'[^']*'(?:"'"'[^']*')*"""
_NUMBER = r"\d+(?:\.\d+)?(?:e-\d+)?"
_PLACEHOLDER = r"[A-Z]+"
# Examples that can't be a word of the sentence: FOLDER/, FILE.duckdb, cp1251, shift_jis, a,b and postgresql://...
_EXAMPLE = r"[A-Z]+(?:/|\.[a-z]+)|[a-z]+(?:\d+|[_,][a-z]+|://\.\.\.)"


@contextmanager
def for_command_line() -> Iterator[None]:
    """Within it, messages stay as they were written."""
    token = _ON_COMMAND_LINE.set(True)
    try:
        yield
    finally:
        _ON_COMMAND_LINE.reset(token)


@contextmanager
def for_caller(output: str = "result.export") -> Iterator[None]:
    """Around a call of the API, to respell its errors. `output` is what it has in place of -o."""
    token = TYPED.set(set())
    try:
        yield
    except BasketsqlError as error:
        if not isinstance(error, EngineError):  # Those are in the engine's words.
            error.args = (respelled(str(error), output),)
        raise
    finally:
        TYPED.reset(token)


def is_on_command_line() -> bool:
    return _ON_COMMAND_LINE.get()


def respelled(message: str, output: str = "result.export") -> str:
    if is_on_command_line():
        return message
    setting = "|".join(_setting(flag) for flag in [*DECLARED, "--no-header"] if flag in message) or "(?!)"
    pattern = rf"{_KEPT}|{_START}(?:(?P<settings>(?:{setting})(?: (?:{setting}))*)|(?P<output>-o{_END}(?: FILE)?))"

    def replacement(found: re.Match[str]) -> str:
        if found["settings"]:
            return _keywords(re.findall(setting, found["settings"]))
        return f"`{output}`" if found["output"] else found[0]

    return re.sub(pattern, replacement, message)


def _setting(flag: str) -> str:
    """A pattern for a flag, with its value if one follows."""
    option = DECLARED.get(flag)
    if not option or not option.metavar:
        return flag + _END
    words = [shlex.quote(value) for name, value in TYPED.get(()) if name == flag]
    words += [*option.metavar.strip("[]").split("|"), *option.words]
    values = [*map(re.escape, sorted(words, key=len, reverse=True)), _EXAMPLE, _PLACEHOLDER, _NUMBER]
    return rf"{flag}{_END}(?: (?:{_QUOTED}|(?:{'|'.join(values)}){_END}))?"


def _keywords(settings: list[str]) -> str:
    """Flags that stand side by side, as the arguments of a call."""
    given: dict[str, list[str]] = {}
    for setting in settings:
        flag, _, value = setting.partition(" ")
        given.setdefault(flag, []).extend([_literal(flag, value)] if value else [])
    return ", ".join(_keyword(flag, values) for flag, values in given.items())


def _keyword(flag: str, values: list[str]) -> str:
    if flag in ("--header", "--no-header"):
        return f"header={flag == '--header'}"
    name = DECLARED[flag].name
    if not values:
        return f"{name}=True" if flag.startswith("--no-") else f"`{name}`"
    return f"{name}={values[0]}" if len(values) == 1 else f"{name}=[{', '.join(values)}]"


def _literal(flag: str, value: str) -> str:
    if (flag, value) not in TYPED.get(()) and re.fullmatch(f"{_NUMBER}|{_PLACEHOLDER}", value):
        return value
    return repr(shlex.split(value)[0])
