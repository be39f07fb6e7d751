"""Turns what users have into baskets of items, and accounts for every line."""
