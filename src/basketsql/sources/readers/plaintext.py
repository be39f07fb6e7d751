"""Gets at a file's text, whatever its compression and encoding, as a file that DuckDB can read."""

import codecs
import gzip
import io
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

from basketsql.engines.steps import Local
from basketsql.errors import InputError, UsageError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DETECTED_BYTES = 100_000_000
"""Detection holds a file in memory, so a larger one is UTF-8 unless --encoding says otherwise."""


@dataclass(frozen=True)
class PlainText:
    """A UTF-8 file, perhaps compressed."""

    steps: Local
    name: str
    path: Path
    compression: str = "none"
    encoding: str | None = None
    """What it was found to be in, if this is a copy for that reason."""

    @contextmanager
    def lines(self) -> Iterator[IO[str]]:
        with _failures(self.name), self.open() as binary:
            yield io.TextIOWrapper(binary, encoding="utf-8-sig", newline="")

    def start(self) -> bytes:
        with _failures(self.name), self.open() as binary:
            return binary.read(200).removeprefix(codecs.BOM_UTF8)

    def size(self) -> int:
        with _failures(self.name), self.open() as binary:
            return binary.seek(0, io.SEEK_END)

    def open(self) -> IO[bytes]:
        opener: Any = {"gzip": gzip.open, "zstd": zstd.open}.get(self.compression, open)
        return cast(IO[bytes], opener(self.path, "rb"))


def as_utf8(text: PlainText, encoding: str | None, otherwise: str | None = None) -> PlainText:
    """The file itself if it is UTF-8, or else a copy that is. `otherwise` takes the place of Windows-1252."""
    with _failures(text.name):
        with text.open() as binary:
            while text.compression == "zstd" and binary.read(2**24):  # DuckDB would not notice that it is cut off.
                pass
        found = None if encoding else _detected(text)
        if found == "Windows-1252" and otherwise:
            encoding, found = otherwise, None
        encoding = encoding or found
        if encoding is None or re.sub("[-_]", "", encoding.lower()) in ("ascii", "utf8", "utf8sig"):
            return text
        copy = temporary(text.steps, ".txt")
        with text.open() as binary, copy.open("w", encoding="utf-8", newline="") as target:
            try:
                source = io.TextIOWrapper(binary, encoding=encoding, newline="")
            except LookupError:
                raise UsageError(f"--encoding: there is no encoding named {encoding!r}.") from None
            shutil.copyfileobj(source, target)
    if found == "Windows-1252":
        _refuse_garbled(text.name, copy)
    return PlainText(text.steps, text.name, copy, encoding=found)


def temporary(steps: Local, suffix: str) -> Path:
    folder = steps.engine.folder / "sources"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(suffix=suffix, dir=folder, delete=False) as file:
        return Path(file.name)


def _detected(text: PlainText) -> str | None:
    import chardet

    with text.open() as binary:
        data = binary.read(DETECTED_BYTES + 1)
    if not 0 < len(data) <= DETECTED_BYTES:
        return None
    known = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"]
    return chardet.detect(data, max_bytes=len(data), include_encodings=known)["encoding"]


def _refuse_garbled(name: str, copy: Path) -> None:
    """Western words have an accent here and there. Other scripts come out as whole runs of accents and signs."""
    runs = re.findall(r"[^\x00-\x7f€]+", copy.read_text(encoding="utf-8"))
    garbled = [run for run in runs if len(run) > 2 or run[0] in "ƒ\u201a†‡\u02c6‰\u2039"]
    if 2 * sum(map(len, garbled)) > sum(map(len, runs)):
        raise InputError(
            f"{name} is not UTF-8, and as Windows-1252 its names read like {garbled[0][:20]!r}. "
            "Name its encoding, as in --encoding gbk, --encoding cp1251 or --encoding shift_jis."
        )


@contextmanager
def _failures(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        tried = getattr(error, "encoding", "that encoding")
        raise InputError(f"{name} is not text in {tried}. Add --encoding NAME, such as cp1252 or gbk.") from error
    except EOFError as error:
        raise InputError(f"{name} is cut off: it ends before its data does. Fetch it again.") from error
    except (OSError, zlib.error, zstd.ZstdError) as error:
        raise InputError(f"{name} can't be read: {getattr(error, 'strerror', None) or error}") from error
