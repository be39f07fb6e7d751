"""The report: one HTML file that needs nothing else."""

import math
from pathlib import Path
from typing import Any

from basketsql.analyses import next_visit, substitutes
from basketsql.analyses.recommend.pairs import LARGEST
from basketsql.columns import SIDES
from basketsql.errors import UsageError
from basketsql.output.about import about, source_names
from basketsql.passing_on import passed_on
from basketsql.queries.context import Context
from basketsql.report import REPORT_RULES, REPORT_TITLE, ReportOptions, assets, findings
from basketsql.report.changes import changes_by
from basketsql.report.companions import Companions, companions
from basketsql.report.contents import IN_WORDS, Row, Selector, answered_items
from basketsql.report.rendering import LONGEST_NAME, render, shortened
from basketsql.store.migrate import has_earlier_findings
from basketsql.store.read import Store
from basketsql.store.replace import replacing
from basketsql.store.schema import LEAST_CUSTOMERS
from basketsql.words import known_customers

MOST_RULES = 10_000
MOST_BYTES = 5_000_000


def write_report(store: Store, options: ReportOptions) -> None:
    """The page holds fewer rules than the limit, and says so, if they would take it past 5 MB."""
    path, limit = Path(options.path or "").expanduser(), options.limit or REPORT_RULES
    if path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"A report is a web page, so end {path} in .html. `basketsql rules -o` writes other formats.")
    if limit > MOST_RULES:
        raise UsageError(f"--limit is at most {MOST_RULES:,} for a report. `basketsql rules -o` writes every rule.")
    with replacing(path, store) as built, Context(store) as context:
        shown = passed_on(context)
        changes = changes_by(context, options.by, options.largest, shown) if options.by else None
        selector = Selector(context, shown)
        found = companions(context, selector.kept.rows, shown, answered_items(limit))
        bundles, unlike = findings.bundles(selector)
        fixed: dict[str, Any] = {"title": shortened(options.title or REPORT_TITLE), "changes": changes}
        fixed |= {"bundles": bundles, "unlike": unlike}
        while len(page := _page(selector, found, limit, fixed)) >= MOST_BYTES and limit > 1:
            limit = min(limit, max(store.run.rules, store.run.items)) * 2 // 3 or 1
        built.write_bytes(page)


def _page(selector: Selector, found: Companions, limit: int, fixed: dict[str, Any]) -> bytes:
    run, script = selector.run, assets.script()
    rules, top = selector.rules(limit)
    items = selector.items(rules, found, limit)
    counts: dict[str, Any] = {
        "baskets": run.baskets,
        "ruleCount": run.rules,
        "itemCount": run.items,
        "minCount": run.min_count,
    }
    counts |= {"leastCustomers": LEAST_CUSTOMERS, "frequentOnly": found.are_frequent, "fees": run.fees}
    chance = f"in baskets of this {run.alike}" if run.alike else "by chance"
    return render(
        "report.html",
        **fixed,
        run=run,
        sources=shortened(source_names(run)),
        scope=shortened(run.item_scope),
        facts=about(run),
        shortlist=selector.shortlist,
        kept=selector.shortlist.kept if selector.shortlist else 0,
        held=len(rules),
        top=top,
        least_customers=LEAST_CUSTOMERS,
        chance=chance,
        leaves_out_fees=not has_earlier_findings(run),
        known_customers=known_customers,
        found=found,
        largest_basket=LARGEST,
        asks_substitutes=not substitutes.QUESTION.lack(run),
        asks_sequels=not next_visit.QUESTION.lack(run),
        commonest=items[:15],
        in_words=_in_words(rules)[:IN_WORDS],
        names_cut=any(len(item[0]) > LONGEST_NAME for item in items) and LONGEST_NAME,
        data=_data([*selector.all.columns, "shortlist"], rules, items) | counts | {"chance": chance},
        styles=assets.styles(),
        script=script,
        script_digest=assets.digest(script),
        library=assets.chart_library(),
    ).encode(errors="replace")


def _in_words(rules: list[Row]) -> list[Row]:
    """The shortlist or, if that is empty, the rule with the highest lift of each itemset that beats chance."""
    first: dict[int, Row] = {}
    for rule in rules:
        if rule["shortlist"] == rules[0]["shortlist"] and (rule["lift"] > 1 or rules[0]["lift"] <= 1):
            first.setdefault(rule["itemset_id"], rule)
    return list(first.values())


def _data(columns: list[str], rules: list[Row], items: list[list[Any]]) -> dict[str, object]:
    """What the scripts read. Each name is stored once, and a rule refers to items by position."""
    position = {item[0]: index for index, item in enumerate(items)}

    def stored(rule: Row, column: str) -> object:
        value = rule[column]
        if column in SIDES:
            return [position[name] for name in value]
        return str(value) if isinstance(value, float) and not math.isfinite(value) else value

    return {
        "items": [[shortened(name), code and shortened(code), *rest] for name, code, *rest in items],
        "columns": columns,
        "rules": [[stored(rule, column) for column in columns] for rule in rules],
    }
