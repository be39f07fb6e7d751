"""What was mined, in words that hold no paths, queries, addresses or basket keys.

The item filters are named as the run has them. The report first takes rare names out: see store/sharing.py.
"""

from pathlib import PureWindowsPath

from basketsql.store.schema import REASONS, Run
from basketsql.words import counted, item_set_text, percent

NAMED_SOURCES = 4


def source_names(run: Run) -> str:
    names = [_base_name(source) for source in run.sources]
    if len(names) > NAMED_SOURCES:
        return f"{len(names):,} files, from {names[0]} to {names[-1]}"
    return ", ".join(names)


def about(run: Run) -> dict[str, str]:
    """A label and a sentence for each fact."""
    chosen = ", chosen from the data" if run.support_chosen else ""
    why = {reason.name: reason.words for reason in REASONS.values()}
    dropped = "; ".join(f"{lines:,} {why[reason]}" for reason, lines in run.dropped.items())
    facts = {
        "Source": source_names(run),
        "Baskets": f"{run.baskets:,}, with {counted(run.items, 'distinct item')}",
        "Lines": f"{run.lines_read:,} read, {run.lines_used:,} used",
        "Lines dropped": dropped or "None",
        "Repeats": run.lines_repeated and f"{run.lines_repeated:,}; an item counts once in a basket",
        "Minimum support": f"{counted(run.min_count, 'basket')} ({percent(run.min_support, 3)}){chosen}",
        "Minimum confidence": not run.no_rules and percent(run.min_confidence, 6),
        "Minimum lift": run.min_lift and f"{run.min_lift:g}",
        "Most items in a rule": run.max_size,
        "Most items after “then”": run.max_consequent,
        "Only rules with “if”": item_set_text(run.if_items),
        "Only rules with “then”": item_set_text(run.then_items),
        "Only with": item_set_text(run.with_items),
        "Without": item_set_text(run.without_items),
        "Found": counted(run.itemsets, "itemset") + ("" if run.no_rules else f" and {counted(run.rules, 'rule')}"),
    }
    return {label: str(fact) for label, fact in facts.items() if fact}


def _base_name(source: str) -> str:
    """The result may have been mined on any system, and a Windows path takes either slash."""
    return "a database" if "://" in source else PureWindowsPath(source).name
