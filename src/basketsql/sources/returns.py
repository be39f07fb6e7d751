"""Returns and voids: an item is in a basket only if its quantities there add up to more than zero."""

from collections.abc import Sequence

from basketsql.engines.site import Site
from basketsql.errors import InputError
from basketsql.options.reading import SourceOptions
from basketsql.sources.fields import Field, find, matching
from basketsql.sources.layout import vocabulary as words
from basketsql.sources.lines import Shape, tally_of
from basketsql.sqltext import Name, Query, Relation, Table, all_of, commas, phrase, query
from basketsql.words import typed


def quantity_column(known: Sequence[Field], spare: Sequence[Field], options: SourceOptions) -> Field | None:
    if options.returns == "keep":
        options.refuse("--returns keep", "quantity")
        return None
    if options.quantity:
        return find(known, options.quantity, "--quantity")
    alike = [field for field in spare if words.means(words.QUANTITY, field.name) and (field.is_text or field.is_number)]
    alike = matching(alike, "quantity") or matching(alike, "qty") or alike
    if len(alike) > 1:
        choices = " or ".join(typed("--quantity", field.name) for field in alike)
        raise InputError(
            f"Several columns could be the quantity, which tells returns. Add {choices} or --returns keep."
        )
    if not alike and options.returns:
        raise InputError("--returns drop: no column is clearly the quantity. Add --quantity COLUMN.")
    return alike[0] if alike else None


def returned_lines(site: Site, shaped: Relation, ids: Table, shape: Shape, into: Table | None) -> Table:
    keys = [Name(key, "lines") for key in shape.key_columns]
    returned = query(
        "load/returns",
        shaped=shaped,
        spellings=site.send(ids),
        keys=commas(keys),
        file=Name("verdict" if shape.file is None else "file", "lines"),  # All that are netted have one verdict.
        columns=commas(map(Name, shape.columns)),
        same_basket=_same(shape.key_columns, "lines", "doubted"),
    )
    return site.steps.make(returned, into)


def without(
    site: Site, returned: Table, shaped: Relation, tally: Table, ids: Table, shape: Shape
) -> tuple[Query, Table]:
    """The lines that were not returned, and the tally of their items."""
    theirs = site.bring(tally_of(returned, shape))
    left = site.local.make(query("load/returns:tally", tally=tally, returned=theirs, spellings=ids))
    same_line = _same((*shape.key_columns, "spelling"), "lines", "returned")
    return query("load/returns:kept", shaped=shaped, returned=returned, same_line=same_line), left


def _same(columns: Sequence[str], one: str, other: str) -> object:
    return all_of(phrase("$a = $b", a=Name(column, one), b=Name(column, other)) for column in columns)


def without_copies(shaped: Relation, ids: Table, shape: Shape) -> Query:
    """Where exports overlap, a basket's value counts once."""
    keys = commas(Name(key, "lines") for key in shape.key_columns)
    same = _same((*shape.key_columns, "file"), "lines", "copies")
    return query("load/returns:valued_once", shaped=shaped, spellings=ids, keys=keys, same_file=same)
