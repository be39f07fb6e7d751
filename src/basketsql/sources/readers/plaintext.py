"""Gets at a file's text, whatever its compression and encoding, as a file that DuckDB can read."""

import glob
import gzip
import io
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from basketsql.engines.steps import Local
from basketsql.errors import EngineError, InputError, UsageError
from basketsql.sources.parts import unreadable
from basketsql.sqltext import query, render

DETECTED_BYTES = 100_000_000
"""Detection holds a file in memory, so a larger one is UTF-8 unless --encoding says otherwise."""


@dataclass(frozen=True)
class PlainText:
    """A UTF-8 file, perhaps compressed."""

    steps: Local
    name: str
    path: Path
    compression: str = "none"

    @contextmanager
    def lines(self, most: int | None = None) -> Iterator[IO[str]]:
        """The text, or at least its first `most` lines."""
        with _failures(self.name), self.open(most) as binary:
            yield io.TextIOWrapper(binary, encoding="utf-8-sig", newline="")

    def open(self, most: int | None = None) -> IO[bytes]:
        if self.compression == "zstd":  # Python has no zstd of its own before 3.14.
            copy = temporary(self.steps, ".txt")
            lines = query("load/files:unzstd", file=glob.escape(str(self.path)), size=most)
            target = f"{render(str(copy))} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '')"
            try:
                self.steps.engine.fetch(f"COPY ({self.steps.render(lines)}) TO {target}")
            except EngineError as error:
                raise unreadable(self.name, error) from error
            return copy.open("rb")
        return cast(IO[bytes], gzip.open(self.path)) if self.compression == "gzip" else self.path.open("rb")


def as_utf8(text: PlainText, encoding: str | None, notes: list[str]) -> PlainText:
    """The file itself if it is UTF-8, or else a copy that is."""
    with _failures(text.name):
        if encoding is None and text.compression != "zstd" and text.path.stat().st_size <= DETECTED_BYTES:
            encoding = _detected(text)
            if encoding == "cp1252":
                notes.append("Read as Windows-1252. If accents look wrong, add --encoding NAME.")
        if encoding is None or encoding.lower().replace("_", "").replace("-", "") in ("utf8", "utf8sig"):
            return text
        copy = temporary(text.steps, ".txt")
        with text.open() as binary, copy.open("w", encoding="utf-8", newline="") as target:
            try:
                source = io.TextIOWrapper(binary, encoding=encoding, newline="")
            except LookupError:
                raise UsageError(f"--encoding: there is no encoding named {encoding!r}.") from None
            shutil.copyfileobj(source, target)
    return PlainText(text.steps, text.name, copy)


def temporary(steps: Local, suffix: str) -> Path:
    folder = steps.engine.folder / "sources"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(suffix=suffix, dir=folder, delete=False) as file:
        return Path(file.name)


def _detected(text: PlainText) -> str | None:
    import charset_normalizer

    with text.open() as binary:
        data = binary.read(DETECTED_BYTES + 1)
    if len(data) > DETECTED_BYTES:
        return None
    best = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if best is None:
        raise InputError(f"The encoding of {text.name} is unclear. If it is text, add --encoding NAME.")
    return best.encoding


@contextmanager
def _failures(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        tried = getattr(error, "encoding", "that encoding")
        raise InputError(f"{name} is not text in {tried}. Name its encoding, as in --encoding cp1252.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} can't be read: {getattr(error, 'strerror', None) or error}") from error
