"""What Spark reads. A file's dialect and header are decided as for DuckDB, from its first lines."""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, fields, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, cast
from urllib.parse import unquote, urlsplit

from pyspark.sql import Column, DataFrame, functions
from pyspark.sql.types import StructType

from basketsql.engines.site import Site
from basketsql.engines.spark.cluster import Spark, columns_of, spark_errors, without_globs
from basketsql.engines.spark.connect import Connect
from basketsql.engines.spark.dialect import SPARK
from basketsql.engines.spark.stored import refuse_stale_rows
from basketsql.engines.steps import Local
from basketsql.engines.urls import spark_url
from basketsql.errors import InputError, UsageError
from basketsql.options.reading import SourceOptions
from basketsql.sources.locate import Sources
from basketsql.sources.naming import Stored
from basketsql.sources.notes import Notes
from basketsql.sources.parts import FILE_INDEX, Part
from basketsql.sources.readers.opening import open_parts
from basketsql.sources.readers.plaintext import PlainText, temporary
from basketsql.sources.readers.warehouse import FILE_OPTIONS, fields_of, table_part
from basketsql.sqltext import Query, Table, render, select

_COMPRESSIONS = {"none": "", "gzip": ".gz"}
"""Spark goes by a file's extension, and reads these without native libraries."""
_DECOMPRESSED = (".gz", ".zst", ".bz2", ".deflate", ".snappy", ".lz4")


def spark_parts(site: Site, sources: Sources, options: SourceOptions, notes: Notes, cleanup: ExitStack) -> list[Part]:
    spark, name = cast(Spark, site.steps.engine), sources.names[0]
    if sources.files and isinstance(spark, Connect):
        raise UsageError(
            "A Spark Connect server does not see this machine's files. Give --table, --query, a DataFrame, or the URL "
            "of Parquet that the server can open."
        )
    if sources.files:
        return SparkFiles(spark, site.local, notes).parts(sources, options, cleanup)
    options.refuse("Parquet" if isinstance(sources.data, Stored) else "a DataFrame", "table", "query", *FILE_OPTIONS)
    with spark_errors():
        if not isinstance(sources.data, Stored):
            return [table_part(site.steps, name, Table(spark.view(cast(DataFrame, sources.data))))]
        refuse_stale_rows(spark.session, sources.data.urls)
        rows = spark.session.read.parquet(*sources.data.urls, mergeSchema=True)
        return [Part(name, Table(spark.view(rows)), fields_of(columns_of(rows)))]


@dataclass(frozen=True)
class SparkPart(Part):
    view: Callable[[tuple[Path, ...]], Table] | None = None
    """Reads files that are all like this one."""

    def relation(self, others: Sequence[Part] = ()) -> Table:
        assert self.view
        return self.view(tuple(part.path for part in (self, *others) if part.path))


@dataclass
class SparkFiles:
    spark: Spark
    local: Local
    notes: Notes

    def parts(self, sources: Sources, options: SourceOptions, cleanup: ExitStack) -> list[Part]:
        parts: list[Part] = []
        last = None
        for part in open_parts(self.local, sources, options, self.notes, cleanup):
            kind = part.reader.name if isinstance(part.reader, Query) and not part.nested else None
            if kind == "parquet" and last and part.reads_like(last):
                parts.append(
                    replace(parts[-1], name=part.name, path=part.path, constants=part.constants, number=part.number)
                )
            elif kind in ("parquet", "csv"):
                parts.append(self._parquet(part) if kind == "parquet" else self._text(part))
            else:
                raise UsageError(
                    f"--engine spark can't read {part.name}. It reads Parquet, and CSV with a column for the "
                    "basket and one for the item. Leave out --engine, or give --query."
                )
            last = part
        return parts

    def _parquet(self, part: Part) -> Part:
        assert part.path
        odd = {field.name: _ODD[field.type] for field in part.fields if field.type in _ODD}
        with spark_errors():
            schema = _schema(part.path) if odd else self.spark.session.read.parquet(_url(part.path)).schema

        def read(paths: Sequence[Path]) -> DataFrame:
            rows = self.spark.session.read.schema(schema).parquet(*map(_url, paths))
            rows = rows.withColumn(FILE_INDEX, _file_index(rows, paths))
            return rows.withColumns({name: mend(rows[SPARK.identifier(name)]) for name, mend in odd.items()})

        with spark_errors():
            fields = part.fields if part.is_slow else fields_of(columns_of(read([part.path]).drop(FILE_INDEX)))
        return self._part(replace(part, fields=fields), read)

    def _text(self, part: Part) -> Part:
        assert part.path and isinstance(part.reader, Query)
        dialect, suffix = part.reader.values, part.path.suffix
        if part.tidied is None:
            return self._converted(part)
        compression = str(dialect["compression"])
        if dialect["quote"] != '"' or _COMPRESSIONS.get(compression) != (suffix if suffix in _DECOMPRESSED else ""):
            return self._converted(part.tidied())
        header_lines = 1 if dialect["header"] else 0
        with PlainText(self.local, part.name, part.path, compression).lines() as lines:
            top = [line.rstrip("\r\n") for line in islice(lines, int(str(dialect["skip"])) + header_lines)]

        def read(paths: Sequence[Path]) -> DataFrame:
            lines = self.spark.session.read.text(list(map(_url, paths)))
            line, width = lines["value"], len(part.fields)
            rows = lines.where((functions.trim(line) != "") & ~line.isin(top)).select(
                _cells(line, str(dialect["delimiter"]), width, dialect["nulls"]).alias("cells"),
                _file_index(lines, paths).alias(FILE_INDEX),
            )
            return rows.select(FILE_INDEX, *(rows["cells"][at].alias(f"column{at + 1}") for at in range(width)))

        mend = part.tidied
        return replace(self._part(part, read), tidied=lambda: self._converted(mend()))

    def _converted(self, mended: Part) -> Part:
        """What Spark can't split into lines and fields is mended on the driver, and saved as Parquet."""
        copy = temporary(self.local, ".parquet")
        copy = copy.rename(copy.with_name(f"mended{copy.name}"))
        rows = self.local.render(select(mended.relation()))
        self.local.engine.fetch(f"COPY ({rows}) TO {render(str(copy))} (FORMAT parquet)")
        self.notes.append("The text was not all plain lines of fields, so it passed through the driver to be mended.")
        return self._parquet(replace(mended, path=copy))

    def _part(self, part: Part, read: Callable[[Sequence[Path]], DataFrame]) -> Part:
        @cache
        def view(paths: tuple[Path, ...]) -> Table:
            with spark_errors():
                return Table(self.spark.view(read(paths)))

        return SparkPart(**{field.name: getattr(part, field.name) for field in fields(Part)}, view=view)


_ODD: dict[str, Callable[[Column], Column]] = {
    "UUID": lambda raw: functions.regexp_replace(
        functions.lower(functions.hex(raw)), "(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-"
    ),
    "TIMESTAMP_NS": lambda raw: functions.timestamp_micros((raw.cast("decimal(19)") / 1000).cast("long")),
}
"""Types that Spark's reader lacks, with what makes their bytes a value."""


def _schema(path: Path) -> StructType:
    """With those types as they are stored."""
    import pyarrow
    from pyarrow.parquet import read_schema
    from pyspark.sql.pandas.types import from_arrow_schema

    def stored(kind: Any) -> Any:
        if getattr(kind, "unit", None) == "ns":
            return pyarrow.int64()
        return pyarrow.binary() if "uuid" in str(kind) or pyarrow.types.is_fixed_size_binary(kind) else kind

    return from_arrow_schema(pyarrow.schema(field.with_type(stored(field.type)) for field in read_schema(path)), True)


def _url(path: Path) -> str:
    if path.name.startswith(("_", ".")):
        raise InputError(f"Spark takes {path.name} for a hidden file, and would skip it. Rename it.")
    return without_globs(spark_url(path))


def _file_index(rows: DataFrame, paths: Sequence[Path]) -> Column:
    """The place of each row's file among `paths`."""
    if len(paths) == 1:
        return functions.lit(0)
    urls = {unquote(urlsplit(url).path): re.sub("^file:/+", "/", url) for url in rows.inputFiles()}
    in_order = functions.lit([urls[unquote(urlsplit(path.as_uri()).path)] for path in paths])
    file = functions.regexp_replace(rows.metadataColumn("_metadata")["file_path"], "^file:/+", "/")
    return functions.array_position(in_order, file) - 1


def _cells(line: Column, delimiter: str, width: int, nulls: object) -> Column:
    """A line's fields, or an error. Spark's own CSV reader lets extra fields and open quotes pass."""
    mark = f"\\x{{{ord(delimiter):x}}}"
    field = f' *+("[^"]*+(?:""[^"]*+)*+"|[^"{mark}][^{mark}]*+|) *+{mark}'
    closed = functions.concat(line, functions.lit(delimiter))

    def unquoted(cell: Column) -> Column:
        inside = cell.substr(functions.lit(2), functions.length(cell) - 2)
        return functions.when(cell.startswith('"'), functions.regexp_replace(inside, '""', '"')).when(
            ~cell.isin(nulls), cell
        )

    plain = functions.transform(functions.split(line, mark), unquoted)
    quoted = functions.transform(functions.regexp_extract_all(closed, functions.lit(field), 1), unquoted)
    return (
        functions.when(~functions.is_valid_utf8(line), functions.raise_error("a line is not in UTF-8"))
        .when(~line.contains('"') & (functions.size(plain) == width), plain)
        .when(closed.rlike(f"\\A(?>{field}){{{width}}}\\z"), quoted)
        .otherwise(functions.raise_error("a line has an open quote, or too many or too few fields"))
    )
