"""Times what users do besides mining clean lines: `python benchmarks/commands.py [yardsticks] [commands]`.

Prints two tables of docs/performance.md. Each figure is a whole process.
"""

import json
import shlex
import sys
from pathlib import Path

import duckdb

from run import RESULT, agree, run, stored_answer
from workloads import CONFIDENCE, DATA, WORK, Workload

EXPORT, SUPPORT = WORK / "export.csv", "0.0005"
EXPORTED = """
    SELECT
        'ORD-' || basket AS order_id,
        DATE '2026-01-01' + CAST(hash(basket) % 365 AS INTEGER) AS order_date,
        'S' || hash(basket // 100) % 300 AS store,
        'SKU-' || item AS sku,
        'Product number ' || item AS product,
        [-1, 1, 2, 3][1 + CAST(ceil(hash(basket, item) % 100 / 33) AS INTEGER)] AS quantity,
        (50 + hash(item) % 900) / 100 AS unit_price
    FROM read_parquet($1)
    ORDER BY hash(item, basket, 1)
"""
READ_ONCE = "SELECT max(COLUMNS(*)) FROM (SELECT order_id, sku, product, quantity, unit_price FROM '{}')"
READ_INTO_TABLE = "CREATE TABLE t AS SELECT order_id, sku, product, quantity, unit_price FROM '{}'"
RETAIL = f"{shlex.quote(str(DATA / 'real/online_retail'))} --item StockCode --label Description"

SOURCES = {
    "bakery": (DATA / "real/bakery.csv", {}, "Coffee", "Toast"),
    "online_retail": (DATA / "real/online_retail", {"item": "StockCode", "label": "Description"}, "22423", "22699"),
}
STORED = "basketsql.open({result!r})"
COMMANDS = {
    "mine": ("mine {source} {options} -o {result}", "basketsql.mine({source!r}, **{named}, output={result!r})"),
    "profile": ("profile {source} {options}", "basketsql.profile({source!r}, **{named})"),
    "rules": ("rules {result}", STORED + ".rules(limit=20).fetchall()"),
    "rules --shortlist": ("rules {result} --shortlist", STORED + ".rules(shortlist=True, limit=20).fetchall()"),
    "bundles": ("bundles {result}", STORED + ".bundles(limit=20).fetchall()"),
    "itemsets --closed": ("itemsets {result} --closed", STORED + ".itemsets(closed=True, limit=20).fetchall()"),
    "score": ("score {result} --if {a} --then {b}", STORED + ".score({a!r}, {b!r}).fetchall()"),
    "baskets": ("baskets {result} --with {a}", STORED + ".baskets({a!r}, limit=20).fetchall()"),
    "recommend": ("recommend {result} {a}", STORED + ".recommend([{a!r}], limit=20).fetchall()"),
    "recommend --baskets": (
        "recommend {result} --baskets {source} {item} --limit 5 -o {out}.csv",
        STORED + ".recommend(baskets={source!r}, item={named}.get('item'), limit=5).fetchall()",
    ),
    "recommend --each-item": (
        "recommend {result} --each-item -o {out}.csv",
        STORED + ".recommend(each_item=True).fetchall()",
    ),
    "evaluate": ("evaluate {result}", STORED + ".evaluate()"),
    "compare": ("compare {result} --a {season!r}", STORED + ".compare(a={season!r}).fetchall()"),
    "explain": ("explain {result}", STORED + ".explain().fetchall()"),
    "report": ("report {result} -o {out}.html", STORED + ".report({out!r} + '.html')"),
    **{
        f"rules -o {kind}": (
            "rules {result} -o {out}" + kind,
            f"r = {STORED}; r.export(r.rules(), {{out!r}} + {kind!r})",
        )
        for kind in (".csv", ".xlsx", ".graphml")
    },
}


def basketsql(line: str) -> list[str]:
    return [sys.executable, "-m", "basketsql", *shlex.split(line)]


def python(code: str) -> list[str]:
    return [sys.executable, "-c", code]


def best(*commands: list[str], rounds: int = 3) -> list[float]:
    times = [[run(command).seconds for command in commands] for _ in range(rounds)]
    return list(map(min, zip(*times, strict=True)))


def yardsticks() -> None:
    ten, lines = WORK / "ten.csv", Workload("", "journey_8", SUPPORT).file
    ten.write_text("".join((DATA / "real/groceries.csv").read_text().splitlines(keepends=True)[:10]))
    if not EXPORT.exists():
        duckdb.sql(EXPORTED, params=[str(lines)]).write_csv(str(EXPORT))
    export = basketsql(
        f"mine {EXPORT} -o {RESULT} --basket order_id --item sku --label product --where 'quantity > 0' --no-shortlist "
        f"--value 'quantity * unit_price' --min-support {SUPPORT} --min-confidence {CONFIDENCE} --max-consequent 1"
    )
    peers = {
        peer: [sys.executable, str(Path(__file__).with_name("peers.py")), peer, way, str(EXPORT), SUPPORT, CONFIDENCE]
        for peer, way in (("rusket", "fpgrowth"), ("pyfim", "eclat"))
    }
    run(export)
    expected = stored_answer()
    for peer, command in peers.items():
        agree(peer, json.loads(run([*command, "check"]).output.splitlines()[-1]), expected)
    read_once = python(f"import duckdb; duckdb.sql({READ_ONCE.format(EXPORT)!r}).fetchall()")
    into_table = python(f"import duckdb; duckdb.sql({READ_INTO_TABLE.format(EXPORT)!r})")
    jobs = {
        "Ten baskets": (
            basketsql(f"mine {ten} -o {RESULT}"),
            {"starting DuckDB in Python": python("import duckdb; duckdb.sql('SELECT 1').fetchall()")},
        ),
        "`profile` of online_retail": (
            basketsql(f"profile {RETAIL}"),
            {"`mine`": basketsql(f"mine {RETAIL} -o {RESULT}")},
        ),
        "An export": (
            export,
            {"DuckDB scanning its columns": read_once, "DuckDB reading them into a table": into_table, **peers},
        ),
    }
    print("| Job | Seconds | Against | Seconds | Ratio |")
    for job, (ours, others) in jobs.items():
        own, *theirs = best(ours, *others.values())
        for other, seconds in zip(others, theirs, strict=True):
            print(f"| {job} | {own:.2f} | {other} | {seconds:.2f} | {own / seconds:.1f} |", flush=True)


def commands() -> None:
    """One run each, since the table is there to show the worst gap."""
    print("| Command |", " | ".join(f"{name}, {how}" for name in SOURCES for how in ("command line", "Python")), "|")
    for command, (line, code) in COMMANDS.items():
        seconds = []
        for name, (source, named, a, b) in SOURCES.items():
            options = " ".join(f"--{option} {value}" for option, value in named.items())
            words = {"source": str(source), "options": options, "named": named, "a": a, "b": b}
            words["season"] = f"month({'InvoiceDate' if named else 'Date'}) >= 9"
            words["item"] = f"--item {named['item']}" if named else ""
            words |= {"result": str(WORK / f"{name}.duckdb"), "out": str(WORK / "out")}
            seconds += best(
                basketsql(line.format(**words)), python("import basketsql; " + code.format(**words)), rounds=1
            )
        print(f"| `{command}` |", " | ".join(f"{each:.1f}" for each in seconds), "|", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("yardsticks", "commands"):
        {"yardsticks": yardsticks, "commands": commands}[part]()
