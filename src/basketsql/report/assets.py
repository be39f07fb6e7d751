"""The styles and scripts that a page carries inside itself."""

import gzip
from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import distribution
from pathlib import Path

from markupsafe import Markup

from basketsql.report.rendering import FOLDER

STYLES = ("page", "phone", "print")
SCRIPTS = (
    "words",
    "findings",
    "search",
    "answers",
    "table",
    "picks",
    "views",
    "placement",
    "charts",
    "network",
    "start",
)
"""They share one scope, and run in this order."""


@dataclass(frozen=True)
class Library:
    packed: str
    """gzip, then base64. plotly.js alone would otherwise fill the 5 MB that a page may take."""
    digest: str
    notice: str


def styles() -> Markup:
    return Markup("\n".join((FOLDER / "styles" / f"{name}.css").read_text("utf-8") for name in STYLES))


def script() -> Markup:
    return Markup("\n".join((FOLDER / "scripts" / f"{name}.js").read_text("utf-8") for name in SCRIPTS))


@cache
def chart_library() -> Library:
    """plotly.js, from the files of the plotly package, which is never imported."""
    package = distribution("plotly")
    code = Path(str(package.locate_file("plotly/package_data/plotly.min.js"))).read_text(encoding="utf-8")
    banner = "\n".join(line.strip("/* ") for line in code.partition("*/")[0].splitlines()).strip()
    licence = package.read_text("licenses/LICENSE.txt") or ""
    packed = b64encode(gzip.compress(code.encode(), compresslevel=6, mtime=0)).decode()
    return Library(packed, digest(code), f"{banner}\n\n{licence}")


def digest(code: str) -> str:
    """How a Content-Security-Policy names a script that may run."""
    return f"sha256-{b64encode(sha256(code.encode()).digest()).decode()}"
