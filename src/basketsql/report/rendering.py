"""The templates, and how they spell numbers and names. scripts/words.js spells them alike."""

from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from basketsql.words import counted

FOLDER = Path(__file__).parent
LONGEST_NAME = 200


def percent(share: float) -> str:
    """Whole from 10% up, else to two figures. Only a rule that never fails reads as 100%."""
    value = Decimal(100 * share)
    if 99 < value < 100:
        return f"{min(_rounded(value, 1), Decimal('99.9')).normalize():f}%"
    return f"{_rounded(value, max(0, 1 - value.adjusted())).normalize():f}%"


def times(lift: float) -> str:
    return f"{_rounded(Decimal(lift), 2 if lift < 2 else 1 if lift < 100 else 0):,f}×"


def roughly(expected: float) -> str:
    return f"{_rounded(Decimal(expected), 0 if abs(expected) >= 10 else 1):,f}"


def shortened(text: str, longest: int = LONGEST_NAME) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


def _rounded(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(10) ** -places, ROUND_HALF_UP)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":"), "allow_nan": False}
    environment.filters.update(number="{:,}".format, counted=counted, percent=percent, times=times, roughly=roughly)
    environment.filters.update(shortened=shortened)
    return environment
