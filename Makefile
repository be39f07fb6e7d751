PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo check quick test lint bench clean

demo: .venv/installed
	$(BIN)/basketsql mine fixtures/shop.csv --basket order_id --item product --where 'quantity > 0' -o demo.rules.duckdb
	$(BIN)/basketsql rules demo.rules.duckdb --shortlist

check: lint quick

# The tests that need no server, browser, install or public data set.
quick: .venv/installed-test
	$(BIN)/pytest --numprocesses 2 -m 'not slow'

test: .venv/installed-test .venv/duckdb-1.4.0
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/sqlfluff lint --processes 0 --disable-progress-bar sql

bench: .venv/installed-bench
	$(BIN)/python benchmarks/run.py

clean:
	rm -rf .venv benchmarks/work demo.rules.duckdb

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(PIP) --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(PIP) --editable '.[$*]'
	touch $@

# The oldest client that result files are promised to open in.
.venv/duckdb-1.4.0: | $(BIN)/python
	$(PIP) --no-deps --target $@ duckdb==1.4.0
