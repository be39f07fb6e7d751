"""Finds the files that a source names, before anything is read."""

import glob
import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from basketsql.engines.postgres.address import Address, is_address
from basketsql.errors import InputError, UsageError, nearest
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
    names: list[str]
    """What the result records."""

    stem: str
    """For the result's default name."""

    data: object = None
    """A frame, a relation, a list of baskets or a server's address."""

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
    """Accepts paths, globs, folders, "-", a frame, an Arrow table, a DuckDB relation or a list of lists."""
    if isinstance(source, Sources):
        return source
    if isinstance(source, str | os.PathLike):
        return _paths([os.fspath(source)])
    is_table = any(hasattr(source, name) for name in ("__arrow_c_stream__", "collect_schema", "columns", "fetchmany"))
    if is_table and not hasattr(type(source), "to_frame"):  # A series is a list of baskets.
        return Sources([], [type(source).__name__], "baskets", source)
    if not isinstance(source, Iterable) or isinstance(source, bytes | dict) or hasattr(source, "read"):
        raise UsageError(f"A source is a path, a frame or a list of baskets, not {type(source).__name__}.")
    parts = list(source)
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
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()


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
    if not file.is_file() or is_database(file) or first_bytes(file).startswith(b"SQLite format"):
        return None
    found = file.stat()
    return _sha256(file, (found.st_ino, found.st_size, found.st_ctime_ns))


@lru_cache(maxsize=4096)
def _sha256(file: Path, version: object) -> str:
    with file.open("rb") as contents:
        return hashlib.file_digest(contents, "sha256").hexdigest()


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
    for folder in {folder for file in files.values() for folder in file.parents}:
        _refuse_table_format(folder)
    # Spark writes there until a task is whole.
    found = [file for file in files.values() if "_temporary" not in file.parts] or list(files.values())
    first = _absolute(typed[0])
    stem = first.name if first.is_dir() else _stem(found[0])
    return Sources(found, [str(file) for file in found], stem or "baskets", skipped=tuple(skipped))


def _expand(text: str, skipped: list[str]) -> list[Path]:
    if "://" in text:
        raise InputError("Sources are local files: nothing is downloaded. Save the data first.")
    path = _absolute(text)
    if path.is_dir():
        return _folder(path, skipped)
    if path.exists():
        return [path]
    matches = [_absolute(match) for match in sorted(glob.glob(os.path.expanduser(text), recursive=True))]  # noqa: PTH111, PTH207
    files = [match for match in matches if match.is_file() and not _is_clutter(match.name)]
    files = files or [file for match in matches if match.is_dir() for file in _folder(match, skipped)]
    if not files:
        beside = [file.name for file in path.parent.iterdir()] if path.parent.is_dir() else []
        raise InputError(f"There is no file {text}.{nearest(path.name, beside)}")
    return files


def _refuse_table_format(folder: Path) -> None:
    """The files of such a table include rows that were deleted, and earlier versions of those that changed."""
    for name, marker in (("Delta", "_delta_log"), ("Hudi", ".hoodie"), ("Iceberg", "metadata/*.metadata.json")):
        if glob.glob(marker, root_dir=folder):  # noqa: PTH207
            raise InputError(
                f"{folder} is a table of {name}, whose files also hold deleted rows. Read it with a library for "
                f"{name} and give the frame to basketsql.mine, export it, or use --engine spark --table NAME."
            )


def _folder(folder: Path, skipped: list[str]) -> list[Path]:
    _refuse_table_format(folder)
    inside = [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not any(map(_is_clutter, file.relative_to(folder).parts))
    ]
    files = [file for file in inside if _is_data(file)]
    # Redshift, Athena and Hive write numbered parts with no extension.
    files = files or [file for file in inside if not extension(file) and any(map(str.isdigit, file.name))]
    if not files:
        raise InputError(f"The folder {folder} holds no CSV, Parquet, JSON or Excel file.")
    skipped += [file.name for file in sorted(set(inside) - set(files))]
    return files


def _is_data(file: Path) -> bool:
    return kind_by_name(file) is not None and _stem(file).lower() not in ("readme", "license", "licence")


def _is_clutter(name: str) -> bool:
    """Hidden files, Office's lock files, Spark's markers and our own results."""
    markers = ("_SUCCESS", "_metadata", "_common_metadata", "_temporary", "__MACOSX")
    return name.startswith((".", "~$", *markers)) or ".rules.duckdb" in name


def _absolute(text: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(text)))  # noqa: PTH100, PTH111


def _stem(file: Path) -> str:
    plain = file.with_suffix("") if file.suffix.lower() in COMPRESSIONS else file
    return plain.stem
