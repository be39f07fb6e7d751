"""basketsql beside its peers, as whole processes: `python benchmarks/run.py [--parts ...] [WORKLOAD...]`.

Prints the tables of docs/performance.md and draws its chart. Figures are kept in the work folder, so that a
run of some workloads can be added to the others; every ratio is between processes of one run.
"""

import argparse
import compileall
import json
import os
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path

import duckdb

from measure import Measured, measure
from summary import chart, tables
from workloads import CONFIDENCE, ROOT, WORK, WORKLOADS, Workload

PEERS = {
    "pyfim": ("fpgrowth", "eclat"),
    "rusket": ("fpgrowth", "eclat"),
    "mlxtend": ("fpgrowth", "apriori", "apriori-low-memory"),
}
LIMITS = {"Journey × 20": "1GB", "Journey × 80": "2GB"}
WAYS = {plan: ["--plan", plan] for plan in ("lists", "bitmaps", "tree")} | {"fp-growth": ["--algorithm", "fp-growth"]}
TIMEOUT = 120
RESULT = WORK / "result.duckdb"
FIGURES = WORK / "figures.json"

DIGEST = """
    SELECT
        count(*),
        sum(size * support_count),
        (SELECT count(*) FROM rules),
        (SELECT coalesce(sum(support_count), 0) FROM rules)
    FROM itemsets
    WHERE size > 1
"""


def ours(workload: Workload, *options: str, source: str | None = None, tested: bool = False) -> list[str]:
    rules = ["--no-rules"] if workload.dense else ["--min-confidence", CONFIDENCE, "--max-consequent", "1"]
    lines = [source or str(workload.file), "--basket", "basket", "--item", "item", "--item-case", "keep"]
    mine = [sys.executable, "-m", "basketsql", "mine", "--quiet", *["--no-shortlist"] * (not tested), "-o", str(RESULT)]
    return [*mine, *lines, "--min-support", workload.support, *rules, *options]


def theirs(workload: Workload, peer: str, variant: str) -> list[str]:
    job = [str(workload.file), workload.support, "-" if workload.dense else CONFIDENCE]
    return [sys.executable, str(Path(__file__).with_name("peers.py")), peer, variant, *job]


def run(command: list[str], timeout: float = TIMEOUT) -> Measured:
    RESULT.unlink(missing_ok=True)
    return measure(command, timeout)


def stored_answer(query: str = DIGEST) -> list[int]:
    with duckdb.connect(RESULT, read_only=True) as result:
        return list(result.execute(query).fetchall()[0])


def agree(name: str, answer: list[int], expected: list[int]) -> None:
    if answer != expected:
        raise SystemExit(f"{name} answers {answer}, and basketsql {expected}.")


def best_variant(workload: Workload, peer: str, expected: list[int]) -> tuple[str, Measured]:
    """Each variant runs once, for its answer to be checked. One that is already the slower is stopped."""
    tried: dict[str, Measured] = {}
    for variant in PEERS[peer]:
        patience = min([TIMEOUT, *(1.2 * done.seconds for done in tried.values() if not done.failure)])
        tried[variant] = done = run([*theirs(workload, peer, variant), "check"], patience)
        if not done.failure:
            agree(f"{peer} {variant}", json.loads(done.output.splitlines()[-1]), expected)
    return min(tried.items(), key=lambda pair: (pair[1].failure is not None, pair[1].seconds))


def best_of(command: list[str], rounds: int = 3) -> Measured:
    """Of so many runs in a row. Memory that was not touched lately is slow to get, so a tool that follows another
    is timed on that, and the more so the more it needs."""
    return min((run(command) for _ in range(rounds)), key=lambda done: done.seconds)


def timed(commands: dict[str, list[str]], first: dict[str, Measured], rounds: int) -> dict[str, dict]:
    """A command that failed, or took over 10 s and 5 times the fastest, is not run again."""
    patience = max(10, 5 * min(done.seconds for done in first.values() if not done.failure))
    return {
        name: asdict(done if done.failure or done.seconds > patience else best_of(commands[name], rounds))
        | {"output": ""}
        for name, done in first.items()
    }


def against_peers(workload: Workload, rounds: int, peers: list[str]) -> dict[str, dict]:
    commands = {"basketsql": ours(workload)}
    first = {"basketsql": run(commands["basketsql"])}
    expected = stored_answer()
    facts = {"lines": workload.lines, "itemsets": stored_answer("SELECT itemsets FROM run")[0]}
    if not workload.dense:
        commands["default"] = ours(workload, tested=True)
        first["default"] = run(commands["default"])
    if limit := LIMITS.get(workload.name):
        commands["limited"] = ours(workload, "--memory-limit", limit)
        first["limited"] = run(commands["limited"])
        agree(f"--memory-limit {limit}", stored_answer(), expected)
    for peer in peers:
        variant, first[peer] = best_variant(workload, peer, expected)
        commands[peer] = theirs(workload, peer, variant)
    return timed(commands, first, rounds) | {"facts": facts}


def against_plans(workload: Workload, rounds: int) -> dict[str, dict]:
    commands = {"auto": ours(workload)} | {way: ours(workload, *options) for way, options in WAYS.items()}
    first = {"auto": run(commands["auto"])}
    expected = stored_answer()
    for way in WAYS:
        first[way] = run(commands[way], 3 * first["auto"].seconds)
        if not first[way].failure:
            agree(way, stored_answer(), expected)
    return timed(commands, first, rounds)


def on_postgres(workload: Workload, rounds: int) -> dict[str, dict]:
    """The plans, on the server that BASKETSQL_POSTGRES names. The lines go into a table basketsql_bench there."""
    import psycopg

    url, lines = os.environ["BASKETSQL_POSTGRES"], duckdb.read_parquet(str(workload.file))
    with psycopg.connect(url) as server:
        server.execute("DROP TABLE IF EXISTS basketsql_bench; CREATE TABLE basketsql_bench (basket text, item text)")
        with server.cursor().copy("COPY basketsql_bench FROM STDIN") as copy:
            for line in lines.fetchall():
                copy.write_row(line)
        server.execute("ANALYZE basketsql_bench")
    run(ours(workload))
    expected, figures = stored_answer(), {}
    for plan in ("auto", "lists", "bitmaps"):
        done = run(ours(workload, "--table", "basketsql_bench", "--plan", plan, source=f"--engine={url}"), 3 * TIMEOUT)
        if not done.failure:
            agree(f"PostgreSQL, {plan}", stored_answer(), expected)
        figures[plan] = asdict(done)
    return figures


def tenfold(workload: Workload, rounds: int) -> dict[str, dict]:
    """Ten copies of the lines under new keys, in 4GB. They must give the same itemsets, in ten times the baskets."""
    folder = WORK / f"{workload.dataset}_tenfold"
    folder.mkdir(exist_ok=True)
    for copy in range(10):
        if not (file := folder / f"{copy}.parquet").exists():
            lines = duckdb.read_parquet(str(workload.file))
            lines.select(f"basket + {copy * 10**14} AS basket, item").write_parquet(str(file))
    once = run(ours(workload))
    expected = [figure * times for figure, times in zip(stored_answer(), (1, 10, 1, 10), strict=True)]
    whole = run(ours(workload, "--memory-limit", "4GB", source=str(folder)), 20 * TIMEOUT)
    agree("Ten copies", stored_answer(), expected)
    return {"once": asdict(once), "tenfold": asdict(whole)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="names or data sets; default: all")
    parser.add_argument("--parts", default="peers,plans", help="any of peers, plans, postgres and tenfold")
    parser.add_argument("--peers", default=",".join(PEERS))
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    parts = {"peers": partial(against_peers, peers=arguments.peers.split(",")), "plans": against_plans}
    parts |= {"postgres": on_postgres, "tenfold": tenfold}
    compileall.compile_dir(ROOT / "src", quiet=1)  # As pip does for an installed package.
    figures = json.loads(FIGURES.read_text()) if FIGURES.exists() and arguments.workloads else {}
    for workload in WORKLOADS:
        if not arguments.workloads or {workload.name, workload.dataset} & set(arguments.workloads):
            for part in filter(None, arguments.parts.split(",")):
                print(f"{workload.name}: {part}", file=sys.stderr)
                figures.setdefault(part, {})[workload.name] = parts[part](workload, arguments.rounds)
                FIGURES.write_text(json.dumps(figures))
    print(tables(figures))
    if "peers" in figures:
        chart(figures["peers"], WORK / "performance.svg")


if __name__ == "__main__":
    main()
