"""An in-memory DuckDB for one call, and the way in and out of it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import pandas as pd
import pyarrow as pa

from basketsql.engines.duckdb import DuckDB, translated_errors
from basketsql.engines.steps import Local
from basketsql.engines.tuning import AS_WRITTEN
from basketsql.engines.workspace import workspace
from basketsql.errors import BudgetError, EngineError
from basketsql.sqltext import Query, Table

# The caller's frame fills memory already, so what one statement frees is handed back before the next.
RETURN_MEMORY = {"allocator_flush_threshold": "1MB", "allocator_bulk_deallocation_flush_threshold": "1MB"}


class Database(Local):
    def put(self, name: str, rows: pd.DataFrame | pa.Table) -> Table:
        """Prefer a frame where no column holds lists: reading Arrow loads pyarrow.dataset, which is large."""
        self.engine.connection.register(name, rows)
        return Table(name, rows=len(rows))

    def get(self, query: Query) -> pa.Table:
        with translated_errors():
            return self.relation(query).to_arrow_table()


@contextmanager
def database(threads: int | None = None, low_memory: bool = False) -> Iterator[Database]:
    with workspace() as folder, closing(DuckDB(None, folder, **RETURN_MEMORY)) as engine:
        engine.limit(engine.memory // 2 if low_memory else None, threads=threads)
        try:
            with (steps := Database(engine)).tuned(AS_WRITTEN):
                yield steps
        except EngineError as error:
            if error.out_of_room:
                raise BudgetError("Stopped: out of memory or disk. Raise min_support, or set max_len.") from error
            raise
