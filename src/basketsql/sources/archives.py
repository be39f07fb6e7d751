"""A zip is a folder: its members have paths such as exports.zip/may/sales.csv, though none is on the disk."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import BufferedIOBase
from pathlib import Path, PureWindowsPath
from typing import cast

from basketsql.errors import InputError


def archive_of(path: Path) -> Path | None:
    """The zip that a path leads into, or that it is, where it stands for a folder."""
    return next((each for each in (path, *path.parents) if each.is_file()), None)


def version(file: Path) -> object:
    found = file.stat()
    return found.st_ino, found.st_size, found.st_ctime_ns


def members(archive: Path, name: str | None = None) -> dict[Path, zipfile.ZipInfo]:
    with _failures(name or archive.name):
        return _members(archive, version(archive))


@contextmanager
def opened(file: Path) -> Iterator[BufferedIOBase]:
    """A file, a pipe or a member of a zip."""
    archive = None if file.exists() else archive_of(file)
    if archive is None:
        with file.open("rb") as contents:
            yield contents
        return
    member = members(archive)[file]
    if member.flag_bits & 1:
        raise InputError(f"{member.filename} is encrypted in its zip. Unpack it with its password first.")
    with _failures(f"The zip that holds {member.filename}"), zipfile.ZipFile(archive) as zipped:
        yield cast(BufferedIOBase, zipped.open(member))


@lru_cache(maxsize=64)
def _members(archive: Path, version: object) -> dict[Path, zipfile.ZipInfo]:
    found: dict[Path, zipfile.ZipInfo] = {}
    with zipfile.ZipFile(archive) as zipped:
        for member in (each for each in zipped.infolist() if not each.filename.endswith(("/", "\\"))):
            inner = PureWindowsPath(member.filename)
            path = archive.joinpath(*(part for part in inner.parts if part not in (inner.anchor, "..")))
            if found.setdefault(path, member) is not member:
                raise zipfile.BadZipFile(f"it holds {member.filename} twice")
    return found


@contextmanager
def _failures(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{name} is damaged or cut off ({error}). Fetch it again.") from error
    except (OSError, NotImplementedError) as error:
        raise InputError(f"{name} can't be unzipped ({error}). Unpack it first.") from error
