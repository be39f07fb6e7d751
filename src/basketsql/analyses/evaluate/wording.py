"""An evaluation in a terminal."""

from collections.abc import Iterator

from basketsql.analyses.evaluate.trials import BASKET, EACH_ITEM, PERSONAL, Evaluation
from basketsql.output import table
from basketsql.queries.screen import Block
from basketsql.words import counted, percent


def blocks(found: Evaluation, has_customers: bool) -> Iterator[Block]:
    undated = f" The {found.undated_baskets:,} with no date are in neither part." if found.undated_baskets else ""
    yield (
        f"Mined {counted(found.earlier_baskets, 'basket')}, and kept back the {found.later_baskets:,} {found.split}."
        f"{undated} In the {found.tried:,} of those that have two products or more, one was hidden and "
        f"{found.suggestions} suggested."
    )
    yield from ("", _methods(found), "", "Coverage is the share of the items that were suggested at all.")
    if found.personal_tried:
        yield (
            f'In {found.personal_tried:,} of the baskets the customer had bought before. "If new" is the hit rate in '
            f"the {found.new_tried:,} of those where the hidden item was new to them."
        )
    elif has_customers:
        yield "No customer of these baskets has an earlier one, so a customer's history can't be tried."
    yield from _held(found)
    yield from ("", found.each_item_verdict, found.verdict)
    if found.personal_verdict:
        yield found.personal_verdict
    if found.new_tried:
        yield (
            f"Of the items that were new to the customer, they find {found.personal_new_hit_rate:.1%} with the "
            f"history and {found.new_hit_rate:.1%} without."
        )


def _methods(found: Evaluation) -> list[table.Column]:
    contests = [EACH_ITEM, BASKET, *([PERSONAL] if found.personal_tried else [])]

    def cells(name: str) -> list[str]:
        prefixes = (prefix for contest in contests for prefix in (contest.ours, contest.rival))
        return [table.cell(getattr(found, prefix + name), "percent") for prefix in prefixes]

    intervals = [f"{low} to {high}" for low, high in zip(cells("hit_rate_low"), cells("hit_rate_high"), strict=True)]
    numbers = {"hit rate": cells("hit_rate"), "95% interval": intervals, "coverage": cells("coverage")}
    if found.new_tried:
        numbers["if new"] = cells("new_hit_rate")
    return [
        table.Column("given", [cell for contest in contests for cell in (contest.given, "")]),
        table.Column("suggesting", [cell for contest in contests for cell in ("by rules", contest.rival_name)]),
        *(table.Column(heading, each, True) for heading, each in numbers.items()),
    ]


def _held(found: Evaluation) -> Iterator[str]:
    if found.held is None or found.shortlisted is None:
        return
    if not found.testable:
        yield f"The earlier baskets shortlist {counted(found.shortlisted, 'rule')}, and the later ones test none."
        return
    untested = found.shortlisted - found.testable
    yield (
        f"Of {counted(found.testable, 'shortlisted rule')}, {found.held:,} ({percent(found.held / found.testable)}) "
        "still have an adjusted lift above 1; of flukes, about half would."
        + (f" Another {untested:,} can't be tested, since the later baskets lack their items." if untested else "")
    )
