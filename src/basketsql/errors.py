"""Every error that basketsql raises on purpose, each with its exit status."""

from collections.abc import Iterable
from difflib import get_close_matches


class BasketsqlError(Exception):
    """Something the user can mend, described in one message."""

    exit_status = 1


class InputError(BasketsqlError):
    """A source or a result file is missing, malformed or ambiguous."""


class OutputError(BasketsqlError):
    """A file can't be written, or must not be replaced."""


class UsageError(BasketsqlError, ValueError):
    """An option has a value that makes no sense, or clashes with another."""

    exit_status = 2


class BudgetError(BasketsqlError):
    """The job would outgrow a limit; the message gives settings that fit."""

    exit_status = 3


class EngineError(BasketsqlError):
    """A statement failed. `step` and `sql` say which; `reason` is the engine's own text."""

    def __init__(self, reason: str, step: str | None = None, sql: str | None = None) -> None:
        super().__init__(f"Step {step} failed: {reason}" if step else reason)
        self.reason, self.step, self.sql = reason, step, sql

    @property
    def out_of_room(self) -> str | None:
        """What ran out, if the statement failed for want of memory or scratch space."""
        if "max_temp_directory_size" in self.reason:
            return "needs more scratch space than there is (see --scratch and --scratch-limit)"
        if "Out of Memory Error" in self.reason:
            return "needs more memory than --memory-limit allows, even with spilling to disk"
        return None

    @property
    def disk_full(self) -> str | None:
        """The system's words, if the statement failed because a file could not grow."""
        causes = ("No space left on device", "Disk quota exceeded", "File too large")
        return next((cause for cause in causes if cause in self.reason), None)


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence that suggests the known names closest to a mistyped one, or nothing."""
    spelled = {other.casefold(): other for other in known}
    wanted = name.casefold()
    close = get_close_matches(wanted, spelled, n=3) or [other for other in spelled if wanted in other][:3]
    return f" Did you mean {' or '.join(repr(spelled[other]) for other in close)}?" if close else ""
