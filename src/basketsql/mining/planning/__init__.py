"""Decides the support, the cover and whether a job fits, from statistics of the data."""
