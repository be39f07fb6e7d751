"""DuckDB's regular expressions, in the plain terms on which PostgreSQL and Java agree."""

import re

_SETS = {"d": "0-9", "w": "0-9A-Za-z_", "s": "\t\n\f\r "}
_WORD = f"[{_SETS['w']}]"
_ESCAPES = {
    **{letter: f"[{members}]" for letter, members in _SETS.items()},
    **{letter.upper(): f"[^{members}]" for letter, members in _SETS.items()},
    "b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    "B": f"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD}))",
    "t": "\t",
    "n": "\n",
    "r": "\r",
}
_TOKEN = re.compile(r"(?s)\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?:|\(\?.|(?:[*+?]|\{\d\d?(?:,\d?\d?)?\})\??|\\.|.")
_MEMBER = re.compile(r"(?s)(\\.|.)(?:-(\\.|.))?")


class Unportable(Exception):
    """It holds the part that has no translation."""


def portable(pattern: str, ignores_case: bool, end: str) -> str:
    """`end` is how the engine spells the very end of the text."""
    ignores_case |= pattern.startswith("(?i)")

    def translated(token: str) -> str:
        if len(token) > 2 and token[0] == "[":
            return _set(token, ignores_case)
        if token in ("(", "(?:", ")", "|", "^") or re.fullmatch(r"([*+?]|\{.+\})\??", token):
            return token
        if token[0] == "\\" and token[1:] in _ESCAPES:
            return _ESCAPES[token[1:]]
        return {".": "[^\n]", "$": end}.get(token) or _set(f"[{_escaped(_letter(token))}]", ignores_case)

    return "".join(map(translated, _TOKEN.findall(pattern.removeprefix("(?i)"))))


def _set(token: str, ignores_case: bool) -> str:
    if "[:" in token[1:]:
        raise Unportable(token)
    members = ""
    negation = "^" if token.startswith("[^") else ""
    for low, high in _MEMBER.findall(token[1 + len(negation) : -1]):
        if low[0] == "\\" and low[1] in _SETS and not high:
            members += _SETS[low[1]]
            continue
        first, last = _letter(low), _letter(high or low)
        letters = map(chr, range(ord(first), ord(last) + 1)) if ignores_case else ()
        twins = {twin for letter in letters for twin in (letter.lower(), letter.upper()) if len(twin) == 1}
        members += f"{_escaped(first)}-{_escaped(last)}" if high else _escaped(first)
        members += "".join(map(_escaped, sorted(twins)))
    return f"[{negation}{members}]"


def _letter(token: str) -> str:
    if len(token) > 1 and (token[0] != "\\" or token[1].isalnum()):
        raise Unportable(token)
    return token[-1]


def _escaped(letter: str) -> str:
    return "\\" + letter if letter.isascii() and not letter.isalnum() else letter
