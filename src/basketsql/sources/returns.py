"""Returns and voids: an item is in a basket only if its quantities there add up to more than zero."""

from dataclasses import replace

from basketsql.sources.dictionary import Dictionary, Spellings
from basketsql.sources.keys import joined_on, same
from basketsql.sources.lines import RETURNED, Lines, dropped_as
from basketsql.sources.selection import Selection
from basketsql.sqltext import Name, commas, phrase, query, select


def without_returns(selection: Selection, lines: Lines) -> tuple[Lines, Dictionary]:
    """The lines that were not returned, and their items."""
    site, shape = selection.site, lines.shape
    spellings = Spellings(site.local, lines.tally, shape, selection.options.item_case, selection.notes)
    if shape.quantity is not None:
        netted = query(
            "load/returns",
            shaped=lines.rows,
            spellings=site.send(spellings.twins()),
            keys=commas(Name(key, "lines") for key in shape.key_columns),
            columns=commas(map(Name, shape.columns)),
            same_basket=same(shape.key_columns, "lines", "doubted"),
        )
        lines = replace(lines, returned=site.steps.make(netted))
    if lines.returned and lines.returned.rows:
        is_returned = joined_on((*shape.key_columns, "spelling"), lines.returned)
        lines = replace(
            lines,
            rows=select(lines.rows, where=phrase("NOT $is_returned", is_returned=is_returned)),
            verdicts=[*lines.verdicts, *dropped_as(RETURNED, lines.returned.rows)],
            gone=[*lines.gone, site.bring(query("load/shaped:by_spelling", lines=lines.returned))],
        )
        by = " and ".join(field.name for field in (selection.quantity, selection.void) if field)
        selection.notes.append(f"Returns and voids were dropped, by {by}; --returns keep counts them as bought.")
    return lines, spellings.dictionary(lines.gone)
