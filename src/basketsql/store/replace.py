"""Decides whether a result or an export may be written to a path, and puts it there whole."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from basketsql.engines.duckdb import translated_errors
from basketsql.engines.workspace import workspace
from basketsql.errors import EngineError, InputError, OutputError, UsageError
from basketsql.options.kinds import item_names
from basketsql.sqltext import query
from basketsql.store.read import InUseError, Store, is_database

EXPORTS = (".csv", ".tsv", ".json", ".parquet", ".xlsx", ".graphml", ".html")

_ARRIVING: ContextVar[dict[Path, os.stat_result]] = ContextVar("arriving")


@dataclass(frozen=True)
class Destination:
    path: Path
    same_sources: list[str] | None = None
    """Under the default name, only a result of these sources is replaced."""

    @property
    def target(self) -> Path:
        """A link is followed, not replaced."""
        return Path(os.path.realpath(self.path))

    def check(self) -> None:
        path = self.path
        if path.suffix.lower() in EXPORTS:
            raise UsageError(
                f"`mine -o` names the result, which is a DuckDB file such as {path.stem}.rules.duckdb. "
                f"To export rules, mine first, then run `basketsql rules RESULT -o {path.name}`."
            )
        if not self.target.parent.is_dir():
            raise OutputError(f"There is no folder {path.parent} to write {path.name} in.")
        if Path(f"{self.target}.wal").exists():
            raise self._refusal(f"has changes that are not yet saved, in {path.name}.wal")
        if path.exists():
            self._check_replaceable()

    def receive(self, built: Path) -> None:
        """Rename the finished file into place. Much can happen during a run, so check once more."""
        self.check()
        _put(built, self.target)

    def _check_replaceable(self) -> None:
        try:
            store = Store(self.path)
        except InUseError as error:
            raise self._refusal("is open for writing elsewhere") from error
        except InputError as error:
            raise self._refusal("exists and is not a result that this version of basketsql reads") from error
        with closing(store):
            additions = query("store/catalog:additions", contents=query("store/catalog:contents"))
            run, added = store.run, [thing for (thing,) in store.fetch(additions)]
        if added:
            raise self._refusal(f"holds something that was added or changed after mining ({', '.join(added[:3])})")
        if self.same_sources is not None and not run.came_from(self.same_sources):
            others = f" and {len(run.sources) - 1} more" if len(run.sources) > 1 else ""
            raise self._refusal(f"was mined from other sources ({run.sources[0]}{others})")

    def _refusal(self, why: str) -> OutputError:
        return OutputError(f"{self.path} {why}, so it is left as it is. Name the result with -o, or remove it.")


@contextmanager
def replacing(path: Path, store: Store) -> Iterator[Path]:
    """A file to export to, in a scratch folder. If the block ends well, the file takes the place of `path`."""
    try:
        target = Path(os.path.realpath(path))  # A link is followed, not replaced.
        if not target.parent.is_dir():
            raise OutputError(f"There is no folder {path.parent} to write {path.name} in.")
        if target.exists() and (why := _reason_to_keep(target, store)):
            raise OutputError(f"{path} {why}, so it is left as it is. Choose another name.")
        with workspace(target.parent) as folder, translated_errors():
            yield folder / "export"
            _put(folder / "export", target)
    except OSError as error:
        raise _failure(path, error.strerror or str(error)) from error
    except EngineError as error:
        if error.disk_full:
            raise _failure(path, error.disk_full) from error
        raise


def watch_writes() -> Callable[[], list[Path]]:
    """Returns a function that lists the results and exports that have been put in place since this call.

    Each is noted before it is renamed and looked for afterwards, so Ctrl-C at any moment leaves the list true.
    """
    arriving: dict[Path, os.stat_result] = {}
    _ARRIVING.set(arriving)
    return lambda: [path for path, built in arriving.items() if path.exists() and os.path.samestat(path.stat(), built)]


def _put(built: Path, target: Path) -> None:
    _ARRIVING.get({})[target] = built.stat()
    if target.exists():
        built.chmod(target.stat().st_mode)
    built.replace(target)


def _reason_to_keep(target: Path, store: Store) -> str | None:
    if not target.is_file():
        return "is not a plain file"
    if not os.access(target, os.W_OK):
        return "is read-only"
    if is_database(target):
        return "is a result or another DuckDB database"
    if any(_may_be(target, Path(source)) for source in store.run.sources):
        return "is a source of this result"
    if any(
        _may_be(target, Path(file).expanduser()) for file in item_names(json.loads(store.run.settings).get("lookup"))
    ):
        return "is the --lookup file of this result"
    if any(file.exists() and target.samefile(file) for file in store.inputs):
        return "is being read"
    return None


def _may_be(target: Path, recorded: Path) -> bool:
    """A file that has moved, or was recorded by a relative path, is known only by its name."""
    if os.path.exists(recorded):  # noqa: PTH110 (Path.exists raises for a folder that we may not enter)
        if target.samefile(recorded):
            return True
        if recorded.is_absolute():
            return False
    return target.name == recorded.name


def _failure(path: Path, cause: str) -> OutputError:
    return OutputError(f"Can't write {path}: {cause.lower()}. Any earlier file of that name is as it was.")
