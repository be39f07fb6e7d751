"""Progress, on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Timer
from typing import Any

from basketsql import Level, Step

PHASES = {
    "waiting": "Waiting for another run on this result",
    "load/shaped": "Reading",
    "apriori/01_baskets": "Grouping lines into baskets",
    "apriori/10_rules": "Making rules",
    "evidence/1_chance": "Testing the rules",
    "store/lattice": "Storing",
}

PATIENCE = 0.5
"""Seconds before a spinner appears."""

_spinning = ExitStack()


@contextmanager
def waiting(doing: str) -> Iterator[None]:
    """A spinner, for work that has no levels to show. It ends with the block, or at `clear`."""

    def show() -> None:
        from rich.console import Console

        shown.enter_context(Console(stderr=True).status(doing))

    clear()
    with _spinning:
        if sys.stderr.isatty():
            shown, timer = _spinning.enter_context(ExitStack()), Timer(PATIENCE, show)
            timer.start()
            _spinning.callback(timer.join)
            _spinning.callback(timer.cancel)
        yield


def clear() -> None:
    """Call it before printing."""
    _spinning.close()


@contextmanager
def progress(wanted: bool) -> Iterator[dict[str, Any]]:
    """The callbacks to pass to `mine`. The display is cleared when the run ends."""
    if not (wanted and sys.stderr.isatty()):
        yield {}
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (SpinnerColumn(finished_text="✓"), TimeElapsedColumn(), TextColumn("{task.description}"))
    with Progress(*columns, console=Console(stderr=True), transient=True) as display:
        tasks = [display.add_task("Reading", total=1)]

        def on_step(step: Step) -> None:
            phase = f"Level {step.level}" if step.level else PHASES.get(step.name.partition(":")[0])
            if phase:
                display.update(tasks[-1], description=phase)

        def on_level(level: Level) -> None:
            if level.size == 1:  # The search may start again, at a higher support.
                while len(tasks) > 1:
                    display.remove_task(tasks.pop(0))
            counted = f"{level.counted:,} counted, " if level.counted else ""
            done = f"Level {level.size}: {counted}{level.frequent.rows:,} frequent"
            display.update(tasks[-1], description=done, completed=1)
            tasks.append(display.add_task("", total=1))

        yield {"on_step": on_step, "on_level": on_level}
