"""Rules as a directed graph: each item of the antecedent → a node for the rule → each item of the consequent."""

import re
from collections.abc import Iterator
from html import escape
from itertools import chain
from pathlib import Path

from duckdb import DuckDBPyRelation

from basketsql.columns import Columns
from basketsql.errors import UsageError
from basketsql.output.columns import INTEGERS, Column, batches, columns_of
from basketsql.output.text import spelled_out
from basketsql.sqltext import commas, expression, phrase
from basketsql.store.schema import Run

_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="kind" for="node" attr.name="kind" attr.type="string"/>
<key id="rule" for="node" attr.name="rule" attr.type="string"/>
"""


def write_graphml(relation: DuckDBPyRelation, file: Path, run: Run, declared: Columns) -> None:
    columns = columns_of(relation)
    sides = {column.name: column for column in columns if column.is_item_set}
    if not {"antecedent", "consequent"} <= sides.keys():
        raise UsageError("Only rules can be written as .graphml. For other rows, use .csv, .json, .parquet or .xlsx.")
    measures = [column for column in columns if column.is_number or column.type.id == "boolean"]
    with file.open("w", encoding="utf-8") as graph:
        graph.write(OPENING)
        graph.writelines(
            f'<key id="m{index}" for="node" attr.name="{_text(column.name)}" attr.type="{_type(column)}"/>\n'
            for index, column in enumerate(measures)
        )
        graph.write('<graph edgedefault="directed">\n')
        graph.writelines(_elements(relation, [sides["antecedent"], sides["consequent"], *measures]))
        graph.write("</graph>\n</graphml>\n")


def _elements(relation: DuckDBPyRelation, columns: list[Column]) -> Iterator[str]:
    items: dict[str, int] = {}
    sides, measures = columns[:2], columns[2:]
    data = [expression("output/text:graph_data", key=f"m{at}", value=each.value) for at, each in enumerate(measures)]
    spelled = phrase("concat($left, ' ⇒ ', $right)", left=sides[0].text, right=sides[1].text)
    wanted = [*(side.value for side in sides), spelled, phrase("concat($data)", data=commas(["", *data]))]
    for rule, (antecedent, consequent, words, values) in enumerate(chain.from_iterable(batches(relation, wanted)), 1):
        left, right = ([name for name in side or () if name is not None] for side in (antecedent, consequent))
        for name in (*left, *right):
            if name not in items:
                items[name] = len(items) + 1
                yield f'<node id="i{items[name]}">{_data("label", name)}<data key="kind">item</data></node>\n'
        # A blank label, since Gephi would show the id in its place and crowd out the items' names.
        text = _data("rule", words)
        yield f'<node id="r{rule}"><data key="label"> </data><data key="kind">rule</data>{text}{values}</node>\n'
        yield from (f'<edge source="i{items[name]}" target="r{rule}"/>\n' for name in left)
        yield from (f'<edge source="r{rule}" target="i{items[name]}"/>\n' for name in right)


def _type(column: Column) -> str:
    return "long" if column.type.id in INTEGERS else "double" if column.is_number else "boolean"


def _data(key: str, text: str) -> str:
    return f'<data key="{key}">{_text(text)}</data>'


def _text(text: str) -> str:
    return escape(spelled_out(text, _NOT_IN_XML))
