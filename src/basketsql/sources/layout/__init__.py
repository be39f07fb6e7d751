"""Recognises headers, layouts and columns from names and the first rows. It runs no SQL."""
