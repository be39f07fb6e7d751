"""The places that tables are published to: a DuckDB file, a PostgreSQL database and a folder of Parquet files."""

MARK = "Published by basketsql, which replaces its rows."
"""The comment by which it knows its own tables and files."""
