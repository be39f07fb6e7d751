"""Answers as a notebook shows them. They have no script, and take their colours from the notebook's theme."""

from collections.abc import Iterable
from dataclasses import dataclass

from basketsql.analyses.overview import top_findings
from basketsql.options.spelling import respelled
from basketsql.output import table
from basketsql.output.about import about
from basketsql.queries.context import Context
from basketsql.queries.screen import Block
from basketsql.report.rendering import render
from basketsql.store.read import Store
from basketsql.words import visible


@dataclass(frozen=True, repr=False)
class Shown:
    """What `Result.show` returns: tables in a notebook, and text anywhere else."""

    blocks: list[str | list[table.Column]]

    def __repr__(self) -> str:
        return "\n".join(each if isinstance(each, str) else "\n".join(table.lines(each, None)) for each in self.blocks)

    def _repr_html_(self) -> str:
        return render("notebook.html", blocks=self.blocks, run=None)


def shown(blocks: Iterable[Block]) -> Shown:
    texts = (block.decode() if isinstance(block, bytes) else block for block in blocks)
    return Shown([visible(respelled(block)) if isinstance(block, str) else block for block in texts])


def summary_html(store: Store) -> str:
    """What was mined, and what `mine` ends on."""
    with Context(store) as context:
        caution, findings = top_findings(context, "`result.{}()` lists them all")
        blocks = shown([*filter(None, [caution]), *findings]).blocks
    return render("notebook.html", blocks=blocks, run=store.run, facts=about(store.run))
