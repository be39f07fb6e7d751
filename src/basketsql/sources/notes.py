"""What loading has to tell the user. A result that is meant for passing on gets it without the private parts."""

import re

from basketsql.words import counted

_OPEN, _CLOSE = "\ue000", "\ue001"


class Notes(list[str]):
    skipped = 0
    """Rows below a header that are no data."""

    def skip(self, rows: int, noun: str, detail: str = "") -> None:
        self.skipped += rows
        self.append(f"Skipped {counted(rows, noun)}{detail}.")

    def told(self, is_shared: bool = False) -> list[str]:
        return list(dict.fromkeys(told(note, is_shared) for note in self))


def private(words: str) -> str:
    """A part of a note that quotes the source, and that the note can do without."""
    return _OPEN + words.replace(_CLOSE, "") + _CLOSE


def told(note: str, is_shared: bool = False) -> str:
    return re.sub(f"(?s){_OPEN}(.*?){_CLOSE}", "" if is_shared else r"\1", note)
