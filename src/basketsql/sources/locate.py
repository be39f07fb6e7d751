"""Finds the files that a source names, before anything is read."""

import glob
import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import cached_property, lru_cache
from itertools import chain, islice, takewhile
from pathlib import Path
from urllib.parse import unquote

from basketsql.engines.postgres.address import Address, is_address
from basketsql.engines.urls import TABLE_FORMATS
from basketsql.errors import InputError, UsageError, nearest
from basketsql.sources.archives import archive_of, members, opened, version
from basketsql.sources.earlier import Earlier
from basketsql.store.read import first_bytes, is_database

COMPRESSIONS = {".gz": "gzip", ".zst": "zstd"}
KINDS = {
    "text": (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".psv", ".basket"),
    "parquet": (".parquet", ".pq"),
    "json": (".json", ".jsonl", ".ndjson"),
    "workbook": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "database": (".duckdb", ".ddb", ".db", ".sqlite", ".sqlite3"),
}
STANDARD_INPUT = "standard input"


@dataclass(frozen=True, eq=False)
class Sources:
    files: list[Path]
    """In place of a zip, its members."""

    names: list[str]
    """What the result records."""

    stem: str
    """For the result's default name."""

    data: object = None
    """A frame, an iterator of frames, a relation, a list of baskets or a server's address."""

    skipped: tuple[str, ...] = ()
    """Files in a folder that are of no kind we read."""

    earlier: Earlier | None = None
    """The result that the others are added to."""

    is_piped: bool = False
    known: int = 0
    """Files that were left out, since that result has them."""

    @cached_property
    def recorded(self) -> list[tuple[int, str, str | None]]:
        """Each file's number, path and SHA-256."""
        first = len(self.earlier.files) + 1 if self.earlier else 1
        return [(number, str(file), digest(file)) for number, file in enumerate(self.files, first)]

    @property
    def adds_nothing(self) -> bool:
        return not (self.files or self.data is not None or self.is_piped)


def resolve(source: object) -> Sources:
    """Accepts paths, globs, folders, "-", frames, Arrow tables, a DuckDB relation or a list of lists."""
    if isinstance(source, Sources):
        return source
    if isinstance(source, str | os.PathLike):
        return _paths([os.fspath(source)])
    if is_table(source):
        return Sources([], [type(source).__name__], "baskets", source)
    if not isinstance(source, Iterable) or isinstance(source, bytes | dict) or hasattr(source, "readline"):
        raise UsageError(f"A source is a path, a frame or a list of baskets, not {type(source).__name__}.")
    rest = iter(source)
    parts = list(islice(rest, 1))
    if parts and is_table(parts[0]):
        return Sources([], ["series of frames"], "baskets", chain(parts, rest))
    parts += rest
    if parts and all(isinstance(part, str | os.PathLike) for part in parts):
        return _paths([os.fspath(part) for part in parts])
    return Sources([], ["list of baskets"], "baskets", parts)


def beyond(earlier: Earlier, new: Sources) -> Sources:
    """What a result does not have yet."""

    def identity(path: str, sha256: str | None) -> object:
        return sha256, *partitions(Path(path), Path(path).as_posix()).items()

    had = {identity(path, sha256) for _, path, sha256 in earlier.files if sha256}
    files = [file for file in new.files if identity(str(file), digest(file)) not in had]
    names = list(dict.fromkeys([*earlier.run.sources, *(map(str, files) if new.files else new.names)]))
    return replace(new, files=files, names=names, earlier=earlier, known=len(new.files) - len(files))


def extension(path: Path) -> str:
    """The extension that says what a file holds: .csv for sales.CSV.gz."""
    suffix = (path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()
    return re.sub(r"(?<=[a-z])[-_]?(\d{3,4}_part_\d+|\d{3})$", "", suffix)  # Redshift appends a part's number.


def kind_by_name(path: Path) -> str | None:
    return next((kind for kind, extensions in KINDS.items() if extension(path) in extensions), None)


def partitions(file: Path, name: str) -> dict[str, str | None]:
    """The columns that folders such as store=9 give: those in the file's name among the sources, and just above."""
    below = name.split("/")[:-1]
    above = takewhile(lambda folder: "=" in folder, reversed(file.parts[: -1 - len(below)]))
    pairs = (folder.split("=", 1) for folder in (*reversed(list(above)), *below) if "=" in folder)
    return {column: None if text == "__HIVE_DEFAULT_PARTITION__" else unquote(text) for column, text in pairs}


def digest(file: Path) -> str | None:
    """A pipe can't be read again, and a database is far more than the table that was read."""
    holder = archive_of(file)
    if holder is None or is_database(holder) or first_bytes(holder).startswith(b"SQLite format"):
        return None
    return _sha256(file, version(holder))


def unzipped(file: Path, skipped: list[str], name: str | None = None) -> list[Path]:
    """The exports in a zip. Any other file stands for itself, and so does a workbook, which is a zip too."""
    if kind_by_name(file) or not (file.is_file() and os.access(file, os.R_OK)):
        return [file]
    if extension(file) != ".zip" and not first_bytes(file).startswith(b"PK\x03\x04"):
        return [file]
    inside = members(file, name)
    if file / "[Content_Types].xml" in inside or file / "META-INF/manifest.xml" in inside:
        return [file]
    return _exports(file, inside, skipped, name or str(file))


def refuse_stale(files: list[Path]) -> None:
    """Some folders hold more than the rows of their table."""
    for folder in {folder for file in files for folder in file.parents}:
        _refuse_table_format(folder)
    names = defaultdict(list)
    for file in files:
        names[file.parent].append(file.name)
    for folder, inside in names.items():
        _refuse_uncommitted(folder, inside)


@lru_cache(maxsize=4096)
def _sha256(file: Path, version: object) -> str:
    with opened(file) as contents:
        return hashlib.file_digest(contents, "sha256").hexdigest()


def is_table(source: object) -> bool:
    """A series is a list, of baskets or of items."""
    marks = ("__arrow_c_stream__", "collect_schema", "columns", "fetchmany")
    return any(hasattr(source, name) for name in marks) and not hasattr(type(source), "to_frame")


def _paths(typed: list[str]) -> Sources:
    if any(map(is_address, typed)):
        if len(typed) > 1:
            raise UsageError("A postgresql:// URL can't be combined with other sources.")
        address = Address.parse(typed[0])
        return Sources([], [str(address)], "baskets", address)
    if "-" in typed:
        if len(typed) > 1:
            raise UsageError("Standard input (-) can't be combined with other sources.")
        return Sources([], [STANDARD_INPUT], "stdin", is_piped=True)
    files: dict[str, Path] = {}
    skipped: list[str] = []
    for text in typed:
        for file in _expand(text, skipped):
            files.setdefault(os.path.realpath(file), file)  # A file that is named twice is read once.
    # Spark writes there until a task is whole.
    named = [file for file in files.values() if "_temporary" not in file.parts] or list(files.values())
    found = [export for file in named for export in unzipped(file, skipped)]
    refuse_stale(found)
    first = _absolute(typed[0])
    stem = first.name if first.is_dir() else _stem(named[0])
    return Sources(found, [str(file) for file in named], stem or "baskets", skipped=tuple(skipped))


def _expand(text: str, skipped: list[str]) -> list[Path]:
    if "://" in text:
        raise InputError("Sources are local files: nothing is downloaded. Save the data first.")
    path = _absolute(text)
    if path.is_dir():
        return _folder(path, skipped)
    if path.exists():
        return [path]
    archive = archive_of(path)
    if archive and extension(archive) == ".zip" and path in members(archive):
        return [path]
    matches = [_absolute(match) for match in sorted(glob.glob(os.path.expanduser(text), recursive=True))]  # noqa: PTH111, PTH207
    files = [match for match in matches if match.is_file() and not _is_clutter(match.name)]
    if any(not _is_manifest(file) for file in files):
        skipped += [file.name for file in files if _is_manifest(file)]
        files = [file for file in files if not _is_manifest(file)]
    files = files or [file for match in matches if match.is_dir() for file in _folder(match, skipped)]
    if not files:
        beside = [file.name for file in path.parent.iterdir()] if path.parent.is_dir() else []
        raise InputError(f"There is no file {text}.{nearest(path.name, beside)}")
    return files


def _refuse_table_format(folder: Path) -> None:
    """The files of such a table include rows that were deleted, and earlier versions of those that changed."""
    for name, marker in TABLE_FORMATS.items():
        if _markers(folder, marker):
            raise InputError(
                f"{folder} is a table of {name}, whose files also hold deleted rows. Read it with a library for "
                f"{name} and give the frame to basketsql.mine, export it, or use --engine spark --table NAME."
            )


def _refuse_uncommitted(folder: Path, names: list[str]) -> None:
    """Databricks marks the start and the commit of each write, and puts the write's number in its files' names."""
    way_on = "Or read the folder in Databricks, and export it to a new one."
    commits = _markers(folder, "_committed_*")
    for start in _markers(folder, "_started_*"):
        write = start.name.removeprefix("_started_")
        is_read = any(f"tid-{write}-" in name or "tid-" not in name for name in names)
        if is_read and folder / f"_committed_{write}" not in commits:
            raise InputError(
                f"{folder} holds a write that Databricks started and never committed, so it may be incomplete. "
                f"If the job has ended, move away {start.name} and the files with tid-{write} in their names. {way_on}"
            )
    for commit in commits:
        with opened(commit) as contents:
            removed = b"".join(re.findall(rb'"removed"\s*:\s*\[(.*?)\]', contents.read(), re.DOTALL))
        if stale := [name for name in names if os.fsencode(f'"{name}"') in removed]:
            raise InputError(
                f"{folder} still holds files that Databricks has replaced, such as {stale[0]}. "
                f'Move away those that {commit.name} lists as "removed". {way_on}'
            )


def _markers(folder: Path, pattern: str) -> list[Path]:
    archive = archive_of(folder)
    if archive is None:
        return [folder / name for name in glob.glob(pattern, root_dir=folder)]  # noqa: PTH207
    whole = f"{glob.escape(str(folder))}/{pattern}"
    return [file for file in members(archive) if fnmatch(str(file), whole) or fnmatch(str(file.parent), whole)]


def _folder(folder: Path, skipped: list[str]) -> list[Path]:
    _refuse_table_format(folder)
    return _exports(folder, filter(Path.is_file, folder.rglob("*")), skipped, f"The folder {folder}")


def _exports(folder: Path, contents: Iterable[Path], skipped: list[str], name: str) -> list[Path]:
    inside = [file for file in sorted(contents) if not any(map(_is_clutter, file.relative_to(folder).parts))]
    files = [file for file in inside if _is_data(file)]
    # Redshift, Athena and Hive write numbered parts with no extension.
    numbered = [file for file in inside if not extension(file) and any(map(str.isdigit, file.name))]
    files = files or [file for file in numbered if not _is_manifest(file)]
    if not files:
        raise InputError(f"{name} holds no CSV, Parquet, JSON or Excel file.")
    skipped += [file.name for file in sorted(set(inside) - set(files))]
    return files


def _is_data(file: Path) -> bool:
    is_readable = kind_by_name(file) is not None or extension(file) == ".zip"
    return is_readable and _stem(file).lower() not in ("readme", "license", "licence")


def _is_manifest(file: Path) -> bool:
    """Redshift's list of the parts that it wrote."""
    return file.name.endswith("manifest")


def _is_clutter(name: str) -> bool:
    """Hidden files, Office's lock files, Spark's markers and our own results."""
    markers = ("_SUCCESS", "_metadata", "_common_metadata", "_temporary", "_started_", "_committed_", "__MACOSX")
    return name.startswith((".", "~$", *markers)) or ".rules.duckdb" in name


def _absolute(text: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(text)))  # noqa: PTH100, PTH111


def _stem(file: Path) -> str:
    plain = file.with_suffix("") if file.suffix.lower() in COMPRESSIONS else file
    return plain.stem
