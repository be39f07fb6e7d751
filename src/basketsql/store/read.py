"""Opens a result file for reading."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields
from itertools import count
from pathlib import Path

from basketsql.engines.duckdb import DuckDB
from basketsql.engines.postgres.address import is_address
from basketsql.engines.steps import Local, Log, Step
from basketsql.engines.workspace import spill_folder, workspace
from basketsql.errors import EngineError, InputError
from basketsql.options.kinds import size_in_bytes
from basketsql.options.running import ResourceOptions
from basketsql.sqltext import Name, Relation, Table, query, render, select
from basketsql.store.dataset import BASKET_ITEMS, key_text
from basketsql.store.measures import Measures
from basketsql.store.migrate import MIGRATIONS, WIDENED
from basketsql.store.schema import FORMAT_VERSION, Run, Totals


class InUseError(InputError):
    """Another connection has the file open for writing."""


class NoResultError(InputError):
    """The file is something else."""


class Store(Local):
    """Steps on a result, which is attached read-only as the default database.

    `duckdb.connect(path)` would hand back an earlier file of that name if this process still has it open.
    """

    def __init__(self, file: Path, resources: ResourceOptions | None = None, temporary: bool = False) -> None:
        if is_address(str(file)):
            raise InputError("A result is a file, not a database's address. `basketsql mine` makes one.")
        if not file.is_file():
            raise InputError(f"There is no result file {file}. `basketsql mine` makes one.")
        spill = spill_folder(file.parent if not temporary and os.access(file.parent, os.W_OK) else None)
        super().__init__(DuckDB(None, spill, temp_directory=str(spill)), Log(is_kept=False))
        self.resources = resources or ResourceOptions()
        self.file, self.opened_as = file, file.stat()
        self.inputs: list[Path] = []
        """Files that were read through it, which no export may replace."""

        self.preamble: list[Step] = []
        """The statements that made its temporary views and tables, which any question may read."""

        self.numbers = count(1)
        """For the questions' scratch tables."""

        try:
            self._attach(file)
            if resources:
                self.engine.limit(size_in_bytes(resources.memory_limit), threads=resources.threads)
            # Otherwise a query could write to any file, through enable_profiling() or enable_logging().
            self.engine.fetch("SET allowed_configs = ['disabled_optimizers']; SET lock_configuration = true")
        except BaseException as error:
            self.close()
            if not isinstance(error, EngineError) or error.out_of_room:
                raise
            if "lock" in error.reason.replace("block", "") or "already" in error.reason:
                raise InUseError(f"{file} is open for writing elsewhere. Close it there first.") from error
            if "Permission denied" in error.reason:
                raise InputError(f"{file} can't be read: permission denied.") from error
            if is_database(file) and not re.match("Catalog|Binder|.*version number", error.reason):
                raise _damaged(file) from error
            raise NoResultError(f"{file} is not a basketsql result. `basketsql mine` makes one.") from error

    def _attach(self, file: Path) -> None:
        self.execute("attach", f"ATTACH {render(str(file.absolute()))} AS result (TYPE duckdb, READ_ONLY)")
        self.execute("attach", "SET search_path = 'result.main,scratch.main'")
        if file.stat().st_size < self.row(query("store/catalog:least_size"))[0]:
            raise _damaged(file)
        version = self.engine.fetch("SELECT max(format_version) FROM run")[0][0]
        if version not in (FORMAT_VERSION, *MIGRATIONS):
            raise InputError(f"{file} was written by a later basketsql. Upgrade to read it.")
        levels = select(Table("levels"), [field.name for field in fields(Totals)], order=Name("size"))
        self.levels = {row[0]: Totals(*row) for row in self.fetch(levels)}
        depth = sum(1 for level in self.levels.values() if level.frequent)
        if version in MIGRATIONS:
            relations = MIGRATIONS[version](self, depth)
            self.add({name: relations.pop(name) for name in WIDENED if name in relations}, "TABLE")
            self.add(relations, "VIEW")
        self.run = Run(*self.row(select(Table("run"), [field.name for field in fields(Run)])))
        self.measures = Measures(self.run.baskets, depth)
        self.has_evidence = self.run.is_tested

    def add(self, relations: Mapping[str, Relation], kind: str) -> None:
        """Temporary views or tables, which hide the file's own. The file is never changed."""
        for name, rows in relations.items():
            statement = select(rows) if isinstance(rows, Table) else rows
            step = Step(statement.file, None, "duckdb", f"CREATE TEMP {kind} {name} AS\n{self.render(statement)}")
            self.execute(step.name, step.sql)
            self.preamble.append(step)

    @property
    def columns_of_baskets(self) -> list[str]:
        """Of the view `baskets`."""
        return self.relation(select(Table("baskets"))).columns

    @property
    def basket_key(self) -> object:
        """On a row of `basket_items`, what the view `baskets` shows as `basket`."""
        return key_text(column for column in self.relation(select(BASKET_ITEMS)).columns if column.startswith("key_"))

    @contextmanager
    def working(self) -> Iterator[None]:
        """With a folder for temporary files."""
        spill = self.engine.folder
        try:
            with workspace() as self.engine.folder:
                yield
        finally:
            self.engine.folder = spill

    @property
    def is_outdated(self) -> bool:
        """Whether another file has taken its name."""
        return not (self.file.exists() and os.path.samestat(self.file.stat(), self.opened_as))

    def close(self) -> None:
        self.engine.close()


def is_database(file: Path) -> bool:
    """Whether it begins as a file of DuckDB's does."""
    start = first_bytes(file)
    return start[8:12] == b"DUCK" and b"\0" in start[12:20]


def first_bytes(file: Path, size: int = 64) -> bytes:
    """Closing any descriptor of a file frees this process's locks on it. So one that is open already is borrowed."""
    identity = file.stat()
    for descriptor in Path("/dev/fd").glob("[0-9]*"):
        with suppress(OSError):
            if os.path.samestat(os.fstat(int(descriptor.name)), identity):
                return os.pread(int(descriptor.name), size, 0)
    with file.open("rb") as stream:
        return stream.read(size)


def _damaged(file: Path) -> InputError:
    return InputError(f"{file} is damaged or cut off. Copy it again, or remove it and mine again.")
