"""Places that are named by a URL."""

import re
from pathlib import PurePath
from urllib.parse import unquote

TABLE_FORMATS = {"Delta": "_delta_log", "Hudi": ".hoodie", "Iceberg": "metadata/*.metadata.json"}
"""Each with what marks the folder of such a table."""


def is_url(place: object) -> bool:
    """One slash is enough, as in dbfs:/Volumes. One letter is a drive of Windows."""
    return re.match(r"[A-Za-z][\w+.-]+:/", str(place)) is not None


def without_login(url: str) -> str:
    return re.sub(r"(?<=//).*@", "", url)


def spark_url(path: PurePath) -> str:
    """Spark would take a percent-escape for part of the name."""
    return unquote(path.as_uri())


def sqlite_url(path: PurePath) -> str:
    """SQLite takes no host, so the server of a UNC path goes into the URL's path."""
    return re.sub(r"^file://(?!/)", "file:////", path.as_uri())
