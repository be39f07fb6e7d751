import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from basketsql.engines.duckdb import DuckDB
from basketsql.engines.site import Site
from basketsql.engines.steps import Local
from basketsql.options.reading import SourceOptions
from basketsql.options.spelling import for_caller
from basketsql.sources.load import Loaded, load
from basketsql.sources.locate import resolve
from basketsql.sqltext import render
from basketsql.store.dataset import BASKET_ITEMS
from basketsql.store.views import basket_views
from basketsql.store.write import store_items

BASKETS = """
SELECT basket, list(item ORDER BY item) FILTER (WHERE item IS NOT NULL), any_value(size)
FROM baskets LEFT JOIN transactions USING (basket) GROUP BY basket
"""


@dataclass
class Read:
    loaded: Loaded
    steps: Local
    by_key: dict

    @property
    def baskets(self):
        return sorted(self.by_key.values())

    @property
    def dropped(self):
        return self.loaded.accounting.dropped

    @property
    def notes(self):
        return "\n".join(self.loaded.notes.told())

    def sql(self, text):
        return self.steps.engine.fetch(text)


@pytest.fixture
def read(tmp_path_factory):
    """Loads a source, and gives its baskets as the result's views show them. Its errors read as the API's do."""
    engines = []

    @for_caller()
    def read(source, **options):
        engines.append(DuckDB(None, Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))))
        steps = Local(engines[-1])
        loaded = load(Site(steps), resolve(source), SourceOptions(**options), BASKET_ITEMS)
        store_items(steps, loaded.dataset, with_baskets=True)
        for name, view in basket_views(loaded.dataset, has_times=True).items():
            steps.engine.fetch(f"CREATE VIEW {name} AS {render(view.rows)}")
        rows = steps.engine.fetch(BASKETS)
        assert all(size == len(items or []) for _, items, size in rows)
        assert loaded.dataset.baskets.rows == len(rows)
        counts = loaded.accounting
        assert counts.lines_read == counts.lines_used + sum(counts.dropped.values())
        return Read(loaded, steps, {key: items or [] for key, items, _ in rows})

    yield read
    for engine in engines:
        engine.close()


@pytest.fixture
def write():
    def write(text, name="data.csv", encoding="utf-8"):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write
