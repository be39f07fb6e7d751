"""Rows as terminal tables and as files, and a result as a web page."""
