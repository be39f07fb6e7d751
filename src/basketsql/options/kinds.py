"""The kinds of option, and how a class of them becomes a function's signature."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import wraps
from math import inf
from numbers import Integral
from os import PathLike
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast, get_args

from basketsql.errors import UsageError, nearest
from basketsql.options.spelling import DECLARED, for_caller
from basketsql.thresholds import ALPHA, Number, exact
from basketsql.words import flag

Given = TypeVar("Given")
Kept = TypeVar("Kept")
Owner = TypeVar("Owner")
Returned = TypeVar("Returned")
Chosen = TypeVar("Chosen", bound="Options")
P = ParamSpec("P")

Items = str | int | Iterable[str | int] | None
"""One name, or several."""

_UNITS = {"kb": 10**3, "mb": 10**6, "gb": 10**9, "tb": 10**12, "kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40}
_UNITS |= {unit[0]: size for unit, size in _UNITS.items() if len(unit) == 2}


@dataclass(eq=False)
class Option(Generic[Given, Kept]):
    """A field that checks what it is given, and keeps it in one form. None stands for the default."""

    help: str
    metavar: str | None = None
    """What the command line calls its value. A switch has none."""

    check: Callable[[Any, str], Any] = lambda value, option: value
    default: Any = None
    repeats: bool = False
    is_number: bool = False
    python_only: bool = False
    is_argument: bool = False
    """Whether the command line takes it by its place."""

    aliases: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    """Plain words that are its value if they follow its flag in a message, besides those in `metavar`."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        if not (self.python_only or self.is_argument):
            DECLARED[flag(name)] = self

    def __get__(self, options: object, owner: type) -> Kept:
        return cast(Kept, self.default if options is None else vars(options)[self.name])

    def __set__(self, options: object, value: Given) -> None:
        value = self.default if value is None else value
        vars(options)[self.name] = None if value is None else self.check(value, flag(self.name))


Text = Option[str | None, str | None]
Word = Option[str | None, str]
Names = Option[Items, tuple[str, ...]]
Clauses = Option[str | Sequence[str] | None, str | None]
File = Option[str | PathLike[str] | None, str | PathLike[str] | None]
Count = Option[int | None, int | None]
Share = Option[Number | None, Fraction | None]
Switch = Option[bool, bool]
Listener = Option[Callable[[str], None] | None, Callable[[str], None] | None]


@dataclass(repr=False, eq=False)
class Options:
    """It has no repr, since a URL may hold a password."""

    named = frozenset[str]()
    """The options that a call spelled out, even with their default values."""

    def __post_init__(self) -> None:
        """Subclasses refuse options that clash."""

    @classmethod
    def declared(cls) -> dict[str, Option[Any, Any]]:
        return {field.name: inspect.getattr_static(cls, field.name) for field in fields(cls)}

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared()}

    def given(self) -> dict[str, Any]:
        """The command line's options that differ from their defaults."""
        shared = ((name, option) for name, option in self.declared().items() if not option.python_only)
        return {name: getattr(self, name) for name, option in shared if getattr(self, name) != option.default}

    def refuse(self, subject: str, *names: str) -> None:
        """Raise if any of these options is set, since it means nothing for `subject`."""
        for name, value in self.given().items():
            if name in names:
                raise UsageError(f"{flag(f'no_{name}' if value is False else name)} does not apply to {subject}.")


def text(metavar: str, help: str, spelled: Mapping[str, str] | None = None) -> Text:
    def check(value: object, option: str) -> str:
        if not (isinstance(value, str) and value):
            raise UsageError(f"{option} takes some text, not {value!r}.")
        return (spelled or {}).get(value, value)

    return Option(help, metavar, check, words=tuple(spelled or ()))


def choice(choices: Sequence[str], help: str, default: str | None = None) -> Option[Any, Any]:
    def check(value: object, option: str) -> object:
        if value not in choices:
            raise UsageError(f"{option} is one of {', '.join(map(repr, choices))}, not {value!r}.")
        return value

    return Option(help, f"[{'|'.join(choices)}]", check, default)


def names(metavar: str, help: str) -> Names:
    return Option(help, metavar, lambda value, option: item_names(value), (), repeats=True)


def arguments(metavar: str, help: str) -> Names:
    return replace(names(metavar, help), is_argument=True)


def alpha() -> Share:
    rule = "is above 0 and below 1, such as 0.05 or 1%; not {}."
    help = f"The risk of any fluke in the list. Default: {float(ALPHA)}."
    return cast(Share, share("SHARE", help, lambda level: 0 < level < 1, rule))


def conditions(help: str) -> Clauses:
    def check(value: object, option: str) -> str | None:
        each = [text("", "").check(one, option) for one in (value if isinstance(value, list | tuple) else [value])]
        closed = (f"({one}\n)" if "--" in one else f"({one})" for one in each)
        return each[0] if len(each) == 1 else " AND ".join(closed) or None

    return Option(help, "SQL", check, repeats=True)


def count(metavar: str, help: str, least: int = 1, most: int | None = None, default: int | None = None) -> Any:
    def check(value: object, option: str) -> int:
        if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= (most or inf):
            span = f"from {least} to {most:,}" if most else f"of {least} or more"
            raise UsageError(f"{option} is a whole number {span}, not {value!r}.")
        return min(int(value), 2**61)

    return Option(help, metavar, check, default, is_number=True)


def share(metavar: str, help: str, allowed: Callable[[Fraction], bool], rule: str, default: float | None = None) -> Any:
    """`rule` says what is allowed, with `{}` for the value that is not."""

    def check(value: Number, option: str) -> Fraction:
        if not allowed(number := exact(value, option)):
            raise UsageError(f"{option} {rule.format(value)}")
        return number

    return Option(help, metavar, check, default)


def size(help: str) -> Text:
    return Option(help, "SIZE", lambda value, option: size_in_bytes(value, option) and value)


def switch(help: str) -> Switch:
    return Option(help, check=lambda value, option: bool(value), default=False)


def python(help: str) -> Option[Any, Any]:
    """An argument that the command line has no option for."""
    return Option(help, python_only=True)


def path(value: object, option: str) -> object:
    if not isinstance(value, str | PathLike):
        raise UsageError(f"{option} takes the path of a file, not a {type(value).__name__}.")
    return value


def item_names(items: Items) -> tuple[str, ...]:
    if items is None:
        return ()
    several = items if isinstance(items, Iterable) and not isinstance(items, str) else [items]
    return tuple(dict.fromkeys(map(str, several)))


def size_in_bytes(text: str | None, option: str = "") -> int | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([a-z]+)\s*", str(text).lower())
    if not match or match[2] not in _UNITS or not float(match[1]):
        raise UsageError(f"{option} is a size such as 500MB or 2GB, not {text!r}.")
    return max(1, int(float(match[1]) * _UNITS[match[2]]))


def function(kind: Callable[P, Chosen]) -> Callable[[Callable[[Chosen], Returned]], Callable[P, Returned]]:
    """Gives a function of one `kind` the fields of that class as its parameters."""
    return lambda body: _signed(body, kind, 0)


def method(
    kind: Callable[P, Chosen],
) -> Callable[[Callable[[Owner, Chosen], Returned]], Callable[Concatenate[Owner, P], Returned]]:
    return lambda body: _signed(body, kind, 1)


def _signed(body: Callable[..., Any], kind: Any, own: int) -> Any:
    declared, written = kind.declared(), inspect.signature(body)

    @wraps(body)
    @for_caller("output" if "output" in declared else "result.export")
    def call(*arguments: Any, **options: Any) -> Any:
        for name in options.keys() - declared.keys():
            raise UsageError(f"There is no option {name!r}.{nearest(name, declared)}")
        chosen = kind(*arguments[own:], **options)
        chosen.named = frozenset(name for name, value in options.items() if _is_set(value))
        return body(*arguments[:own], chosen)

    taken = [each.replace(annotation=get_args(each.annotation)[0]) for each in _parameters(kind)]
    vars(call)["__signature__"] = written.replace(parameters=[*list(written.parameters.values())[:own], *taken])
    call.__annotations__ = {each.name: each.annotation for each in taken} | {"return": written.return_annotation}
    described = "\n".join(f"{each.name}: {declared[each.name].help}" for each in taken)
    call.__doc__ = f"{inspect.getdoc(body)}\n\nArgs:\n{textwrap.indent(described, '    ')}"
    return call


def _is_set(value: object) -> bool:
    return value is not None and value is not False and not (isinstance(value, tuple | list) and not value)


def _parameters(kind: type) -> Iterable[inspect.Parameter]:
    return inspect.signature(kind).parameters.values()
