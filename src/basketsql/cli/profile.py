"""`basketsql profile`."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

import basketsql
from basketsql import Profile
from basketsql.cli.arguments import options_of, summary_option
from basketsql.cli.progress import waiting
from basketsql.cli.summary import accounting_line, as_json, fact_lines, source_line
from basketsql.options.running import ProfileOptions
from basketsql.words import counted, percent, visible

_EIGHTHS = " ▏▎▍▌▋▊▉"


@click.command(short_help="Show what is in the data, and what each support would yield.")
@click.argument("sources", nargs=-1, metavar="SOURCE...")
@options_of(ProfileOptions)
@summary_option
def profile(sources: tuple[str, ...], format: str | None, **options: Any) -> None:
    """Show how a source is read, what is in it, and what each support would yield. Writes nothing.

    \b
    Example:
      basketsql profile orders.csv --item category
    """
    with waiting("Reading"):
        found = basketsql.profile(list(sources), **options)
    if format == "json":
        supports = [dict(zip(("support", "min_count", "items", "pairs"), row, strict=True)) for row in found.supports]
        click.echo(as_json(found, supports=supports, commonest=dict(found.commonest)))
        return
    for section in (_overview, _sizes, _commonest, _supports):
        for line in section(found):
            click.echo(visible(line))


def _overview(found: Profile) -> Iterator[str]:
    lines = found.accounting
    mean = sum(size * baskets for size, baskets in found.sizes.items()) / found.baskets
    yield source_line(found.sources, found.columns_chosen)
    yield from fact_lines(found)
    yield accounting_line(lines.lines_read, lines.lines_used, lines.dropped, found.lines_repeated)
    yield f"Baskets  {found.baskets:,}, with {counted(found.items, 'distinct item')}"
    yield f"Sizes    {mean:.1f} items on average, {max(found.sizes):,} at most"
    yield from (f"Note     {note}" for note in found.notes)


def _sizes(found: Profile) -> Iterator[str]:
    bands: Counter[str] = Counter()
    for size, baskets in sorted(found.sizes.items()):
        top = 2 ** (size - 1).bit_length()
        bands[str(size) if size <= 4 else f"{top // 2 + 1:,}–{top:,}"] += baskets
    yield from _bars("Basket size", list(bands.items()), found.baskets)


def _commonest(found: Profile) -> Iterator[str]:
    yield from _bars("Commonest items", found.commonest, found.baskets)


def _bars(title: str, rows: list[tuple[str, int]], baskets: int) -> Iterator[str]:
    rows = [(visible(name), count) for name, count in rows]
    width = min(50, max(len(title), *(len(name) for name, _ in rows)))
    largest = max(count for _, count in rows)
    yield ""
    yield f"{title:<{width}}  {'baskets':>11}"
    for name, count in rows:
        yield f"{name:<{width}}  {count:>11,}  {count / baskets:>6.1%}  {_bar(count, largest)}"


def _supports(found: Profile) -> Iterator[str]:
    yield ""
    yield f"{'--min-support':<13}  {'baskets':>11}  {'items':>9}  {'pairs':>11}"
    for share, count, items, pairs in found.supports:
        yield f"{percent(share):<13}  {count:>11,}  {items:>9,}  {pairs:>11,}"
    if found.supports_cut_short:
        yield "Lower supports keep more pairs than `mine` accepts."


def _bar(value: float, largest: float, width: int = 24) -> str:
    full, part = divmod(max(1, round(8 * width * value / largest)), 8)
    return ("█" * full + _EIGHTHS[part]).rstrip()
