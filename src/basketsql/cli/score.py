"""`basketsql score`."""

from collections.abc import Iterator, Mapping
from typing import Any

import click

from basketsql import Run
from basketsql.cli.arguments import opened, options_of, output_options, result_argument
from basketsql.cli.printing import Output, page_width, print_lines, print_paragraphs
from basketsql.options.asking import ScoreOptions
from basketsql.output import table
from basketsql.output.columns import first_rows
from basketsql.store.measures import CELLS, COUNTS, SIDES
from basketsql.words import counted

Rule = Mapping[str, Any]


@click.command(short_help="Count and measure any rule, frequent or not.")
@result_argument
@options_of(ScoreOptions)
@output_options
def score(path: str, format: str | None, output: str | None, **options: Any) -> None:
    """Show the evidence for a rule: what it says in words, its 2×2 table, and its measures in both directions.

    The rule need not be among those stored.

    \b
    Example:
      basketsql score orders.rules.duckdb --if spaghetti --if 'pasta sauce' --then parmesan
    """
    out = Output(format, output)
    with opened(path) as result:
        relation = result.score(**options)
        if not out.is_table:
            out.export(result, relation)
            return
        values, _ = first_rows(relation, 2)
        rule, reverse = ({name: cells[row] for name, cells in values.items()} for row in (0, 1))
        print_paragraphs(*_in_words(rule, reverse, result.run))
    for columns in (_two_by_two(rule), _measures(rule, reverse)):
        print_lines(["", *table.lines(columns, page_width())])


def _in_words(rule: Rule, reverse: Rule, run: Run) -> Iterator[str]:
    left, right = (_together(rule[side]) for side in SIDES)
    for side, items in zip(SIDES, (left, right), strict=True):
        if not rule[f"{side}_count"]:
            yield f"No basket holds {items}, so there is nothing to judge the rule by."
            return
    together = rule["support_count"]
    yield (
        f"Of the {counted(rule['antecedent_count'], 'basket')} with {left}, {together:,} "
        f"({_share(rule['confidence'])}) also {'holds' if together == 1 else 'hold'} {right}, "
        f"against {_share(rule['consequent_count'] / run.baskets)} of all baskets."
    )
    interval = f"95% interval {rule['lift_low']:,.2f} to {rule['lift_high']:,.2f}"
    avoids = ", so they avoid each other" if rule["lift_high"] < 1 else ""
    yield f"That is a lift of {rule['lift']:,.2f} ({interval}){avoids}."
    yield from _evidence(rule, run)
    yield (
        f"The other way round, of the {counted(reverse['antecedent_count'], 'basket')} with {right}, "
        f"{_share(reverse['confidence'])} hold {left}."
    )


def _evidence(rule: Rule, run: Run) -> Iterator[str]:
    if rule["expected_count"] is None:
        yield "It is not shown to be more than chance; testing it further needs the baskets."
        return
    alike = ["size"] * (not run.ignores_size) + [run.within_column] * bool(run.within_column)
    among = f"In baskets of that {' and '.join(map(str, alike))}, chance" if alike else "Chance"
    weakest = ", given the rest of the left side" if len(rule["antecedent"]) > 1 else ""
    yield f"{among} would give {rule['expected_count']:,.1f}{weakest}."
    if rule["customers"]:
        value = rule["top_customer_value_share"]
        yield (
            f"They come from {counted(rule['customers'], 'customer')}, of whom the largest has "
            f"{_share(rule['top_customer_share'])} of these baskets"
            + ("." if value is None else f" and {_share(value)} of their value.")
        )
    if rule["lift_low"] > 1 and rule["p_fair"] is not None and rule["p_fair"] <= 0.05:
        yield "That is more than chance explains, if this is the only rule that you looked at."
    elif rule["lift_high"] >= 1:
        yield "That could be chance."


def _together(items: list[str]) -> str:
    return " and ".join(table.cell([item]) for item in items)


def _share(value: float) -> str:
    return table.cell(value, "confidence")


def _two_by_two(rule: Rule) -> list[table.Column]:
    together, left_only, right_only, neither = (rule[name] for name in ("support_count", *CELLS))
    left, right = (table.cell(rule[side]) for side in SIDES)
    none = "not all" if len(rule["antecedent"]) > 1 else "without"
    counts = {
        f"with {right}": [together, right_only],
        "not all" if len(rule["consequent"]) > 1 else "without": [left_only, neither],
        "total": [together + left_only, right_only + neither],
    }
    return [
        table.Column("baskets", [f"with {left}", none, "total"]),
        *(table.column(heading, [*cells, sum(cells)], as_measure=True) for heading, cells in counts.items()),
    ]


def _measures(rule: Rule, reverse: Rule) -> list[table.Column]:
    names = [name for name in rule if name not in (*SIDES, *COUNTS, *CELLS) and not name.endswith("_codes")]
    names = [name for name in names if "customer" not in name or rule[name] is not None]
    return [
        table.Column("measure", names),
        *(
            table.Column(heading, [table.cell(row[name], name) or "undefined" for name in names], numeric=True)
            for heading, row in (("rule", rule), ("reverse", reverse))
        ),
    ]
