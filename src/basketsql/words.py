"""How messages spell numbers, options and users' text."""

import re
import shlex
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from decimal import Decimal

# Control characters, and the marks that reorder text or break a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")

TYPED = ContextVar[set[tuple[str, str]]]("typed")
"""Each option and value that `typed` has spelled in this call of the API, so that they can be told from prose."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float, figures: int = 3) -> str:
    return f"{Decimal(f'{100 * share:.{figures}g}'):f}%"


def listed(names: Sequence[str], most: int = 30) -> str:
    shown = ", ".join(map(repr, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def braced(names: Iterable[str]) -> str:
    return "{" + ", ".join(names) + "}"


def item_set_text(items: Iterable[str]) -> str:
    """Names joined by commas, as `item_set` in sql/output/text.sql joins them."""
    return ", ".join(
        '"' + name.replace('"', '""') + '"' if not name or "," in name or '"' in name else name for name in items
    )


def flag(name: str) -> str:
    """The command line's spelling of an option."""
    return "--" + name.rstrip("_").replace("_", "-")


def needs_extra(feature: str, extra: str) -> str:
    return f"{feature} needs an extra. In basketsql's source folder, run: pip install '.[{extra}]'"


def typed(option: str, *values: str) -> str:
    """An option as it would be typed in a shell, once for each value."""
    TYPED.get(set()).update((option, value) for value in values)
    return " ".join(f"{option} {shlex.quote(value)}" for value in values)


def visible(text: str) -> str:
    """A user's text with whatever a terminal would obey spelled out instead."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def listed_plainly(words: Sequence[str]) -> str:
    """Such as "size, season and store"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def known_customers(customers: int, anonymous: int | None) -> str:
    """Among the `customers`, each of the `anonymous` baskets counts as one."""
    if not anonymous:
        return counted(customers, "customer")
    if customers == anonymous:
        return f"{counted(anonymous, 'basket')} with no known customer"
    return f"{counted(customers - anonymous, 'customer')}, and {counted(anonymous, 'basket')} with none"
