"""basketsql beside its peers, as whole processes: `python benchmarks/run.py [--parts ...] [WORKLOAD...]`.

Prints the tables of docs/performance.md and draws its chart. Figures are kept in the work folder, so that a
run of some workloads can be added to the others; every ratio is between processes that ran in turn.
"""

import argparse
import compileall
import json
import sys
from dataclasses import asdict
from pathlib import Path
from statistics import median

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


def ours(workload: Workload, *options: str) -> list[str]:
    rules = ["--no-rules"] if workload.dense else ["--min-confidence", CONFIDENCE, "--max-consequent", "1"]
    source = [str(workload.file), "--basket", "basket", "--item", "item", "--item-case", "keep"]
    mine = [sys.executable, "-m", "basketsql", "mine", "--quiet", "--no-shortlist", "-o", str(RESULT)]
    return [*mine, *source, "--min-support", workload.support, *rules, *options]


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


def in_turn(commands: dict[str, list[str]], first: dict[str, Measured], rounds: int) -> dict[str, dict]:
    """Medians. A command that failed, or took over 10 s and 5 times the fastest, is not run again."""
    fastest = min(done.seconds for done in first.values() if not done.failure)
    again = [name for name, done in first.items() if not done.failure and done.seconds < max(10, 5 * fastest)]
    runs = {name: [] if name in again else [done] for name, done in first.items()}
    for _ in range(rounds if fastest < 5 else min(rounds, 3)):
        for name in again:
            runs[name].append(run(commands[name]))
    return {
        name: asdict(done[0])
        | {"output": "", "seconds": median(d.seconds for d in done), "peak_mb": median(d.peak_mb for d in done)}
        for name, done in runs.items()
    }


def against_peers(workload: Workload, rounds: int) -> dict[str, dict]:
    commands = {"basketsql": ours(workload)}
    first = {"basketsql": run(commands["basketsql"])}
    expected = stored_answer()
    facts = {"lines": workload.lines, "itemsets": stored_answer("SELECT itemsets FROM run")[0]}
    if limit := LIMITS.get(workload.name):
        commands["limited"] = ours(workload, "--memory-limit", limit)
        first["limited"] = run(commands["limited"])
        agree(f"--memory-limit {limit}", stored_answer(), expected)
    for peer in PEERS:
        variant, first[peer] = best_variant(workload, peer, expected)
        commands[peer] = theirs(workload, peer, variant)
    return in_turn(commands, first, rounds) | {"facts": facts}


def against_plans(workload: Workload, rounds: int) -> dict[str, dict]:
    commands = {"auto": ours(workload)} | {way: ours(workload, *options) for way, options in WAYS.items()}
    first = {"auto": run(commands["auto"])}
    expected = stored_answer()
    for way in WAYS:
        first[way] = run(commands[way], 3 * first["auto"].seconds)
        if not first[way].failure:
            agree(way, stored_answer(), expected)
    return in_turn(commands, first, rounds)


def main() -> None:
    parts = {"peers": against_peers, "plans": against_plans}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="names or data sets; default: all")
    parser.add_argument("--parts", default="peers,plans")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    compileall.compile_dir(ROOT / "src", quiet=1)  # As pip does for an installed package.
    figures = json.loads(FIGURES.read_text()) if FIGURES.exists() and arguments.workloads else {}
    for workload in WORKLOADS:
        if not arguments.workloads or {workload.name, workload.dataset} & set(arguments.workloads):
            for part in filter(None, arguments.parts.split(",")):
                print(f"{workload.name}: {part}", file=sys.stderr)
                figures.setdefault(part, {})[workload.name] = parts[part](workload, arguments.rounds)
                FIGURES.write_text(json.dumps(figures))
    print(tables(figures))
    chart(figures.get("peers", {}), WORK / "performance.svg")


if __name__ == "__main__":
    main()
