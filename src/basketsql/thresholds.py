"""Thresholds as exact fractions, and the integers that SQL compares by."""

import math
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

from basketsql.errors import UsageError

Number = float | str | Fraction | Decimal
ALPHA = Fraction(1, 20)
"""The default risk of any fluke among the findings."""


def exact(value: Number, option: str) -> Fraction:
    """A typed decimal or percentage as written; a float as the simplest fraction that rounds to it."""
    try:
        if isinstance(value, str):
            text = value.strip()
            if "/" not in text and abs(Decimal(text.removesuffix("%")).adjusted()) > 100:
                raise ValueError(text)
            return Fraction(text[:-1].strip()) / 100 if text.endswith("%") else Fraction(text)
        if isinstance(value, Rational | Decimal) and not isinstance(value, bool):
            return Fraction(value)
        if isinstance(value, Real) and not isinstance(value, bool):
            return _simplest_rounding_to(float(value))
    except (ValueError, ArithmeticError):
        pass
    raise UsageError(f"{option} takes a number such as 0.05 or 5%, not {value!r}.")


def _simplest_rounding_to(value: float) -> Fraction:
    if value <= 0 or value.is_integer():
        return Fraction(value)
    below, above = (Fraction(math.nextafter(value, toward)) for toward in (0, math.inf))
    return _simplest_between((below + Fraction(value)) / 2, (above + Fraction(value)) / 2)


def _simplest_between(low: Fraction, high: Fraction) -> Fraction:
    whole = math.ceil(low)
    if whole <= high:
        return Fraction(whole)
    return whole - 1 + 1 / _simplest_between(1 / (high - whole + 1), 1 / (low - whole + 1))


def comparison(threshold: Fraction, largest_denominator: int) -> dict[str, int]:
    """Integers such that a / b >= threshold just when a * denominator >= b * numerator + strict.

    That holds for every b up to `largest_denominator`, and keeps the products within 128 bits however
    many digits were typed: no such a / b lies between the threshold and the fraction nearest to it.
    """
    nearest = threshold.limit_denominator(largest_denominator)
    strict = int(nearest < threshold)
    return {"numerator": nearest.numerator, "denominator": nearest.denominator, "strict": strict}
