"""The benchmark's figures as Markdown tables and a chart."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import geometric_mean

from workloads import WORKLOADS

TOOLS = ("basketsql", "pyfim", "rusket", "mlxtend")
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7")
SPARSE = [workload.name for workload in WORKLOADS if not workload.dense]
Figures = dict[str, dict[str, dict]]
"""By workload, then by tool or plan."""


def tables(figures: dict[str, Figures]) -> str:
    peers, tenfold = (_in_order(figures.get(part, {})) for part in ("peers", "tenfold"))
    by_peer = (
        [
            name,
            *(f"{row['facts'][fact]:,}" for fact in ("lines", "itemsets")),
            f"{row['default']['seconds']:.2f} s" if "default" in row else "",
            *(cell(row[tool]) if tool in row else "" for tool in TOOLS),
            f"{_against(row, 'rusket'):.2f}",
        ]
        for name, row in peers.items()
    )
    by_size = (
        [name, *map(cell, row.values()), f"{row['tenfold']['seconds'] / row['once']['seconds'] / 10:.2f}"]
        for name, row in tenfold.items()
    )
    return "\n\n".join(
        [
            _table(["Workload", "Lines", "Itemsets", "With its tests", *TOOLS, "÷ rusket"], by_peer),
            _table(["Comparison", "Ratio"], _ratios(peers)),
            *(_plans(_in_order(figures[part])) for part in ("plans", "postgres") if part in figures),
            _table(["Workload", "Once", "Ten copies, in 4GB", "Time per line"], by_size),
        ]
    )


def _plans(plans: Figures) -> str:
    rows = (
        [name, *("slow" if done["failure"] else f"{done['seconds']:.2f}" for done in row.values()), _regret(row)]
        for name, row in plans.items()
    )
    return _table(["Workload", *next(iter(plans.values())), "auto ÷ best plan"], rows)


def _finished(row: dict[str, dict], tool: str) -> bool:
    return tool in row and not row[tool]["failure"]


def _against(row: dict[str, dict], peer: str) -> float:
    return row["basketsql"]["seconds"] / row[peer]["seconds"]


def _in_order(figures: Figures) -> Figures:
    return {workload.name: figures[workload.name] for workload in WORKLOADS if workload.name in figures}


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join("| " + " | ".join(row) + " |" for row in [header, ["---", *["---:"] * (len(header) - 1)], *rows])


def cell(done: dict) -> str:
    if done["failure"]:
        return {"time": "out of time", "memory": "out of memory"}[done["failure"]]
    digits = 2 if done["seconds"] < 10 else 1
    return f"{done['seconds']:.{digits}f} s ({done['cpu_seconds']:.1f}), {done['peak_mb']:,.0f} MB"


def _regret(row: dict[str, dict]) -> str:
    forced = [row[plan]["seconds"] for plan in row.keys() & {"lists", "bitmaps", "tree"} if not row[plan]["failure"]]
    return f"{row['auto']['seconds'] / min(forced):.2f}" if forced else ""


def _ratios(peers: Figures) -> Iterator[list[str]]:
    """A peer that did not finish is left out of a mean, which can only count against basketsql."""
    middling = [row for name, row in peers.items() if name in SPARSE and 900_000 <= row["facts"]["lines"] <= 1_500_000]
    for peer in TOOLS[1:]:
        if ratios := [_against(row, peer) for row in middling if _finished(row, peer)]:
            title = f"Sparse, 0.9M to 1.5M lines: our time ÷ {peer}'s, geometric mean of {len(ratios)}"
            yield [title, f"{geometric_mean(ratios):.2f}"]
    for name, row in peers.items():
        if "limited" in row:
            yield [f"{name} under a memory limit", cell(row["limited"])]
    if {"Journey × 8", "Journey × 80"} <= peers.keys():
        small, large_job = (peers[f"Journey × {copies}"]["basketsql"]["seconds"] for copies in (8, 80))
        yield ["Ten times the lines: Journey × 80 ÷ Journey × 8", f"{large_job / small:.1f}"]


def chart(peers: Figures, path: Path) -> None:
    import matplotlib.pyplot as plt

    rows = sorted(peers.items(), key=lambda pair: pair[1]["facts"]["lines"])
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "basketsql", "font.family": "sans-serif"}
    figure, axes = plt.subplots(figsize=(8, 5.2), layout="constrained")
    for tool, colour, marker in zip(TOOLS, COLOURS, "osD^", strict=True):
        done = [(row[tool]["seconds"], place) for place, (_, row) in enumerate(rows) if _finished(row, tool)]
        size = 70 if tool == "basketsql" else 32
        axes.scatter([x for x, _ in done], [y for _, y in done], size, colour, marker=marker, label=tool, zorder=3)
    axes.set_yticks(range(len(rows)), [f"{name} ({row['facts']['lines']:,} lines)" for name, row in rows])
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g} s")
    axes.set_xlabel("Whole process; less is better. mlxtend was not run where it has no mark.")
    axes.invert_yaxis()
    axes.grid(color="#e4e4e4")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
