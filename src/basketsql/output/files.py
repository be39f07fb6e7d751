"""Writes a relation to a file, in the format that its extension names."""

from codecs import BOM_UTF8
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from duckdb import DuckDBPyRelation

from basketsql.columns import Columns
from basketsql.errors import UsageError
from basketsql.output.graphml import write_graphml
from basketsql.output.text import write_stream
from basketsql.output.workbook import write_workbook
from basketsql.store.read import Store
from basketsql.store.replace import replacing
from basketsql.store.schema import Run


def _write_csv(relation: DuckDBPyRelation, file: Path, run: Run, declared: Columns) -> None:
    with file.open("wb") as stream:
        stream.write(BOM_UTF8)  # Without it, Excel garbles accents.
        write_stream(relation, "csv", stream)


def _write_json(relation: DuckDBPyRelation, file: Path, run: Run, declared: Columns) -> None:
    with file.open("wb") as stream:
        write_stream(relation, "json", stream)


def _write_parquet(relation: DuckDBPyRelation, file: Path, run: Run, declared: Columns) -> None:
    relation.write_parquet(str(file))


WRITERS: dict[str, Callable[[DuckDBPyRelation, Path, Run, Columns], None]] = {
    ".csv": _write_csv,
    ".json": _write_json,
    ".parquet": _write_parquet,
    ".xlsx": write_workbook,
    ".graphml": write_graphml,
}


def check_format(path: str | PathLike[str]) -> str:
    """The extension that names the format."""
    extension = Path(path).suffix.lower()
    if extension not in WRITERS:
        page = " `basketsql report` makes a web page." if extension in (".html", ".htm") else ""
        raise UsageError(
            f"The format of {path} is not known from its name. "
            f"End it in .csv, .json, .parquet or .xlsx, or for rules in .graphml.{page}"
        )
    return extension


def write_file(relation: DuckDBPyRelation, path: str | PathLike[str], store: Store, declared: Columns) -> None:
    """Write every row. The result, its sources and the other files that were read through it are never replaced."""
    write = WRITERS[check_format(path)]
    with replacing(Path(path).expanduser(), store) as built:
        write(relation, built, store.run, declared)
