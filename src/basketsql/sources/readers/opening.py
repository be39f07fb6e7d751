"""Opens each source with the reader for its kind, which its first bytes or its name tell."""

import os
import re
import shutil
import sys
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from basketsql.engines.postgres.address import Address
from basketsql.engines.steps import Local
from basketsql.engines.workspace import FRAME
from basketsql.errors import InputError
from basketsql.options.reading import SourceOptions
from basketsql.sources.archives import opened
from basketsql.sources.exports import export_numbers, part_number
from basketsql.sources.locate import (
    STANDARD_INPUT,
    Sources,
    digest,
    extension,
    kind_by_name,
    partitions,
    refuse_stale,
    unzipped,
)
from basketsql.sources.notes import Notes, private
from basketsql.sources.parts import SOURCE_FILE, Part
from basketsql.sources.readers.delimited import DelimitedReader
from basketsql.sources.readers.frames import frame_part
from basketsql.sources.readers.plaintext import PlainText, as_utf8, temporary
from basketsql.sources.readers.sheets import write_sheet
from basketsql.sources.readers.sqlite import sqlite_part
from basketsql.sources.readers.structured import database_part, json_part, parquet_part, unfolded
from basketsql.store.read import first_bytes
from basketsql.words import counted, listed

_MAGIC = {b"PAR1": "parquet", b"PK\x03\x04": "workbook", b"\xd0\xcf\x11\xe0": "workbook"}
_COMPRESSED = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd"}
_RECORD = re.compile(rb'[\[\s]*\{\s*"[^"]*"\s*:')
_OPTIONS = {
    "text": {"delimiter", "encoding", "header", "columns", "quote", "escape", "null"},
    "workbook": {"sheet", "header", "columns", "null"},
    "json": {"encoding"},
    "database": {"table", "query"},
    "sqlite": {"table", "query"},
}
_SUBJECTS = {
    "text": "a text file",
    "workbook": "a workbook",
    "json": "a JSON file",
    "parquet": "a Parquet file",
    "database": "a DuckDB file",
    "sqlite": "a SQLite file",
}


def open_parts(
    steps: Local,
    sources: Sources,
    options: SourceOptions,
    notes: Notes,
    cleanup: ExitStack,
    encoding: str | None = None,
) -> list[Part]:
    """`cleanup` gets what must be undone once the parts have been read. `encoding` is for text that is not Unicode."""
    every = set().union(*_OPTIONS.values()) - ({"encoding"} if options.lookup else set())
    if isinstance(sources.data, Address):
        from basketsql.sources.readers.streaming import streamed_part

        return [streamed_part(steps, sources.names[0], sources.data, options)]
    if sources.data is not None:
        options.refuse(f"a {sources.names[0]}", *every)
        cleanup.callback(steps.engine.connection.unregister, FRAME)
        return [unfolded(steps, frame_part(steps, sources.names[0], sources.data), options)]
    sources = sources if sources.files else _piped(steps, sources)
    files = _files(steps, sources)
    kinds = [_kind(steps, name, path) for name, path in files]
    options.refuse(_SUBJECTS[kinds[0][0]], *every.difference(*(_OPTIONS.get(kind, ()) for kind, _ in kinds)))
    if sources.skipped:
        notes.append(f"Left out {counted(len(sources.skipped), 'file')}{private(f': {listed(sources.skipped, 5)}')}.")
    delimited = DelimitedReader(options, notes)
    constants = [partitions(file, name) for file, (name, _) in zip(sources.files, files, strict=True)]
    numbers = export_numbers(sources.files)
    copies, encodings, parts = _copies(files, constants, notes), defaultdict(list), []
    for at, ((name, path), (kind, compression)) in enumerate(zip(files, kinds, strict=True)):
        if at in copies:
            continue
        text = PlainText(steps, name, path, compression)
        if kind in ("text", "json"):
            text = as_utf8(text, options.encoding, encoding)
            encodings[text.encoding].append(name)
        part: Part | None
        if kind == "text":
            part = delimited.part(text, fimi=extension(path) == ".dat")
        elif kind == "workbook":
            sheet = PlainText(steps, name, temporary(steps, ".csv"))
            write_sheet(name, path, options, sheet.path, notes)
            part = delimited.part(sheet, delimiter=",")
        elif kind == "json":
            part = json_part(_without_mark(text))
        elif kind == "parquet":
            part = parquet_part(steps, name, path)
        elif kind == "sqlite":
            part = sqlite_part(steps, name, path, options)
        else:
            part = database_part(steps, path, options, cleanup)
        if part:
            own = {**constants[at], SOURCE_FILE: name}
            parts.append(replace(unfolded(steps, part, options), number=numbers[at], constants=own))
        elif len(files) > 1:
            notes.append(f"A file is empty{private(f': {name}')}.")
    for found, names in encodings.items():
        if found:
            which = counted(len(names), "file") + private(f" ({listed(names, 5)})")
            notes.append(f"Read as {found}: {which}. If accents look wrong, add --encoding NAME.")
    if not parts:
        raise InputError(f"There are no baskets: {files[0][0]} is empty.")
    return parts


def _copies(files: list[tuple[str, Path]], constants: list[dict[str, str | None]], notes: Notes) -> set[int]:
    """The files that have the bytes and the partition of another. The one with the shortest name is read.

    Two parts of one export are no copies, however alike they are.
    """
    sizes = [path.stat().st_size for _, path in files]
    alike, firsts, copies = Counter(sizes), dict[object, str](), dict[int, str]()
    for at in sorted(range(len(files)), key=lambda at: len(files[at][0])):
        name, path = files[at]
        if sizes[at] and alike[sizes[at]] > 1 and (sha256 := digest(path)):
            first = firsts.setdefault((sha256, part_number(Path(name).name), *constants[at].items()), name)
            copies |= {at: f"{name} is {first} again"} if first != name else {}
    if copies:
        named = "; ".join(list(copies.values())[:20]) + ("; ..." if len(copies) > 20 else "")
        notes.append(f"Left out {counted(len(copies), 'file')} with the same bytes as another{private(f': {named}')}.")
    return set(copies)


def _piped(steps: Local, sources: Sources) -> Sources:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input. Name a file instead of -.")
    copy, skipped = temporary(steps, ""), list[str]()
    with copy.open("wb") as target:
        shutil.copyfileobj(sys.stdin.buffer, target)
    files = unzipped(copy, skipped, "The zip on standard input")
    if files == [copy]:
        files = [copy.rename(copy.with_name(STANDARD_INPUT))]
    else:
        refuse_stale(files)
    return replace(sources, files=files, skipped=tuple(skipped), earlier=None)


def _files(steps: Local, sources: Sources) -> list[tuple[str, Path]]:
    """Each file with its path below the folder that all share. Pipes and a zip's members are saved as files."""
    earlier = [Path(path) for _, path, _ in sources.earlier.files] if sources.earlier else []
    root = os.path.commonpath([file.parent for file in (*earlier, *sources.files)])
    files = []
    for number, file in enumerate(sources.files, len(earlier) + 1):
        path = file
        if not file.is_file():
            path = temporary(steps, "".join(file.suffixes[-2:]))
            with opened(file) as contents, path.open("wb") as target:
                shutil.copyfileobj(contents, target)
        name = file.relative_to(root).as_posix()
        # A name may be a part of the key, and tonight's export may be saved over last night's.
        is_taken = any(other.as_posix().endswith(f"/{name}") for other in earlier)
        files.append((f"{name} ({number})" if is_taken else name, path))
    return files


def _kind(steps: Local, name: str, path: Path) -> tuple[str, str]:
    """The kind of file, and its compression."""
    try:
        start = first_bytes(path)
    except OSError as error:
        raise InputError(f"{name} can't be read: {error.strerror}") from error
    compression = next((how for magic, how in _COMPRESSED.items() if start.startswith(magic)), "none")
    named = kind_by_name(path) if start.strip() else "text"
    if start[8:12] == b"DUCK":
        return "database", compression
    if start.startswith(b"SQLite format"):
        return "sqlite", compression
    if path.suffix.lower() in (".zip", ".7z", ".bz2", ".xz", ".tar"):
        raise InputError(f"{name} is of a kind that basketsql does not read. Unpack or export it first.")
    if start[:4] in _MAGIC:
        return _MAGIC[start[:4]], compression
    if compression != "none":
        start = PlainText(steps, name, path, compression).start()
        if _RECORD.match(start):
            return "json", compression
    if named is None and start.lstrip().startswith((b'{"', b"[{", b"[[", b'["', b"[\n", b"[\r\n", b"{\n")):
        return "json", compression
    # Some systems save text under the name .xls.
    return "text" if named is None or extension(path) == ".xls" else named, compression


def _without_mark(text: PlainText) -> PlainText:
    """DuckDB's JSON reader refuses a byte-order mark."""
    with text.lines() as lines:
        if not lines.buffer.read(3).startswith(b"\xef\xbb\xbf"):  # type: ignore[attr-defined]
            return text
    copy = temporary(text.steps, ".json")
    with text.lines() as lines, copy.open("w", encoding="utf-8") as target:
        shutil.copyfileobj(lines, target)
    return PlainText(text.steps, text.name, copy)
