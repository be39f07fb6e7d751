"""The report: one HTML file that needs nothing else."""

import math
from pathlib import Path

from basketsql.analysis.choosing import rule_listing
from basketsql.errors import UsageError
from basketsql.options.asking import REPORT_RULES, REPORT_TITLE, ReportOptions
from basketsql.output.about import about, source_names
from basketsql.output.report import assets
from basketsql.output.report.contents import Rule, Selection, Selector, rows_of
from basketsql.output.report.rendering import LONGEST_NAME, render, shortened
from basketsql.store.measures import SIDES
from basketsql.store.read import Store
from basketsql.store.replace import replacing

MOST_RULES = 10_000
MOST_BYTES = 5_000_000
IN_WORDS = 40
IN_NOTEBOOK = 10


def write_report(store: Store, options: ReportOptions) -> None:
    """The page holds fewer rules than the limit, and says so, if they would take it past 5 MB."""
    path, limit = Path(options.path or "").expanduser(), options.limit or REPORT_RULES
    if path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"A report is a web page, so end {path} in .html. `basketsql rules -o` writes other formats.")
    if limit > MOST_RULES:
        raise UsageError(f"--limit is at most {MOST_RULES:,} for a report. `basketsql rules -o` writes every rule.")
    with replacing(path, store) as built, store.leaving():
        selector = Selector(store)
        while len(page := _page(selector, limit, options.title or REPORT_TITLE)) >= MOST_BYTES and limit > 1:
            limit = min(limit, max(store.run.rules, store.run.items)) * 2 // 3 or 1
        built.write_bytes(page)


def notebook_html(store: Store) -> str:
    """It has no script, and takes its colours from the notebook's theme."""
    rules = rows_of(rule_listing(store, value=False), IN_NOTEBOOK)
    return render("notebook.html", run=store.run, facts=about(store.run), rules=rules)


def _page(selector: Selector, limit: int, title: str) -> bytes:
    run, held, script = selector.store.run, selector.best(limit), assets.script()
    return render(
        "report.html",
        title=shortened(title),
        run=run,
        sources=shortened(source_names(run)),
        scope=shortened(run.item_scope),
        facts=about(run),
        shortlist=selector.shortlist,
        kept=selector.shortlist.kept if selector.shortlist else 0,
        held=held,
        in_words=_in_words(held.rules)[:IN_WORDS],
        names_cut=any(len(name) > LONGEST_NAME for name, _, _ in held.items) and LONGEST_NAME,
        data=_data(held) | {"baskets": run.baskets, "ruleCount": run.rules, "itemCount": run.items},
        styles=assets.styles(),
        script=script,
        script_digest=assets.digest(script),
        library=assets.chart_library(),
    ).encode(errors="replace")


def _in_words(rules: list[Rule]) -> list[Rule]:
    """The shortlist or, if that is empty, the rule with the highest lift of each itemset that beats chance."""
    first: dict[int, Rule] = {}
    for rule in rules:
        if rule["shortlist"] == rules[0]["shortlist"] and (rule["lift"] > 1 or rules[0]["lift"] <= 1):
            first.setdefault(rule["itemset_id"], rule)
    return list(first.values())


def _data(held: Selection) -> dict[str, object]:
    """What the scripts read. Each name is stored once, and a rule refers to items by position."""
    position = {name: index for index, (name, _, _) in enumerate(held.items)}
    columns = [*held.columns, "shortlist", "stands_up"]

    def stored(rule: Rule, column: str) -> object:
        value = rule[column]
        if column in SIDES:
            return [position[name] for name in value]
        return str(value) if isinstance(value, float) and not math.isfinite(value) else value

    return {
        "items": [[shortened(name), code and shortened(code), count] for name, code, count in held.items],
        "columns": columns,
        "rules": [[stored(rule, column) for column in columns] for rule in held.rules],
    }
