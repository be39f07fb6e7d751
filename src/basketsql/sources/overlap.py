"""A basket that comes again in a later export replaces its earlier self, or continues it: see sql/load/overlap.sql."""

from dataclasses import dataclass, replace

from basketsql.errors import InputError
from basketsql.sources.fields import clean, value
from basketsql.sources.keys import joined_on
from basketsql.sources.lines import REPLACED, Lines, dropped_as
from basketsql.sources.parts import SOURCE_FILE
from basketsql.sources.selection import Selection
from basketsql.sqltext import Name, Query, Raw, Table, aliased, commas, expression, phrase, query, select, union_all
from basketsql.store.dataset import CUSTOMER
from basketsql.words import counted, typed

FEW, FEW_SHARE = 10, 0.01
"""A few baskets are so many, or this share of an export's if that is more."""


@dataclass
class Overlap:
    selection: Selection
    lines: Lines
    is_remembered: bool = False
    """Whether --overlap comes from an earlier run."""

    history_ends: str | None = None
    """The last day of the stored baskets."""

    def __post_init__(self) -> None:
        self.site, self.local, self.shape = self.selection.site, self.selection.site.local, self.lines.shape
        self.overlap = self.selection.options.overlap
        self.keys = commas(Name(key, "lines") for key in self.shape.key_columns)

    def without_replaced(self) -> Lines:
        """The lines of the baskets that several exports share are judged in the local DuckDB."""
        site, lines, shape = self.site, self.lines, self.shape
        if shape.export is None or not self.selection.plan.keys:
            return lines
        keys = site.steps.make(query("load/overlap:shared_keys", lines=lines.rows, keys=self.keys))
        if not keys.rows:
            return lines
        is_shared = joined_on(shape.key_columns, keys)
        placed, exports = self._placed(site.bring(select(lines.rows, shape.columns, is_shared), "shared"))
        eras = query("load/overlap:eras", versions=self._decided(placed, exports))
        marked = self.local.make(query("load/overlap:marked", placed=placed, eras=eras))
        line = Name("line" if shape.line is not None else "rowid", "lines")
        replaced, continued, gone = self.local.row(query("load/overlap:outcome", marked=marked, line=line))
        self._tell(replaced, continued)

        facts = {fact.column for fact in shape.facts if not fact.is_date}
        columns = [
            aliased(expression("load/overlap:first_fact", fact=Name(column, "source")), column)
            if column in facts
            else column
            for column in shape.columns
        ]
        standing = self.local.make(select(marked, columns, Raw("NOT is_replaced")), "standing")
        others = select(lines.rows, shape.columns, phrase("NOT $is_shared", is_shared=is_shared))
        return replace(
            lines,
            rows=union_all([others, site.send(standing)]),
            verdicts=[*lines.verdicts, *dropped_as(REPLACED, gone)],
            gone=[*lines.gone, query("load/shaped:by_spelling", lines=select(marked, where=Name("is_replaced")))],
        )

    def _placed(self, shared: Table) -> tuple[Table, Table]:
        """The shared lines and the exports, each with its place in time."""
        shape, item_case = self.shape, self.selection.options.item_case
        date = phrase("CAST(NULL AS TIMESTAMP)") if shape.date is None else shape.date
        ends = self.site.bring(query("load/overlap:ends", lines=self.lines.rows, keys=self.keys, date=date))
        exports = self.local.make(
            query("load/overlap:exports", ends=ends, few=FEW, few_share=FEW_SHARE, history_ends=self.history_ends)
        )
        placed = query(
            "load/overlap:placed",
            shared=shared,
            exports=exports,
            keys=self.keys,
            text=clean(Name("spelling")),
            identity=value("identity", text=Name("text"), item_case=item_case),
            date=date,
            quantity=None if shape.quantity is None else Name("quantity"),
        )
        return self.local.make(placed), exports

    def _decided(self, placed: Table, exports: Table) -> Table:
        """Each export is judged against what the earlier ones left, so their fates are guessed until none changes."""
        local, facts = self.local, self.shape.facts
        stores = [
            phrase("lower(CAST($store AS VARCHAR))", store=Name(fact.column, "lines"))
            for fact in facts
            if fact.is_store
        ]
        versions = local.make(
            query(
                "load/overlap:versions",
                placed=placed,
                stores=phrase("CAST($stores AS VARCHAR[])", stores=stores),
                customer=Name(CUSTOMER, "lines") if any(fact.column == CUSTOMER for fact in facts) else None,
                value=None if self.shape.value is None else Name("value", "lines"),
                is_added=self.overlap == "add",
            )
        )
        is_given = self.overlap is not None and not self.is_remembered
        while self.overlap != "add":
            compared = local.make(query("load/overlap:compared", eras=query("load/overlap:eras", versions=versions)))
            judged = {"compared": compared, "is_given": is_given}
            verdicts = local.make(query("load/overlap:verdicts", **judged, exports=exports, overlap=self.overlap))
            decided = local.make(query("load/overlap:decided", **judged, verdicts=verdicts, versions=versions))
            (changed,) = local.row(query("load/overlap:first_change", decided=decided, versions=versions))
            self._refuse(
                query("load/overlap:refused", compared=compared, decided=decided, verdicts=verdicts, final=changed)
            )
            local.drop(versions, compared, verdicts)
            versions = decided
            if changed is None:
                break
        return versions

    def _refuse(self, refused: Query) -> None:
        for export, reason, baskets, example in self.local.fetch(refused):
            name = next(part.name for part in self.selection.parts if part.number == export)
            keys = [key.name for key in self.selection.plan.keys]
            some = f"{counted(baskets, 'basket')}, such as {example!r},"
            if reason == "stale":
                raise InputError(
                    f"{name} ends before the stored history does, on {self.history_ends}, and has {some} otherwise "
                    "than they are stored. An older export replaces nothing, so leave it out. If those orders "
                    "changed later, export them again along with the latest ones."
                )
            places = {
                "other store": [fact.field.name for fact in self.shape.facts if fact.is_store],
                "other day": [fact.field.name for fact in self.shape.facts if fact.is_date][:1],
                "unclear": [SOURCE_FILE],
            }[reason]
            anew = "mine all the exports again, without the result, and" if self.selection.earlier else "then"
            other_key = f"{anew} add {typed('--basket', *dict.fromkeys([*places, *keys]))}"
            choice = "--overlap replace if each comes whole, or --overlap add if each line is exported only once"
            if reason == "unclear":
                raise InputError(
                    f"{name} has {some} that an earlier export has too, and their lines don't show what that means. "
                    f"Add {choice}. If the numbers began again, {other_key}."
                )
            raise InputError(
                f"{' + '.join(keys)} recurs: {name} has {some} that an earlier export has with another "
                f"{' or '.join(places)}. If the numbers began again, {other_key}. "
                f"If they are the same baskets, add {choice}."
            )

    def _tell(self, replaced: int, continued: int) -> None:
        if replaced:
            self.selection.notes.append(f"Replaced {counted(replaced, 'basket')} that came again in a later export.")
        if continued:
            self.selection.notes.append(f"Continued {counted(continued, 'basket')} with the lines of a later export.")
