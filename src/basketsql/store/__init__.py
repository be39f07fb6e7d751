"""The one owner of the result file's format: what it holds, and how it is written, read, migrated and replaced."""
